//! `completion/complete`.

use rmcp::ErrorData;
use rmcp::model::{ContentBlock, ErrorCode};
use serde_json::json;
use toolspec_core::template::as_text;

use super::params::Params;
use super::responder::Responder;
use crate::server::Server;
use crate::server::completion::Typed;
use crate::server::error::ToolError;
use crate::server::method::Method;
use crate::server::tool::Tool;

/// The most that MCP allows in one answer.
const MAX_VALUES: usize = 100;

pub struct Request {
    owner: Owner,
    typed: Typed,
}

/// What has the field.
enum Owner {
    Prompt { name: String },
    Resource { uri: String },
}

impl Request {
    pub fn new(mut params: Params) -> Result<Self, String> {
        let mut reference = params.nested("ref")?;
        let owner = match reference.optional_text("type")?.as_deref() {
            Some("ref/prompt") => (reference.text("name")).map(|name| Owner::Prompt { name })?,
            Some("ref/resource") => (reference.text("uri")).map(|uri| Owner::Resource { uri })?,
            _ => {
                return Err(r#"the "type" of "ref" must be "ref/prompt" or "ref/resource""#.into());
            }
        };
        let mut argument = params.nested("argument")?;
        let others = params.nested("context")?.object("arguments")?.into_iter();
        let others = others.filter_map(|(name, value)| Some((name, as_text(&value)?.into_owned())));
        let typed = Typed {
            field: argument.text("name")?,
            value: argument.text("value")?,
            arguments: others.collect(),
        };
        Ok(Self { owner, typed })
    }

    /// What the pipeline is to run.
    pub fn tool(&self, server: &Server) -> Result<Tool, ToolError> {
        let (completers, owner) = match &self.owner {
            Owner::Prompt { name } => {
                (server.find_prompt(name)).map(|it| (&it.completers, &it.tool))
            }
            Owner::Resource { uri } => {
                (server.0.resources.find_listed(uri)).map(|it| (&it.completers, &it.tool))
            }
        }?;
        Ok(completers.tool(owner, &self.typed.field))
    }

    pub async fn answer(self, mut responder: Responder<'_>) -> Result<String, ErrorData> {
        let server = responder.server;
        let completing = |cx| async move {
            let unknown = |error| server.refuse(Method::Complete, error, &cx);
            let tool = self.tool(server).map_err(unknown);
            let tool = tool.map_err(|error| (ErrorCode::INVALID_PARAMS, error))?;
            let arguments = json!(self.typed).to_string();
            let outcome = server.run_tool(&tool, arguments.into(), cx).await;
            (outcome.result).map_err(|error| (ErrorCode::INTERNAL_ERROR, error))
        };
        let reply = match responder.run(completing).await {
            Ok(reply) => reply,
            Err((code, error)) => return responder.failure(code, &error),
        };
        let blocks = reply.content.0.iter().filter_map(ContentBlock::as_text);
        let values = Vec::from_iter(blocks.map(|block| &block.text));
        let total = values.len();
        let completion = json!({
            "values": values[..total.min(MAX_VALUES)],
            "total": total,
            "hasMore": total > MAX_VALUES,
        });
        Ok(responder.complete(json!({ "completion": completion })))
    }
}
