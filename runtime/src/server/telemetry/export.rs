//! Sending spans to a collector, as the `OTEL_*` variables say.

use std::fmt;
use std::time::Duration;

use opentelemetry::trace::TracerProvider;
use opentelemetry::{InstrumentationScope, Key, KeyValue, Value};
use opentelemetry_otlp::{
    OTEL_EXPORTER_OTLP_PROTOCOL, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT,
    OTEL_EXPORTER_OTLP_TRACES_PROTOCOL, SpanExporter,
};
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::resource::{
    EnvResourceDetector, ResourceDetector, SdkProvidedResourceDetector, TelemetryResourceDetector,
};
use opentelemetry_sdk::trace::SdkTracerProvider;
use percent_encoding::percent_decode_str;

use super::Telemetry;
use super::variables::{exports_traces, variable};
use crate::server::info::ServerInfo;
use crate::server::tls;

/// How long the last spans get to reach the collector at exit.
const FINAL_FLUSH_TIMEOUT: Duration = Duration::from_secs(2);

/// Keeps [`Server::export_traces`](crate::Server::export_traces) going. Dropping it sends the spans
/// that are waiting, and blocks for up to two seconds to do so.
#[must_use = "traces are exported until it is dropped"]
pub struct TraceExport(Option<SdkTracerProvider>);

impl TraceExport {
    /// A mistake in the variables is logged. It does not stop the server, since they are often set
    /// for a whole machine.
    pub(in crate::server) fn start(telemetry: &Telemetry, server: &ServerInfo) -> Self {
        if telemetry.tracer.get().is_some() || !exports_traces() {
            return Self(None);
        }
        let exporter = match exporter() {
            Ok(exporter) => exporter,
            Err(error) => {
                tracing::error!(target: "toolspec", "traces are not exported: {error}");
                return Self(None);
            }
        };
        // The batch processor has a thread of its own, and drops spans when its queue is full.
        let provider = SdkTracerProvider::builder()
            .with_batch_exporter(exporter)
            .with_resource(resource(server))
            .build();
        let scope = InstrumentationScope::builder("toolspec");
        let scope = scope.with_version(env!("CARGO_PKG_VERSION")).build();
        (telemetry.tracer).get_or_init(|| provider.tracer_with_scope(scope));
        Self(Some(provider))
    }
}

impl Drop for TraceExport {
    fn drop(&mut self) {
        if let Some(provider) = &self.0 {
            // The SDK logs a failure.
            let _ = provider.shutdown_with_timeout(FINAL_FLUSH_TIMEOUT);
        }
    }
}

impl fmt::Debug for TraceExport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TraceExport").finish_non_exhaustive()
    }
}

fn exporter() -> Result<SpanExporter, String> {
    let protocol = variable(OTEL_EXPORTER_OTLP_TRACES_PROTOCOL);
    if protocol
        .or(variable(OTEL_EXPORTER_OTLP_PROTOCOL))
        .as_deref()
        == Some("grpc")
    {
        return Err(format!(
            "gRPC is not supported: set {OTEL_EXPORTER_OTLP_TRACES_PROTOCOL} to http/protobuf, and \
             {OTEL_EXPORTER_OTLP_TRACES_ENDPOINT} to the collector's HTTP URL, usually on port 4318"
        ));
    }
    tls::install_provider();
    (SpanExporter::builder().with_http().build()).map_err(|error| error.to_string())
}

/// The server's name and version, unless the variables give others.
fn resource(server: &ServerInfo) -> Resource {
    let version = KeyValue::new(Key::new("service.version"), server.version.clone());
    // The SDK leaves their percent-encoding, with which they can hold a comma.
    let given = EnvResourceDetector::new().detect();
    let decoded = |(key, value): (&Key, &Value)| {
        let text = percent_decode_str(&value.as_str())
            .decode_utf8_lossy()
            .into_owned();
        KeyValue::new(key.clone(), text)
    };
    let mut resource = Resource::builder_empty()
        .with_service_name(server.name.clone())
        .with_attribute(version)
        .with_detector(Box::new(TelemetryResourceDetector))
        .with_attributes(given.iter().map(decoded));
    if variable("OTEL_SERVICE_NAME").is_some() {
        resource = resource.with_detector(Box::new(SdkProvidedResourceDetector));
    }
    resource.build()
}
