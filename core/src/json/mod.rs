//! JSON values as JSON Schema sees them.

pub mod count;
pub mod number;
pub mod tree;

/// The most arrays and objects that a value may have inside one another.
pub const MAX_DEPTH: usize = 120;

/// Whether this byte of a string stands for itself.
pub const fn is_plain(byte: u8) -> bool {
    !matches!(byte, b'"' | b'\\' | ..0x20)
}

/// The six types of JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonType {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

impl From<jiter::Peek> for JsonType {
    fn from(peek: jiter::Peek) -> Self {
        match peek {
            jiter::Peek::Null => Self::Null,
            jiter::Peek::True | jiter::Peek::False => Self::Boolean,
            jiter::Peek::String => Self::String,
            jiter::Peek::Array => Self::Array,
            jiter::Peek::Object => Self::Object,
            _ => Self::Number,
        }
    }
}

/// Whether a field may be left out of the JSON that generated code holds.
#[cfg(any(feature = "bindings", feature = "outdated"))]
pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
