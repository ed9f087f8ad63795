//! A declared error.

use super::{Docs, Signature};
use crate::source::Span;

/// An index into the model's errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ErrorId(pub usize);

/// An error under `errors`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DeclaredError {
    /// Its code on the wire.
    pub code: String,
    /// Its `name` key: what generated code calls it.
    pub code_name: Option<String>,
    /// The name of its class, such as `NoSuchTicketError`. No definition has the same.
    pub ident: String,
    /// Where its code was written.
    pub span: Span,
    /// Its description.
    pub docs: Docs,
    /// Whether the same call may succeed later.
    pub retryable: bool,
    /// Its details for programs, which are read as an output is. The `ident` is the definition's.
    pub data: Option<Signature>,
}

impl DeclaredError {
    /// What the client is told, unless a handler says something else.
    pub fn message(&self) -> &str {
        self.docs.text().unwrap_or_default().trim_end()
    }
}
