//! Checks that inputs and outputs are objects, as MCP demands.

use super::{Draft, target};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::model::{DefinitionId, Kind, Type};
use crate::wording::quoted;

pub(super) fn check(draft: &mut Draft, order: &[DefinitionId]) {
    let mut are_objects = vec![false; order.len()];
    for &id in order {
        are_objects[id.0] = is_object(draft, &draft.model[id].ty, &are_objects);
    }
    let tools = draft.model.tools.iter();
    let sides = tools.flat_map(|tool| tool.signatures().zip(["input", "output"]));
    let errors = draft.model.errors.iter();
    let data = errors.filter_map(|error| Some((error.data.as_ref()?, "data")));
    for (signature, key) in sides.chain(data) {
        if are_objects[signature.definition.0] {
            continue;
        }
        let definition = &draft.model[signature.definition];
        let name = definition.declared_name().unwrap_or(&definition.ident);
        let problem = if definition.ty.nullable {
            "may be null"
        } else {
            "is not an object"
        };
        let fix = quoted(&format!("{key}: {{ value: {name} }}"));
        let message = format!(
            "{} {problem}, so wrap the {key} in a field: {fix}",
            quoted(name)
        );
        draft.diagnostics.push(
            Diagnostic::error(codes::NOT_AN_OBJECT, signature.span, message)
                .help("MCP sends arguments and structured results as objects"),
        );
    }
}

fn is_object(draft: &Draft, ty: &Type, are_objects: &[bool]) -> bool {
    let fits = match &ty.kind {
        Kind::Object(_) | Kind::Map(_) => true,
        Kind::Union(union) => union
            .members
            .iter()
            .all(|it| is_object(draft, &it.ty, are_objects)),
        _ => target(ty).is_some_and(|id| are_objects[id.0]),
    };
    (fits && !ty.nullable) || draft.broken.contains(&ty.span)
}
