//! What the server says on stderr.

mod stderr;

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;
use std::time::Instant;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

pub(super) use self::stderr::flush;
use super::context::Context;
use super::error::{Kind, ToolError};
use super::identity::Identity;
use super::method::Method;
use super::outcome::Outcome;

/// Sends `tracing` events of `level` and above to stderr, unless the program has its own subscriber.
pub(super) fn init(level: LevelFilter) {
    // Short of errors, rmcp's events repeat ours, and some hold the values of arguments.
    let targets = Targets::new()
        .with_default(level)
        .with_target("rmcp", level.min(LevelFilter::ERROR));
    let stderr = tracing_subscriber::fmt::layer()
        .with_writer(|| stderr::Writer)
        .log_internal_errors(false);
    let _ = tracing_subscriber::registry()
        .with(stderr)
        .with(targets)
        .try_init();
}

/// A line for a call of a deprecated tool, and one for each deprecated field that a call has.
pub(super) fn deprecated(tool: &str, is_deprecated: bool, fields: &BTreeSet<&str>) {
    if is_deprecated {
        tracing::warn!(target: "toolspec", tool, "deprecated");
    }
    for field in fields {
        tracing::warn!(target: "toolspec", tool, field, "deprecated");
    }
}

/// A line for the call, one for each repair, and one for a cause that the client is not told.
pub(super) fn call(
    method: Method,
    name: Option<&str>,
    cx: &Context,
    started: Instant,
    outcome: &Outcome,
) {
    let (tool, method, name) = match method {
        Method::CallTool => (name, None, None),
        other => (None, Some(other.name()), name),
    };
    let error = outcome.result.as_ref().err();
    let code = error.map_or("ok", ToolError::code);
    for repair in &outcome.repairs {
        tracing::warn!(target: "toolspec", tool, method, name, path = repair.path, code = repair.code, "repaired");
    }
    if let Some(Kind::Internal {
        id,
        cause,
        is_logged,
    }) = error.map(ToolError::kind)
        && !is_logged.swap(true, Ordering::Relaxed)
    {
        tracing::error!(target: "toolspec", tool, method, name, id, cause, "internal error");
    }
    tracing::info!(
        target: "toolspec",
        tool,
        method,
        name,
        elapsed = ?started.elapsed(),
        outcome = code,
        caller = cx.identity().map(Identity::subject),
        "call"
    );
}
