//! Bindings as data: the request or the command line that answers a tool, and how to read its answer.
//!
//! The compiler checks a binding and writes out what the spec left implicit, and the runtime
//! follows it. Generated code holds its JSON, so what one release writes every later one must read.

mod command;
mod http;
mod response;

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::json::is_default;

pub use self::command::{Argument, Command, Group};
pub use self::http::{
    Basic, Body, ClientCredentials, Expansion, Http, Parameter, PathPiece, Service, Style,
};
pub use self::response::{
    DeclaredError, Failure, Keep, Parse, Part, Path, Response, Scalar, Selector, Trigger,
};

/// How long a bound call may run, unless the spec says.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
/// The size of a bound call's largest result, unless the spec says. Clients let a model read about
/// this much.
pub const DEFAULT_MAX_RESULT_BYTES: u64 = 100_000;

/// How a tool is answered with no handler.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Binding {
    /// What is asked.
    pub upstream: Upstream,
    /// How its answer is read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub response: Response,
    /// The top-level arguments that a template or a condition names, which `{$}` leaves out.
    #[serde(default, skip_serializing_if = "is_default")]
    pub named: Vec<String>,
    /// Whether a call that may have reached the upstream can be made again, as its method or the
    /// tool's annotations say.
    #[serde(default, skip_serializing_if = "is_default")]
    pub idempotent: bool,
}

/// What a binding asks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Upstream {
    /// An HTTP API.
    Http(Http),
    /// A program.
    Command(Command),
}
