//! What a handler can read of the HTTP request that carried its call.

use http::request::Parts;
use http::{Extensions, HeaderMap, HeaderValue};

/// A request's headers, and the values that middleware added to it.
#[derive(Clone, Default)]
pub(super) struct HttpRequest {
    pub headers: HeaderMap,
    pub extensions: Extensions,
}

impl HttpRequest {
    /// hyper's header values point into their connection's buffer. They are copied, so that a call
    /// which outlives its connection does not keep that buffer.
    #[cfg_attr(not(any(feature = "http", feature = "rmcp-3")), expect(dead_code))]
    pub fn copy_of(request: &Parts) -> Self {
        let mut headers = request.headers.clone();
        for value in headers.values_mut() {
            if let Ok(mut copy) = HeaderValue::from_bytes(value.as_bytes()) {
                copy.set_sensitive(value.is_sensitive());
                *value = copy;
            }
        }
        let extensions = request.extensions.clone();
        Self {
            headers,
            extensions,
        }
    }

    /// A header that was sent twice has no value here: one may be a proxy's and one the client's.
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut values = self.headers.get_all(name).iter();
        match (values.next(), values.next()) {
            (Some(only), None) => str::from_utf8(only.as_bytes()).ok(),
            _ => None,
        }
    }
}
