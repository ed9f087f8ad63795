//! Strings of a given length, and strings that just miss a pattern or a format.

use std::ops::RangeInclusive;

use serde_json::Value;
use toolspec_core::Format;
use toolspec_core::table::{self, View};

use super::effort::Effort;
use super::values::counts_around;
use crate::pattern::Pattern;

/// One code point that is two UTF-16 units and four bytes.
const ASTRAL_CHARACTER: &str = "😀";

/// Strings that are likely to be valid apart from their lengths, which aim for `lengths`.
pub fn candidates<'s>(
    view: &'s View<'_>,
    lengths: RangeInclusive<u64>,
    effort: Effort,
) -> Box<dyn Iterator<Item = String> + 's> {
    let (least, most) = lengths.clone().into_inner();
    if least > effort.max_value_size() {
        return Box::new(std::iter::empty());
    }
    let mut sources: Vec<Box<dyn Iterator<Item = String>>> = Vec::new();
    for &format in &view.limits.formats {
        sources.push(Box::new(
            (0..).map(move |index| formatted(format, index, least, most)),
        ));
    }
    for &pattern in &view.limits.patterns {
        let pattern = Pattern::from(pattern);
        sources.push(Box::new(pattern.guesses(least.max(1).min(most)..=most)));
    }
    if sources.is_empty() {
        let width = least.max(1).min(most) as usize;
        let padded = move |text: String| "a".repeat(width.saturating_sub(text.len())) + &text;
        return Box::new((0..).map(letters).map(padded));
    }
    let count = sources.len();
    Box::new((0..).map_while(move |turn: usize| sources[turn % count].next()))
}

/// Strings like `view`'s on both sides of these lengths, patterns and formats.
pub fn edges(
    view: &View<'_>,
    lengths: &RangeInclusive<u64>,
    patterns: &[&table::Pattern],
    formats: &[Format],
    simple: Option<&Value>,
    effort: Effort,
) -> Vec<Value> {
    let is_thorough = effort == Effort::Thorough;
    let has_syntax = !view.limits.patterns.is_empty() || !view.limits.formats.is_empty();
    let mut texts = Vec::new();
    for length in counts_around(lengths.clone()) {
        let tries = if is_thorough && has_syntax { 3 } else { 1 };
        texts.extend(candidates(view, length..=length, effort).take(tries));
        // Counting bytes or UTF-16 units gives the wrong verdict at these lengths.
        let is_sensitive = length < *lengths.start() || length == *lengths.end();
        if is_sensitive && length <= effort.max_value_size() / 16 {
            texts.push(ASTRAL_CHARACTER.repeat(length as usize));
        }
    }
    if has_syntax || !patterns.is_empty() || !formats.is_empty() {
        let simple = simple.and_then(Value::as_str).unwrap_or("a");
        let misses = near_misses(simple).into_iter().enumerate();
        let misses = misses.filter(|(index, text)| match effort {
            Effort::Modest => *index < 4,
            // Engines disagree about the others, which says little about the pattern itself.
            Effort::Broad => *index < 4 || text.bytes().all(|it| matches!(it, b' '..=b'~')),
            Effort::Thorough => true,
        });
        texts.extend(misses.map(|(_, text)| text));
        texts.extend(
            candidates(view, view.limits.length.clone(), effort).take(if is_thorough {
                12
            } else {
                2
            }),
        );
    }
    for &format in formats {
        let cases = borderline(format)
            .iter()
            .take(if is_thorough { usize::MAX } else { 2 });
        texts.extend(cases.map(|it| (*it).to_owned()));
    }
    if is_thorough {
        texts.extend([" a ", "e\u{301}", "\0\"\\\n\u{2028}<&>"].map(str::to_owned));
    }
    texts.into_iter().map(Value::from).collect()
}

/// A string in a format that is not checked here, but that other validators know.
pub fn unchecked_format_example(name: &str) -> Option<&'static str> {
    Some(match name {
        "url" | "iri" | "iri-reference" | "uri-template" => Format::Uri.example(),
        "idn-email" => Format::Email.example(),
        "idn-hostname" => Format::Hostname.example(),
        "iso-date-time" => Format::DateTime.example(),
        "iso-time" => Format::Time.example(),
        "json-pointer" => "/a",
        "json-pointer-uri-fragment" => "#/a",
        "relative-json-pointer" => "0/a",
        "byte" | "base64" => "YQ==",
        "json" => "{}",
        _ => return None,
    })
}

/// `text` with its letters in the other case.
pub fn other_case(text: &str) -> String {
    let upper = text.to_uppercase();
    if upper == text {
        text.to_lowercase()
    } else {
        upper
    }
}

