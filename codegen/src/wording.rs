//! Pieces of the compiler's messages.

use serde_json::Value;

/// The most characters of a spec's text that a message repeats.
const ECHO_LIMIT: usize = 80;

/// `text` in backticks, on one line and cut short.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(ECHO_LIMIT) {
        Some((end, _)) => format!("`{}...`", printable(&text[..end])),
        None => format!("`{}`", printable(text)),
    }
}

/// `value` as JSON, in backticks and cut short.
pub(crate) fn quoted_json(value: &Value) -> String {
    quoted(&value.to_string())
}

/// `text` with an escape for each character that a terminal would act on, or would show as a space.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match is_unprintable(character) || (character.is_whitespace() && character != ' ') {
            true => shown.extend(character.escape_default()),
            false => shown.push(character),
        }
    }
    shown
}

/// Control characters, line separators, and the marks that reorder text.
pub(crate) fn is_unprintable(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// "`a`, `b`, `c`".
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(quoted).collect::<Vec<_>>().join(", ")
}
