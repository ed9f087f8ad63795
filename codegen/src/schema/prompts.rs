//! The entries of prompts and resources in their listings.

use serde_json::{Value, json};

use super::document::description;
use super::{definition, present};
use crate::model::{Docs, Field, Kind, Model, Presence, Prompt, Resource, Tool};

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
    listed(&prompt.tool, own)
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
    listed(tool, own)
}

fn listed(tool: &Tool, own: impl IntoIterator<Item = (&'static str, Option<Value>)>) -> Value {
    // A later entry replaces the value of an earlier one, and keeps its place.
    let description = [("description", described(&tool.docs))];
    definition(tool, description.into_iter().chain(own))
}

/// A tool has a schema to say that it is deprecated. These have only their description.
fn described(docs: &Docs) -> Option<Value> {
    let text = description(docs);
    match (docs.deprecated.as_deref(), text) {
        (Some(""), Some(text)) => Some(format!("{}\n\nDeprecated.", text.trim_end()).into()),
        (Some(""), None) => Some("Deprecated.".into()),
        (_, text) => text.map(Value::from),
    }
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
        ("description", described(&own)),
        (
            "required",
            Some(json!(field.presence == Presence::Required)),
        ),
    ])
}
