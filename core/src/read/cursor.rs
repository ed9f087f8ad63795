//! Steps through JSON text.
//!
//! Most tokens are punctuation, short strings with no escape and small integers, for which a call
//! into jiter costs more than the reading. Those are read here, and jiter reads all the rest.

use std::borrow::Cow;
use std::mem;

use jiter::{Jiter, Peek};

use super::{Reject, Result};
use crate::json::number::Number;
use crate::json::plain_length;

/// Past this many bytes, jiter's wider scan finds the end of a string sooner.
const SHORT_STRING: usize = 128;
/// Any integer of this many digits fits an `i64`.
const SMALL_DIGITS: usize = 18;

pub struct Cursor<'j> {
    text: &'j str,
    at: usize,
    /// jiter's room for unescaping, kept from one string to the next.
    tape: Vec<u8>,
}

impl<'j> Cursor<'j> {
    #[inline]
    pub fn new(text: &'j str) -> Self {
        let tape = Vec::new();
        Self { text, at: 0, tape }
    }

    /// Another cursor at the same place, to look ahead with.
    pub fn fork(&self) -> Self {
        let at = self.at;
        Self {
            at,
            ..Self::new(self.text)
        }
    }

    pub fn position(&self) -> usize {
        self.at
    }

    /// Steps to the next token, and gives its first byte.
    #[inline]
    pub fn peek(&mut self) -> Result<Peek> {
        loop {
            match *self.text.as_bytes().get(self.at).ok_or(Reject)? {
                b' ' | b'\t' | b'\n' | b'\r' => self.at += 1,
                byte => return Ok(Peek::new(byte)),
            }
        }
    }

    /// Steps into an array or past one of its items, and says whether an item comes next.
    #[inline]
    pub fn next_item(&mut self, first: bool) -> Result<bool> {
        self.next_within(b'[', b']', first)
    }