/// Changes that engines and parsers disagree about, the most telling first.
fn near_misses(text: &str) -> Vec<String> {
    let without_last = &text[..text.char_indices().last().map_or(0, |(at, _)| at)];
    let mut texts = vec![
        format!("{text}\n"),
        without_last.to_owned(),
        format!("!{text}"),
        String::new(),
        text.replacen(|it: char| it.is_ascii_digit(), "١", 1),
        text.replacen(|it: char| it.is_ascii_alphabetic(), "é", 1),
        other_case(text),
        text.repeat(2),
        format!("\n{text}"),
        format!("{text} "),
        format!(".{text}"),
        format!("{text}{}", &text[without_last.len()..]),
    ];
    let lasts = [
        "\r",
        "\u{85}",
        "\u{2028}",
        "\u{feff}",
        "\u{212a}",
        ASTRAL_CHARACTER,
        "_",
        "-",
        "0",
    ];
    texts.extend(lasts.map(|last| format!("{without_last}{last}")));
    texts
}

/// `index` in base 26, with no leading `a`.
fn letters(mut index: u64) -> String {
    let mut text = String::new();
    while index > 0 {
        text.insert(0, char::from(b'a' + (index % 26) as u8));
        index /= 26;
    }
    text
}

/// A different string in `format` for each `index`, of a length in range if the format can stretch.
fn formatted(format: Format, index: u64, least: u64, most: u64) -> String {
    let example = format.example();
    if index == 0 && (least..=most).contains(&(example.len() as u64)) {
        return example.to_owned();
    }
    let stretched = |before: &str, filler: &str, middle: String, after: &str| {
        let missing = (least as usize).saturating_sub(before.len() + middle.len() + after.len());
        format!("{before}{}{middle}{after}", filler.repeat(missing))
    };
    let name = format!("a{}", letters(index));
    let year = 2026 + index % 7000;
    // Labels of 63 and a local part of 64 are the longest, so longer names need more labels.
    let labels = format!(".{}", "a".repeat(59)).repeat(least.saturating_sub(4) as usize / 60);
    match format {
        Format::Date => format!("{year}-01-31"),
        Format::DateTime if least <= 20 => format!("{year}-01-31T09:30:00Z"),
        Format::DateTime => stretched("2026-01-31T09:30:00.", "0", index.to_string(), "Z"),
        Format::Time => stretched("09:30:00.", "0", index.to_string(), "Z"),
        Format::Duration => stretched("P", "0", index.to_string(), "D"),
        Format::Email => stretched("", "a", name, &format!("@b{labels}")),
        Format::Hostname => stretched("", "a", name, &labels),
        Format::Ipv4 => format!("10.0.{}.{}", index / 256 % 256, index % 256),
        Format::Ipv6 => format!("::{:x}", index % 0x10000),
        Format::Uri => stretched("a:", "a", name, ""),
        Format::UriReference => stretched("", "a", name, ""),
        Format::Uuid => format!("123e4567-e89b-12d3-a456-{index:012x}"),
    }
}

/// Strings that other parsers of the format get wrong. Valid ones and invalid ones take turns.
fn borderline(format: Format) -> &'static [&'static str] {
    match format {
        Format::DateTime => &[
            "1998-12-31t15:59:60.1234567890123-08:00",
            "2026-01-31T09:30:00",
            "0000-01-01T00:00:00z",
            "2026-01-31 09:30:00Z",
            "2000-02-29T23:59:59+23:59",
            "2026-02-30T09:30:00Z",
        ],
        Format::Date => &["2000-02-29", "2100-02-29", "0000-02-29", "20260131"],
        Format::Time => &[
            "00:29:60-23:30",
            "22:59:60Z",
            "09:30:00.5z",
            "24:00:00Z",
            "23:59:60Z",
            "09:30:00,5Z",
        ],
        Format::Duration => &[
            "P2W",
            "P1Y2D",
            "PT36H",
            "PT0.5S",
            "P1Y2M3DT4H5M6S",
            "P1WT1H",
        ],
        Format::Email => &[
            r#""a \"b"@[IPv6:::1]"#,
            "a..b@example.com",
            r#"""@[192.0.2.1]"#,
            "a@[192.0.2.01]",
            "a+b@localhost",
            "a@-example.com",
        ],
        Format::Hostname => &["1--b.c", "example.com.", "xn--9n2bp8q.com", "a_b.com"],
        Format::Ipv4 => &["255.0.0.0", "192.0.2.01", "0.0.0.0", "256.0.0.1"],
        Format::Ipv6 => &[
            "::ffff:192.0.2.1",
            "fe80::1%eth0",
            "1:2:3:4:5:6:7::",
            "1:2:3:4::5:6:7:8",
        ],
        Format::Uri => &[
            "a:",
            "/a/b",
            "a://u:p@[v1.x]:/%41?#",
            "https://a/%4",
            "a://[::1]",
            "a://b:c",
        ],
        Format::UriReference => &["", "1:b", "//", "a b", "./a:b", "/[a]"],
        Format::Uuid => &[
            "00000000-0000-0000-0000-00000000000A",
            "123e4567e89b12d3a456426614174000",
            "ffffffff-ffff-ffff-ffff-ffffffffffff",
            "urn:uuid:123e4567-e89b-12d3-a456-426614174000",
        ],
    }
}
