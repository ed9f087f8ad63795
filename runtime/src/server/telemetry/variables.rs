//! The `OTEL_*` variables that the SDK leaves to its user.

use std::env;
use std::sync::LazyLock;

use opentelemetry_otlp::{OTEL_EXPORTER_OTLP_ENDPOINT, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT};

/// In lower case. To OpenTelemetry, an empty variable is one that is not set.
pub fn variable(name: &str) -> Option<String> {
    let value = env::var(name).ok()?.trim().to_ascii_lowercase();
    (!value.is_empty()).then_some(value)
}

pub fn exports_traces() -> bool {
    let is_disabled = variable("OTEL_SDK_DISABLED").is_some_and(|it| it == "true");
    let endpoint = variable(OTEL_EXPORTER_OTLP_TRACES_ENDPOINT);
    let endpoint = endpoint.or(variable(OTEL_EXPORTER_OTLP_ENDPOINT));
    !is_disabled && chooses("OTEL_TRACES_EXPORTER", "otlp").unwrap_or(endpoint.is_some())
}

/// Whether a trace is taken from callers and passed to upstreams.
pub fn propagates_traces() -> bool {
    static PROPAGATES: LazyLock<bool> =
        LazyLock::new(|| chooses("OTEL_PROPAGATORS", "tracecontext").unwrap_or(true));
    *PROPAGATES
}

/// Whether the list in a variable has the one choice that is `supported`, if it is set. A list of
/// others alone is logged, unless it is `none`.
fn chooses(name: &str, supported: &str) -> Option<bool> {
    let list = variable(name)?;
    let is_chosen = list.split(',').any(|it| it.trim() == supported);
    if !is_chosen && list != "none" {
        tracing::error!(target: "toolspec", "{name} counts as none: only {supported} is supported");
    }
    Some(is_chosen)
}
