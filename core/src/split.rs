//! Splits a JSON object or array into the text of its values, without reading them.
//!
//! A value is only checked for syntax, so whoever reads it later says what is wrong inside. The
//! libraries each refuse some JSON here: serde's `RawValue` an object whose first key is its own
//! marker, and jiter a lone surrogate or 200 levels of nesting.

use std::borrow::Cow;
use std::{error, fmt};

use crate::json::is_plain;

/// Why text is not JSON, and where.
#[derive(Debug)]
pub struct SyntaxError(String);

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl error::Error for SyntaxError {}

/// The value of each of `keys`, or `None` for JSON that is no object. Of a repeated key, the last
/// counts.
pub fn members<'j, const N: usize>(
    text: &'j str,
    keys: [&str; N],
) -> Result<Option<[Option<&'j str>; N]>, SyntaxError> {
    let mut values = [None; N];
    let is_object = split(text, b'{', |key, value| {
        let key = unquoted(key);
        if let Some(index) = keys.iter().position(|wanted| *wanted == key) {
            values[index] = Some(value);
        }
    })?;
    Ok(is_object.then_some(values))
}

/// A key and the text of its value.
pub type Entry<'j> = (Cow<'j, str>, &'j str);

/// Every key and its value, or `None` for JSON that is no object.
pub fn entries(text: &str) -> Result<Option<Vec<Entry<'_>>>, SyntaxError> {
    let mut entries = Vec::new();
    let is_object = split(text, b'{', |key, value| {
        entries.push((unquoted(key), value))
    })?;
    Ok(is_object.then_some(entries))
}

fn unquoted(key: &str) -> Cow<'_, str> {
    let unescaped = key.contains('\\').then(|| serde_json::from_str(key).ok());
    (unescaped.flatten()).map_or(Cow::Borrowed(&key[1..key.len() - 1]), Cow::Owned)
}

/// The first `most` items, or `None` for JSON that is no array.
pub fn items(text: &str, most: usize) -> Result<Option<Vec<&str>>, SyntaxError> {
    let mut items = Vec::new();
    let is_array = split(text, b'[', |_, item| {
        if items.len() < most {
            items.push(item);
        }
    })?;
    Ok(is_array.then_some(items))
}

/// Checks all of `text`, without recursion, and says whether it begins with `bracket`. If so, `part`
/// gets each of its values, with its quoted key if it has one.
fn split<'j>(
    text: &'j str,
    bracket: u8,
    mut part: impl FnMut(&'j str, &'j str),
) -> Result<bool, SyntaxError> {
    let mut scanner = Scanner { text, at: 0 };
    let is_wanted = scanner.peek() == Some(bracket);
    // The closing bracket of each container that is open.
    let mut open = Vec::new();
    let (mut outer_key, mut start) = ("", 0);
    loop {
        let key = match open.last() {
            Some(b'}') => scanner.key()?,
            _ => "",
        };
        let first = scanner.peek();
        if open.len() == 1 {
            (outer_key, start) = (key, scanner.at);
        }
        if let Some(opening @ (b'{' | b'[')) = first {
            let closing = if opening == b'{' { b'}' } else { b']' };
            scanner.at += 1;
            if !scanner.take(closing) {
                open.push(closing);
                continue;
            }
        } else {
            scanner.scalar()?;
        }
        // A value has ended, and with it perhaps the containers around it.
        loop {
            if is_wanted && open.len() == 1 {
                part(outer_key, &text[start..scanner.at]);
            }
            match open.last() {
                None if scanner.peek().is_none() => return Ok(is_wanted),
                None => return Err(scanner.error("trailing characters")),
                Some(_) if scanner.take(b',') => break,
                Some(&closing) if scanner.take(closing) => drop(open.pop()),
                Some(b'}') => return Err(scanner.error("expected `,` or `}`")),
                Some(_) => return Err(scanner.error("expected `,` or `]`")),
            }
        }
    }
}

struct Scanner<'j> {
    text: &'j str,
    at: usize,
}

impl<'j> Scanner<'j> {
    fn rest(&self) -> &'j [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// Steps over bytes of one class, and says whether there were any.
    fn skip(&mut self, class: impl Fn(u8) -> bool) -> bool {
        let count = self.rest().iter().take_while(|&&byte| class(byte)).count();
        self.at += count;
        count > 0
    }

    /// Steps over the very next byte, if it is one of `bytes`.
    fn skip_one(&mut self, bytes: &[u8]) -> bool {
        let is_next = self.rest().first().is_some_and(|it| bytes.contains(it));
        self.at += usize::from(is_next);
        is_next
    }

