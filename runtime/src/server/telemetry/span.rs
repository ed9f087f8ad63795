//! Spans, named and described as OpenTelemetry's conventions say.

use std::collections::HashMap;
use std::net::SocketAddr;

use opentelemetry::propagation::TextMapPropagator;
use opentelemetry::trace::{SpanBuilder, SpanKind, Status, TraceContextExt};
use opentelemetry::{Context, KeyValue};
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::SdkTracer;
use rmcp::model::ErrorCode;

use super::envelope::Envelope;
use super::labels::{ErrorType, Target};
use super::variables::propagates_traces;
use crate::server::request::HttpRequest;
use crate::server::result_limit::start;
use crate::server::secret::mask;

/// The names that W3C Trace Context has in HTTP, and MCP has in `_meta`.
const HEADERS: [&str; 2] = ["traceparent", "tracestate"];
/// The longest `tracestate` that must be passed on. Other text from a caller is cut to it too.
const MAX_TEXT_BYTES: usize = 512;
/// The conventions count these as the caller's faults, which fail no span of the server.
const CALLERS_FAULTS: [ErrorCode; 5] = [
    ErrorCode::PARSE_ERROR,
    ErrorCode::INVALID_REQUEST,
    ErrorCode::METHOD_NOT_FOUND,
    ErrorCode::INVALID_PARAMS,
    ErrorCode::RESOURCE_NOT_FOUND,
];

/// It does nothing unless traces are exported.
pub struct Span(Option<Box<Started>>);

struct Started {
    tracer: SdkTracer,
    context: Context,
    is_nested: bool,
}

impl Span {
    /// Its parent is the one in `_meta`, with a link to that of the HTTP request. With none in
    /// `_meta`, the request's is the parent.
    pub fn server(tracer: Option<&SdkTracer>, target: Target, envelope: Envelope<'_>) -> Self {
        let Some(tracer) = tracer else {
            return Self(None);
        };
        let of_message = remote_parent(|key| envelope.meta.get(key)?.as_str());
        let of_transport = remote_parent(|key| envelope.http?.header(key));
        let (parent, linked) = match of_message {
            Some(parent) => (parent, of_transport),
            None => (of_transport.unwrap_or_default(), None),
        };
        let builder = SpanBuilder::from_name(target.method)
            .with_kind(SpanKind::Server)
            .with_attributes([KeyValue::new("mcp.method.name", target.method)]);
        let span = Self::start(tracer, builder, &parent);
        if let (Some(started), Some(linked)) = (&span.0, linked) {
            let linked = linked.span().span_context().clone();
            started.context.span().add_link(linked, Vec::new());
        }
        if let Some(id) = envelope.id {
            span.set("jsonrpc.request.id", &id.to_string());
        }
        if let Some(uri) = envelope.resource_uri {
            span.set("mcp.resource.uri", &mask(uri));
        }
        match envelope.http {
            Some(http) => span.set_http(http),
            None if envelope.id.is_some() => span.set("network.transport", "pipe"),
            None => {}
        }
        span
    }

    /// For a call that this span's own makes.
    pub fn nested(&self, target: Target) -> Self {
        let mut span = self.child(SpanKind::Internal, target.method);
        if let Some(started) = &mut span.0 {
            started.is_nested = true;
        }
        span
    }

    /// The URL is left out, since it holds arguments and may hold a secret.
    pub fn http_client(&self, method: &str, address: Option<(&str, u16)>) -> Self {
        let span = self.child(SpanKind::Client, method);
        span.set("http.request.method", method);
        if let Some((host, port)) = address {
            span.set("server.address", host);
            span.set_number("server.port", port);
        }
        span
    }

    pub fn program(&self, name: &str) -> Self {
        let span = self.child(SpanKind::Client, name);
        span.set("process.executable.name", name);
        span
    }

