//! The keywords whose checks need more than a comparison.

pub mod format;
#[cfg(feature = "formats")]
mod format_rules;
#[cfg(feature = "patterns")]
pub mod pattern;
#[cfg(feature = "schema")]
pub mod schema;
