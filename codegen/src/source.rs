//! The text of the spec files, and positions in it.

use std::path::PathBuf;

/// One spec file.
#[derive(Clone, Debug)]
pub struct SourceFile {
    /// Where it is, as messages show it.
    pub path: PathBuf,
    /// Its path under the specs folder, with `/` between the parts.
    pub relative: String,
    /// Its text, without a byte-order mark.
    pub text: String,
}

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// An index into the project's files, which are in path order.
    pub file: usize,
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

/// A value and where it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Spanned<T> {
    /// The value.
    pub value: T,
    /// Where it was written.
    pub span: Span,
}
