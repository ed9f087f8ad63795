//! The fields of a prompt or a resource: that text can carry them, and how each is completed.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde_json::Value;
use toolspec_core::table::View;
use toolspec_core::template::{Key, as_text};

use crate::check::Draft;
use crate::check::template::Templates;
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::json::JsonTypes;
use crate::model::{Completions, Field, Kind, Model, Primitive, Tool, Type};
use crate::source::Span;
use crate::wording::quoted;

/// The fields of the input, unless it has a mistake.
pub(super) fn of<'a>(templates: &Templates<'a>) -> Vec<&'a Field> {
    let input = templates.input().filter(|it| !it.is_broken);
    input.map(|it| it.fields()).unwrap_or_default()
}

pub(super) fn check(templates: &mut Templates, tool: &Tool) -> Completions {
    let (draft, noun) = (templates.draft, tool.primitive.noun());
    let is_closed = match &draft
        .model
        .resolve(&draft.model[tool.input.definition].ty)
        .kind
    {
        Kind::Object(object) => object.extra.kept().is_none(),
        Kind::Map(_) | Kind::Union(_) => false,
        // That it is no object at all has been reported.
        _ => true,
    };
    if !is_closed {
        let message = format!("the input of a {noun} must be a closed object");
        let error = Diagnostic::error(codes::INVALID_INPUT, tool.input.span, message);
        templates
            .report(error.help("list its fields, with no union and no `additionalProperties`"));
    }
    let mut completions = Completions::default();
    for field in of(templates) {
        let Some(argument) = templates.argument(&[Key::Name(field.name.clone())]) else {
            continue;
        };
        if (argument.types.json_types()).overlaps(JsonTypes::ARRAY | JsonTypes::OBJECT) {
            let message = format!(
                "{} can be a list or an object, but a {noun} is sent only text",
                quoted(&field.name)
            );
            let error = Diagnostic::error(codes::INVALID_INPUT, field.ty.span, message);
            templates
                .report(error.help("make it a `string`, `integer`, `number`, `boolean` or `enum`"));
            continue;
        }
        let values = suggestions(&draft.model, &field.ty);
        let is_handled = complete_key(draft, field).is_some();
        if is_handled {
            completions.handled.push(field.name.clone());
        }
        if is_handled || !values.is_empty() {
            completions.values.insert(field.name.clone(), values);
        }
    }
    completions
}

/// The values that the type or its members list, and the examples of those that list none.
fn suggestions(model: &Model, ty: &Type) -> Vec<String> {
    static BOOLEANS: [Value; 2] = [Value::Bool(true), Value::Bool(false)];
    let (mut values, mut pending, mut seen) = (Vec::new(), vec![ty], HashSet::new());
    while let Some(ty) = pending.pop() {
        if let Some(listed) = View::new(&model.shapes, ty.shape).listed() {
            values.extend(listed);
            continue;
        }
        let resolved = model.resolve(ty);
        match &resolved.kind {
            Kind::Boolean => values.extend(&BOOLEANS),
            Kind::Enum(open) => values.extend(&open.values),
            Kind::Union(union) if seen.insert(resolved.shape) => {
                pending.extend(union.members.iter().rev().map(|it| &it.ty));
            }
            _ => {}
        }
        let mut examples = model.chain(ty).map(|it| &it.docs.examples);
        values.extend(examples.find(|it| !it.is_empty()).into_iter().flatten());
    }
    let texts: IndexSet<_> = values.into_iter().filter_map(as_text).collect();
    texts.into_iter().map(Into::into).collect()
}

/// Where the field says `complete: true`.
fn complete_key(draft: &Draft, field: &Field) -> Option<Span> {
    draft.written.get(&field.ty.span)?.complete
}

/// An error for each `complete: true` in a tool's own input or output, where it would do nothing.
/// A named type may have it for the prompts and resources of other specs.
pub(super) fn stray_completions(draft: &Draft) -> Vec<Diagnostic> {
    let model = &draft.model;
    let fields = |ty: &'_ Type| match &model.resolve(ty).kind {
        Kind::Object(object) => Vec::from_iter(
            object
                .fields
                .iter()
                .filter_map(|it| complete_key(draft, it)),
        ),
        _ => Vec::new(),
    };
    let completed = model
        .tools
        .iter()
        .filter(|it| it.primitive != Primitive::Tool);
    let inputs = completed.map(|it| &model[it.input.definition].ty);
    let declared = model
        .definitions
        .iter()
        .filter(|it| it.declared_name().is_some());
    let allowed: HashSet<Span> = inputs
        .chain(declared.map(|it| &it.ty))
        .flat_map(fields)
        .collect();
    let all = model.definitions.iter().flat_map(|it| fields(&it.ty));
    let mistake = |span| {
        let message = "`complete` belongs to a field of a prompt or a resource";
        Diagnostic::error(codes::MISPLACED_KEY, span, message)
            .help("remove it, since MCP completes nothing else")
    };
    all.filter(|it| !allowed.contains(it))
        .map(mistake)
        .collect()
}
