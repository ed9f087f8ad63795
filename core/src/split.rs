//! Splits a JSON object or array into the text of its values, without reading them.
//!
//! A value is only checked for syntax, so whoever reads it later says what is wrong inside. The
//! libraries each refuse some JSON here: serde's `RawValue` an object whose first key is its own
//! marker, and jiter a lone surrogate or 200 levels of nesting.

use std::borrow::Cow;
use std::{error, fmt, mem};

use crate::json::plain_length;

/// Why text is not JSON, and where.
#[derive(Debug)]
pub struct SyntaxError(String);

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl error::Error for SyntaxError {}

/// The text of the value of each key that was asked for, if it is there.
pub type Members<'j, const N: usize> = [Option<&'j str>; N];

/// The value of each of `keys`, or `None` for JSON that is no object. Of a repeated key, the last
/// counts.
pub fn members<'j, const N: usize>(
    text: &'j str,
    keys: [&str; N],
) -> Result<Option<Members<'j, N>>, SyntaxError> {
    let mut values = [None; N];
    let is_object = split::<1>(text, b'{', &mut |part| part.store(&keys, &mut values))?;
    Ok(is_object.then_some(values))
}

/// [`members`], and in the same pass the members with `inner_keys` of the one named `parent`. It has
/// none unless it is an object.
pub fn nested_members<'j, const N: usize, const M: usize>(
    text: &'j str,
    keys: [&str; N],
    parent: &str,
    inner_keys: [&str; M],
) -> Result<Option<(Members<'j, N>, Members<'j, M>)>, SyntaxError> {
    let (mut outer, mut inner, mut seen) = ([None; N], [None; M], [None; M]);
    let is_object = split::<2>(text, b'{', &mut |part| {
        if part.depth == 2 {
            return part.store(&inner_keys, &mut seen);
        }
        part.store(&keys, &mut outer);
        let its_members = mem::replace(&mut seen, [None; M]);
        if part.key().is_some_and(|key| key == parent) {
            inner = its_members;
        }
    })?;
    Ok(is_object.then_some((outer, inner)))
}

/// A key and the text of its value.
pub type Entry<'j> = (Cow<'j, str>, &'j str);

/// Every key and its value, or `None` for JSON that is no object.
pub fn entries(text: &str) -> Result<Option<Vec<Entry<'_>>>, SyntaxError> {
    let mut entries = Vec::new();
    let is_object = split::<1>(text, b'{', &mut |part| {
        entries.extend(part.key().map(|key| (key, part.value)));
    })?;
    Ok(is_object.then_some(entries))
}

/// The first `most` items, or `None` for JSON that is no array.
pub fn items(text: &str, most: usize) -> Result<Option<Vec<&str>>, SyntaxError> {
    let mut items = Vec::new();
    let is_array = split::<1>(text, b'[', &mut |item| {
        if items.len() < most {
            items.push(item.value);
        }
    })?;
    Ok(is_array.then_some(items))
}

/// A value inside an object or an array.
struct Part<'j> {
    /// How many containers are around it.
    depth: usize,
    quoted_key: Option<&'j str>,
    value: &'j str,
}

impl<'j> Part<'j> {
    fn key(&self) -> Option<Cow<'j, str>> {
        let key = self.quoted_key?;
        let unescaped = key.contains('\\').then(|| serde_json::from_str(key).ok());
        Some((unescaped.flatten()).map_or(Cow::Borrowed(&key[1..key.len() - 1]), Cow::Owned))
    }

    /// Puts its value at the place that its key has among `keys`, if it has one.
    fn store(&self, keys: &[&str], values: &mut [Option<&'j str>]) {
        let place = |key| keys.iter().position(|wanted| *wanted == key);
        if let Some(index) = self.key().and_then(place) {
            values[index] = Some(self.value);
        }
    }
}

/// Checks all of `text`, without recursion, and says whether it begins with `bracket`. If so, `take`
/// gets each value down to `DEPTH` as it ends, so a container comes after its own parts.
fn split<'j, const DEPTH: usize>(
    text: &'j str,
    bracket: u8,
    take: &mut dyn FnMut(Part<'j>),
) -> Result<bool, SyntaxError> {
    let mut scanner = Scanner { text, at: 0 };
    let is_wanted = scanner.peek() == Some(bracket);
    // The closing bracket of each container that is open.
    let mut open = Vec::new();
    // For each depth, the key and the start of the value that is being read.
    let mut begun = [(None, 0); DEPTH];
    loop {
        let key = match open.last() {
            Some(b'}') => Some(scanner.key()?),
            _ => None,
        };
        let first = scanner.peek();
        if (1..=DEPTH).contains(&open.len()) {
            begun[open.len() - 1] = (key, scanner.at);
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
            let depth = open.len();
            if is_wanted && (1..=DEPTH).contains(&depth) {
                let (quoted_key, start) = begun[depth - 1];
                let value = &text[start..scanner.at];
                take(Part {
                    depth,
                    quoted_key,
                    value,
                });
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
    #[inline(always)]
    fn peek(&mut self) -> Option<u8> {
        self.skip(|byte| matches!(byte, b' ' | b'\t' | b'\n' | b'\r'));
        self.rest().first().copied()
    }

    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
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
            self.at += plain_length(self.rest(), usize::MAX);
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
    fn inner_members_are_those_of_the_last_parent_alone() {
        let text = r#"{"q": {"b": 0}, "\u0070": {"a": {"b": 1}, "z": 2}, "z": {"a": 3}}"#;
        let expected = ([Some(r#"{"a": 3}"#)], [Some(r#"{"b": 1}"#), None]);
        assert_eq!(
            nested_members(text, ["z"], "p", ["a", "b"]).unwrap(),
            Some(expected)
        );
        for parent in [r#"{"b": 2}"#, r#"["a", {"a": 1}]"#, "null", "{}"] {
            let text = format!(r#"{{"p": {{"a": 1}}, "p": {parent}}}"#);
            let found = nested_members(&text, [], "p", ["a", "b"]).unwrap().unwrap();
            let alone = members(parent, ["a", "b"]).unwrap();
            assert_eq!(found.1, alone.unwrap_or_default(), "{text}");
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
