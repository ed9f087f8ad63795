//! A type's schema, cut down to the keywords that an elicitation form allows.

use rmcp::model::ElicitationSchema;
use serde_json::{Map, Value, json};

type Schema = Map<String, Value>;

/// The formats that a form may name.
const FORMATS: [&str; 4] = ["date", "date-time", "email", "uri"];

/// As much of a schema as a form can say. The rest is enforced when the answer comes.
///
/// It is inline so that only a server that asks questions compiles rmcp's reader of forms.
#[inline]
pub fn form(schema: &str) -> Option<ElicitationSchema> {
    let document = crate::value::parse(schema).ok()?;
    let mut schema = document.clone();
    for field in fields(&mut schema) {
        inline(field, &document);
        let is_integer = field.get("type").is_some_and(|name| name == "integer");
        field.retain(|key, value| match key.as_str() {
            "format" => FORMATS.iter().any(|name| value == name),
            "minimum" | "maximum" => !is_integer || value.is_i64(),
            "minLength" | "maxLength" => value.as_u64().is_some_and(|it| it <= u32::MAX.into()),
            _ => true,
        });
        if let Some(Value::Object(items)) = field.get_mut("items") {
            inline(items, &document);
            list_choices(items, "anyOf", &document);
        } else {
            list_choices(field, "oneOf", &document);
        }
    }
    serde_json::from_value(schema).ok()
}

/// A large type that several fields share is published once, but a form has no references.
fn inline(schema: &mut Schema, document: &Value) {
    while let Some(Value::String(target)) = schema.shift_remove("$ref")
        && let Some(Value::Object(named)) = document.pointer(target.trim_start_matches('#'))
    {
        for (key, value) in named {
            schema.entry(key).or_insert_with(|| value.clone());
        }
    }
}

/// Makes a constant a list of one, and puts a union of constants under `keyword`, each with a title.
fn list_choices(schema: &mut Schema, keyword: &str, document: &Value) {
    if let Some(only) = schema.shift_remove("const") {
        schema.insert("enum".into(), json!([only]));
    }
    let choice = |member: &Value| {
        let mut member = member.as_object()?.clone();
        inline(&mut member, document);
        let value = member.get("const")?;
        Some(json!({ "const": value, "title": member.get("title").unwrap_or(value) }))
    };
    let members = (schema.shift_remove("oneOf")).or_else(|| schema.shift_remove("anyOf"));
    if let Some(choices) = members.and_then(|it| it.as_array()?.iter().map(choice).collect()) {
        schema.insert("type".into(), "string".into());
        schema.insert(keyword.into(), choices);
    }
}

/// A question as 2025-06-18 defines it, which has no way to offer multiple choice.
pub fn as_of_june_2025(mut params: Value) -> Option<Value> {
    params.as_object_mut()?.shift_remove("mode");
    for field in fields(&mut params["requestedSchema"]) {
        match field.get("type")?.as_str()? {
            "array" => return None,
            "boolean" => {}
            _ => drop(field.shift_remove("default")),
        }
        if let Some(Value::Array(choices)) = field.shift_remove("oneOf") {
            for (list, key) in [("enum", "const"), ("enumNames", "title")] {
                field.insert(
                    list.into(),
                    choices.iter().map(|it| it[key].clone()).collect(),
                );
            }
        }
    }
    Some(params)
}

fn fields(schema: &mut Value) -> impl Iterator<Item = &mut Schema> {
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
    let fields = properties.into_iter().flat_map(Map::values_mut);
    fields.filter_map(Value::as_object_mut)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_form_cannot_say_is_respelt_or_left_out() {
        let city = json!({ "type": "string", "enum": ["Oslo", "Lima"], "description": "A city." });
        let schema = json!({
            "type": "object",
            "properties": {
                "from": { "$ref": "#/$defs/City", "description": "Start." },
                "via": { "type": "array", "items": { "$ref": "#/$defs/City" }, "uniqueItems": true },
                "class": { "type": "string", "const": "economy" },
                "seats": { "type": "integer", "minimum": 0.5, "maximum": 9 },
                "note": { "type": "string", "maxLength": 1_u64 << 40, "format": "uuid" },
            },
            "$defs": { "City": city },
        });
        let expected = json!({
            "from": { "type": "string", "enum": city["enum"], "description": "Start." },
            "via": { "type": "array", "items": { "type": "string", "enum": city["enum"] } },
            "class": { "type": "string", "enum": ["economy"] },
            "seats": { "type": "integer", "maximum": 9 },
            "note": { "type": "string" },
        });
        assert_eq!(json!(form(&schema.to_string()))["properties"], expected);
    }
}
