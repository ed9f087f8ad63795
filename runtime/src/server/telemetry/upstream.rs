//! The record of a binding's request or program.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Instant;

use super::operation::Operation;
#[cfg(feature = "otel")]
use super::span::Span;
use crate::server::error::ToolError;

/// What a binding reaches.
#[derive(Clone, Copy)]
pub enum Upstream<'a> {
    Service {
        name: &'a str,
        method: &'a str,
        /// The host and the port, unless they are secret.
        address: Option<(&'a str, u16)>,
    },
    Program {
        name: &'a str,
    },
}

/// It counts as cancelled unless it is told how the upstream ended.
pub struct UpstreamRecord {
    call: Arc<Operation>,
    /// `None` for a program.
    service: Option<String>,
    started: Instant,
    /// The upstream's own status, or else the code of the error.
    status: Cow<'static, str>,
    has_failed: bool,
    #[cfg(feature = "otel")]
    span: Span,
}

impl UpstreamRecord {
    pub fn start(call: &Arc<Operation>, upstream: Upstream<'_>) -> Self {
        Self {
            call: Arc::clone(call),
            service: match upstream {
                Upstream::Service { name, .. } => Some(name.to_owned()),
                Upstream::Program { .. } => None,
            },
            started: Instant::now(),
            status: "cancelled".into(),
            has_failed: true,
            #[cfg(feature = "otel")]
            span: match upstream {
                Upstream::Service {
                    method, address, ..
                } => call.span.http_client(method, address),
                Upstream::Program { name } => call.span.program(name),
            },
        }
    }

    /// `traceparent` and then any `tracestate`, which make the upstream's work a part of the trace.
    pub fn trace_headers(&self) -> Vec<(&'static str, String)> {
        #[cfg(feature = "otel")]
        return self.span.headers();
        #[cfg(not(feature = "otel"))]
        Vec::new()
    }

    /// A program that a signal ended has no `status`.
    pub fn answered(mut self, status: Option<i32>, has_failed: bool) {
        self.status = status.map_or("killed".into(), |it| it.to_string().into());
        self.has_failed = has_failed;
        #[cfg(feature = "otel")]
        if let Some(status) = status {
            self.span.set_number(
                match self.service {
                    Some(_) => "http.response.status_code",
                    None => "process.exit.code",
                },
                status,
            );
        }
    }

    pub fn unanswered(mut self, error: &ToolError) {
        self.status = error.code().to_owned().into();
    }
}

impl Drop for UpstreamRecord {
    fn drop(&mut self) {
        #[cfg(feature = "http")]
        if let Some(metrics) = self.call.telemetry.metrics.get() {
            let (service, elapsed) = (self.service.as_deref(), self.started.elapsed());
            metrics.upstream(self.call.target(), service, &self.status, elapsed);
        }
        #[cfg(feature = "otel")]
        self.span.end(self.has_failed.then_some(&self.status));
    }
}
