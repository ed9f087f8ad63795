//! The keys of a type or a field.

use super::Holds::{
    Any, Count, Field, Flag, Format, List, Map, Number, OneOrMore, Section, String, Text, Type,
    TypeName,
};
use super::{Keys, Others, key};
use crate::json::JsonTypes;

/// The names that `type` takes besides declared ones.
pub const BUILT_IN_TYPES: [&str; 7] = [
    "string", "integer", "number", "boolean", "array", "object", "any",
];

/// A type or a field.
pub const TYPE: Keys = Keys {
    place: "a type",
    others: Others::Extensions,
    known: &[
        key(
            "type",
            TypeName,
            "A built-in type, or the name of one under `types`.",
        ),
        key("description", Text, "What the value is for, for the model."),
        key("title", Text, "A name for people."),
        key("optional", Flag, "The field may be left out.").field_only(),
        key(
            "default",
            Any,
            "The value that is read when the field is left out.",
        )
        .field_only(),
        key(
            "renamedFrom",
            OneOrMore(&Text),
            "The field's old names, which an input may still use.",
        )
        .field_only(),
        key(
            "complete",
            Flag,
            "In a prompt or a resource, a handler suggests this field's values.",
        )
        .field_only(),
        key("nullable", Flag, "Null is accepted too."),
        key(
            "examples",
            List(&Any),
            "Values of this type. The compiler checks them.",
        ),
        key("deprecated", Text, "`true`, or the reason not to use it."),
        key("name", Text, "What generated code calls it."),
        key(
            "rust",
            Section(&RUST),
            "Puts your own Rust type in its place.",
        ),
        key(
            "schema",
            Any,
            "Any JSON Schema 2020-12 that the value must meet as well.",
        ),
        key("enum", List(&Any), "The values that are allowed."),
        key("const", Any, "The one value that is allowed."),
        key(
            "open",
            Flag,
            "Beside `enum`: every other string is accepted too.",
        ),
        key("items", Type, "The type of an array's items."),
        key(
            "prefixItems",
            List(&Type),
            "The types of a tuple's items, of which it has exactly these.",
        ),
        key(
            "properties",
            Map(&Field),
            "An object's fields, each required unless it has `optional` or `default`.",
        ),
        key(
            "extends",
            OneOrMore(&Text),
            "The objects whose fields this one copies.",
        ),
        key(
            "additionalProperties",
            Type,
            "The type of the values under other keys; `true` for any, `false` for no other keys.",
        ),
        key(
            "oneOf",
            List(&Type),
            "Types of which exactly one must accept the value.",
        ),
        key(
            "anyOf",
            List(&Type),
            "Types of which the first that accepts the value is used.",
        ),
        key(
            "discriminator",
            Text,
            "The field whose value tells a union's members apart.",
        ),
        key("minLength", Count, "The fewest code points in a string.")
            .constrains(JsonTypes::STRING),
        key("maxLength", Count, "The most code points in a string.").constrains(JsonTypes::STRING),
        key(
            "pattern",
            Text,
            "An ECMA-262 regular expression that must match somewhere in a string.",
        )
        .constrains(JsonTypes::STRING),
        key(
            "format",
            Format,
            "The form of a string, such as `date-time` or `uuid`.",
        )
        .constrains(JsonTypes::STRING),
        key("minimum", Number, "The least that a number may be.").constrains(JsonTypes::NUMBER),
        key("maximum", Number, "The most that a number may be.").constrains(JsonTypes::NUMBER),
        key(
            "exclusiveMinimum",
            Number,
            "A number must be greater than this.",
        )
        .constrains(JsonTypes::NUMBER),
        key(
            "exclusiveMaximum",
            Number,
            "A number must be less than this.",
        )
        .constrains(JsonTypes::NUMBER),
        key(
            "multipleOf",
            Number,
            "A number must be a whole multiple of this.",
        )
        .constrains(JsonTypes::NUMBER),
        key("minItems", Count, "The fewest items in an array.").constrains(JsonTypes::ARRAY),
        key("maxItems", Count, "The most items in an array.").constrains(JsonTypes::ARRAY),
        key(
            "uniqueItems",
            Flag,
            "No two items of an array may be equal.",
        )
        .constrains(JsonTypes::ARRAY),
        key("minProperties", Count, "The fewest keys in an object.").constrains(JsonTypes::OBJECT),
        key("maxProperties", Count, "The most keys in an object.").constrains(JsonTypes::OBJECT),
        key(
            "propertyNames",
            Type,
            "A string type that each key of an object must meet.",
        )
        .constrains(JsonTypes::OBJECT),
    ],
};

/// A type's `rust`.
pub const RUST: Keys = Keys {
    place: "`rust`",
    others: Others::Refused,
    known: &[key("type", String, "A path such as `u16` or `uuid::Uuid`.")
        .required("rust: { type: uuid::Uuid }")],
};

/// The JSON type that a key constrains, if it is a constraint on just one.
pub(crate) fn constrained_by(key: &str) -> Option<JsonTypes> {
    TYPE.get(key)?.constrains
}
