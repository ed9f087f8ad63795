//! Spellings that people bring from JSON Schema, OpenAPI and programming languages.

use super::keys::{self, Keys};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::wording::quoted;
use crate::yaml::{Entry, Node};

/// Whether a key belongs to a binding. A `result` that is no path is meant as an `output`.
fn is_binding_key(key: &str, value: &Node) -> bool {
    let is_path = value.text().is_some_and(|it| it.starts_with('$'));
    (keys::HTTP.get(key).or(keys::COMMAND.get(key))).is_some() && (key != "result" || is_path)
}

/// The mistake, if the key is a known habit, and the key that can be read in its place.
pub(super) fn key(entry: &Entry, keys: Keys) -> Option<(Diagnostic, Option<&'static str>)> {
    let renamed = |meant: &'static str| (format!("write `{meant}`"), Some(meant));
    let advice = |text: &str| (text.to_owned(), None);
    let is = |place: Keys| place.place == keys.place;
    let (fix, meant) = match &*entry.key {
        "definitions" | "$defs" | "schemas" if is(keys::FILE) => renamed("types"),
        "import" | "include" | "includes" if is(keys::FILE) => renamed("imports"),
        "message" if is(keys::ERROR) => renamed("description"),
        "alias" | "aliases" if is(keys::TOOL) || is(keys::TYPE) => renamed("renamedFrom"),
        "$schema" if is(keys::FILE) => advice(
            "point an editor at a schema with the comment `# yaml-language-server: $schema=..`",
        ),
        "description" if is(keys::SERVER) => renamed("instructions"),
        "inputSchema" | "input_schema" | "parameters" | "params" | "arguments" | "args"
            if is(keys::TOOL) =>
        {
            advice("write `input`, with the fields directly under it")
        }
        key if is(keys::TOOL) && is_binding_key(key, &entry.value) => {
            advice("put it inside `http` or `command`, written as a map")
        }
        "url" if is(keys::HTTP) => advice("write `path`, and put the host in a service's `url`"),
        "params" if is(keys::HTTP) => renamed("query"),
        "json" | "data" if is(keys::HTTP) => renamed("body"),
        "cmd" | "program" | "args" if is(keys::COMMAND) => {
            advice("write the program and its arguments as one list: `run: [git, status]`")
        }
        "cwd" if is(keys::COMMAND) => renamed("dir"),
        "auth" | "token" | "bearer" if is(keys::SERVICE) => advice(
            "write `headers: { Authorization: \"Bearer {env.API_TOKEN}\" }`, `basic` or `oauth`",
        ),
        "required" if is(keys::VARIABLE) => {
            advice("a variable is required unless it has `default` or `optional: true`")
        }
        "outputSchema" | "output_schema" | "returns" | "result" if is(keys::TOOL) => {
            advice("write `output`, with the fields directly under it")
        }
        "arguments" | "args" | "parameters" | "variables"
            if is(keys::PROMPT) || is(keys::RESOURCE) =>
        {
            advice("write `input`, with the fields directly under it")
        }
        "template" | "text" | "content" | "prompt" if is(keys::PROMPT) => {
            advice("write `messages: [user: TEXT]`")
        }
        "system" if is(keys::MESSAGE) => advice("write `user`, since MCP has no system messages"),
        "uriTemplate" | "url" if is(keys::RESOURCE) => renamed("uri"),
        "content" | "contents" if is(keys::RESOURCE) => renamed("text"),
        "path" if is(keys::RESOURCE) => renamed("file"),
        "resourceTemplates" if is(keys::FILE) => {
            advice("put them under `resources`, with variables in the `uri`")
        }
        "arguments" | "args" if is(keys::EXAMPLE) => renamed("input"),
        "_meta" if keys.get("meta").is_some() => renamed("meta"),
        hint if is(keys::TOOL) && keys::ANNOTATIONS.get(hint).is_some() => {
            advice(&format!("write `annotations: {{ {hint}: true }}`"))
        }
        _ if !is(keys::TYPE) => return None,
        "required" => advice(match entry.value.boolean() {
            Some(false) => "write `optional: true`",
            Some(true) => "remove it, since a field is required unless it has `optional: true`",
            None => {
                "fields are required already, so remove it and give the others `optional: true`"
            }
        }),
        "$ref" => {
            let name = entry.value.text().and_then(|it| it.rsplit('/').next());
            advice(&format!(
                "write {}",
                quoted(&format!("type: {}", name.unwrap_or("Name")))
            ))
        }
        "allOf" => {
            advice("write `extends: [Base]` to copy an object's fields, or put it under `schema`")
        }
        "$defs" | "definitions" => advice("declare named types under the top-level `types`"),
        "$schema" | "$id" | "$comment" => advice("remove it"),
        "example" => advice("write `examples: [..]`"),
        "fields" => renamed("properties"),
        "choices" | "values" | "options" => renamed("enum"),
        "regex" => renamed("pattern"),
        "desc" | "doc" => renamed("description"),
        "min" => advice("write `minimum`, `minLength` or `minItems`"),
        "max" => advice("write `maximum`, `maxLength` or `maxItems`"),
        "not"
        | "if"
        | "then"
        | "else"
        | "contains"
        | "minContains"
        | "maxContains"
        | "patternProperties"
        | "dependentRequired"
        | "dependentSchemas"
        | "unevaluatedItems"
        | "unevaluatedProperties"
        | "contentEncoding"
        | "contentMediaType"
        | "readOnly"
        | "writeOnly" => advice(&format!("write `schema: {{ {}: .. }}`", entry.key)),
        _ => return None,
    };
    Some((foreign(entry.span, &quoted(&entry.key), &fix), meant))
}

