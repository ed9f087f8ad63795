//! Finds secrets in text, however an encoder has spelt them, and replaces them by `***`.
//!
//! The list is the process's, since its log is.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock, Weak};

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use memchr::memmem::Finder;
use serde_json::Value;

const MASK: &str = "***";
/// A shorter secret would be found in ordinary text, and give itself away there.
pub(super) const LEAST_CHARACTERS: usize = 8;
/// JSON in a JSON string, in a log line, has this many before a letter.
const MOST_BACKSLASHES: usize = 8;

static SECRETS: RwLock<Vec<Weak<Secret>>> = RwLock::new(Vec::new());

/// Text that must not be shown.
pub(super) struct Secret {
    text: String,
    /// Its leading letters and digits, which no encoder changes.
    start: Finder<'static>,
    /// Its part of a base64 text, at each offset that a user's name before it can give.
    base64: Vec<Finder<'static>>,
}

impl Secret {
    /// [`mask`] finds the secret for as long as the value lives, unless it is too short.
    pub fn register(text: &str) -> Arc<Self> {
        let secret = Arc::new(Self::new(text.trim()));
        if secret.text.chars().count() >= LEAST_CHARACTERS {
            let mut secrets = SECRETS.write().unwrap_or_else(PoisonError::into_inner);
            secrets.retain(|secret| secret.strong_count() > 0);
            secrets.push(Arc::downgrade(&secret));
        }
        secret
    }

    fn new(text: &str) -> Self {
        let plain = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let encoded_after = |offset: usize| {
            let bytes = [&[0; 2][..offset], text.as_bytes()].concat();
            let encoded = BASE64_STANDARD_NO_PAD.encode(&bytes);
            // The characters at both ends depend on the bytes around it.
            let own = encoded.get((offset * 4).div_ceil(3)..bytes.len() * 4 / 3)?;
            (own.len() >= LEAST_CHARACTERS).then(|| Finder::new(own).into_owned())
        };
        Self {
            text: text.to_owned(),
            start: Finder::new(&text[..plain]).into_owned(),
            base64: (0..3).filter_map(encoded_after).collect(),
        }
    }

    /// Adds each part of `text` that shows the secret to `found`.
    fn find(&self, text: &[u8], found: &mut Vec<Range<usize>>) {
        let mut from = 0;
        while let Some(start) = (text.get(from..)).and_then(|rest| self.start.find(rest)) {
            let start = from + start;
            let end = self.end_from(text, start).filter(|&end| end > start);
            found.extend(end.map(|end| start..end));
            from = end.unwrap_or(start + 1);
        }
        let is_base64 = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+/=".contains(byte);
        for encoded in &self.base64 {
            let mut from = 0;
            while let Some(at) = encoded.find(&text[from..]) {
                let (before, after) = text[from..].split_at(at);
                let start = from + at - before.iter().rev().take_while(is_base64).count();
                from += at + after.iter().take_while(is_base64).count();
                found.push(start..from);
            }
        }
    }

    /// Where the secret ends, if it is spelt from `start`.
    fn end_from(&self, text: &[u8], start: usize) -> Option<usize> {
        let plain = self.start.needle().len();
        // Most candidates end here, before anything is allocated.
        if let Some(next) = self.text[plain..].chars().next() {
            spellings(next, &text[start + plain..]).next()?;
        }
        // A `%` or a `\` may be itself or begin an escape, so several readings can be alive at once.
        let mut ends = vec![start + plain];
        for character in self.text[plain..].chars() {
            let next = |&at: &usize| spellings(character, &text[at..]).map(move |len| at + len);
            ends = ends.iter().flat_map(next).collect();
            ends.sort_unstable();
            ends.dedup();
            ends.first()?;
        }
        ends.pop()
    }
}

/// The length of each spelling of `character` that `text` starts with.
fn spellings(character: char, text: &[u8]) -> impl Iterator<Item = usize> {
    let mut utf8 = [0; 4];
    let utf8 = character.encode_utf8(&mut utf8).as_bytes();
    let is_plain = text.starts_with(utf8) || (character == ' ' && text.starts_with(b"+"));
    let percent = (utf8.iter()).try_fold(text, |rest, &byte| {
        after_hex(rest.strip_prefix(b"%")?, 2, byte.into())
    });
    let unicode = (character.encode_utf16(&mut [0; 2]).iter()).try_fold(text, |rest, &unit| {
        after_hex(after_backslashes(rest)?.strip_prefix(b"u")?, 4, unit)
    });
    let letter = match character {
        '\n' => b"n",
        '\r' => b"r",
        '\t' => b"t",
        '\u{8}' => b"b",
        '\u{c}' => b"f",
        _ => utf8,
    };
    let escaped = after_backslashes(text).and_then(|rest| rest.strip_prefix(letter));
    let rests = [percent, unicode, escaped].into_iter().flatten();
    let backslashes = match character {
        '\\' => text.len() - after_backslashes(text).unwrap_or(text).len(),
        _ => 0,
    };
    (rests.map(|rest| text.len() - rest.len()))
        .chain(is_plain.then_some(utf8.len()))
        .chain(2..=backslashes)
}