    pub fn set_target(&self, target: Target) {
        let Some(started) = &self.0 else {
            return;
        };
        let mut verb = target.method;
        if let Some(tool) = target.tool {
            self.set("gen_ai.operation.name", "execute_tool");
            self.set("gen_ai.tool.name", tool);
            if started.is_nested {
                verb = "execute_tool";
            }
        }
        if let Some(prompt) = target.prompt {
            self.set("gen_ai.prompt.name", prompt);
        }
        if let Some(resource) = target.resource {
            self.set("toolspec.resource.name", resource);
        }
        if let Some(name) = target.tool.or(target.prompt) {
            started.context.span().update_name(format!("{verb} {name}"));
        }
    }

    pub fn set(&self, key: &'static str, text: &str) {
        if let Some(started) = &self.0 {
            let text = start(text, MAX_TEXT_BYTES).to_owned();
            (started.context.span()).set_attribute(KeyValue::new(key, text));
        }
    }

    pub fn set_number(&self, key: &'static str, number: impl Into<i64>) {
        if let Some(started) = &self.0 {
            (started.context.span()).set_attribute(KeyValue::new(key, number.into()));
        }
    }

    /// The headers that name this span as a parent.
    pub fn headers(&self) -> Vec<(&'static str, String)> {
        let mut headers = HashMap::new();
        if let Some(started) = self.0.as_ref().filter(|_| propagates_traces()) {
            TraceContextPropagator::new().inject_context(&started.context, &mut headers);
        }
        let present = |name| Some((name, headers.remove(name).filter(|it| !it.is_empty())?));
        HEADERS.into_iter().filter_map(present).collect()
    }

    pub fn end_operation(&self, error: Option<ErrorType>) {
        if let Some(ErrorType::JsonRpc(code)) = error {
            self.set("rpc.response.status_code", &code.0.to_string());
            if CALLERS_FAULTS.contains(&code) {
                return self.end(None);
            }
        }
        self.end(error.map(ErrorType::name).as_deref());
    }

    /// The status has no description, since an error's message quotes arguments.
    pub fn end(&self, error_type: Option<&str>) {
        let Some(started) = &self.0 else {
            return;
        };
        if let Some(error_type) = error_type {
            self.set("error.type", error_type);
            started.context.span().set_status(Status::error(""));
        }
        started.context.span().end();
    }

    fn set_http(&self, http: &HttpRequest) {
        self.set("network.transport", "tcp");
        self.set("network.protocol.name", "http");
        if let Some(session) = http.header("mcp-session-id") {
            self.set("mcp.session.id", session);
        }
        if let Some(peer) = http.extensions.get::<SocketAddr>() {
            self.set("client.address", &peer.ip().to_string());
            self.set_number("client.port", peer.port());
        }
    }

    fn child(&self, kind: SpanKind, name: &str) -> Self {
        self.0.as_ref().map_or(Self(None), |parent| {
            let builder = SpanBuilder::from_name(name.to_owned()).with_kind(kind);
            Self::start(&parent.tracer, builder, &parent.context)
        })
    }

    fn start(tracer: &SdkTracer, builder: SpanBuilder, parent: &Context) -> Self {
        let span = builder.start_with_context(tracer, parent);
        Self(Some(Box::new(Started {
            tracer: tracer.clone(),
            context: Context::new().with_span(span),
            is_nested: false,
        })))
    }
}

/// The caller's span, if it has named one. Text that a header could not carry on is ignored.
fn remote_parent<'a>(header: impl Fn(&str) -> Option<&'a str>) -> Option<Context> {
    let is_printable = |byte: u8| byte == b' ' || byte.is_ascii_graphic();
    let is_usable = |text: &&str| text.len() <= MAX_TEXT_BYTES && text.bytes().all(is_printable);
    let usable = |name: &str| Some((name.to_owned(), header(name).filter(is_usable)?.to_owned()));
    let headers: HashMap<_, _> = HEADERS.into_iter().filter_map(usable).collect();
    let context = TraceContextPropagator::new().extract_with_context(&Context::new(), &headers);
    (propagates_traces() && context.has_active_span()).then_some(context)
}
