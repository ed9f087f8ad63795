//! The runtime of toolspec, a compiler for Model Context Protocol tools.
//!
//! `toolspec-codegen` turns YAML specs into Rust from `build.rs`. This crate holds what that code
//! calls: the checks, which accept a value exactly when the published schema does, and the server.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
mod patch;
mod refusal;
#[cfg(feature = "server")]
mod server;
mod spec_type;
mod value;
// What `__private` takes from here needs no rustdoc.
#[doc(hidden)]
mod wire;

pub use crate::patch::Patch;
pub use crate::refusal::{Issue, Refusal};
#[cfg(feature = "oauth")]
pub use crate::server::http::oauth::OAuth;
#[cfg(feature = "http")]
pub use crate::server::http::{
    metrics::MetricsService, options::HttpOptions, routes::HttpRoutes, service::HttpService,
};
#[cfg(feature = "otel")]
pub use crate::server::telemetry::export::TraceExport;
#[cfg(feature = "server")]
pub use crate::server::{
    Server,
    call::Call,
    completion::Completion,
    content::Content,
    context::Context,
    elicit::Answer,
    env::EnvError,
    error::ToolError,
    identity::Identity,
    info::ServerInfo,
    messages::Messages,
    names::{DuplicateTool, UnknownTool},
    prompts::Prompt,
    reply::Reply,
    resources::resource::Resource,
    tool::Tool,
};
#[cfg(feature = "loaded")]
pub use crate::server::{loaded::Arguments, reply::Output};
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
