//! The headers in which a call over HTTP repeats its tool and some arguments, since 2026-07-28.

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;

/// `Mcp-Name`, and an `Mcp-Param-*` for each argument whose field is marked `x-mcp-header`.
pub fn headers(tool: &Value, arguments: &Value) -> HeaderMap {
    let mut headers = HeaderMap::new();
    headers.extend(value(&tool["name"]).map(|it| (HeaderName::from_static("mcp-name"), it)));
    add_parameters(&tool["inputSchema"], arguments, &mut headers);
    headers
}

fn add_parameters(schema: &Value, object: &Value, headers: &mut HeaderMap) {
    for (key, field) in schema["properties"].as_object().into_iter().flatten() {
        let name = field["x-mcp-header"].as_str();
        let name = name.and_then(|it| HeaderName::try_from(format!("mcp-param-{it}")).ok());
        headers.extend(name.zip(value(&object[key])));
        add_parameters(field, &object[key], headers);
    }
}

/// Only a scalar has a header. Text that a header would change is sent as Base64.
fn value(argument: &Value) -> Option<HeaderValue> {
    let text = match argument {
        Value::String(text) => text.clone(),
        Value::Bool(_) | Value::Number(_) => argument.to_string(),
        _ => return None,
    };
    let is_plain = text.bytes().all(|it| matches!(it, b' '..=b'~'))
        && text.trim() == text
        && !text.starts_with("=?base64?");
    let text = match is_plain {
        true => text,
        false => format!("=?base64?{}?=", BASE64_STANDARD.encode(text)),
    };
    text.try_into().ok()
}
