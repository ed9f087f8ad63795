//! What a span tells of a request, beside its method.

use rmcp::model::RequestId;
use serde_json::{Map, Value};

use crate::server::request::HttpRequest;

#[derive(Clone, Copy)]
pub struct Envelope<'a> {
    /// Absent for a call that no transport of ours carried.
    pub id: Option<&'a RequestId>,
    pub resource_uri: Option<&'a str>,
    pub meta: &'a Map<String, Value>,
    pub(in crate::server) http: Option<&'a HttpRequest>,
}
