//! Reads maps with known keys and values of known kinds, reporting what does not fit.

use serde_json::{Map, Number, Value};
use toolspec_core::nearest;

use super::habits;
use super::keys::{self, Key, Keys, Others, constrained_by};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::files::NamedFiles;
use crate::json::whole;
use crate::source::{Span, Spanned};
use crate::wording::{listed, quoted};
use crate::yaml::{Entry, Node};

pub(super) struct Reader<'a> {
    pub diagnostics: &'a mut Vec<Diagnostic>,
    pub files: &'a mut dyn NamedFiles,
    /// The variables that the file's templates name.
    pub named_variables: Vec<String>,
}

/// A map, sorted into the keys that its place knows.
#[derive(Default)]
pub(super) struct Section<'a> {
    /// The keys that it could have.
    table: &'static [Key],
    /// A misspelt key is here as the one that was meant, so that its absence causes no more errors.
    known: Vec<(&'static str, &'a Entry)>,
    pub extensions: Vec<&'a Entry>,
    /// Whether it has an unknown key, which may be a misspelling of one that is missing.
    pub has_unknown_keys: bool,
}

impl<'a> Section<'a> {
    pub fn get(&self, key: &str) -> Option<&'a Entry> {
        self.known.iter().find(|it| it.0 == key).map(|it| it.1)
    }

    /// Like [`Self::get`], where a key with nothing after it says nothing.
    pub fn filled(&self, key: &str) -> Option<&'a Entry> {
        self.get(key).filter(|entry| !entry.value.is_null())
    }

    /// The known keys that are present, in the order written.
    pub fn keys(&self) -> impl Iterator<Item = Spanned<&'static str>> {
        self.known.iter().map(|&(value, entry)| Spanned {
            value,
            span: entry.span,
        })
    }
}

