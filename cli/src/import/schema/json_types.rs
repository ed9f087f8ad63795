//! Sets of JSON types.

use std::ops::{BitAnd, BitOr, Sub};

use serde_json::Value;

/// A set of JSON types, in which the integers are a part of the numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Types(u8);

impl Types {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(0b1);
    pub const BOOLEAN: Self = Self(0b10);
    pub const INTEGER: Self = Self(0b100);
    pub const NUMBER: Self = Self(0b1100);
    pub const STRING: Self = Self(0b1_0000);
    pub const ARRAY: Self = Self(0b10_0000);
    pub const OBJECT: Self = Self(0b100_0000);
    pub const ALL: Self = Self(0b111_1111);

    const NAMED: [(&str, Self); 7] = [
        ("string", Self::STRING),
        ("number", Self::NUMBER),
        ("integer", Self::INTEGER),
        ("boolean", Self::BOOLEAN),
        ("array", Self::ARRAY),
        ("object", Self::OBJECT),
        ("null", Self::NULL),
    ];

    /// What a `type` keyword allows, unless it is malformed.
    pub fn parse(keyword: &Value) -> Option<Self> {
        match keyword {
            Value::String(name) => Some(Self::NAMED.iter().find(|it| it.0 == name)?.1),
            Value::Array(names) => names
                .iter()
                .try_fold(Self::NONE, |all, name| Some(all | Self::parse(name)?)),
            _ => None,
        }
    }

    /// What the schema's own `type` allows.
    pub fn declared(schema: &Value) -> Self {
        Self::parse(&schema["type"]).unwrap_or(Self::ALL)
    }

    /// The narrowest set that holds the value.
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::NULL,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Number(number) if number.as_f64().is_some_and(|it| it.fract() == 0.0) => {
                Self::INTEGER
            }
            Value::Number(_) => Self::NUMBER,
            Value::String(_) => Self::STRING,
            Value::Array(_) => Self::ARRAY,
            Value::Object(_) => Self::OBJECT,
        }
    }

    /// Whether every one of `other` is in the set.
    pub fn contains(self, other: Self) -> bool {
        self & other == other
    }

    /// Each type in the set, with its name. `number` stands for `integer` too.
    pub fn each(self) -> impl Iterator<Item = (&'static str, Self)> {
        Self::NAMED.into_iter().filter(move |&(_, it)| {
            self.contains(it) && !(it == Self::INTEGER && self.contains(Self::NUMBER))
        })
    }

    /// The set as the value of a `type` keyword.
    pub fn to_keyword(self) -> Value {
        match self.each().map(|(name, _)| name).collect::<Vec<_>>()[..] {
            [name] => name.into(),
            ref names => names.into(),
        }
    }
}

impl BitAnd for Types {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Sub for Types {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
