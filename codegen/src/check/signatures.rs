//! Checks that inputs and outputs are objects, as MCP demands.

use super::{Draft, target};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::model::{DefinitionId, Kind, Model, Side, Type};
use crate::source::Spanned;
use crate::wording::quoted;

pub(super) fn check(draft: &mut Draft, order: &[DefinitionId]) {
    let mut are_objects = vec![false; order.len()];
    for &id in order {
        are_objects[id.0] = is_object(draft, &draft.model[id].ty, &are_objects);
    }
    for &Spanned {
        value: (id, side),
        span,
    } in &draft.signatures
    {
        let (ty, label) = (&draft.model[id].ty, draft.label(id));
        if !are_objects[id.0] {
            let side = if side == Side::Input {
                "input"
            } else {
                "output"
            };
            let problem = if ty.nullable {
                "may be null"
            } else {
                "is not an object"
            };
            let name = draft.model[id].declared_name().unwrap_or("TYPE");
            let fix = quoted(&format!("{side}: {{ value: {name} }}"));
            let message = format!("{label} {problem}, so wrap the {side} in a field: {fix}");
            draft.diagnostics.push(
                Diagnostic::error(codes::NOT_AN_OBJECT, span, message)
                    .help("MCP sends arguments and structured results as objects"),
            );
        } else if let Some(keyword) =
            root_combinator(&draft.model, ty).filter(|_| side == Side::Input)
        {
            let message = format!(
                "this input is published with `{keyword}` at its root, which several clients refuse"
            );
            draft.diagnostics.push(
                Diagnostic::warning(codes::ROOT_COMBINATOR, span, message).help(
                    "put the type in a field of the input, or make a tool of each alternative",
                ),
            );
        }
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

fn root_combinator(model: &Model, ty: &Type) -> Option<&'static str> {
    if let Kind::Union(union) = &model.resolve(ty).kind {
        return Some(if union.exclusive { "oneOf" } else { "anyOf" });
    }
    let mut schemas = model.chain(ty).flat_map(|it| &it.constraints.schemas);
    schemas.find_map(|it| {
        ["anyOf", "oneOf", "allOf"]
            .into_iter()
            .find(|key| it.value.get(key).is_some())
    })
}
