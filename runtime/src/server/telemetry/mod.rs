//! Metrics and traces.
//!
//! The server keeps a record while it works on a [`request`], a [`call`] or a binding's [`upstream`].
//! Each goes to the [`metrics`] and to a [`span`], if those are switched on. A record ends when it
//! is dropped, so work that is cancelled is recorded too.

pub mod call;
pub mod envelope;
#[cfg(feature = "otel")]
pub mod export;
mod labels;
#[cfg(feature = "http")]
pub mod metrics;
pub mod operation;
pub mod request;
#[cfg(feature = "otel")]
mod span;
#[cfg(feature = "bindings")]
pub mod upstream;
#[cfg(feature = "otel")]
mod variables;

#[cfg(any(feature = "http", feature = "otel"))]
use std::sync::OnceLock;

/// Where a server's records go. Its clones and its reloads share one.
#[derive(Default)]
pub struct Telemetry {
    #[cfg(feature = "http")]
    pub metrics: OnceLock<metrics::Metrics>,
    #[cfg(feature = "otel")]
    tracer: OnceLock<opentelemetry_sdk::trace::SdkTracer>,
}

impl Telemetry {
    fn is_on(&self) -> bool {
        #[cfg(feature = "http")]
        if self.metrics.get().is_some() {
            return true;
        }
        #[cfg(feature = "otel")]
        if self.tracer.get().is_some() {
            return true;
        }
        false
    }
}
