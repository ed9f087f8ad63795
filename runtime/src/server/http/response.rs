//! Responses that are not streams.

use std::borrow::Cow;
use std::convert::Infallible;
use std::net::SocketAddr;

use http::header::{CONTENT_TYPE, RETRY_AFTER};
use http::{HeaderName, HeaderValue, StatusCode};
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use rmcp::ErrorData;
use rmcp::model::RequestId;

use crate::server::protocol::encode::Outgoing;

pub type Response = http::Response<BoxBody<Bytes, Infallible>>;

pub fn json(status: StatusCode, body: impl Into<Bytes>) -> Response {
    of_type(status, "application/json", body)
}

pub fn of_type(status: StatusCode, media_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()).boxed());
    *response.status_mut() = status;
    let media_type = HeaderValue::from_static(media_type);
    response.headers_mut().insert(CONTENT_TYPE, media_type);
    response
}

pub fn empty(status: StatusCode) -> Response {
    let mut response = Response::default();
    *response.status_mut() = status;
    response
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

    pub fn bad_request(error: ErrorData) -> Self {
        Self::with_error(StatusCode::BAD_REQUEST, error)
    }

    fn with_error(status: StatusCode, error: ErrorData) -> Self {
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
        let (cause, peer) = (&*error.message, peer.map(tracing::field::display));
        tracing::info!(target: "toolspec", status = status.as_u16(), cause, peer, "refused a request");
        let mut response = json(status, Outgoing::error(id, error).json);
        response.headers_mut().extend(header);
        response
    }
}