    /// Steps into an object or past one of its values, and gives the next key.
    #[inline(always)]
    pub fn next_key(&mut self, first: bool) -> Result<Option<Cow<'j, str>>> {
        if !self.next_within(b'{', b'}', first)? {
            return Ok(None);
        }
        let key = self.string()?;
        self.expect(b':')?;
        Ok(Some(key))
    }

    /// As [`next_key`](Self::next_key), but only if the key is `name`, which needs no escape, and no
    /// space is in the way.
    #[inline(always)]
    pub fn skip_key(&mut self, first: bool, name: &str) -> bool {
        let (lead, end) = (if first { b'{' } else { b',' }, self.at + name.len() + 4);
        let found = matches!(
            self.text.as_bytes().get(self.at..end),
            Some([byte, b'"', key @ .., b'"', b':']) if *byte == lead && key == name.as_bytes()
        );
        if found {
            self.at = end;
        }
        found
    }

    /// Steps out of an object, if its end comes with no space before it.
    #[inline(always)]
    pub fn skip_brace(&mut self) -> bool {
        let found = self.text.as_bytes().get(self.at) == Some(&b'}');
        self.at += usize::from(found);
        found
    }

    #[inline(always)]
    pub fn string(&mut self) -> Result<Cow<'j, str>> {
        if self.peek()? != Peek::String {
            return Err(Reject);
        }
        let start = self.at + 1;
        let end = start + plain_length(&self.text.as_bytes()[start..], SHORT_STRING);
        if self.text.as_bytes().get(end) != Some(&b'"') {
            return self.any_string().map(Cow::Owned);
        }
        self.at = end + 1;
        Ok(Cow::Borrowed(&self.text[start..end]))
    }

    #[inline(always)]
    pub fn number(&mut self) -> Result<Number> {
        self.peek()?;
        let rest = &self.text.as_bytes()[self.at..];
        let (mut value, mut digits) = (0_i64, 0);
        while digits < SMALL_DIGITS
            && let Some(digit @ b'0'..=b'9') = rest.get(digits)
        {
            value = value * 10 + i64::from(digit - b'0');
            digits += 1;
        }
        let goes_on = matches!(rest.get(digits), Some(b'0'..=b'9' | b'.' | b'e' | b'E'));
        if digits == 0 || goes_on || (digits > 1 && rest[0] == b'0') {
            return self.any_number();
        }
        self.at += digits;
        Ok(Number::Int(value.into()))
    }

    #[inline]
    pub fn boolean(&mut self) -> Result<bool> {
        let value = self.peek()? == Peek::True;
        self.word(if value { "true" } else { "false" })?;
        Ok(value)
    }

    /// Steps past a `null`, if one comes next.
    #[inline]
    pub fn null(&mut self) -> Result<bool> {
        match self.peek()? {
            Peek::Null => self.word("null").map(|()| true),
            _ => Ok(false),
        }
    }

    /// Steps past the next value, and gives its text.
    #[inline]
    pub fn raw_value(&mut self) -> Result<&'j str> {
        self.peek()?;
        let start = self.at;
        self.with_jiter(Jiter::next_skip)?;
        Ok(&self.text[start..self.at])
    }

    /// Has jiter read from here, and goes on from where it stopped.
    pub fn with_jiter<T, E>(
        &mut self,
        read: impl FnOnce(&mut Jiter<'j>) -> std::result::Result<T, E>,
    ) -> Result<T> {
        let rest = &self.text.as_bytes()[self.at..];
        let mut json = Jiter::with_tape(rest, mem::take(&mut self.tape));
        let value = read(&mut json).map_err(|_| Reject)?;
        self.at += json.current_index();
        self.tape = json.into_tape();
        Ok(value)
    }

    /// Whether only space is left.
    #[inline]
    pub fn is_at_end(&mut self) -> bool {
        self.peek().is_err()
    }

    #[inline(never)]
    fn any_string(&mut self) -> Result<String> {
        self.with_jiter(|json| json.known_str().map(str::to_owned))
    }

    #[inline(never)]
    fn any_number(&mut self) -> Result<Number> {
        let peek = self.peek()?;
        let number = self.with_jiter(|json| Number::read(json, peek))?;
        number.is_finite().then_some(number).ok_or(Reject)
    }

    /// After a trailing comma this says that more comes, and reading that then fails.
    #[inline(always)]
    fn next_within(&mut self, open: u8, close: u8, first: bool) -> Result<bool> {
        if first {
            self.expect(open)?;
        }
        if self.peek()? == Peek::new(close) {
            self.at += 1;
            return Ok(false);
        }
        if !first {
            self.expect(b',')?;
        }
        Ok(true)
    }

    #[inline(always)]
    fn expect(&mut self, byte: u8) -> Result<()> {
        let found =
            self.text.as_bytes().get(self.at) == Some(&byte) || self.peek()? == Peek::new(byte);
        self.at += usize::from(found);
        found.then_some(()).ok_or(Reject)
    }

    #[inline]
    fn word(&mut self, word: &str) -> Result<()> {
        if !self.text.as_bytes()[self.at..].starts_with(word.as_bytes()) {
            return Err(Reject);
        }
        self.at += word.len();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::SHORT_STRING;
    use crate::json::tree::Node;
    use crate::read::{Reader, read_value};
    use crate::shape::{Shape, Side};

    /// Whether the text is JSON, after seeing that the reader and jiter make the same of it.
    fn agree(text: &[u8]) -> bool {
        static ANY: Shape<'_> = Shape::any();
        let read = Reader::document(text, Side::Input, |it| read_value::<Value>(it, &ANY)).ok();
        let parsed = Node::parse(text).ok().map(|node| node.to_value());
        assert_eq!(read, parsed, "{}", text.escape_ascii());
        read.is_some()
    }

    #[test]
    fn reads_what_jiter_does_after_any_slip_of_one_byte() {
        for sample in [
            r#" {"a": [0, 10, -1, 2.5, 1e2], "b\n": {"": null, "é": [true, false]}, "c": [{}, []]} "#,
            r#"["twelve bytes","\u00e9\"","\ud83d\ude00","😀",999999999999999999]"#,
            "9223372036854775807",
            r#""end""#,
        ] {
            let sample = sample.as_bytes();
            assert!(agree(sample));
            for at in 0..sample.len() {
                let (before, after) = sample.split_at(at);
                agree(before);
                agree(&[before, &after[1..]].concat());
                for byte in 0..=u8::MAX {
                    agree(&[before, &[byte], after].concat());
                    agree(&[before, &[byte], &after[1..]].concat());
                }
            }
        }
    }

    #[test]
    fn strings_end_in_the_right_place_at_any_length() {
        for length in 0..SHORT_STRING + 20 {
            let start = "x".repeat(length);
            for (end, is_json) in [("", true), ("é", true), (r#"\""#, true), ("\t", false)] {
                assert_eq!(agree(format!(r#""{start}{end}""#).as_bytes()), is_json);
                let followed = format!(r#"["{start}{end}", "and more"]"#);
                assert_eq!(agree(followed.as_bytes()), is_json);
            }
        }
    }
}
