//! A YAML document as a tree that remembers positions, and scalars as they were written.
//!
//! What a scalar means depends on where it stands (`2.10` is a version or a number), so nothing is
//! converted until a later stage says what it expects.

mod mistakes;
mod origin;
mod parse;
mod scalar;

use std::ops::Range;
use std::rc::Rc;

use serde_json::Value;

pub(crate) use parse::parse;
pub(crate) use scalar::{Expect, Scalar};

use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::wording::quoted;

/// How deep lists and maps may nest. Later stages recurse over the tree.
const MAX_DEPTH: usize = 64;

/// A value in a YAML document. Clones share their content, as aliases do.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub span: Span,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Scalar(Scalar),
    List(Rc<[Node]>),
    /// No key is repeated, and merge keys are resolved.
    Map(Rc<[Entry]>),
}

/// A key of a map, with its value.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key: Rc<str>,
    /// Where the key was written.
    pub span: Span,
    pub value: Node,
}

impl Node {
    pub fn scalar(&self) -> Option<&Scalar> {
        match &self.content {
            Content::Scalar(scalar) => Some(scalar),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Node]> {
        match &self.content {
            Content::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn entries(&self) -> Option<&[Entry]> {
        match &self.content {
            Content::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// The entry with this key, if this is a map that has one.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries()?.iter().find(|entry| &*entry.key == key)
    }

    pub fn is_null(&self) -> bool {
        self.scalar().is_some_and(Scalar::is_null)
    }

    /// Any scalar but null, as it was written.
    pub fn text(&self) -> Option<&str> {
        self.scalar().filter(|it| !it.is_null()).map(|it| &*it.text)
    }

    /// Where a part of its text was written, or else where it all was.
    pub fn span_of(&self, part: Range<usize>) -> Span {
        match self.scalar().and_then(|it| it.origin.locate(part)) {
            Some(Range { start, end }) => Span {
                start,
                end,
                ..self.span
            },
            None => self.span,
        }
    }

    /// The value, where only a boolean is allowed.
    pub fn boolean(&self) -> Option<bool> {
        self.scalar()?.to_json(Expect::Boolean)?.as_bool()
    }

    /// The JSON value, where nothing is known of its type.
    pub fn to_json(&self) -> Result<Value, Diagnostic> {
        self.to_json_as(Expect::Anything)
    }

    /// The JSON value, reading this node, if it is a scalar, as `expect` says.
    pub fn to_json_as(&self, expect: Expect) -> Result<Value, Diagnostic> {
        match &self.content {
            Content::Scalar(scalar) => scalar.to_json(expect).ok_or_else(|| {
                let message = format!("{} is not a finite number", quoted(&scalar.text));
                Diagnostic::error(codes::INVALID_VALUE, self.span, message)
                    .help("JSON has only finite numbers; if this is text, put it in quotes")
            }),
            Content::List(items) => items.iter().map(Self::to_json).collect(),
            Content::Map(entries) => entries
                .iter()
                .map(|entry| Ok((&*entry.key, entry.value.to_json()?)))
                .collect(),
        }
    }

    /// The error that `what` must be `kind`, and is this node instead.
    pub fn mismatch(&self, what: &str, kind: &str) -> Diagnostic {
        let message = format!("{what} must be {kind}, found {}", self.describe());
        Diagnostic::error(codes::INVALID_VALUE, self.span, message)
    }

    /// What this is, for the end of "expected .., found".
    pub fn describe(&self) -> String {
        match &self.content {
            Content::Scalar(scalar) if scalar.is_null() => "nothing".to_owned(),
            Content::Scalar(scalar) if scalar.plain => quoted(&scalar.text),
            Content::Scalar(scalar) => format!("the quoted text {}", quoted(&scalar.text)),
            Content::List(_) => "a list".to_owned(),
            Content::Map(_) => "a map".to_owned(),
        }
    }
}
