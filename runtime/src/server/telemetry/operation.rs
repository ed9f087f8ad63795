//! One request, or one call that no request stands for.

use std::sync::{Arc, OnceLock};

use super::Telemetry;
use super::envelope::Envelope;
use super::labels::{ErrorType, Target};
#[cfg(feature = "otel")]
use super::span::Span;
use crate::server::method::Method;

/// What the records of one operation share. A call's context has it.
pub struct Operation {
    pub(super) telemetry: Arc<Telemetry>,
    method: &'static str,
    /// Set by the call that does its work, which knows the tool.
    call: OnceLock<(Method, Option<&'static str>)>,
    /// Set if that call fails.
    pub(super) failure: OnceLock<ErrorType>,
    #[cfg(feature = "otel")]
    pub(super) span: Span,
}

impl Operation {
    /// With a `parent`, it is a call that another one makes.
    pub(super) fn new(
        telemetry: &Arc<Telemetry>,
        target: Target,
        envelope: Envelope<'_>,
        parent: Option<&Self>,
    ) -> Arc<Self> {
        Arc::new(Self {
            telemetry: Arc::clone(telemetry),
            method: target.method,
            call: OnceLock::new(),
            failure: OnceLock::new(),
            #[cfg(feature = "otel")]
            span: match parent {
                Some(parent) => parent.span.nested(target),
                None => Span::server(telemetry.tracer.get(), target, envelope),
            },
        })
    }

    /// Takes the name from a call, if that is the first to do what was requested.
    pub(super) fn resolve(&self, method: Method, name: Option<&'static str>) -> bool {
        let is_taken = method.name() == self.method && self.call.set((method, name)).is_ok();
        #[cfg(feature = "otel")]
        if is_taken {
            self.span.set_target(self.target());
        }
        is_taken
    }

    pub(super) fn target(&self) -> Target {
        match self.call.get() {
            Some(&(method, name)) => Target::of_call(method, name),
            None => Target::of_request(self.method),
        }
    }

    /// The W3C headers that make other work a part of its trace.
    #[cfg(feature = "otel")]
    pub fn trace_headers(&self) -> Vec<(&'static str, String)> {
        self.span.headers()
    }
}
