//! The JSON Schema of the spec format, from which editors complete keys and show their docs.
//!
//! It is made from the table of keys that the compiler's reader uses.

#[cfg(test)]
mod tests;

use serde_json::{Map, Value, json};
use toolspec_codegen::load::keys::{self, Holds, Key, Keys, Others};
use toolspec_codegen::load::lint::{Client, LINTS};
use toolspec_codegen::model::Format;

/// The maps that stand in many places, and their names under `definitions`.
const SHARED: [(&str, Keys); 6] = [
    ("Command", keys::COMMAND),
    ("Condition", keys::CONDITION),
    ("Http", keys::HTTP),
    ("Join", keys::JOIN),
    ("Literal", keys::LITERAL),
    ("Parameter", keys::PARAMETER),
];

/// The schema, in draft 7, which every editor reads.
pub fn document() -> Value {
    let mut document = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "toolspec",
        "description": "MCP tools and the types that they use.",
    });
    for (keyword, value) in section(&keys::FILE, |_| true) {
        document[keyword] = value;
    }
    document["definitions"] = json!({
        "Type": section(&keys::TYPE, |key| !key.field_only),
        "Field": section(&keys::TYPE, |_| true),
        // An editor's YAML parser types scalars that the compiler takes as written.
        "Text": { "type": ["string", "number", "boolean"] },
        "TypeName": { "type": ["string", "number", "boolean"], "examples": keys::BUILT_IN_TYPES },
        "Flag": { "anyOf": [
            { "type": "boolean" },
            { "type": "string", "pattern": "^([Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF)$" },
        ] },
        "LintLevels": lint_levels(),
    });
    for (name, keys) in SHARED {
        document["definitions"][name] = section(&keys, |_| true).into();
    }
    document
}

/// The schema of a map with those of `keys` that `include` picks.
fn section(keys: &Keys, include: fn(&&Key) -> bool) -> Map<String, Value> {
    let known = || keys.known.iter().filter(include);
    let mut schema = Map::new();
    schema.insert("type".into(), "object".into());
    let properties = known().map(|key| (key.name, property(key)));
    schema.insert("properties".into(), properties.collect());
    let required = known().filter(|key| key.required.is_some());
    let required: Vec<&str> = required.map(|key| key.name).collect();
    if !required.is_empty() {
        schema.insert("required".into(), required.into());
    }
    if keys.others == Others::Extensions {
        schema.insert("patternProperties".into(), json!({ "^x-": {} }));
    }
    if keys.others != Others::Accepted {
        schema.insert("additionalProperties".into(), false.into());
    }
    schema
}

/// A key that has nothing after it yet is null, which is no mistake unless the key is required.
fn property(key: &Key) -> Value {
    let mut schema = match key.required {
        Some(_) => value(&key.holds),
        None => or_null(value(&key.holds)),
    };
    schema["description"] = key.description.into();
    schema
}

fn value(holds: &Holds) -> Value {
    let reference = |name: &str| json!({ "$ref": format!("#/definitions/{name}") });
    let list = |item| json!({ "type": "array", "items": value(item) });
    let map = |values: Value| json!({ "type": "object", "additionalProperties": values });
    match *holds {
        Holds::Any => json!({}),
        Holds::Text | Holds::Line => reference("Text"),
        Holds::String | Holds::IconUri => json!({ "type": "string" }),
        Holds::Flag => reference("Flag"),
        Holds::Number => json!({ "type": "number" }),
        Holds::Count => json!({ "type": "integer", "minimum": 0 }),
        Holds::Word(words) => json!({ "type": "string", "enum": words }),
        Holds::Version => json!({ "enum": [1, "1"] }),
        Holds::Client => json!({ "enum": Client::ALL.map(Client::name) }),
        Holds::Format => json!({ "type": "string", "examples": Format::ALL.map(Format::name) }),
        Holds::LintLevels => reference("LintLevels"),
        Holds::TypeName => reference("TypeName"),
        Holds::Type => json!({ "anyOf": [reference("TypeName"), reference("Type")] }),
        Holds::Field => json!({ "anyOf": [reference("TypeName"), reference("Field")] }),
        Holds::Section(keys) => match SHARED.iter().find(|it| it.1.place == keys.place) {
            Some((name, _)) => reference(name),
            None => section(keys, |_| true).into(),
        },
        // A name with nothing after it holds an empty section.
        Holds::Map(values @ Holds::Section(_)) => map(or_null(value(values))),
        Holds::Map(values) => map(value(values)),
        Holds::List(item) => list(item),
        Holds::OneOrMore(item) => json!({ "anyOf": [value(item), list(item)] }),
        Holds::AnyOf(choices) => json!({ "anyOf": choices.iter().map(value).collect::<Value>() }),
    }
}

fn or_null(schema: Value) -> Value {
    json!({ "anyOf": [schema, { "type": "null" }] })
}

fn lint_levels() -> Value {
    let levels = keys::LINT_LEVELS.map(|(name, _)| name);
    let rules = LINTS.iter().map(|rule| {
        let schema = json!({ "description": rule.summary, "enum": levels });
        (rule.code, schema)
    });
    json!({ "type": "object", "properties": rules.collect::<Value>(), "additionalProperties": false })
}
