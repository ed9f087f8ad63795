//! A tool.

use std::time::Duration;

use serde_json::{Map, Value};
use toolspec_core::binding::Binding;
use toolspec_core::outdated::OutdatedNames;

use super::{Docs, ErrorId, LintSetting, Signature};
use crate::source::{Span, Spanned};

/// One tool.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tool {
    /// What it is. Only a `Prompt` or a `Resource` holds one that is not a tool itself.
    pub primitive: Primitive,
    /// Its name on the wire.
    pub name: String,
    /// Its `renamedFrom`.
    pub old_names: Vec<Spanned<String>>,
    /// What a server needs to know of its old and deprecated names, if it has any.
    pub outdated: Option<OutdatedNames>,
    /// Its `name` key: what generated code calls it.
    pub code_name: Option<String>,
    /// Where its name was written.
    pub span: Span,
    /// An index into the model's groups.
    pub group: usize,
    /// Its title, description and deprecation.
    pub docs: Docs,
    /// MCP's annotations, published as they are.
    pub annotations: Option<Spanned<Map<String, Value>>>,
    /// MCP's icons, published as they are.
    pub icons: Vec<Value>,
    /// Published as `_meta`.
    pub meta: Map<String, Value>,
    /// Its arguments: an object with no fields when the spec gives none.
    pub input: Signature,
    /// Its typed result.
    pub output: Option<Signature>,
    /// What answers it in place of a handler, with the span of the key `http` or `command`.
    pub binding: Option<Spanned<Binding>>,
    /// Whether only handlers can call it. Nothing that is published has such a tool.
    pub private: bool,
    /// The size of its largest result: its own, the server's, or the default of a bound tool.
    pub max_result_bytes: Option<u64>,
    /// The declared errors that it may give.
    pub errors: Vec<ErrorId>,
    /// Calls that show how it is used.
    pub examples: Vec<Example>,
    /// How long a call may run. A bound tool has a default.
    pub timeout: Option<Duration>,
    /// The OAuth scopes that a caller over HTTP must hold.
    pub scopes: Vec<String>,
    /// Lint levels for this tool alone.
    pub lint: Vec<LintSetting>,
}

/// A kind of thing that an MCP server offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Primitive {
    /// What a model calls.
    Tool,
    /// Messages that a user picks.
    Prompt,
    /// Content that a client reads by its URI.
    Resource,
}

impl Primitive {
    /// `tool`, `prompt` or `resource`.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Tool => "tool",
            Self::Prompt => "prompt",
            Self::Resource => "resource",
        }
    }
}

/// A call that shows how a tool is used.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Example {
    /// What it shows.
    pub description: Option<String>,
    /// The arguments.
    pub input: Value,
    /// The result.
    pub output: Option<Value>,
}

impl Tool {
    /// The value of a boolean annotation, such as `readOnlyHint`.
    pub fn hint(&self, name: &str) -> Option<bool> {
        self.annotations.as_ref()?.value.get(name)?.as_bool()
    }

    /// Its input, then its output if it has one.
    pub fn signatures(&self) -> impl Iterator<Item = &Signature> + Clone {
        std::iter::once(&self.input).chain(&self.output)
    }
}
