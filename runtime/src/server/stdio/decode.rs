//! From a line to one of rmcp's messages.

use std::borrow::Cow;

use rmcp::ErrorData;
use rmcp::model::{
    CallToolRequest, CallToolRequestParams, ClientJsonRpcMessage, ClientRequest, InputResponses,
    JsonRpcMessage, RequestId, RequestMetaObject,
};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::id_scanner::IdScanner;
use crate::server::handler::RawArguments;

/// A line that is no message.
pub enum Fault {
    /// To be answered with this error.
    Invalid(Option<RequestId>, Box<ErrorData>),
    /// A broken notification or response, which JSON-RPC forbids answering.
    Ignored,
}

#[derive(Deserialize)]
struct Call<'a> {
    jsonrpc: &'a str,
    id: RequestId,
    #[serde(borrow)]
    method: Cow<'a, str>,
    params: CallParams<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CallParams<'a> {
    name: String,
    /// Skipped without recursion or unescaping: the tool's own checks say what is wrong inside.
    #[serde(borrow)]
    arguments: Option<&'a RawValue>,
    #[serde(rename = "_meta")]
    meta: Option<RequestMetaObject>,
    input_responses: Option<InputResponses>,
    request_state: Option<String>,
}

pub fn decode(line: &[u8]) -> Result<ClientJsonRpcMessage, Fault> {
    if let Some(call) = call(line) {
        return Ok(call);
    }
    match serde_json::from_slice(line) {
        Ok(message) => other(message),
        Err(error) => {
            let cause = match str::from_utf8(line) {
                Ok(_) => format!("the message cannot be read as JSON: {error}"),
                Err(error) => format!("the message is not UTF-8: {error}"),
            };
            Err(Fault::Invalid(
                IdScanner::scan(line),
                ErrorData::parse_error(cause, None).into(),
            ))
        }
    }
}

/// A well-formed `tools/call`, in one pass and with no `Value` built for its arguments.
fn call(line: &[u8]) -> Option<ClientJsonRpcMessage> {
    let call: Call<'_> = serde_json::from_str(str::from_utf8(line).ok()?).ok()?;
    // serde would also read a struct from an array.
    if !line.starts_with(b"{") || call.jsonrpc != "2.0" || call.method != "tools/call" {
        return None;
    }
    let mut request = CallToolRequest::new(CallToolRequestParams::new(call.params.name));
    request.params.input_responses = call.params.input_responses;
    request.params.request_state = call.params.request_state;
    if let Some(arguments) = call.params.arguments {
        request
            .extensions
            .insert(RawArguments(arguments.get().into()));
    }
    if let Some(meta) = call.params.meta {
        request.extensions.insert(meta);
    }
    let request = ClientRequest::CallToolRequest(request);
    Some(JsonRpcMessage::request(request, call.id))
}

/// The kind is settled here, as rmcp would take a request with a bad `id` for a notification.
fn other(message: Value) -> Result<ClientJsonRpcMessage, Fault> {
    let has = |key| message.get(key).is_some();
    if !has("method") && (has("result") || has("error")) {
        return serde_json::from_value(message).map_err(|_| Fault::Ignored);
    }
    let id = RequestId::deserialize(&message["id"]).ok();
    let fault = if !message.is_object() {
        "a message must be a JSON object"
    } else if message["jsonrpc"] != "2.0" {
        r#""jsonrpc" must be "2.0""#
    } else if !message["method"].is_string() {
        r#""method" must be a string"#
    } else if !has("id") {
        let notification = serde_json::from_value(message).map(JsonRpcMessage::Notification);
        return notification.map_err(|_| Fault::Ignored);
    } else if id.is_none() {
        r#""id" must be a string or a 64-bit integer"#
    } else if let Ok(request) = serde_json::from_value(message) {
        return Ok(JsonRpcMessage::Request(request));
    } else {
        r#""params" and its "_meta" must be objects"#
    };
    Err(Fault::Invalid(
        id,
        ErrorData::invalid_request(fault, None).into(),
    ))
}
