//! Asking the user for a value.
//!
//! Up to 2025-11-25 the server sends the client a request and waits. From 2026-07-28 it ends the
//! call with the question, and the client calls again with the answer.

use std::any::type_name;
use std::future::pending;
use std::sync::Arc;
use std::time::SystemTime;

use rmcp::ErrorData;
use rmcp::model::{
    ClientCapabilities, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction,
    ElicitationSchema, InputRequest, InputRequiredResult,
};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Server;
use super::client::Client;
use super::context::{Caller, Context};
use super::error::{Kind, ToolError};
use super::form::{as_of_june_2025, form};
use super::request_state::StateSigner;
use super::revision::Revision;
use crate::spec_type::SpecType;

/// What the user did with a question.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Answer<T> {
    /// Gave this value, which has passed its type's checks.
    Accepted(T),
    /// Said no.
    Declined,
    /// Closed the question without choosing.
    Dismissed,
}

impl Context {
    /// Whether the client can put a question to the user.
    pub fn can_elicit(&self) -> bool {
        let caller = self.caller();
        let client = caller.client.as_ref();
        client.map_or(!caller.answers.is_empty(), |client| client.shows_forms)
    }

    /// Asks the user for a `T`: a named type whose fields are strings, numbers, booleans or enums.
    /// `key` tells this question from the call's others.
    ///
    /// With a 2026-07-28 client the handler stops here, and **runs again from its start** when the
    /// answer comes. So ask before doing anything that must happen only once.
    ///
    /// # Errors
    ///
    /// `elicitation_unsupported` when the client cannot show the form, `elicitation_failed` when it
    /// gives no answer, and `invalid_answer` when the answer is not a `T`.
    pub async fn elicit<T: SpecType>(
        &self,
        key: &str,
        message: &str,
    ) -> Result<Answer<T>, ToolError> {
        let Some(form) = T::SCHEMA.and_then(form) else {
            let cause = format!("{} is not flat enough for a form", type_name::<T>());
            return Err(ToolError::internal(cause));
        };
        let answer = self.ask(key, message, form).await?;
        match answer.action {
            ElicitationAction::Accept => {
                let content = answer.content.unwrap_or_else(|| json!({}));
                T::from_json(content.to_string())
                    .map(Answer::Accepted)
                    .map_err(|refusal| invalid_answer(key, &refusal.to_string()))
            }
            ElicitationAction::Decline => Ok(Answer::Declined),
            _ => Ok(Answer::Dismissed),
        }
    }

    async fn ask(
        &self,
        key: &str,
        message: &str,
        form: ElicitationSchema,
    ) -> Result<ElicitResult, ToolError> {
        let caller = self.caller();
        if let Some(answer) = caller.answers.get(key) {
            return read_answer(answer.clone()).ok_or_else(|| {
                let error = invalid_answer(key, "It is not the result of an elicitation.");
                let malformed = ErrorData::invalid_params(error.message().to_owned(), None);
                error.with_kind(Kind::Protocol(malformed))
            });
        }
        let client = caller.client.as_ref();
        let Some(client) = client.filter(|client| client.shows_forms) else {
            return Err(unsupported(client));
        };
        let question = ElicitRequestParams::FormElicitationParams {
            meta: None,
            message: message.to_owned(),
            requested_schema: form,
        };
        let Some(signer) = &caller.signer else {
            return self.request(client, &question).await;
        };
        let state = Some(signer.sign(key, &caller.answers, SystemTime::now()));
        let question = InputRequest::Elicitation(ElicitRequest::new(question));
        let result = InputRequiredResult::new(Some([(key.to_owned(), question)].into()), state);
        let waiting = ToolError::new("input_required", "The call needs the user's answer.");
        // Not returned as an error, which the handler could swallow.
        self.interrupt(waiting.with_kind(Kind::InputRequired(json!(result))));
        pending().await
    }

    async fn request(
        &self,
        client: &Client,
        question: &ElicitRequestParams,
    ) -> Result<ElicitResult, ToolError> {
        let mut params = json!(question);
        if client.revision < Revision::Nov2025 {
            params = as_of_june_2025(params).ok_or_else(|| unsupported(Some(client)))?;
        }
        let answer = client.channel.ask(params, self.token().clone()).await;
        answer.ok_or_else(|| {
            let message = "The client gave no answer to the question for the user.";
            ToolError::new("elicitation_failed", message)
        })
    }
}

/// Reads an `ElicitResult`. Its `content` is moved across, since serde could change it.
pub(super) fn read_answer(mut result: Value) -> Option<ElicitResult> {
    let content = result.as_object_mut()?.shift_remove("content");
    let mut answer = ElicitResult::deserialize(result).ok()?;
    answer.content = content.filter(|content| !content.is_null());
    Some(answer)
}

/// One `tools/call` request, which from 2026-07-28 may go on from an earlier one.
pub(super) struct Round<'a> {
    pub tool: &'a str,
    pub arguments: &'a str,
    pub state: Option<&'a str>,
    pub responses: Map<String, Value>,
}

impl Round<'_> {
    /// Gives `caller` the answers of this round and of earlier ones, and the means to start the next.
    pub fn give_answers(self, server: &Server, caller: &mut Caller) -> Result<(), ErrorData> {
        let client = caller.client.as_ref();
        let Some(client) = client.filter(|client| client.revision >= Revision::Jul2026) else {
            return Ok(());
        };
        let keys = &server.0.state_keys;
        let mut answers = self.responses;
        let mut earlier = None;
        if client.shows_forms || self.state.is_some() {
            let signer = StateSigner {
                keys: keys.clone(),
                server: server.0.info.name.clone(),
                subject: (caller.identity.as_ref()).map(|it| it.subject().to_owned()),
                tool: self.tool.to_owned(),
                arguments: self.arguments.to_owned(),
            };
            let verified = (self.state).map(|state| signer.verify(state, SystemTime::now()));
            earlier = (verified.transpose()).map_err(|it| ErrorData::invalid_params(it, None))?;
            caller.signer = Some(Arc::new(signer));
        }
        // A signature would protect nothing if the client could answer what was not asked.
        if keys.are_secret() {
            answers.retain(|key, _| earlier.as_ref().is_some_and(|state| state.asked == *key));
        }
        answers.extend(earlier.into_iter().flat_map(|state| state.answers));
        caller.answers = answers;
        Ok(())
    }
}

fn invalid_answer(key: &str, why: &str) -> ToolError {
    ToolError::new(
        "invalid_answer",
        format!("Invalid answer for {key}:\n{why}"),
    )
}

fn unsupported(client: Option<&Client>) -> ToolError {
    let message = "This tool needs to ask the user a question, which the client cannot show.";
    let error = ToolError::new("elicitation_unsupported", message);
    if client.is_none_or(|client| client.revision < Revision::Jul2026) {
        return error;
    }
    let mut required = ClientCapabilities::default();
    required.elicitation = Some(Default::default());
    let missing = ErrorData::missing_required_client_capability(required);
    error.with_kind(Kind::Protocol(missing))
}
