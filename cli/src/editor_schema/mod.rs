//! The JSON Schema of the spec format, from which editors complete keys and show their docs.
//!
//! The types here are never made: they exist for their doc comments and their shapes. The compiler's
//! own reader stays the judge of a spec, and the tests hold the two to the same keys.

#[expect(dead_code, reason = "only their schemas are used")]
mod file;
mod scalars;
#[cfg(test)]
mod tests;
#[expect(dead_code, reason = "only their schemas are used")]
mod types;

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value;

/// The schema, in draft 7, which every editor reads.
pub fn document() -> Value {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(unwrap_description));
    settings
        .into_generator()
        .into_root_schema_for::<file::File>()
        .to_value()
}

/// Joins the lines of a doc comment, which an editor wraps by itself.
fn unwrap_description(schema: &mut Schema) {
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace('\n', " ");
    }
}
