//! The runtime.

mod keywords;

/// What generated code and the compiler call. No part of the public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::keywords::format::Format;
    #[cfg(feature = "patterns")]
    pub use crate::keywords::pattern::{Pattern, StepLimit};
    #[cfg(feature = "schema")]
    pub use crate::keywords::schema::{SchemaRule, Violation};

    /// Which way a value travels.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub enum Side {
        /// To the server: unknown keys are refused.
        Input,
        /// From the server: unknown keys are ignored, unless the spec refuses them.
        Output,
    }
}