/// The mistake, if an undeclared type's name is a known habit.
pub(crate) fn type_name(name: &str, span: Span) -> Option<Diagnostic> {
    let fix = match &*name.to_ascii_lowercase() {
        "str" | "text" | "string" => "write `string`".to_owned(),
        "int" | "integer" | "long" | "int32" | "int64" | "i32" | "i64" => {
            "write `integer`".to_owned()
        }
        "uint" | "u8" | "u16" | "u32" | "u64" | "usize" => {
            "write `{ type: integer, minimum: 0 }`".to_owned()
        }
        "float" | "double" | "decimal" | "number" | "f32" | "f64" => "write `number`".to_owned(),
        "bool" | "boolean" => "write `boolean`".to_owned(),
        "list" | "vec" | "array" => "write `{ type: array, items: TYPE }`".to_owned(),
        "dict" | "map" | "object" => {
            "write `{ type: object, additionalProperties: TYPE }`".to_owned()
        }
        "json" | "any" | "true" => "write `any`".to_owned(),
        "enum" => "write `enum: [..]` with no `type`".to_owned(),
        "null" | "none" => NULL_FIX.to_owned(),
        "datetime" | "timestamp" => "write `{ type: string, format: date-time }`".to_owned(),
        "url" => "write `{ type: string, format: uri }`".to_owned(),
        format if crate::model::Format::named(format).is_some() => {
            format!("write `{{ type: string, format: {format} }}`")
        }
        _ => match (name.strip_suffix("[]"), name.strip_suffix('?')) {
            (Some(item), _) => format!(
                "write {}",
                quoted(&format!("{{ type: array, items: {item} }}"))
            ),
            (_, Some(ty)) => format!(
                "write {}",
                quoted(&format!("{{ type: {ty}, optional: true }}"))
            ),
            _ => return None,
        },
    };
    Some(foreign(span, &format!("the type {}", quoted(name)), &fix))
}

const NULL_FIX: &str =
    "write `nullable: true` beside another type, or `const: null` for null alone";

/// The mistake of a type's name that is null, a list or a map.
pub(super) fn not_a_type_name(node: &Node) -> Diagnostic {
    match (node.items(), node.scalar()) {
        (Some(items), _)
            if items
                .iter()
                .any(|it| it.is_null() || it.text() == Some("null")) =>
        {
            foreign(
                node.span,
                "a list of types",
                "write one type, with `nullable: true` beside it",
            )
        }
        (Some(_), _) => foreign(
            node.span,
            "a list as a type",
            "write `anyOf: [..]` for one of several types, `enum: [..]` \
             for one of several values, or `{ type: array, items: TYPE }`",
        ),
        (_, Some(scalar)) if !scalar.text.is_empty() => {
            foreign(node.span, "the type `null`", NULL_FIX)
        }
        (_, Some(_)) => missing_type(node.span),
        (None, None) => node
            .mismatch("`type`", "the name of a type")
            .help("the fields of a nested object, even one called `type`, go under `properties`"),
    }
}

pub(super) fn missing_type(span: Span) -> Diagnostic {
    Diagnostic::error(codes::MISSING_KEY, span, "this has no `type`").help(
        "write `type: string` or another type, `type: any` for any JSON value, \
         or one of `properties`, `enum`, `const`, `oneOf` and `anyOf`",
    )
}

pub(super) fn foreign(span: Span, what: &str, fix: &str) -> Diagnostic {
    Diagnostic::error(
        codes::FOREIGN_SPELLING,
        span,
        format!("{what} is not used here: {fix}"),
    )
}
