//! A variable of the server's environment.

use crate::source::Span;

/// One of `env`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Variable {
    /// Its name: ASCII letters, digits and `_`, with no digit first.
    pub name: String,
    /// Where its name was written.
    pub span: Span,
    /// What to set it to.
    pub description: Option<String>,
    /// Its value when it is unset or empty.
    pub default: Option<String>,
    /// Whether the server starts without it.
    pub optional: bool,
    /// Whether its value is masked.
    pub secret: bool,
    /// Whether a template names it.
    pub(crate) is_in_template: bool,
}

impl Variable {
    /// Whether a running server may have no value for it.
    pub fn may_be_absent(&self) -> bool {
        self.optional && self.default.is_none()
    }
}
