//! A type's checks, as data.
//!
//! Generated code holds these in statics, and a shape table links to the same ones at run time.
//! The reader, the checker and repair all follow them.

mod rule;

use std::sync::OnceLock;

use serde::{Serialize, Serializer};

pub use self::rule::{Rule, Verdict, converts};
pub(crate) use self::rule::{Subject, first_repeat};
use crate::json::tree::{Json, Node};
use crate::json::{JsonType, is_plain};

/// Which way a value travels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// To the server: unknown keys are refused.
    Input,
    /// From the server: unknown keys are ignored, unless the spec refuses them.
    Output,
}

/// What a value must be.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub(crate) kind: Kind<'a>,
    pub(crate) rules: &'a [Rule<'a>],
    pub(crate) nullable: bool,
    /// Whether a rule needs the whole value at once, so that one pass cannot judge it.
    pub(crate) needs_tree: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Kind<'a> {
    Any,
    Boolean,
    Integer,
    Number,
    String,
    Array(&'a Shape<'a>),
    Map(&'a Shape<'a>),
    Tuple(&'a [Shape<'a>]),
    Object(&'a [Field<'a>], Extra<'a>),
    Enum {
        values: &'a [Literal<'a>],
        open: bool,
    },
    Union(&'a [Member<'a>], Choice<'a>),
    Named(Link<'a>),
}

/// A reference to a named shape, which may lead back to the shape that holds it.
#[derive(Clone, Copy)]
pub(crate) enum Link<'a> {
    Static(&'a Shape<'a>),
    Late(&'a OnceLock<Shape<'a>>),
}

/// A field of an object.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    pub(crate) name: &'a str,
    pub(crate) shape: Shape<'a>,
    pub(crate) presence: Presence<'a>,
    /// Whether JSON can spell the name with no escape.
    pub(crate) is_plain: bool,
    pub(crate) is_fixed_tag: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Presence<'a> {
    Required { hint: &'a str },
    Optional,
    Default { json: &'a str },
}

/// What an object does with keys that are not fields.
#[derive(Clone, Copy)]
pub enum Extra<'a> {
    /// Refuses them in an input and ignores them in an output.
    Unstated,
    /// Refuses them on both sides.
    Refused,
    /// Keeps them, and their values have this shape.
    Kept(&'a Shape<'a>),
}

/// A member of a union.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub(crate) shape: Shape<'a>,
    pub(crate) tags: &'a [Literal<'a>],
}

/// How a union chooses its member.
#[derive(Clone, Copy)]
pub enum Choice<'a> {
    /// By the value of this field.
    Tag(&'a str),
    /// The first that matches.
    First,
    /// The only one that matches.
    Only,
    /// The only one in an input, and the first in an output, where objects are open.
    OnlyInInput,
}