fn after_backslashes(text: &[u8]) -> Option<&[u8]> {
    let leading = text.iter().take(MOST_BACKSLASHES);
    let count = leading.take_while(|&&byte| byte == b'\\').count();
    (count > 0).then(|| &text[count..])
}

fn after_hex(text: &[u8], digits: usize, number: u16) -> Option<&[u8]> {
    let (hex, rest) = text.split_at_checked(digits)?;
    (u16::from_str_radix(str::from_utf8(hex).ok()?, 16) == Ok(number)).then_some(rest)
}

/// `bytes` without the registered secrets.
pub(super) fn mask_bytes(bytes: &[u8]) -> Cow<'_, [u8]> {
    let secrets = SECRETS.read().unwrap_or_else(PoisonError::into_inner);
    without(secrets.iter().filter_map(Weak::upgrade), bytes)
}

/// `text` without the registered secrets.
pub(super) fn mask(text: &str) -> Cow<'_, str> {
    match mask_bytes(text.as_bytes()) {
        Cow::Borrowed(_) => Cow::Borrowed(text),
        Cow::Owned(masked) => String::from_utf8_lossy(&masked).into_owned().into(),
    }
}

/// Masks each string and key by itself, so that the value stays JSON.
pub(super) fn mask_value(value: Value) -> Value {
    match value {
        Value::String(text) => mask(&text).into(),
        Value::Number(number) if matches!(mask(&number.to_string()), Cow::Owned(_)) => MASK.into(),
        Value::Array(items) => items.into_iter().map(mask_value).collect(),
        Value::Object(entries) => (entries.into_iter())
            .map(|(key, value)| (mask(&key).into_owned(), mask_value(value)))
            .collect(),
        other => other,
    }
}

/// `text` without `secrets`, however short they are.
#[cfg(feature = "bindings")]
pub(super) fn without_any(secrets: impl Iterator<Item = Arc<Secret>>, text: &str) -> String {
    String::from_utf8_lossy(&without(secrets, text.as_bytes())).into_owned()
}

fn without(secrets: impl Iterator<Item = Arc<Secret>>, text: &[u8]) -> Cow<'_, [u8]> {
    let mut found = Vec::new();
    for secret in secrets {
        secret.find(text, &mut found);
    }
    if found.is_empty() {
        return Cow::Borrowed(text);
    }
    found.sort_unstable_by_key(|range| range.start);
    let (mut masked, mut at) = (Vec::with_capacity(text.len()), 0);
    for range in found {
        if range.start >= at {
            masked.extend_from_slice(&text[at..range.start]);
            masked.extend_from_slice(MASK.as_bytes());
        }
        at = at.max(range.end);
    }
    masked.extend_from_slice(&text[at..]);
    Cow::Owned(masked)
}

#[cfg(test)]
mod tests {
    use base64::prelude::BASE64_STANDARD;
    use serde_json::json;

    use super::*;

    #[test]
    fn every_spelling_is_masked() {
        let _secret = Secret::register("k3y/+ é\"%25\\😀\n");
        let basic = |user: &str| BASE64_STANDARD.encode(format!("{user}:k3y/+ é\"%25\\😀"));
        for spelling in [
            "k3y/+ é\"%25\\😀",
            "k3y%2F%2B%20%C3%A9%22%2525%5C%F0%9F%98%80",
            "k3y/%2b+%c3%a9%22%2525%5c%f0%9f%98%80",
            r#"k3y\/\u002B \u00e9\"%25\\\ud83d\ude00"#,
            r#"k3y/+ é\\\"%25\\\\😀"#,
            &basic("a"),
            &basic("ad"),
            &basic("ada"),
        ] {
            assert_eq!(mask(&format!("<{spelling}> k3y/")), "<***> k3y/");
        }
    }

    #[test]
    fn secrets_that_overlap_are_masked_whole() {
        let _secrets = ["-first-and", "and-second"].map(Secret::register);
        assert_eq!(mask("--first-and-second."), "-***.");
    }

    #[test]
    fn a_short_secret_or_a_dropped_one_is_left() {
        let _short = Secret::register("seven-7");
        drop(Secret::register("has-been-dropped"));
        assert_eq!(mask("seven-7 has-been-dropped"), "seven-7 has-been-dropped");
    }

    #[test]
    fn a_masked_value_stays_json() {
        let _secrets = ["n-after-escape", "31415926535"].map(Secret::register);
        let value = json!({ "n-after-escape": ["\n-after-escape", 31_415_926_535_u64, 7] });
        assert_eq!(
            mask_value(value),
            json!({ "***": ["\n-after-escape", "***", 7] })
        );
    }
}
