//! From what the server has to say to a message's bytes.

use rmcp::ErrorData;
use rmcp::model::{ErrorCode, JsonRpcError, RequestId};
use serde::Serialize;
use serde_json::{Value, json};

use crate::server::error::ToolError;

/// A message for a client, as compact JSON.
pub struct Outgoing {
    pub json: Vec<u8>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Result,
    Error(ErrorCode),
    /// A notification, or a request of ours.
    Other,
}

impl Outgoing {
    fn new(kind: Kind, message: &impl Serialize) -> Self {
        let json = serde_json::to_vec(message).expect("MCP's messages are JSON");
        Self { json, kind }
    }

    /// The answer to the request `id`, from the JSON of its result.
    pub fn answer(id: RequestId, answer: Result<String, ErrorData>) -> Self {
        match answer {
            Ok(result) => {
                let id = json!(id).to_string();
                let parts = [
                    r#"{"jsonrpc":"2.0","id":"#,
                    &id,
                    r#","result":"#,
                    &result,
                    "}",
                ];
                let (json, kind) = (parts.concat().into(), Kind::Result);
                Self { json, kind }
            }
            Err(error) => Self::error(Some(id), error),
        }
    }

    pub fn error(id: Option<RequestId>, error: ErrorData) -> Self {
        let kind = Kind::Error(error.code);
        Self::new(kind, &JsonRpcError::new(id, error))
    }

    /// The answer to a request that the server is too near its end to serve.
    pub fn shutting_down(id: RequestId) -> Self {
        Self::unserved(id, &ToolError::shutting_down())
    }

    /// The answer to a request, of any method, that the server did not begin.
    pub fn unserved(id: RequestId, error: &ToolError) -> Self {
        let error = ErrorData::internal_error(error.message().to_owned(), Some(error.summary()));
        Self::error(Some(id), error)
    }

    pub fn error_code(&self) -> Option<ErrorCode> {
        match self.kind {
            Kind::Error(code) => Some(code),
            Kind::Result | Kind::Other => None,
        }
    }

    pub fn request(id: &RequestId, method: &str, params: &Value) -> Self {
        let message = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        Self::new(Kind::Other, &message)
    }

    pub fn notification(method: &str, params: impl Serialize) -> Self {
        let message = json!({ "jsonrpc": "2.0", "method": method, "params": params });
        Self::new(Kind::Other, &message)
    }

    /// The answers to a batch, as one array. A batch of notifications gets none.
    pub fn batch(answers: impl IntoIterator<Item = Self>) -> Option<Self> {
        let answers: Vec<_> = answers.into_iter().map(|answer| answer.json).collect();
        (!answers.is_empty()).then(|| Self {
            json: [b"[", &*answers.join(&b','), b"]"].concat(),
            kind: Kind::Result,
        })
    }
}