/// A value written in a spec.
#[derive(Clone, Copy)]
pub enum Literal<'a> {
    /// A string.
    Text(&'a str),
    /// Any other value, as JSON.
    Json(&'a str),
}

impl<'a> Shape<'a> {
    const fn new(kind: Kind<'a>) -> Self {
        Self {
            kind,
            rules: &[],
            nullable: false,
            needs_tree: false,
        }
    }

    /// Any JSON value.
    pub const fn any() -> Self {
        Self::new(Kind::Any)
    }

    /// `true` or `false`.
    pub const fn boolean() -> Self {
        Self::new(Kind::Boolean)
    }

    /// A whole number that fits in 64 signed bits.
    pub const fn integer() -> Self {
        Self::new(Kind::Integer)
    }

    /// Any number that a double can hold.
    pub const fn number() -> Self {
        Self::new(Kind::Number)
    }

    /// Text.
    pub const fn string() -> Self {
        Self::new(Kind::String)
    }

    /// An array of any length.
    pub const fn array(items: &'a Self) -> Self {
        Self::new(Kind::Array(items))
    }

    /// An object with any keys.
    pub const fn map(values: &'a Self) -> Self {
        Self::new(Kind::Map(values))
    }

    /// An array of exactly these items.
    pub const fn tuple(items: &'a [Self]) -> Self {
        Self::new(Kind::Tuple(items))
    }

    /// An object with known fields.
    pub const fn object(extra: Extra<'a>, fields: &'a [Field<'a>]) -> Self {
        Self::new(Kind::Object(fields, extra))
    }

    /// One of these values.
    pub const fn values(values: &'a [Literal<'a>]) -> Self {
        Self::new(Kind::Enum {
            values,
            open: false,
        })
    }

    /// One of these values, or any other string.
    pub const fn values_or_any_string(values: &'a [Literal<'a>]) -> Self {
        Self::new(Kind::Enum { values, open: true })
    }

    /// One of these members.
    pub const fn union(choice: Choice<'a>, members: &'a [Member<'a>]) -> Self {
        Self::new(Kind::Union(members, choice))
    }

    /// A reference to another shape.
    pub const fn named(target: &'a Self) -> Self {
        Self::new(Kind::Named(Link::Static(target)))
    }

    /// A reference to a shape that is filled in before any value is checked.
    pub const fn late(target: &'a OnceLock<Self>) -> Self {
        Self::new(Kind::Named(Link::Late(target)))
    }

    /// The same, and null too.
    pub const fn or_null(mut self) -> Self {
        self.nullable = true;
        self
    }

    /// The same, limited by `rules`.
    pub const fn with(mut self, rules: &'a [Rule<'a>]) -> Self {
        let reader_applies_rules = matches!(
            self.kind,
            Kind::Integer | Kind::Number | Kind::String | Kind::Array(_)
        );
        let mut index = 0;
        while index < rules.len() {
            self.needs_tree |= !reader_applies_rules || rules[index].needs_tree();
            index += 1;
        }
        self.rules = rules;
        self
    }

    /// This shape, then each that it refers to in turn.
    pub(crate) fn chain(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |shape| match shape.kind {
            Kind::Named(link) => Some(link.target()),
            _ => None,
        })
    }

    /// The shape that this one's references end at.
    pub fn resolved(&self) -> &Self {
        let mut shape = self;
        while let Kind::Named(link) = shape.kind {
            shape = link.target();
        }
        shape
    }

    /// False only if no value of that type is accepted.
    pub(crate) fn may_be(&self, json_type: JsonType) -> bool {
        if self.nullable && json_type == JsonType::Null {
            return true;
        }
        match self.resolved().kind {
            Kind::Boolean => json_type == JsonType::Boolean,
            Kind::Integer | Kind::Number => json_type == JsonType::Number,
            Kind::String => json_type == JsonType::String,
            Kind::Array(_) | Kind::Tuple(_) => json_type == JsonType::Array,
            Kind::Map(_) | Kind::Object(..) => json_type == JsonType::Object,
            Kind::Enum { values, open } => {
                (open && json_type == JsonType::String)
                    || values.iter().any(|it| it.json_type() == json_type)
            }
            // Looking inside unions of unions could take exponential time.
            Kind::Any | Kind::Union(..) | Kind::Named(_) => true,
        }
    }

    /// The fields, if this is an object.
    #[inline]
    pub fn fields(&self) -> &'a [Field<'a>] {
        match self.kind {
            Kind::Object(fields, _) => fields,
            _ => &[],
        }
    }

    /// The shape of each item, if this is an array.
    pub fn items(&self) -> Option<&'a Self> {
        match self.kind {
            Kind::Array(items) => Some(items),
            _ => None,
        }
    }

    /// The field with this name, if this is an object that has one.
    pub fn field(&self, name: &str) -> Option<&'a Field<'a>> {
        Field::find(self.fields(), name)
    }

    /// Whether this is an object that does not keep keys beyond its fields.
    pub fn has_only_fields(&self) -> bool {
        matches!(self.kind, Kind::Object(_, Extra::Unstated | Extra::Refused))
    }

    /// Whether this is a string with no list of values.
    pub fn is_string(&self) -> bool {
        matches!(self.kind, Kind::String)
    }

    /// The value at this index of an enum.
    pub fn value(&self, index: usize) -> Literal<'a> {
        match self.kind {
            Kind::Enum { values, .. } => values[index],
            _ => unreachable!("generated code asks only enums for values"),
        }
    }
}

