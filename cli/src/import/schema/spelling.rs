//! Rewrites one schema's own keywords in draft 2020-12, and finds those that are malformed.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::json_schema::{
    Holds, JsonTypes, Keywords, Scope, holds, is_too_deep, is_trivial, list, scope,
};

/// Keywords whose loss needs no warning: their work is done here, or by the compiler.
const DROPPED_SILENTLY: [&str; 11] = [
    "$anchor",
    "$comment",
    "$defs",
    "$dynamicAnchor",
    "$id",
    "$recursiveAnchor",
    "$schema",
    "$vocabulary",
    "additionalItems",
    "definitions",
    "discriminator",
];

/// What the keyword holds, or nothing if it is to be dropped.
pub fn check_keyword(keyword: &str, value: &mut Value, warn: impl FnOnce(String)) -> Option<Holds> {
    let Some(holds) = holds(keyword) else {
        if keyword == "nullable" && value == true {
            let message = "dropped OpenAPI's `nullable`, which JSON Schema ignores; \
                write `nullable: true` where null should be accepted";
            warn(message.to_owned());
        } else if !DROPPED_SILENTLY.contains(&keyword) {
            warn(format!(
                "dropped the keyword {keyword:?}, which checks nothing"
            ));
        }
        return None;
    };
    if let (Holds::Count, Some(count)) = (holds, value.as_f64())
        && value.is_f64()
        && count >= 0.0
        && JsonTypes::of(value) == JsonTypes::INTEGER
    {
        *value = (count as u64).into();
    }
    if let Err(fault) = holds.check(value) {
        warn(format!("dropped a `{keyword}` that {fault}"));
        return None;
    }
    if scope(keyword) == Scope::Note && is_too_deep(value) {
        warn(format!("dropped a {keyword:?} that nests too deeply"));
        return None;
    }
    // These lists are sets, and a rule that repeats an item is not a valid schema.
    if let (Holds::Names | Holds::TypeNames, Value::Array(names)) = (holds, value) {
        let mut seen = HashSet::new();
        names.retain(|it| seen.insert(it.clone()));
    }
    Some(holds)
}

/// Replaces the spellings of drafts 4 to 7 and of OpenAPI with those of 2020-12.
pub fn respell(keywords: &mut Keywords) {
    if keywords.get("items").is_some_and(Value::is_array) {
        rename(keywords, "items", "prefixItems");
        rename(keywords, "additionalItems", "items");
    }
    for (bound, exclusive) in [
        ("minimum", "exclusiveMinimum"),
        ("maximum", "exclusiveMaximum"),
    ] {
        if let Some(&Value::Bool(excluded)) = keywords.get(exclusive) {
            keywords.shift_remove(exclusive);
            if excluded {
                rename(keywords, bound, exclusive);
            }
        }
    }
    if let Some(Value::Object(dependencies)) = keywords.shift_remove("dependencies") {
        let (names, schemas): (Keywords, Keywords) =
            dependencies.into_iter().partition(|(_, it)| it.is_array());
        keywords.entry("dependentRequired").or_insert(names.into());
        keywords.entry("dependentSchemas").or_insert(schemas.into());
    }
    if let Some(example) = keywords.shift_remove("example") {
        keywords.entry("examples").or_insert(json!([example]));
    }
}

fn rename(keywords: &mut Keywords, from: &str, to: &str) {
    if let Some(value) = keywords.shift_remove(from) {
        keywords.insert(to.to_owned(), value);
    }
}

/// Whether leaving the keyword out would change nothing.
pub fn says_nothing(keyword: &str, value: &Value) -> bool {
    match keyword {
        "properties" | "patternProperties" | "dependentRequired" | "dependentSchemas" => {
            value == &json!({})
        }
        "required" | "examples" => list(value).is_empty(),
        "uniqueItems" | "deprecated" => value == false,
        "propertyNames" => value == &json!({ "type": "string" }) || is_trivial(value),
        _ => false,
    }
}
