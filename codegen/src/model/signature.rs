//! The type at the root of a tool's input or output, or of an error's data.

use super::DefinitionId;
use crate::source::Span;

/// A tool's input or output, or an error's data.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Signature {
    /// Resolves to an object, a map or a union of those, and is never null.
    pub definition: DefinitionId,
    /// `WebSearchArgs` or `WebSearchOutput`. Where the definition has another name, this is an
    /// alias, and no definition has this one.
    pub ident: String,
    /// Where the tool names it or writes it out.
    pub span: Span,
}
