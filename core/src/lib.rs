//! The checks that toolspec's compiler and runtime share. There is no I/O here, and nothing async.
//!
//! A [`Shape`] says what a JSON value must be. [`check`] finds all that is wrong with a value and
//! words it as a [`Refusal`], [`read`] accepts a valid one in a single pass, and [`repair`] fixes
//! arguments that a client has changed on their way. The feature `table` adds shapes as owned
//! data, for specs that are loaded at run time.
//!
//! `toolspec` and `toolspec-codegen` each depend on one exact version of this crate. Programs use
//! those two.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[cfg(feature = "bindings")]
pub mod binding;
mod check;
#[cfg(feature = "templates")]
pub mod content;
pub mod dialect;
mod excerpt;
mod format;
mod from_text;
mod json;
#[cfg(feature = "outdated")]
pub mod outdated;
mod path;
#[cfg(feature = "patterns")]
mod pattern;
pub mod read;
mod refusal;
mod repair;
#[cfg(feature = "schema")]
mod schema;
pub mod shape;
pub mod split;
mod suggest;
#[cfg(feature = "table")]
pub mod table;
#[cfg(feature = "templates")]
pub mod template;
#[cfg(feature = "templates")]
pub mod uri_template;

pub use crate::check::{check, completed, verdict};
pub use crate::format::Format;
pub use crate::from_text::from_text;
pub use crate::json::MAX_DEPTH;
pub use crate::json::count::{count_values, estimate_values};
pub use crate::json::number::Number;
pub use crate::path::{Step, json_path};
#[cfg(feature = "patterns")]
pub use crate::pattern::{Pattern, StepLimit};
pub use crate::refusal::{Issue, Refusal};
pub use crate::repair::{Repair, repair};
#[cfg(feature = "schema")]
pub use crate::schema::{SchemaRule, Violation};
pub use crate::shape::{Shape, Side, Verdict};
pub use crate::suggest::nearest;

/// Where this crate was compiled from, so that `toolspec init` can depend on the same.
pub const SOURCE: &str = env!("CARGO_MANIFEST_DIR");
