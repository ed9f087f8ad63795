//! The published schemas: `tools.json`, `prompts.json`, `resources.json` and `schema/`.

use serde_json::{Map, Value, json};

use super::Artifacts;
use crate::model::{Model, Side};
use crate::naming::{self, Claim};
use crate::schema::{
    Document, Names, Schema, prompt_definition, resource_definition, tool_definition,
    type_files_fit,
};

const DIALECT: &str = "https://json-schema.org/draft/2020-12/schema";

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
    if !model.prompts.is_empty() {
        let prompts = model.prompts.iter().map(|it| prompt_definition(model, it));
        write(
            "prompts.json".to_owned(),
            json!({ "prompts": Value::from_iter(prompts) }),
        );
    }
    if !model.resources.is_empty() {
        let [resources, templates] = [true, false].map(|is_exact| {
            let listed = (model.resources.iter()).filter(|it| it.uri.value.is_exact() == is_exact);
            Value::from_iter(listed.map(resource_definition))
        });
        write(
            "resources.json".to_owned(),
            json!({ "resources": resources, "resourceTemplates": templates }),
        );
    }
    let names: Vec<&str> = model.tools.iter().map(|it| &*it.name).collect();
    for (tool, stem) in model.tools.iter().zip(file_stems(&names)) {
        let sides = [("input", Side::Input), ("output", Side::Output)];
        for (signature, (label, side)) in tool.signatures().zip(sides) {
            let schema = Document::new(model, side, Names::Kept).object(signature.definition);
            write(
                format!("schema/{stem}.{label}.json"),
                file(schema, &signature.ident),
            );
        }
    }
    let declared = model.definitions().filter_map(|(id, definition)| {
        let is_safe = |c: char| c.is_alphanumeric() || "_-.".contains(c);
        let name = Some(definition.declared_name()?).filter(|it| it.chars().all(is_safe));
        Some((id, name.unwrap_or(&definition.ident)))
    });
    let (ids, names): (Vec<_>, Vec<_>) = declared.unzip();
    let stems = file_stems(&names);
    let links = stems.iter().map(|stem| link(stem));
    let links = ids.iter().copied().zip(links).collect();
    let others = match type_files_fit(model) {
        true => Names::Kept,
        false => Names::Linked(&links),
    };
    for ((id, name), stem) in ids.into_iter().zip(names).zip(stems) {
        let schema = Document::new(model, Side::Input, others).any(id);
        write(format!("schema/types/{stem}.json"), file(schema, name));
    }
}

/// The names as they are, with a suffix on those that a case-insensitive file system would confuse.
fn file_stems(names: &[&str]) -> Vec<String> {
    let claim = |name: &&str| Claim::new(name, None, str::to_lowercase);
    let unique = naming::assign(&names.iter().map(claim).collect::<Vec<_>>(), "-");
    let stem = |(name, unique): (&&str, String)| unique.replacen(&name.to_lowercase(), name, 1);
    names.iter().zip(unique).map(stem).collect()
}

/// The URI reference from one type's file to another's. A stem's ASCII characters need no escape.
fn link(stem: &str) -> String {
    let spell = |byte: u8| match byte.is_ascii() {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    stem.bytes().map(spell).collect::<String>() + ".json"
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
