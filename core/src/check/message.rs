//! The messages of issues. Each says what to send, so that a model can fix its call in one try.

use crate::excerpt;
use crate::json::JsonType;
use crate::json::number::Number;
use crate::json::tree::{Json, Node};
use crate::shape::Rule;
use crate::shape::{Choice, Field, Kind, Literal, Member, Shape};
use crate::suggest::nearest;

/// The bytes that a list of names or values may take.
const LIST_LIMIT: usize = 240;
const UNQUOTE_ADVICE: &str = "; send the value itself, not a string of JSON";

pub fn wrong_type(shape: &Shape<'_>, or_null: bool, node: &Node) -> String {
    let or_null = if or_null { " or null" } else { "" };
    let advice = match (&node.json, shape.kind) {
        (Json::Text(text), Kind::Integer | Kind::Number) if text.parse::<f64>().is_ok() => {
            "; send it without quotes".into()
        }
        (Json::Text(text), Kind::Boolean) if text == "true" || text == "false" => {
            "; send it without quotes".into()
        }
        _ if is_quoted_json(node) => UNQUOTE_ADVICE.into(),
        _ => object_advice(shape),
    };
    let (expected, got) = (noun(shape), describe(node));
    format!("expected {expected}{or_null}, got {got}{advice}")
}

