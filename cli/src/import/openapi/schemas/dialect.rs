//! What OpenAPI's schemas say differently from JSON Schema.

use serde_json::{Value, json};

use crate::import::openapi::document::Node;
use crate::import::openapi::prose;
use crate::json_schema::{
    JsonTypes, Keywords, Scope, holds, keywords_of, scope, take, type_keyword,
};

/// Keywords that are dropped with no warning. Examples are often wrong, and cost tokens.
const UNUSED: [&str; 10] = [
    "collectionFormat",
    "contentEncoding",
    "contentMediaType",
    "contentSchema",
    "discriminator",
    "example",
    "examples",
    "externalDocs",
    "nullable",
    "xml",
];

/// A title with this many words is a description, as generators for Go and gRPC write them.
const WORDS_OF_A_SENTENCE: usize = 4;

/// A parameter's schema, with its description. In 2.0 the keywords stand in the parameter itself.
pub fn of_parameter(parameter: &Node) -> Value {
    let content = parameter.get("content").entries().next();
    let holder = content.map_or(parameter.clone(), |(_, media)| media);
    let mut keywords = match holder.value.get("schema").filter(|it| !it.is_null()) {
        Some(schema) if !schema.is_object() => return schema.clone(),
        Some(schema) => keywords_of(schema),
        None => {
            let mut own = keywords_of(parameter.value);
            own.retain(|key, _| key != "required" && holds(key).is_some());
            own.entry("type").or_insert("string".into());
            own
        }
    };
    if let Some(description) = parameter.text("description") {
        keywords.insert("description".to_owned(), description.into());
    }
    if parameter.value["deprecated"] == true {
        keywords.insert("deprecated".to_owned(), true.into());
    }
    keywords.into()
}

/// Replaces OpenAPI's own spellings and drops what a tool has no use for. Says whether the schema
/// is `nullable`.
pub fn respell(keywords: &mut Keywords) -> bool {
    let is_nullable = ["nullable", "x-nullable"]
        .iter()
        .any(|it| keywords.get(*it) == Some(&json!(true)));
    if let Some(format) = byte_format(keywords) {
        if keywords.get("type").is_none_or(|it| it == "file") {
            keywords.insert("type".to_owned(), "string".into());
        }
        keywords.insert("format".to_owned(), format.into());
    }
    for key in ["anyOf", "oneOf"] {
        let members = keywords.get_mut(key).and_then(Value::as_array_mut);
        // 3.0 has no type `null`, so this is how a union says it.
        let nulls = members
            .into_iter()
            .flatten()
            .filter(|it| **it == json!({ "nullable": true }));
        nulls.for_each(|it| *it = json!({ "type": "null" }));
    }
    // Generators write null, and an empty `enum`, for what is absent.
    keywords.retain(|key, value| {
        let is_absent = value.is_null() && key != "const" || key == "enum" && *value == json!([]);
        !is_absent && !key.starts_with("x-") && !UNUSED.contains(&key.as_str())
    });
    describe(keywords);
    is_nullable
}

/// Rewrites two mistakes that are common in `properties`, and gives a warning for each that it
/// found.
pub fn read_habits(keywords: &mut Keywords) -> Vec<&'static str> {
    let mut warnings = Vec::new();
    let Some(Value::Object(properties)) = keywords.get_mut("properties") else {
        return warnings;
    };
    let target = properties.get("$ref").and_then(Value::as_str);
    let base = target.map(|it| json!({ "$ref": it.strip_suffix("/properties").unwrap_or(it) }));
    properties.retain(|name, field| name != "$ref" || !field.is_string());
    let mut required = Vec::new();
    for (name, field) in properties {
        if let Value::Object(field) = field
            && field.get("required").is_some_and(Value::is_boolean)
            && field.shift_remove("required") == Some(true.into())
        {
            required.push(name.as_str().into());
        }
    }
    let mut append = |key: &str, more: Vec<Value>, warning| {
        if !more.is_empty()
            && let Value::Array(list) = keywords.entry(key).or_insert(json!([]))
        {
            list.extend(more);
            warnings.push(warning);
        }
    };
    append(
        "allOf",
        Vec::from_iter(base),
        "read a `$ref` among the `properties` as a base",
    );
    append(
        "required",
        required,
        "read a field's `required: true` as an entry of `required`",
    );
    warnings
}

/// `binary` for the bytes of a file, and `byte` for base64.
fn byte_format(keywords: &Keywords) -> Option<&'static str> {
    let text = |key: &str| keywords.get(key).and_then(Value::as_str);
    match (text("contentEncoding"), text("contentMediaType")) {
        _ if text("type") == Some("file") || text("format") == Some("binary") => Some("binary"),
        (Some("binary"), _) => Some("binary"),
        (Some("base64"), _) => Some("byte"),
        (None, Some(media)) if !media.starts_with("text/") && !media.contains("json") => {
            Some("binary")
        }
        _ => None,
    }
}

/// Most titles repeat a name, and are dropped. That of a `const` may be all that says what it
/// means.
fn describe(keywords: &mut Keywords) {
    let title = keywords.shift_remove("title");
    let title = title.as_ref().and_then(Value::as_str).filter(|it| {
        keywords.contains_key("const") || it.split_whitespace().count() >= WORDS_OF_A_SENTENCE
    });
    let description = keywords.get("description").and_then(Value::as_str);
    let text = [description, title]
        .into_iter()
        .flatten()
        .find(|it| !it.trim().is_empty());
    match text.map(prose::tidy) {
        Some(text) => keywords.insert("description".to_owned(), text.into()),
        None => keywords.shift_remove("description"),
    };
}

/// Documents leave `type` out where `properties` or the like shows it. A format of numbers, such as
/// `int32`, is dropped.
pub fn infer_type(keywords: &mut Keywords) {
    let has = |keys: &[&str]| keys.iter().any(|it| keywords.contains_key(*it));
    let implied = match () {
        () if has(&["type", "$ref", "enum", "const"]) => None,
        () if has(&["properties", "additionalProperties", "patternProperties"]) => Some("object"),
        () if has(&["items", "prefixItems"]) => Some("array"),
        () if has(&["allOf", "anyOf", "oneOf"]) => None,
        () if has(&["pattern", "minLength", "maxLength"]) => Some("string"),
        () if has(&["minimum", "maximum"]) => Some("number"),
        () => None,
    };
    keywords.extend(implied.map(|it| ("type".to_owned(), it.into())));
    let types = keywords.get("type").and_then(type_keyword::parse);
    if !types.is_some_and(|it| it.covers(JsonTypes::STRING)) {
        keywords.shift_remove("format");
    }
}

/// A schema that accepts null too. Strictly `nullable` adds to `type` alone, but authors mean it of
/// an `enum` or an `allOf` as well.
pub fn or_null(mut keywords: Keywords) -> Value {
    let is_plain = keywords
        .keys()
        .all(|it| it == "type" || scope(it) != Scope::Any);
    match keywords.get("type").and_then(type_keyword::parse) {
        Some(types) if is_plain => keywords["type"] = type_keyword::spell(types | JsonTypes::NULL),
        _ => {
            let assertions = take(&mut keywords, |it| scope(it) != Scope::Note);
            if !assertions.is_empty() {
                keywords.insert("anyOf".to_owned(), json!([assertions, { "type": "null" }]));
            }
        }
    }
    keywords.into()
}
