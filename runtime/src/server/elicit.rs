//! Asking the user for a value.
//!
//! Up to 2025-11-25 the server sends the client a request and waits. From 2026-07-28 it ends the
//! call with the question, and the client calls again with the answer.

use std::any::type_name;
use std::future::pending;

use rmcp::ErrorData;
use rmcp::model::{
    ClientCapabilities, ClientResult, CustomRequest, ElicitRequest, ElicitRequestParams,
    ElicitResult, ElicitationAction, ElicitationSchema, InputRequest, InputRequiredResult,
    InputResponses, ServerRequest,
};
use rmcp::service::{OriginatingRequestId, PeerRequestOptions, ServiceError};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::context::Client;
use super::error::Kind;
use super::form::{first_form, form};
use super::revision::Revision;
use super::{Context, ToolError};
use crate::SpecType;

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
            return ElicitResult::deserialize(answer).map_err(|_| {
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
        if client.revision < Revision::Jul2026 {
            return self.request(client, &question).await;
        }
        // The state is only the client's earlier answers, which are checked again whenever they are
        // used. Forging it gains nothing over answering otherwise, so it needs no signature.
        let state = Some(json!(caller.answers).to_string());
        let question = InputRequest::Elicitation(ElicitRequest::new(question));
        let result = InputRequiredResult::new(Some([(key.to_owned(), question)].into()), state);
        let waiting = ToolError::new("input_required", "The call needs the user's answer.");
        // Not returned as an error, which the handler could swallow.
        self.interrupt(waiting.with_kind(Kind::InputRequired(result)));
        pending().await
    }

    async fn request(
        &self,
        client: &Client,
        question: &ElicitRequestParams,
    ) -> Result<ElicitResult, ToolError> {
        let mut params = json!(question);
        if client.revision < Revision::Nov2025 {
            params = first_form(params).ok_or_else(|| unsupported(Some(client)))?;
        }
        let mut request = CustomRequest::new("elicitation/create", Some(params));
        // Over HTTP, this sends the question down the stream of the call that asks it.
        let origin = OriginatingRequestId(client.request.clone());
        request.extensions.insert(origin);

        // A task of its own outlives the handler, to withdraw the question if the call ends first.
        let (peer, cx) = (client.peer.clone(), self.clone());
        let asking = tokio::spawn(async move {
            let request = ServerRequest::CustomRequest(request);
            let options = PeerRequestOptions::no_options();
            let mut sent = peer.send_cancellable_request(request, options).await?;
            match cx.token().run_until_cancelled(&mut sent.rx).await {
                Some(Ok(answer)) => answer,
                _ => sent
                    .cancel(None)
                    .await
                    .and(Err(ServiceError::TransportClosed)),
            }
        });
        match asking.await? {
            Ok(ClientResult::ElicitResult(answer)) => Ok(answer),
            _ => Err(ToolError::new(
                "elicitation_failed",
                "The client gave no answer to the question for the user.",
            )),
        }
    }
}

/// The answers that came with a call: those of earlier rounds, then those of this one.
pub(super) fn answers(
    state: Option<&str>,
    responses: Option<InputResponses>,
) -> Result<Map<String, Value>, ErrorData> {
    let mut answers = state
        .map_or_else(|| Ok(Map::new()), serde_json::from_str)
        .map_err(|_| ErrorData::invalid_params("requestState is not one that was sent", None))?;
    answers.extend(responses.into_iter().flatten());
    Ok(answers)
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
