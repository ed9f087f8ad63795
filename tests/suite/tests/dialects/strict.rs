//! What a model sends in a strict mode.

use serde_json::{Map, Value};

/// The ways that a model held to `schema` can say `value`. With `nulls`, it sends null for each
/// field that `value` leaves out. There is none if `value` has a key that the schema closes out.
pub fn sayings(root: &Value, schema: &Value, value: &Value, nulls: bool) -> Vec<Value> {
    if let Some(pointer) = schema["$ref"].as_str() {
        return sayings(root, root.pointer(&pointer[1..]).unwrap(), value, nulls);
    }
    if let Some(members) = schema["anyOf"].as_array() {
        return members
            .iter()
            .flat_map(|it| sayings(root, it, value, nulls))
            .collect();
    }
    let first = |schema: &Value, value: &Value| {
        let mut document = schema.clone();
        document["$defs"] = root.get("$defs").cloned().unwrap_or(Map::new().into());
        let mut sayings = sayings(root, schema, value, nulls);
        if sayings.len() > 1 {
            let validator = jsonschema::draft202012::new(&document).unwrap();
            sayings.sort_by_key(|it| !validator.is_valid(it));
        }
        sayings.into_iter().next()
    };
    let said = match (schema["type"].as_str(), value) {
        (Some("array"), Value::Array(items)) => {
            items.iter().map(|it| first(&schema["items"], it)).collect()
        }
        (Some("object"), Value::Object(given)) => {
            let fields = schema["properties"].as_object().unwrap();
            let absent = fields
                .keys()
                .filter(|key| nulls && !given.contains_key(*key));
            let given = given
                .iter()
                .map(|(key, it)| Some((key, first(fields.get(key)?, it)?)));
            given
                .chain(absent.map(|key| Some((key, Value::Null))))
                .collect()
        }
        (_, Value::Array(_) | Value::Object(_)) => None,
        _ => Some(value.clone()),
    };
    Vec::from_iter(said)
}
