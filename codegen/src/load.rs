//! Reads spec files, and gives their diagnostics and their [`Model`](crate::model::Model).
//!
//! Start with [`Project::load`], and show its diagnostics with a [`Renderer`]. [`keys`], [`codes`]
//! and [`lint`] list what the spec language accepts and reports.

pub use crate::diagnostic::{Diagnostic, Severity};
pub use crate::files::{Disk, FileSystem, NamedPath, is_hidden, is_spec, normalize, with_slashes};
pub use crate::pattern::Pattern;
pub use crate::project::Project;
pub use crate::render::{Position, Renderer};
pub use crate::source::{SourceFile, Span, Spanned};
pub use crate::spec::keys;
pub use crate::stack::with_large_stack;
pub use crate::wording::printable;

/// The codes of the compiler's errors and warnings.
pub mod codes {
    pub use crate::codes::{ALL, Code, find};
}

/// The lints, which find what is valid but likely to mislead a model or to fail in a client.
pub mod lint {
    pub use crate::lint::cost::Cost;
    pub use crate::lint::{Client, LINTS, Lint, find};
}