pub fn not_tagged_object(members: &[Member<'_>], tag: &str, node: &Node) -> String {
    let advice = match is_quoted_json(node) {
        true => UNQUOTE_ADVICE.into(),
        false => tag_advice(members, tag),
    };
    format!("expected an object, got {}{advice}", describe(node))
}

fn is_quoted_json(node: &Node) -> bool {
    matches!(&node.json, Json::Text(text) if text.starts_with(['[', '{']))
}

/// What an object of this shape holds, as the end of a message. It is empty for other shapes.
fn object_advice(shape: &Shape<'_>) -> String {
    match shape.resolved().kind {
        Kind::Object(fields @ [_, ..], _) => format!("; the fields are {}", field_names(fields)),
        Kind::Union(members, Choice::Tag(tag)) => tag_advice(members, tag),
        _ => String::new(),
    }
}

fn tag_advice(members: &[Member<'_>], tag: &str) -> String {
    let (tag, tags) = (excerpt::string(tag), choices(&tags(members)));
    format!("; its {tag} must be {tags}")
}

fn field_names(fields: &[Field<'_>]) -> String {
    list(fields.iter().map(|field| excerpt::string(field.name)))
}

pub fn wide_integer(number: Number) -> String {
    format!("must be an integer that fits in 64 signed bits, got {number}")
}

pub fn missing(field: &Field<'_>, hint: &str) -> String {
    let noun = noun(&field.shape);
    let noun = noun.trim_start_matches("an ").trim_start_matches("a ");
    let or_null = if field.shape.nullable { " or null" } else { "" };
    let colon = if hint.is_empty() { "" } else { ": " };
    format!("required field is missing ({noun}{or_null}{colon}{hint})")
}

pub fn missing_tag(members: &[Member<'_>]) -> String {
    format!("required field is missing ({})", choices(&tags(members)))
}

pub fn unknown_field(key: &str, fields: &[Field<'_>], object: &Node) -> String {
    let names = fields.iter().map(|field| field.name);
    match nearest(key, names.filter(|name| object.get(name).is_none())) {
        Some(meant) => format!("unknown field, did you mean {}?", excerpt::string(meant)),
        None if fields.is_empty() => "unknown field; this object takes none".to_owned(),
        None => format!("unknown field; the fields are {}", field_names(fields)),
    }
}

pub fn not_among(values: &[Literal<'_>], open: bool, node: &Node) -> String {
    let or_other = if open { " or another string" } else { "" };
    let meant = match &node.json {
        Json::Text(text) if values.len() > 1 => {
            nearest(text, values.iter().map(|value| value.as_str()))
        }
        _ => None,
    };
    let meant = meant.and_then(|text| values.iter().find(|value| value.as_str() == text));
    let advice = meant.map(|value| format!("; did you mean {}?", literal(value)));
    let (choices, got, advice) = (choices(values), describe(node), advice.unwrap_or_default());
    format!("must be {choices}{or_other}, got {got}{advice}")
}

pub fn tags<'a>(members: &[Member<'a>]) -> Vec<Literal<'a>> {
    members.iter().flat_map(|it| it.tags).copied().collect()
}

pub fn no_member(members: &[Member<'_>], node: &Node) -> String {
    let mut nouns: Vec<String> = members.iter().map(|it| noun(&it.shape)).collect();
    nouns.dedup();
    let expected = excerpt::line(&nouns.join(" or "), LIST_LIMIT);
    let mut objects = (members.iter()).filter(|it| it.shape.may_be(JsonType::Object));
    let advice = match (objects.next(), objects.next()) {
        (Some(only), None) => object_advice(&only.shape),
        _ => String::new(),
    };
    format!("expected {expected}, got {}{advice}", describe(node))
}

/// The keyword and the message for a rule that [`Rule::judge`] found broken.
pub fn broken(rule: &Rule<'_>, node: &Node) -> (&'static str, String) {
    let got = describe(node);
    let size = match &node.json {
        Json::Text(text) => text.chars().count(),
        Json::Array(items) => items.len(),
        Json::Object(entries) => entries.len(),
        _ => 0,
    };
    let have = |bound: &str, count: u64, unit: &str| {
        let plural = if count == 1 { "" } else { "s" };
        format!("must have {bound} {count} {unit}{plural}, got {size}")
    };
    let be = |relation: &str, bound: Number| format!("must be {relation} {bound}, got {got}");
    match *rule {
        Rule::MinLength(count) => ("minLength", have("at least", count, "character")),
        Rule::MaxLength(count) => ("maxLength", have("at most", count, "character")),
        Rule::MinItems(count) => ("minItems", have("at least", count, "item")),
        Rule::MaxItems(count) => ("maxItems", have("at most", count, "item")),
        Rule::MinProperties(count) => ("minProperties", have("at least", count, "key")),
        Rule::MaxProperties(count) => ("maxProperties", have("at most", count, "key")),
        Rule::Minimum(bound) => ("minimum", be("at least", bound)),
        Rule::Maximum(bound) => ("maximum", be("at most", bound)),
        Rule::ExclusiveMinimum(bound) => ("exclusiveMinimum", be("greater than", bound)),
        Rule::ExclusiveMaximum(bound) => ("exclusiveMaximum", be("less than", bound)),
        Rule::MultipleOf(divisor) => ("multipleOf", be("a multiple of", divisor)),
        #[cfg(feature = "patterns")]
        Rule::Matches(pattern) => {
            let source = excerpt::line(pattern.source(), LIST_LIMIT);
            (
                "pattern",
                format!("must match the pattern {source}, got {got}"),
            )
        }
        #[cfg(feature = "formats")]
        Rule::InFormat(format) => {
            let (name, example) = (format.name(), format.example());
            (
                "format",
                format!("must be a valid {name}, such as \"{example}\", got {got}"),
            )
        }
        Rule::UniqueItems | Rule::PropertyNames(_) | Rule::Among(_) | Rule::ConvertsTo(..) => {
            unreachable!("`judge` never refuses this rule")
        }
        #[cfg(feature = "schema")]
        Rule::Satisfies(_) => unreachable!("`judge` never refuses this rule"),
    }
}

/// A value, or for an array or an object what sort of one it is.
fn describe(node: &Node) -> String {
    match &node.json {
        Json::Null => "null".to_owned(),
        Json::Bool(flag) => flag.to_string(),
        Json::Number(number) => number.to_string(),
        Json::Text(text) => excerpt::string(text),
        Json::Array(_) => "an array".to_owned(),
        Json::Object(_) => "an object".to_owned(),
    }
}

/// What a shape is, in a few words.
fn noun(shape: &Shape<'_>) -> String {
    match shape.resolved().kind {
        Kind::Enum {
            values,
            open: false,
        } => choices(values),
        Kind::Array(items) => match brief_noun(items).split_once(' ') {
            Some(("a" | "an", item)) => format!("an array of {item}s"),
            _ => "an array".to_owned(),
        },
        Kind::Tuple(items) => format!("an array of exactly {}", items.len()),
        Kind::Union(members, _) => {
            let mut nouns: Vec<_> = members.iter().map(|it| brief_noun(&it.shape)).collect();
            nouns.sort_unstable();
            nouns.dedup();
            nouns.join(" or ")
        }
        _ => brief_noun(shape).to_owned(),
    }
}

fn brief_noun(shape: &Shape<'_>) -> &'static str {
    match shape.resolved().kind {
        Kind::Boolean => "a boolean",
        Kind::Integer => "an integer",
        Kind::Number => "a number",
        Kind::String | Kind::Enum { open: true, .. } => "a string",
        Kind::Enum { values, .. } if values.iter().all(|it| matches!(it, Literal::Text(_))) => {
            "a string"
        }
        Kind::Array(_) | Kind::Tuple(_) => "an array",
        Kind::Map(_) | Kind::Object(..) | Kind::Union(_, Choice::Tag(_)) => "an object",
        Kind::Enum { .. } | Kind::Union(..) => "one of the listed forms",
        Kind::Any | Kind::Named(_) => "any value",
    }
}

fn choices(values: &[Literal<'_>]) -> String {
    match values {
        [only] => literal(only),
        _ => format!("one of {}", list(values.iter().map(literal))),
    }
}

fn literal(value: &Literal<'_>) -> String {
    match value {
        Literal::Text(text) => excerpt::quoted(text, '"', LIST_LIMIT / 2),
        Literal::Json(json) => excerpt::line(json, LIST_LIMIT / 2),
    }
}

fn list(mut items: impl ExactSizeIterator<Item = String>) -> String {
    let mut text = items.next().unwrap_or_default();
    while let Some(item) = items.next() {
        if text.len() + item.len() > LIST_LIMIT {
            return format!("{text} and {} more", items.len() + 1);
        }
        text = format!("{text}, {item}");
    }
    text
}
