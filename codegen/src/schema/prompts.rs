//! The entries of prompts and resources in their listings.

use serde_json::{Value, json};

use super::document::description;
use super::{definition, present};
use crate::model::{Field, Kind, Model, Presence, Prompt, Resource};

/// The prompt's entry in `prompts/list`.
pub fn prompt_definition(model: &Model, prompt: &Prompt) -> Value {
    let fields = match &model.resolve(&model[prompt.tool.input.definition].ty).kind {
        Kind::Object(object) => &object.fields[..],
        _ => &[],
    };
    let arguments = fields.iter().map(|field| argument(model, field));
    let own = [(
        "arguments",
        (!fields.is_empty()).then(|| arguments.collect()),
    )];
    definition(&prompt.tool, own)
}

/// The resource's entry in `resources/list`, or in `resources/templates/list` if it has variables.
pub fn resource_definition(resource: &Resource) -> Value {
    let (tool, uri) = (&resource.tool, &resource.uri.value);
    let own = [
        (
            if uri.is_exact() { "uri" } else { "uriTemplate" },
            Some(json!(uri)),
        ),
        ("mimeType", resource.mime_type.as_deref().map(Value::from)),
        (
            "annotations",
            tool.annotations.as_ref().map(|it| json!(it.value)),
        ),
    ];
    definition(tool, own)
}

fn argument(model: &Model, field: &Field) -> Value {
    let docs = || model.chain(&field.ty).map(|ty| &ty.docs);
    let mut own = field.ty.docs.clone();
    own.description = docs().find_map(|it| it.description.clone());
    present([
        ("name", Some(json!(field.name))),
        (
            "title",
            docs().find_map(|it| Some(json!(it.title.as_ref()?.value))),
        ),
        ("description", description(&own).map(Value::from)),
        (
            "required",
            Some(json!(field.presence == Presence::Required)),
        ),
    ])
}
