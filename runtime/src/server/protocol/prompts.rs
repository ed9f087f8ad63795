//! `prompts/list` and `prompts/get`.

use rmcp::ErrorData;
use rmcp::model::ErrorCode;
use serde_json::{Map, Value, json};

use super::params::{Params, Resumption};
use super::responder::Responder;
use crate::server::elicit::Round;
use crate::server::error::Kind;
use crate::server::prompts::Prompt;

pub enum Request {
    List,
    Get {
        name: String,
        arguments: Map<String, Value>,
        resumption: Resumption,
    },
}

impl Request {
    pub fn list(mut params: Params) -> Result<Self, String> {
        params.first_page().map(|()| Self::List)
    }

    pub fn get(mut params: Params) -> Result<Self, String> {
        Ok(Self::Get {
            name: params.text("name")?,
            arguments: params.object("arguments")?,
            resumption: params.resumption()?,
        })
    }

    pub async fn answer(self, mut responder: Responder<'_>) -> Result<String, ErrorData> {
        let server = responder.server;
        let Self::Get {
            name,
            arguments,
            resumption,
        } = self
        else {
            let definitions = server.prompts().iter().map(Prompt::definition);
            return Ok(responder.listing("prompts", definitions));
        };
        let arguments = Value::Object(arguments).to_string();
        responder.resume(Round {
            // No tool's name has a space, so no tool takes this call's state.
            tool: &format!("prompts/get {name}"),
            arguments: &arguments,
            state: resumption.state.as_deref(),
            responses: resumption.responses,
        })?;
        let getting = |cx| server.dispatch_prompt(&name, arguments.into(), cx);
        let outcome = responder.run(getting).await;
        let (messages, prompt) = match (outcome.result, server.find_prompt(&name)) {
            (Ok(reply), Ok(prompt)) => (reply.into_messages(), prompt),
            (_, Err(error)) => return responder.failure(ErrorCode::INVALID_PARAMS, &error),
            (Err(error), _) => {
                let code = match error.kind() {
                    Kind::Refused(_) => ErrorCode::INVALID_PARAMS,
                    _ => ErrorCode::INTERNAL_ERROR,
                };
                return responder.failure(code, &error);
            }
        };
        let revision = responder.revision;
        let mut result = json!({});
        if let Some(description) = revision.listed(prompt.definition()).get("description") {
            result["description"] = description.clone();
        }
        let messages = messages.0.into_iter();
        result["messages"] = messages
            .map(|it| json!({ "role": it.role, "content": revision.block(it.content) }))
            .collect();
        if !outcome.repairs.is_empty() {
            result["_meta"] = json!({ "toolspec/repairs": outcome.repairs });
        }
        Ok(responder.complete(result))
    }
}
