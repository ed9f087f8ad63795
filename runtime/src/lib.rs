//! The runtime of toolspec, a compiler for Model Context Protocol tools.
//!
//! `toolspec-codegen` turns YAML specs into Rust from `build.rs`. This crate holds what that code
//! calls: the checks, which accept a value exactly when the published schema does, and the server.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
mod check;
// What `__private` takes from the hidden modules needs no rustdoc.
#[doc(hidden)]
mod dialect;
#[doc(hidden)]
mod json;
#[doc(hidden)]
mod keywords;
mod patch;
#[doc(hidden)]
mod read;
mod refusal;
#[doc(hidden)]
mod repair;
#[doc(hidden)]
mod rule;
#[cfg(feature = "server")]
mod server;
#[doc(hidden)]
mod shape;
mod spec_type;

pub use crate::patch::Patch;
pub use crate::refusal::{Issue, Refusal};
#[cfg(feature = "oauth")]
pub use crate::server::OAuth;
#[cfg(feature = "server")]
pub use crate::server::{
    Answer, Call, Content, Context, Identity, Reply, Server, ToolError, UnknownTool,
};
#[cfg(feature = "http")]
pub use crate::server::{HttpOptions, HttpService};
pub use crate::spec_type::SpecType;
/// The `serde` whose traits generated types implement.
pub use serde;
/// The `serde_json` whose `Value` holds a `type: any`.
pub use serde_json;

/// Includes the code that `toolspec_codegen::build()` generated.
///
/// ```text
/// mod tools {
///     toolspec::include_tools!();
/// }
/// ```
///
/// A build script that compiles several sets of specs gives each a name, which goes here:
/// `include_tools!("admin")`.
#[macro_export]
macro_rules! include_tools {
    () => {
        $crate::include_tools!("tools");
    };
    ($name:literal) => {
        include!(concat!(env!("OUT_DIR"), "/toolspec/", $name, "/mod.rs"));
    };
}
