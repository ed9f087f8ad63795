//! The JSON Schema that a server publishes for each shape. The lints and the emitters both read it.

mod conjunction;
mod document;
mod embed;
mod prompts;
mod sharing;

use serde_json::{Map, Value, json};

pub use self::document::description;
pub(crate) use self::document::{Document, Names, annotate};
pub use self::prompts::{prompt_definition, resource_definition};
pub(crate) use self::sharing::type_files_fit;
use crate::model::{DefinitionId, Model, Side, Tool};

/// A schema that is not a boolean.
pub(crate) type Schema = Map<String, Value>;

/// The tool's `inputSchema`.
pub(crate) fn input_schema(model: &Model, tool: &Tool) -> Value {
    let mut input = listed(model, tool.input.definition, Side::Input);
    // MCP has no field for this.
    if tool.docs.deprecated.is_some() {
        input["deprecated"] = true.into();
    }
    input
}

/// The tool's entry in `tools/list`.
pub fn tool_definition(model: &Model, tool: &Tool) -> Value {
    let output = tool.output.as_ref();
    let own = [
        ("inputSchema", Some(input_schema(model, tool))),
        (
            "outputSchema",
            output.map(|it| listed(model, it.definition, Side::Output)),
        ),
        (
            "annotations",
            tool.annotations.as_ref().map(|it| json!(it.value)),
        ),
    ];
    definition(tool, own)
}

/// The keys that every definition has, around those of its `own` kind.
fn definition(tool: &Tool, own: impl IntoIterator<Item = (&'static str, Option<Value>)>) -> Value {
    let before = [
        ("name", Some(json!(tool.name))),
        ("title", tool.docs.title.as_ref().map(|it| json!(it.value))),
        ("description", description(&tool.docs).map(Value::from)),
    ];
    let after = [
        ("icons", (!tool.icons.is_empty()).then(|| json!(tool.icons))),
        ("_meta", (!tool.meta.is_empty()).then(|| json!(tool.meta))),
    ];
    present(before.into_iter().chain(own).chain(after))
}

/// An object of the entries that have a value.
fn present(entries: impl IntoIterator<Item = (&'static str, Option<Value>)>) -> Value {
    let entries = entries.into_iter();
    entries
        .filter_map(|(key, value)| Some((key, value?)))
        .collect()
}

/// The schema of an input or an output, as `tools/list` has it.
pub(crate) fn listed(model: &Model, id: DefinitionId, side: Side) -> Value {
    Document::new(model, side, Names::Inlined).object(id).into()
}
