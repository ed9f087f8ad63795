//! Go's literals.

use std::fmt::Write;

use serde_json::Value;

/// `text` as a literal: a raw one where that spares escapes.
pub fn string(text: &str) -> String {
    if text.contains(['"', '\\']) && text.chars().all(|c| c != '`' && is_plain(c)) {
        return format!("`{text}`");
    }
    let mut literal = String::from('"');
    for c in text.chars() {
        let _ = match c {
            '"' | '\\' => write!(literal, "\\{c}"),
            '\n' => write!(literal, "\\n"),
            _ if is_plain(c) => write!(literal, "{c}"),
            '\0'..='\u{ffff}' => write!(literal, "\\u{:04x}", u32::from(c)),
            _ => write!(literal, "\\U{:08x}", u32::from(c)),
        };
    }
    literal + "\""
}

/// A literal that holds `value` as JSON text.
pub fn json(value: &Value) -> String {
    string(&value.to_string())
}

/// A string, number or boolean as a constant.
pub fn scalar(value: &Value) -> String {
    match value {
        Value::String(text) => string(text),
        // No constant is negative zero, and staticcheck objects to one that looks it.
        _ if value.as_f64() == Some(0.0) => "0".to_owned(),
        _ => value.to_string(),
    }
}

fn is_plain(c: char) -> bool {
    c == ' ' || c.is_ascii_graphic() || c.is_alphanumeric()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_becomes_a_literal() {
        assert_eq!(string("名称"), r#""名称""#);
        assert_eq!(string(r"^\d$"), r"`^\d$`");
        assert_eq!(
            string("`\"\n\0\u{feff}😀"),
            r#""`\"\n\u0000\ufeff\U0001f600""#
        );
    }
}
