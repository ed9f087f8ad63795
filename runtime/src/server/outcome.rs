//! How a call ended, and the MCP result that says so.

use rmcp::ErrorData;
use rmcp::model::{CallToolResult, ContentBlock, JsonObject, MetaObject};
use serde_json::{Value, json};
use toolspec_core::Repair;

use super::error::{Kind, ToolError};
use super::info::ServerInfo;
use super::reply::Reply;
use super::revision::Revision;

/// How a call ended.
pub(super) struct Outcome {
    pub result: Result<Reply, ToolError>,
    pub repairs: Vec<Repair>,
}

/// The result of a `tools/call`.
pub(super) enum CallResult {
    Complete {
        result: CallToolResult,
        /// Whether the first block's text is to be sent as `structuredContent` too. rmcp's own field
        /// would need it parsed.
        is_structured: bool,
    },
    InputRequired(Value),
}

impl CallResult {
    /// The JSON of `structuredContent`.
    pub fn structured(&self) -> Option<&str> {
        match self {
            Self::Complete {
                result,
                is_structured: true,
            } => Some(&result.content.first()?.as_text()?.text),
            _ => None,
        }
    }

    pub fn to_json(&self) -> String {
        let json = match self {
            Self::Complete { result, .. } => serde_json::to_string(result),
            Self::InputRequired(result) => serde_json::to_string(result),
        };
        let mut json = json.expect("MCP's results are JSON");
        if let Some(structured) = self.structured() {
            json.pop();
            json.extend([r#","structuredContent":"#, structured, "}"]);
        }
        json
    }
}

impl Outcome {
    pub fn failed(error: ToolError) -> Self {
        Self {
            result: Err(error),
            repairs: Vec::new(),
        }
    }

    /// The result for a client that speaks `revision`, or the JSON-RPC error that MCP prescribes.
    pub fn into_result(
        self,
        revision: Revision,
        server: &ServerInfo,
    ) -> Result<CallResult, ErrorData> {
        let mut meta = JsonObject::new();
        let (mut result, is_structured) = match self.result {
            Ok(reply) => {
                let blocks = reply.content.0.into_iter();
                let blocks = blocks.map(|block| revision.block(block)).collect();
                let is_structured = reply.is_typed && revision >= Revision::Jun2025;
                (CallToolResult::success(blocks), is_structured)
            }
            Err(error) => {
                match error.kind() {
                    Kind::Protocol(error) => return Err(error.clone()),
                    Kind::InputRequired(result) => {
                        return Ok(CallResult::InputRequired(server.with_meta(result.clone())));
                    }
                    Kind::Refused(refusal) => {
                        meta.insert("toolspec/issues".into(), json!(refusal.issues()));
                    }
                    Kind::Plain | Kind::Internal { .. } => {}
                }
                meta.insert("toolspec/error".into(), error.summary());
                let text = ContentBlock::text(error.message());
                (CallToolResult::error(vec![text]), false)
            }
        };
        if !self.repairs.is_empty() {
            meta.insert("toolspec/repairs".into(), json!(self.repairs));
        }
        result.meta = (!meta.is_empty()).then_some(MetaObject(meta));
        if revision >= Revision::Jul2026 {
            server.add_to(&mut result.meta);
        } else {
            result.result_type = None;
        }
        Ok(CallResult::Complete {
            result,
            is_structured,
        })
    }
}
