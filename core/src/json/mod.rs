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

/// How many bytes come before the first quote, backslash or control character. It looks at eight at
/// a time, and stops short once it has seen `most`.
#[inline(always)]
pub fn plain_length(bytes: &[u8], most: usize) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // Sets the top bit of the first byte that is under `limit`, and of none before it.
    let under = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word & (ONES << 7);
    let equal = |word: u64, byte: u8| under(word ^ (ONES * u64::from(byte)), 1);

    let mut length = 0;
    while let Some(&eight) = bytes[length..].first_chunk() {
        let word = u64::from_le_bytes(eight);
        let stops = equal(word, b'"') | equal(word, b'\\') | under(word, 0x20);
        if stops != 0 {
            return length + stops.trailing_zeros() as usize / 8;
        }
        length += 8;
        if length >= most {
            return length;
        }
    }
    length
        + bytes[length..]
            .iter()
            .take_while(|&&it| is_plain(it))
            .count()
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
