//! JSON Schema's keywords, and small operations on schemas held as JSON values.

mod keywords;
pub mod type_keyword;

use serde_json::{Map, Value, json};
pub use toolspec_codegen::model::JsonTypes;

pub use keywords::{CONDITIONAL, GROUPS, Holds, Scope, holds, scope};

/// The keywords of one schema.
pub type Keywords = Map<String, Value>;

/// How deep a default or other free value may nest, so that its spec stays within YAML's limit.
pub const MAX_VALUE_DEPTH: usize = 40;

const REFERENCE_PREFIX: &str = "#/$defs/";

/// The value of a `$ref` to the definition of this name.
pub fn reference(name: &str) -> Value {
    format!("{REFERENCE_PREFIX}{name}").into()
}

/// The name of the definition that the schema's own `$ref` names.
pub fn referenced(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix(REFERENCE_PREFIX)
}

/// The schema and all those written inside it, parents first. References are not followed.
pub fn descendants(schema: &Value) -> impl Iterator<Item = &Value> {
    let mut pending = vec![schema];
    std::iter::from_fn(move || {
        let next = pending.pop()?;
        pending.extend(keywords::subschemas(next).into_iter().rev());
        Some(next)
    })
}

/// The items of a keyword that holds a list; none where it is absent.
pub fn list(keyword: &Value) -> &[Value] {
    keyword.as_array().map_or(&[], Vec::as_slice)
}

/// The values that `const` or `enum` allows.
pub fn listed_values(schema: &Value) -> Option<&[Value]> {
    match schema.get("const") {
        Some(value) => Some(std::slice::from_ref(value)),
        None => schema.get("enum").map(list),
    }
}

/// Whether a value nests deeper than [`MAX_VALUE_DEPTH`].
pub fn is_too_deep(value: &Value) -> bool {
    fn depth(value: &Value) -> usize {
        let entries = value.as_object().into_iter().flat_map(Map::values);
        let inner = list(value).iter().chain(entries).map(depth);
        inner.max().map_or(0, |it| it + 1)
    }
    depth(value) > MAX_VALUE_DEPTH
}

/// Whether the schema is `true` or `{}`.
pub fn is_trivial(schema: &Value) -> bool {
    schema == true || schema.as_object().is_some_and(Map::is_empty)
}

/// Writes `{}` for each schema in it that is `true`.
pub fn spell_out_true(schema: &mut Value) {
    if schema == true {
        *schema = json!({});
    }
    for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
        let inner = keywords::holds(keyword).map(|it| it.schemas_mut(value));
        inner.into_iter().flatten().for_each(spell_out_true);
    }
}

/// A schema that accepts what both do.
pub fn both(first: &Value, second: &Value) -> Value {
    if first == second || is_trivial(second) {
        first.clone()
    } else if is_trivial(first) {
        second.clone()
    } else {
        json!({ "allOf": [first, second] })
    }
}

/// A schema as keywords, even if it is a boolean.
pub fn keywords_of(schema: &Value) -> Keywords {
    match schema {
        Value::Object(keywords) => keywords.clone(),
        Value::Bool(false) => Keywords::from_iter([("not".to_owned(), json!({}))]),
        _ => Keywords::new(),
    }
}

/// Moves the keywords that `wanted` picks into a map of their own.
pub fn take(keywords: &mut Keywords, wanted: impl Fn(&str) -> bool) -> Keywords {
    let mut taken = Keywords::new();
    keywords.retain(|key, value| {
        let is_wanted = wanted(key);
        if is_wanted {
            taken.insert(key.clone(), value.take());
        }
        !is_wanted
    });
    taken
}
