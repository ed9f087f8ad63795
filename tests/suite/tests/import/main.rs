//! `toolspec import`: what it reads, what it writes, and that the meaning is kept.

mod command;
mod constructs;
mod corpus;
mod duplicates;
mod fit;
mod json_schema_suite;
mod live;
mod meaning;
mod odd;
mod openapi;
mod primitives;
mod random;
mod text;

use serde_json::{Value, json};
use toolspec_cli::import::{self, Imported, Options};

#[track_caller]
fn import(tools: &Value) -> Imported {
    import::from_json(&tools.to_string(), Options::default())
        .unwrap_or_else(|error| panic!("{error:#}\n{tools}"))
}

/// A schema as the required field `value` of an object. Its `$id` keeps `#` pointing at it.
fn as_field(schema: &Value) -> Value {
    let mut schema = schema.clone();
    if let Some(keywords) = schema.as_object_mut() {
        keywords
            .entry("$id")
            .or_insert(json!("https://example.com/value"));
    }
    json!({ "type": "object", "properties": { "value": schema }, "required": ["value"] })
}