    /// The next byte after any white space.
    fn peek(&mut self) -> Option<u8> {
        self.skip(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
        self.rest().first().copied()
    }

    fn take(&mut self, byte: u8) -> bool {
        self.peek();
        self.skip_one(&[byte])
    }

    /// Steps over a key and its colon.
    fn key(&mut self) -> Result<&'j str, SyntaxError> {
        if self.peek() != Some(b'"') {
            return Err(self.error("key must be a string"));
        }
        let start = self.at;
        self.string()?;
        let key = &self.text[start..self.at];
        match self.take(b':') {
            true => Ok(key),
            false => Err(self.error("expected `:`")),
        }
    }

    fn scalar(&mut self) -> Result<(), SyntaxError> {
        match self.rest().first() {
            Some(b'"') => self.string(),
            Some(b'-' | b'0'..=b'9') => self.number(),
            _ => {
                let mut words = ["true", "false", "null"].into_iter();
                let word = words.find(|word| self.rest().starts_with(word.as_bytes()));
                self.at += word.ok_or_else(|| self.error("expected value"))?.len();
                Ok(())
            }
        }
    }

    fn string(&mut self) -> Result<(), SyntaxError> {
        self.at += 1;
        loop {
            self.skip(is_plain);
            self.at += match self.rest() {
                [b'"', ..] => {
                    self.at += 1;
                    return Ok(());
                }
                [b'\\', letter, ..] if br#""\/bfnrt"#.contains(letter) => 2,
                [b'\\', b'u', a, b, c, d, ..]
                    if [a, b, c, d].iter().all(|it| it.is_ascii_hexdigit()) =>
                {
                    6
                }
                [b'\\', ..] => return Err(self.error("invalid escape")),
                _ => return Err(self.error("control character in a string")),
            };
        }
    }

    fn number(&mut self) -> Result<(), SyntaxError> {
        let digits = |it: &mut Self| it.skip(|byte| byte.is_ascii_digit());
        self.skip_one(b"-");
        let mut is_valid = self.skip_one(b"0") || digits(self);
        if self.skip_one(b".") {
            is_valid &= digits(self);
        }
        if self.skip_one(b"eE") {
            self.skip_one(b"+-");
            is_valid &= digits(self);
        }
        is_valid
            .then_some(())
            .ok_or_else(|| self.error("invalid number"))
    }

    #[cold]
    fn error(&self, cause: &str) -> SyntaxError {
        let cause = match self.rest() {
            [] => "EOF before the value has ended",
            _ => cause,
        };
        let before = &self.text[..self.at];
        let line = before.matches('\n').count() + 1;
        let column = self.at - before.rfind('\n').map_or(0, |newline| newline + 1) + 1;
        SyntaxError(format!("{cause} at line {line} column {column}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_comes_back_as_it_was_written() {
        let deep = "[".repeat(10_000) + &"]".repeat(10_000);
        for value in [
            r#"{"$serde_json::private::RawValue": "1"}"#,
            r#"{ "\ud800": ["\udc00", {}, [ ], 1e999, {"é": null}], "b": true }"#,
            "-0.10",
            &deep,
        ] {
            let object = format!(r#" {{"a": 1, "\u0061" : {value} , "c": {value}}} "#);
            let found = members(&object, ["a", "b"]).unwrap();
            assert_eq!(found, Some([Some(value), None]));
            let array = format!("[ {value},{value} , 3]");
            assert_eq!(items(&array, 2).unwrap().unwrap(), [value, value]);
        }
    }

    #[test]
    fn syntax_is_judged_as_serde_judges_it() {
        let pieces: Vec<_> = r#"{ } [ ] , : "a" "a": " \ \u00e9 \n é - 0 12 . e + true nul"#
            .split(' ')
            .chain([" ", "\n"])
            .collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut valid = 0;
        for _ in 0..100_000 {
            let length = random.usize(1..8);
            let inside: String = (0..length)
                .map(|_| *random.choice(&pieces).unwrap())
                .collect();
            let text = format!("[{inside}]");
            let expected = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
            assert_eq!(items(&text, 9).is_ok(), expected, "{text}");
            valid += usize::from(expected);
        }
        assert!(valid > 1000, "{valid}");
    }

    #[test]
    fn another_type_is_told_from_broken_syntax() {
        assert_eq!(members("[{}]", ["a"]).unwrap(), None);
        assert_eq!(items("{}", 1).unwrap(), None);
        for broken in [
            "",
            "[1,]",
            r#"{"a": [1}"#,
            r#"{"a": {b: 1}}"#,
            r#"{"a": 01}"#,
            "{} x",
        ] {
            let error = members(broken, ["a"]).unwrap_err().to_string();
            assert!(error.contains("line 1 column"), "{broken}: {error}");
        }
    }
}
