//! Types and fields.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde_json::{Number, Value};

use super::scalars::{Count, Flag, FormatName, Text, TypeName};

pub type Type = NameOr<TypeKeys>;
pub type Fields = BTreeMap<String, NameOr<FieldKeys>>;

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
pub enum NameOr<T> {
    Name(TypeName),
    Keys(Box<T>),
}

#[derive(JsonSchema)]
#[schemars(untagged, inline)]
pub enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

#[derive(JsonSchema)]
#[schemars(rename = "Field", deny_unknown_fields, extend("patternProperties" = { "^x-": {} }))]
pub struct FieldKeys {
    #[schemars(flatten)]
    ty: TypeKeys,
    /// The field may be left out.
    optional: Option<Flag>,
    /// The value that is read when the field is left out.
    default: Option<Value>,
}

#[derive(JsonSchema)]
#[schemars(rename = "Type", deny_unknown_fields, rename_all = "camelCase", extend("patternProperties" = { "^x-": {} }))]
pub struct TypeKeys {
    /// A built-in type, or the name of one under `types`.
    r#type: Option<TypeName>,
    /// What the value is for, for the model.
    description: Option<Text>,
    /// A name for people.
    title: Option<Text>,
    /// Null is accepted too.
    nullable: Option<Flag>,
    /// Values of this type. The compiler checks them.
    examples: Option<Vec<Value>>,
    /// `true`, or the reason not to use it.
    deprecated: Option<Text>,
    /// What generated code calls it.
    name: Option<Text>,
    /// Puts your own Rust type in its place.
    rust: Option<Rust>,
    /// Any JSON Schema 2020-12 that the value must meet as well.
    schema: Option<Value>,

    /// The values that are allowed.
    r#enum: Option<Vec<Value>>,
    /// The one value that is allowed.
    r#const: Option<Value>,
    /// Beside `enum`: every other string is accepted too.
    open: Option<Flag>,
    /// The type of an array's items.
    items: Option<Type>,
    /// The types of a tuple's items, of which it has exactly these.
    prefix_items: Option<Vec<Type>>,
    /// An object's fields, each required unless it has `optional` or `default`.
    properties: Option<Fields>,
    /// The objects whose fields this one copies.
    extends: Option<OneOrMore<Text>>,
    /// The type of the values under other keys; `true` for any, `false` for no other keys.
    additional_properties: Option<Type>,
    /// Types of which exactly one must accept the value.
    one_of: Option<Vec<Type>>,
    /// Types of which the first that accepts the value is used.
    any_of: Option<Vec<Type>>,
    /// The field whose value tells a union's members apart.
    discriminator: Option<Text>,

    /// The fewest code points in a string.
    min_length: Option<Count>,
    /// The most code points in a string.
    max_length: Option<Count>,
    /// An ECMA-262 regular expression that must match somewhere in a string.
    pattern: Option<Text>,
    /// The form of a string, such as `date-time` or `uuid`.
    format: Option<FormatName>,
    /// The least that a number may be.
    minimum: Option<Number>,
    /// The most that a number may be.
    maximum: Option<Number>,
    /// A number must be greater than this.
    exclusive_minimum: Option<Number>,
    /// A number must be less than this.
    exclusive_maximum: Option<Number>,
    /// A number must be a whole multiple of this.
    multiple_of: Option<Number>,
    /// The fewest items in an array.
    min_items: Option<Count>,
    /// The most items in an array.
    max_items: Option<Count>,
    /// No two items of an array may be equal.
    unique_items: Option<Flag>,
    /// The fewest keys in an object.
    min_properties: Option<Count>,
    /// The most keys in an object.
    max_properties: Option<Count>,
    /// A string type that each key of an object must meet.
    property_names: Option<Type>,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Rust {
    /// A path such as `u16` or `uuid::Uuid`.
    r#type: String,
}
