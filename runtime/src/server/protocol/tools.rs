//! `tools/list` and `tools/call`. Each gives the JSON of its result.

use rmcp::ErrorData;
use serde_json::json;

use super::decode::CallParams;
use super::responder::Responder;
use crate::server::Server;
use crate::server::elicit::Round;
use crate::server::revision::Revision;

/// The definitions are copied in as text. rmcp's types would parse every schema, and drop the keys
/// that they do not know.
pub fn list(
    server: &Server,
    cursor: Option<&str>,
    revision: Revision,
) -> Result<String, ErrorData> {
    if cursor.is_some_and(|cursor| !cursor.is_empty()) {
        let message = "invalid cursor: the tools are listed on one page";
        return Err(ErrorData::invalid_params(message, None));
    }
    let mut required = String::new();
    if revision >= Revision::Jul2026 {
        let mut meta = None;
        server.0.info.add_to(&mut meta);
        let meta = json!(meta);
        required =
            format!(r#""resultType":"complete","ttlMs":0,"cacheScope":"private","_meta":{meta},"#);
    }
    let tools = server.0.catalog.listing(revision);
    Ok(format!(r#"{{{required}"tools":{tools}}}"#))
}

pub async fn call(params: CallParams, mut responder: Responder<'_>) -> Result<String, ErrorData> {
    let server = responder.server;
    responder.resume(Round {
        tool: &params.name,
        arguments: &params.arguments,
        state: params.request_state.as_deref(),
        responses: params.input_responses,
    })?;
    let calling = |cx| server.dispatch(&params.name, params.arguments.into(), cx);
    let outcome = responder.run(calling).await;
    Ok(outcome
        .into_result(responder.revision, &server.0.info)?
        .to_json())
}