impl<'a> Link<'a> {
    #[inline]
    pub(crate) fn target(self) -> &'a Shape<'a> {
        match self {
            Self::Static(shape) => shape,
            Self::Late(cell) => cell
                .get()
                .expect("shapes are complete before they are used"),
        }
    }
}

impl<'a> Field<'a> {
    const fn new(name: &'a str, shape: Shape<'a>, presence: Presence<'a>) -> Self {
        let mut rest = name.as_bytes();
        while let [first, others @ ..] = rest
            && is_plain(*first)
        {
            rest = others;
        }
        Self {
            name,
            shape,
            presence,
            is_plain: rest.is_empty(),
            is_fixed_tag: false,
        }
    }

    pub(crate) fn find<'f>(fields: &'f [Self], name: &str) -> Option<&'f Self> {
        fields.iter().find(|field| field.name == name)
    }

    /// A field that must be present. `hint` is shown when it is missing.
    pub const fn required(name: &'a str, shape: Shape<'a>, hint: &'a str) -> Self {
        Self::new(name, shape, Presence::Required { hint })
    }

    /// A field that may be left out.
    pub const fn optional(name: &'a str, shape: Shape<'a>) -> Self {
        Self::new(name, shape, Presence::Optional)
    }

    /// `json` is read when the field is missing.
    pub const fn defaulted(name: &'a str, shape: Shape<'a>, json: &'a str) -> Self {
        Self::new(name, shape, Presence::Default { json })
    }

    /// A union's tag that has one value. Generated types write it before their other fields.
    pub const fn fixed_tag(name: &'a str, shape: Shape<'a>, hint: &'a str) -> Self {
        Self {
            is_fixed_tag: true,
            ..Self::required(name, shape, hint)
        }
    }

    /// Its key in the object.
    #[inline]
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// What its value must be.
    pub fn shape(&self) -> &Shape<'a> {
        &self.shape
    }

    /// Whether it must be present.
    pub fn is_required(&self) -> bool {
        matches!(self.presence, Presence::Required { .. })
    }
}

impl Extra<'_> {
    pub(crate) fn refuses(self, side: Side) -> bool {
        matches!(
            (self, side),
            (Self::Refused, _) | (Self::Unstated, Side::Input)
        )
    }
}

impl<'a> Member<'a> {
    /// A member of a union that has no tag.
    pub const fn new(shape: Shape<'a>) -> Self {
        Self::tagged(&[], shape)
    }

    /// The member that these values of the tag choose.
    pub const fn tagged(tags: &'a [Literal<'a>], shape: Shape<'a>) -> Self {
        Self { shape, tags }
    }

    /// The index of the member that has the tag value which `is_wanted`.
    #[inline]
    pub(crate) fn with_tag(
        members: &[Self],
        is_wanted: impl Fn(Literal<'a>) -> bool,
    ) -> Option<usize> {
        members
            .iter()
            .position(|member| member.tags.iter().any(|&tag| is_wanted(tag)))
    }
}

impl<'a> Literal<'a> {
    /// The string, or the JSON of any other value.
    pub fn as_str(self) -> &'a str {
        let (Self::Text(text) | Self::Json(text)) = self;
        text
    }

    #[inline]
    pub(crate) fn is_text(self, text: &str) -> bool {
        matches!(self, Self::Text(own) if own == text)
    }

    pub(crate) fn equals(self, node: &Node) -> bool {
        match &node.json {
            Json::Text(text) => self.is_text(text),
            other => self.json_type() == node.json_type() && self.to_json() == *other,
        }
    }

    pub(crate) fn to_json(self) -> Json {
        match self {
            Self::Text(text) => Json::Text(text.to_owned()),
            Self::Json(json) => {
                let node = Node::parse(json.as_bytes());
                node.expect("the compiler writes valid JSON").json
            }
        }
    }

    fn json_type(self) -> JsonType {
        match self {
            Self::Text(_) => JsonType::String,
            Self::Json(json) => jiter::Peek::new(json.as_bytes()[0]).into(),
        }
    }
}

impl Serialize for Literal<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Text(text) => serializer.serialize_str(text),
            Self::Json(_) => Node {
                at: 0,
                json: self.to_json(),
            }
            .serialize(serializer),
        }
    }
}
