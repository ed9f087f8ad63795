//! The record of a call, through the steps of the pipeline.

use std::sync::Arc;
use std::time::Instant;

use toolspec_core::outdated::Uses;

use super::Telemetry;
use super::envelope::Envelope;
use super::labels::{ErrorType, Target};
use super::operation::Operation;
use crate::server::error::{Kind, ToolError};
use crate::server::method::Method;

pub struct CallRecord {
    operation: Arc<Operation>,
    role: Role,
    error: Option<ErrorType>,
    #[cfg(feature = "http")]
    _in_flight: Option<super::metrics::InFlight>,
}

enum Role {
    /// It does the work of a request, whose own record ends the operation.
    Requested,
    /// The program or an rmcp host made it, so it stands for a request.
    Direct { started: Instant },
    /// Another call made it, and its time is a part of that one's.
    Nested,
}

impl CallRecord {
    /// `within` is the request or the call that makes this one. `None` comes back while there are
    /// neither metrics nor traces.
    pub(in crate::server) fn start(
        telemetry: &Arc<Telemetry>,
        (method, name): (Method, Option<&'static str>),
        envelope: Envelope<'_>,
        within: Option<&Arc<Operation>>,
    ) -> Option<Self> {
        if !telemetry.is_on() {
            return None;
        }
        let target = Target::of_call(method, name);
        let new = |parent| {
            let operation = Operation::new(telemetry, target, envelope, parent);
            operation.resolve(method, name);
            operation
        };
        let (operation, role) = match within {
            Some(request) if request.resolve(method, name) => {
                (Arc::clone(request), Role::Requested)
            }
            Some(parent) => (new(Some(parent)), Role::Nested),
            None => {
                let started = Instant::now();
                (new(None), Role::Direct { started })
            }
        };
        Some(Self {
            operation,
            role,
            error: Some(ErrorType::Cancelled),
            #[cfg(feature = "http")]
            _in_flight: telemetry.metrics.get().map(|it| it.in_flight(target)),
        })
    }

    pub fn operation(&self) -> &Arc<Operation> {
        &self.operation
    }

    /// Counts the repairs and the outdated names of its arguments, and those of its tool.
    pub fn normalized(&self, uses: &Uses<'_>, old_name: Option<&str>, is_deprecated: bool) {
        #[cfg(feature = "http")]
        if let Some(metrics) = self.operation.telemetry.metrics.get() {
            let target = self.operation.target();
            metrics.repairs(target, &uses.repairs);
            metrics.old_names(target, old_name, &uses.renamed);
            metrics.deprecated(target, is_deprecated, &uses.deprecated);
        }
    }

    pub fn ended(&mut self, error: Option<&ToolError>) {
        // A question for the user is no failure.
        let error = error.filter(|error| !matches!(error.kind(), Kind::InputRequired(_)));
        self.error = error.map(|error| match error.kind() {
            Kind::Protocol(error) => ErrorType::JsonRpc(error.code),
            _ => ErrorType::Tool,
        });
        let (Some(error), Some(error_type)) = (error, self.error) else {
            return;
        };
        self.operation.failure.get_or_init(|| error_type);
        #[cfg(feature = "http")]
        if let Some(metrics) = self.operation.telemetry.metrics.get() {
            metrics.error(self.operation.target(), error);
        }
        #[cfg(feature = "otel")]
        self.operation.span.set("toolspec.error.code", error.code());
    }
}

impl Drop for CallRecord {
    fn drop(&mut self) {
        let operation = &self.operation;
        #[cfg(feature = "http")]
        if let Role::Direct { started } = self.role
            && let Some(metrics) = operation.telemetry.metrics.get()
        {
            metrics.operation(operation.target(), self.error, started.elapsed());
        }
        #[cfg(feature = "otel")]
        if !matches!(self.role, Role::Requested) {
            operation.span.end_operation(self.error);
        }
    }
}
