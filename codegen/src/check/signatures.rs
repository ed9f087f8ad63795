//! Checks that inputs and outputs are objects, as MCP demands.

use super::{Draft, target};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::emit::schema::tool_definition;
use crate::model::{DefinitionId, Kind, Side, Type};
use crate::wording::quoted;

pub(super) fn check(draft: &mut Draft, order: &[DefinitionId]) {
    let mut are_objects = vec![false; order.len()];
    for &id in order {
        are_objects[id.0] = is_object(draft, &draft.model[id].ty, &are_objects);
    }
    for (at, tool) in draft.model.tools.iter().enumerate() {
        for (signature, (side, key)) in tool
            .signatures()
            .zip([(Side::Input, "input"), (Side::Output, "output")])
        {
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
                Diagnostic::error(codes::NOT_AN_OBJECT, draft.signatures[&(at, side)], message)
                    .help("MCP sends arguments and structured results as objects"),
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

/// Looks at what is published, so the model must be free of errors.
pub(super) fn warn_of_root_combinators(draft: &mut Draft) {
    let model = &draft.model;
    for (at, tool) in model.tools.iter().enumerate() {
        let may_combine =
            |ty: &Type| matches!(ty.kind, Kind::Union(_)) || !ty.constraints.schemas.is_empty();
        if !model
            .chain(&model[tool.input.definition].ty)
            .any(may_combine)
        {
            continue;
        }
        let root = &tool_definition(model, tool)["inputSchema"];
        if let Some(keyword) = ["oneOf", "anyOf", "allOf"]
            .iter()
            .find(|it| root.get(it).is_some())
        {
            let message = format!(
                "this input is published with `{keyword}` at its root, which several clients refuse"
            );
            draft.diagnostics.push(
                Diagnostic::warning(
                    codes::ROOT_COMBINATOR,
                    draft.signatures[&(at, Side::Input)],
                    message,
                )
                .help("put the type in a field of the input, or make a tool of each alternative"),
            );
        }
    }
}
