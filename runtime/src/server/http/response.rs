//! The responses that we write ourselves.

use std::borrow::Cow;
use std::convert::Infallible;
use std::net::SocketAddr;

use http::header::{CONTENT_TYPE, RETRY_AFTER};
use http::{HeaderName, HeaderValue, StatusCode};
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use rmcp::ErrorData;
use rmcp::model::{JsonRpcMessage, RequestId, ServerJsonRpcMessage};

use crate::server::stdio::encode;

pub type Response = http::Response<BoxBody<Bytes, Infallible>>;

pub fn json(status: StatusCode, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()).boxed());
    *response.status_mut() = status;
    let json = HeaderValue::from_static("application/json");
    response.headers_mut().insert(CONTENT_TYPE, json);
    response
}

pub fn message(status: StatusCode, message: ServerJsonRpcMessage) -> Response {
    let mut body = Vec::with_capacity(512);
    encode(&mut body, message, None);
    json(status, body)
}

pub fn log_refusal(status: StatusCode, cause: &str, peer: Option<SocketAddr>) {
    let (status, peer) = (status.as_u16(), peer.map(tracing::field::display));
    tracing::info!(target: "toolspec", status, cause, peer, "refused a request");
}

/// A request that is turned away. The client gets a JSON-RPC error, and the log gets a line.
pub struct Rejection(Box<Inner>);

struct Inner {
    status: StatusCode,
    error: ErrorData,
    id: Option<RequestId>,
    header: Option<(HeaderName, HeaderValue)>,
}

impl Rejection {
    pub fn new(status: StatusCode, message: impl Into<Cow<'static, str>>) -> Self {
        Self::with_error(status, ErrorData::invalid_request(message, None))
    }

    pub fn with_error(status: StatusCode, error: ErrorData) -> Self {
        Self(Box::new(Inner {
            status,
            error,
            id: None,
            header: None,
        }))
    }

    pub fn of(mut self, id: Option<RequestId>) -> Self {
        self.0.id = id;
        self
    }

    pub fn header(mut self, name: HeaderName, value: HeaderValue) -> Self {
        self.0.header = Some((name, value));
        self
    }

    pub fn retry_soon(self) -> Self {
        self.header(RETRY_AFTER, HeaderValue::from_static("1"))
    }

    pub fn into_response(self, peer: Option<SocketAddr>) -> Response {
        let Inner {
            status,
            error,
            id,
            header,
        } = *self.0;
        log_refusal(status, &error.message, peer);
        let mut response = message(status, JsonRpcMessage::error(error, id));
        response.headers_mut().extend(header);
        response
    }
}
