//! From rmcp's messages to JSON, with the parts that we hold as text copied in unparsed.

use rmcp::model::{JsonRpcMessage, ServerJsonRpcMessage, ServerResult};
use serde::Serialize;
use serde_json::json;

/// Appends `message` to `out`. `tools` is the listing, when it answers a `tools/list`.
pub fn encode(out: &mut Vec<u8>, message: ServerJsonRpcMessage, tools: Option<&str>) {
    let JsonRpcMessage::Response(response) = message else {
        return write(out, &message);
    };
    out.extend_from_slice(br#"{"jsonrpc":"2.0","id":"#);
    write(out, &response.id);
    out.extend_from_slice(br#","result":"#);
    match (response.result, tools) {
        (ServerResult::CallToolResult(mut result), _) => {
            let typed = result.structured_content.take().is_some();
            write(out, &result);
            if typed && let Some(copy) = result.content.first().and_then(|block| block.as_text()) {
                add_member(out, "structuredContent", &copy.text);
            }
        }
        (ServerResult::ListToolsResult(result), Some(tools)) => {
            let mut result = json!(result);
            if let Some(members) = result.as_object_mut() {
                members.shift_remove("tools");
            }
            write(out, &result);
            add_member(out, "tools", tools);
        }
        (result, _) => write(out, &result),
    }
    out.push(b'}');
}

fn write(out: &mut Vec<u8>, value: &impl Serialize) {
    serde_json::to_writer(out, value).expect("MCP's messages are JSON");
}

/// Reopens the object that `out` ends with.
fn add_member(out: &mut Vec<u8>, key: &str, json: &str) {
    out.pop();
    let comma = if out.ends_with(b"{") { "" } else { "," };
    for part in [comma, "\"", key, "\":", json, "}"] {
        out.extend_from_slice(part.as_bytes());
    }
}
