//! What a program and its handlers see of traces.

use http::{HeaderMap, HeaderName, HeaderValue};

use super::Server;
use super::context::Context;
use super::telemetry::export::TraceExport;

impl Server {
    /// Exports the spans of this server and its clones over OTLP, if the `OTEL_*` variables ask for
    /// that. [`run`](Self::run) does it already; this is for a program that serves in another way.
    /// Only the first call has any effect.
    ///
    /// ```no_run
    /// # async fn serve(server: toolspec::Server) -> std::io::Result<()> {
    /// let _traces = server.export_traces();
    /// server.serve_stdio().await
    /// # }
    /// ```
    pub fn export_traces(&self) -> TraceExport {
        TraceExport::start(self.telemetry(), &self.0.info)
    }
}

impl Context {
    /// `traceparent` and any `tracestate`, for a request that is to be a part of this call's trace.
    /// It is empty unless traces are exported.
    pub fn trace_headers(&self) -> HeaderMap {
        let headers = self.operation().into_iter();
        let headers = headers.flat_map(|operation| operation.trace_headers());
        let typed = |(name, value)| {
            let value = HeaderValue::try_from(value).ok()?;
            Some((HeaderName::from_static(name), value))
        };
        headers.filter_map(typed).collect()
    }
}
