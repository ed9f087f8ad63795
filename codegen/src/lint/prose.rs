//! Reads descriptions, in English and in Chinese.
//!
//! This runs unoptimised on every build, so it scans for phrases and compiles nothing.

/// What comes before a sample value.
pub(super) const EXAMPLE_CUES: &[&str] = &[
    "e.g",
    "eg",
    "example",
    "examples",
    "for instance",
    "such as",
    "like",
    "例如",
    "比如",
    "示例",
    "形如",
    "譬如",
    "如:",
    "如 ",
    "(如",
];

/// A description with Chinese punctuation turned into ASCII, and without Markdown's bold marks.
pub(super) struct Prose {
    text: String,
    /// The same in lower case, with the same offsets.
    lower: String,
    /// Where a phrase can begin: at a word, or at anything but a space that is in no ASCII word.
    starts: Vec<usize>,
}

/// A phrase that was found, and the text on either side of it.
#[derive(Clone, Copy)]
pub(super) struct Mention<'a> {
    pub before: &'a str,
    pub phrase: &'static str,
    pub after: &'a str,
}

impl Prose {
    pub fn new(description: &str) -> Self {
        let mut text = description.trim().replace("**", "");
        if !text.is_ascii() {
            text = text.chars().map(plain_punctuation).collect();
            text = text.replace('。', ". ");
        }
        let mut starts = Vec::new();
        let mut in_word = false;
        for (at, &byte) in text.as_bytes().iter().enumerate() {
            let continues = (in_word && is_word(byte)) || matches!(byte, 0x80..=0xbf);
            if !continues && byte != b' ' {
                starts.push(at);
            }
            in_word = is_word(byte);
        }
        Self {
            lower: text.to_ascii_lowercase(),
            text,
            starts,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its first clause, which says what the thing is: in Chinese, with its last word.
    pub fn opening(&self) -> &str {
        let end = self
            .text
            .bytes()
            .position(|it| matches!(it, b',' | b'.' | b'(' | b';'));
        self.text[..end.unwrap_or(self.text.len())].trim_end()
    }

    /// Each place where one of `phrases`, which are in lower case, stands as whole words. Of two
    /// that begin at one place, the first listed is taken.
    pub fn mentions(&self, phrases: &[&'static str]) -> impl Iterator<Item = Mention<'_>> {
        let lower = self.lower.as_bytes();
        let mut may_begin = [false; 256];
        for phrase in phrases {
            may_begin[usize::from(phrase.as_bytes()[0])] = true;
        }
        self.starts.iter().filter_map(move |&at| {
            if !may_begin[usize::from(lower[at])] {
                return None;
            }
            let phrase = phrases.iter().find(|it| begins_with(&lower[at..], it))?;
            Some(Mention {
                before: &self.text[..at],
                phrase,
                after: &self.text[at + phrase.len()..],
            })
        })
    }

    /// Whether it has one of `phrases`.
    pub fn says(&self, phrases: &[&'static str]) -> bool {
        self.mentions(phrases).next().is_some()
    }
}

impl<'a> Mention<'a> {
    /// The part of its sentence that comes before it.
    pub fn lead_in(&self) -> &'a str {
        let line = self.before.rsplit('\n').next().unwrap_or_default();
        line.rsplit(". ").next().unwrap_or_default().trim()
    }
}

fn plain_punctuation(character: char) -> char {
    match character {
        '：' => ':',
        '，' | '、' => ',',
        '；' => ';',
        '（' => '(',
        '）' => ')',
        '【' => '[',
        '】' => ']',
        '｜' => '|',
        '／' => '/',
        '“' | '”' | '「' | '」' => '"',
        '‘' | '’' => '\'',
        '\u{3000}' => ' ',
        other => other,
    }
}

fn is_word(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_')
}

/// Whether `text` begins with `phrase`, in any case, and not in the middle of a word.
fn begins_with(text: &[u8], phrase: &str) -> bool {
    let (phrase, end) = (phrase.as_bytes(), phrase.len());
    text.len() >= end
        && text[0] | 0x20 == phrase[0] | 0x20
        && text[..end].eq_ignore_ascii_case(phrase)
        && !(text.len() > end && is_word(phrase[end - 1]) && is_word(text[end]))
}

/// What follows, if `text` begins with one of `phrases` after any spaces.
pub(super) fn strip<'a>(text: &'a str, phrases: &[&str]) -> Option<&'a str> {
    let text = text.trim_start_matches(' ');
    let phrase = phrases.iter().find(|it| begins_with(text.as_bytes(), it))?;
    Some(&text[phrase.len()..])
}

/// `text` from the first thing that is not one of `fillers`.
pub(super) fn skip<'a>(mut text: &'a str, fillers: &[&str]) -> &'a str {
    while let Some(rest) = strip(text, fillers) {
        text = rest;
    }
    text.trim_start_matches(' ')
}

/// Whether a sentence, or an aside in brackets, ends where `text` begins.
pub(super) fn is_end(text: &str) -> bool {
    matches!(
        text.trim_start_matches(' ').as_bytes(),
        [] | [b'.'] | [b'.', b' ' | b'\n' | b')', ..] | [b')' | b']' | b';' | b'\n', ..]
    )
}

/// A value as prose writes one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Literal<'a> {
    pub text: &'a str,
    pub quoted: bool,
}

/// The value that `text` begins with, in quotes or as one ASCII word, and what follows it.
pub(super) fn literal(text: &str) -> Option<(Literal<'_>, &str)> {
    let text = text.trim_start_matches(' ');
    if let Some(quote) = text.chars().next().filter(|it| "\"'`".contains(*it)) {
        let (text, rest) = text[1..].split_once(quote)?;
        let text = text.trim_matches(['"', '\'']);
        return Some((Literal { text, quoted: true }, rest));
    }
    let length = text
        .bytes()
        .take_while(|&it| is_word(it) || b"-+.".contains(&it))
        .count();
    let (text, rest) = text.split_at(text[..length].trim_end_matches(['.', '-']).len());
    let quoted = false;
    (!text.is_empty()).then_some((Literal { text, quoted }, rest))
}
