//! The record of a request, from when it is decoded until it has an answer.

use std::sync::Arc;
use std::time::Instant;

use rmcp::model::ErrorCode;

use super::Telemetry;
use super::envelope::Envelope;
use super::labels::{ErrorType, Target};
use super::operation::Operation;
use crate::server::revision::Revision;

/// It counts as cancelled unless it is told of an answer.
pub struct RequestRecord {
    operation: Arc<Operation>,
    started: Instant,
    error: Option<ErrorType>,
}

impl RequestRecord {
    /// `None` while there are neither metrics nor traces.
    pub fn start(telemetry: &Arc<Telemetry>, method: &str, envelope: Envelope<'_>) -> Option<Self> {
        telemetry.is_on().then(|| Self {
            operation: Operation::new(telemetry, Target::of_request(method), envelope, None),
            started: Instant::now(),
            error: Some(ErrorType::Cancelled),
        })
    }

    pub fn operation(&self) -> &Arc<Operation> {
        &self.operation
    }

    /// Ends it with a result, or with the JSON-RPC error `code`.
    pub(in crate::server) fn answered(
        mut self,
        revision: Option<Revision>,
        code: Option<ErrorCode>,
    ) {
        #[cfg(feature = "otel")]
        if let Some(revision) = revision {
            (self.operation.span).set("mcp.protocol.version", revision.version().as_str());
        }
        let of_call = self.operation.failure.get().copied();
        self.error = code.map(ErrorType::JsonRpc).or(of_call);
    }
}

impl Drop for RequestRecord {
    fn drop(&mut self) {
        let operation = &self.operation;
        #[cfg(feature = "http")]
        if let Some(metrics) = operation.telemetry.metrics.get() {
            metrics.operation(operation.target(), self.error, self.started.elapsed());
        }
        #[cfg(feature = "otel")]
        operation.span.end_operation(self.error);
    }
}