impl Reader<'_> {
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// The value, or else `None` with the mistake reported.
    pub fn ok<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|mistake| self.report(mistake)).ok()
    }

    pub fn section<'n>(&mut self, node: &'n Node, keys: Keys) -> Section<'n> {
        match self.entries(node, keys.place) {
            Some(entries) => self.sort_keys(entries, keys),
            None => Section {
                has_unknown_keys: true,
                ..Section::default()
            },
        }
    }

    pub fn sort_keys<'n>(
        &mut self,
        entries: impl IntoIterator<Item = &'n Entry>,
        keys: Keys,
    ) -> Section<'n> {
        let mut section = Section {
            table: keys.known,
            ..Section::default()
        };
        for entry in entries {
            if let Some(key) = keys.get(&entry.key).map(|it| it.name) {
                section.known.retain(|guess| guess.0 != key);
                section.known.push((key, entry));
            } else if keys.others != Others::Refused && entry.key.starts_with("x-") {
                section.extensions.push(entry);
            } else {
                match self.unknown_key(entry, keys) {
                    // Nothing depends on a constraint, so a guess at one could only add errors.
                    Some(meant) if constrained_by(meant).is_some() => {}
                    Some(meant) if section.get(meant).is_none() => {
                        section.known.push((meant, entry))
                    }
                    _ => section.has_unknown_keys = true,
                }
            }
        }
        section
    }

    /// Reports the key, and gives the one that was probably meant.
    fn unknown_key(&mut self, entry: &Entry, keys: Keys) -> Option<&'static str> {
        if let Some((mistake, meant)) = habits::key(entry, keys) {
            self.report(mistake);
            return meant;
        }
        let message = format!("unknown key {} in {}", quoted(&entry.key), keys.place);
        let error = |message| Diagnostic::error(codes::UNKNOWN_KEY, entry.span, message);
        let meant = nearest(&entry.key, keys.names());
        self.report(match meant {
            Some(meant) => error(format!("{message}, did you mean `{meant}`?")),
            None if entry.key.contains(' ') => error(message)
                .help("if this is the rest of a text with a comma, put the whole text in quotes"),
            None if keys.place == keys::TYPE.place => error(message).help(
                "the fields of a nested object go under `properties`, \
                 and keys of your own start with `x-`",
            ),
            None => error(message).help(format!("the keys are {}", listed(keys.names()))),
        });
        meant
    }

    /// The entry of a key that the table marks as required. Its absence is reported.
    pub fn required<'n>(
        &mut self,
        section: &Section<'n>,
        key: &str,
        span: Span,
    ) -> Option<&'n Entry> {
        let known = section.table.iter().find(|it| it.name == key);
        if let Some(example) = known.and_then(|it| it.required)
            && section.get(key).is_none()
            && !section.has_unknown_keys
        {
            let error = Diagnostic::error(codes::MISSING_KEY, span, format!("`{key}` is missing"));
            self.report(error.help(format!("write `{example}`")));
        }
        section.get(key)
    }

    /// The entries of a map. A key with nothing after it holds an empty one.
    pub fn entries<'n>(&mut self, node: &'n Node, what: &str) -> Option<&'n [Entry]> {
        let entries = node.entries().or(node.is_null().then_some(&[]));
        self.ok(entries.ok_or_else(|| node.mismatch(what, "a map")))
    }

    pub fn list<'n>(&mut self, entry: &'n Entry) -> Option<&'n [Node]> {
        self.expect(entry, "a list", entry.value.items())
    }

    pub fn text(&mut self, entry: &Entry) -> Option<Spanned<String>> {
        self.text_at(&entry.value, &quoted(&entry.key))
    }

    pub fn text_at(&mut self, node: &Node, what: &str) -> Option<Spanned<String>> {
        let text = node.text().ok_or_else(|| match node.is_null() {
            true => node.mismatch(what, "text"),
            false => node
                .mismatch(what, "text")
                .help("put a text that starts with `[`, `{` or `-`, or contains `: `, in quotes"),
        });
        self.ok(text).map(|text| Spanned {
            value: text.to_owned(),
            span: node.span,
        })
    }

    /// The text under `key`, if there is any.
    pub fn optional_text(&mut self, section: &Section, key: &str) -> Option<Spanned<String>> {
        self.text(section.filled(key)?)
    }

    /// The list of texts under `key`. One alone needs no brackets.
    pub fn texts(&mut self, section: &Section, key: &str) -> Vec<Spanned<String>> {
        let Some(Entry { value, .. }) = section.filled(key) else {
            return Vec::new();
        };
        let what = format!("an item of `{key}`");
        let items = value.items().unwrap_or(std::slice::from_ref(value));
        items
            .iter()
            .filter_map(|it| self.text_at(it, &what))
            .collect()
    }

    /// The one of `words` that the entry holds.
    pub fn word(&mut self, entry: &Entry, words: &[&'static str]) -> Option<&'static str> {
        let (text, words) = (entry.value.text(), || words.iter().copied());
        let found = words().find(|it| Some(*it) == text);
        self.ok(found.ok_or_else(|| {
            let kind = format!("one of {}", listed(words()));
            let error = entry.value.mismatch(&quoted(&entry.key), &kind);
            match text.and_then(|it| nearest(it, words())) {
                Some(meant) => error.help(format!("write `{meant}`")),
                None => error,
            }
        }))
    }

    pub fn boolean(&mut self, entry: &Entry) -> Option<bool> {
        self.expect(entry, "`true` or `false`", entry.value.boolean())
    }

    /// Whether `key` is present and true.
    pub fn flag(&mut self, section: &Section, key: &str) -> bool {
        section.get(key).and_then(|it| self.boolean(it)) == Some(true)
    }

    pub fn number(&mut self, entry: &Entry) -> Option<Number> {
        let value = self.ok(entry.value.to_json())?;
        self.expect(entry, "a number", value.as_number().cloned())
    }

    pub fn count(&mut self, entry: &Entry) -> Option<u64> {
        let count = whole(&self.number(entry)?).and_then(|it| u64::try_from(it).ok());
        self.expect(entry, "a whole number, zero or more", count)
    }

    /// The entries as JSON.
    pub fn json_entries<'n>(
        &mut self,
        entries: impl IntoIterator<Item = &'n Entry>,
    ) -> Map<String, Value> {
        let read = |entry: &Entry| Some((entry.key.to_string(), self.ok(entry.value.to_json())?));
        entries.into_iter().filter_map(read).collect()
    }

    /// Passes `found` on, and if there is none, reports that the entry must be `kind`.
    pub fn expect<T>(&mut self, entry: &Entry, kind: &str, found: Option<T>) -> Option<T> {
        self.ok(found.ok_or_else(|| entry.value.mismatch(&quoted(&entry.key), kind)))
    }
}
