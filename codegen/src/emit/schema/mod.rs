//! The published schemas: `tools.json` and `schema/`.

mod conjunction;
mod document;
mod embed;
mod sharing;

pub use self::document::description;
use serde_json::{Map, Value, json};

use self::document::{Document, Names};
use super::Artifacts;
use crate::model::{DefinitionId, Model, Side, Tool};

const DIALECT: &str = "https://json-schema.org/draft/2020-12/schema";

type Schema = Map<String, Value>;

pub(super) fn emit(model: &Model, artifacts: &mut Artifacts) {
    let mut write = |path: String, value: Value| artifacts.insert(path, format!("{value:#}\n"));
    let tools: Vec<Value> = model
        .tools
        .iter()
        .map(|it| tool_definition(model, it))
        .collect();
    write(
        "tools.json".to_owned(),
        Map::from_iter([("tools".to_owned(), tools.into())]).into(),
    );
    for tool in &model.tools {
        let sides = [("input", Side::Input), ("output", Side::Output)];
        for (signature, (label, side)) in tool.signatures().zip(sides) {
            let schema = Document::new(model, side, Names::Kept).object(signature.definition);
            write(
                format!("schema/{}.{label}.json", tool.name),
                file(schema, &signature.ident),
            );
        }
    }
    for (id, definition) in model.definitions() {
        if let Some(name) = definition.declared_name() {
            let is_safe = |c: char| c.is_alphanumeric() || "_-.".contains(c);
            let name = if name.chars().all(is_safe) {
                name
            } else {
                &definition.ident
            };
            let schema = Document::new(model, Side::Input, Names::Kept).any(id);
            write(format!("schema/types/{name}.json"), file(schema, name));
        }
    }
}

/// The tool's entry in `tools/list`.
pub fn tool_definition(model: &Model, tool: &Tool) -> Value {
    let mut input = listed(model, tool.input.definition, Side::Input);
    // MCP has no field for this.
    if tool.docs.deprecated.is_some() {
        input["deprecated"] = true.into();
    }
    let output = tool.output.as_ref();
    let entries = [
        ("name", Some(json!(tool.name))),
        ("title", tool.docs.title.as_ref().map(|it| json!(it.value))),
        (
            "description",
            document::description(&tool.docs).map(Value::from),
        ),
        ("inputSchema", Some(input)),
        (
            "outputSchema",
            output.map(|it| listed(model, it.definition, Side::Output)),
        ),
        (
            "annotations",
            tool.annotations.as_ref().map(|it| json!(it.value)),
        ),
        ("icons", (!tool.icons.is_empty()).then(|| json!(tool.icons))),
        ("_meta", (!tool.meta.is_empty()).then(|| json!(tool.meta))),
    ];
    entries
        .into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
        .collect()
}

/// The schema of an input or an output, as `tools/list` has it.
pub fn listed(model: &Model, id: DefinitionId, side: Side) -> Value {
    Document::new(model, side, Names::Inlined).object(id).into()
}

/// Generators name the root's type after its title.
fn file(mut schema: Schema, title: &str) -> Value {
    let title = schema.shift_remove("title").unwrap_or_else(|| title.into());
    let head = [
        ("$schema".to_owned(), DIALECT.into()),
        ("title".to_owned(), title),
    ];
    head.into_iter().chain(schema).collect()
}
