//! What the requests that run a call have in common: its context, and the form of its answer.

use rmcp::ErrorData;
use rmcp::model::ErrorCode;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use crate::server::Server;
use crate::server::context::{Caller, Context};
use crate::server::elicit::Round;
use crate::server::error::{Kind, ToolError};
use crate::server::revision::Revision;

/// Answers one request. Each answer is the JSON of a result.
pub struct Responder<'a> {
    pub server: &'a Server,
    pub revision: Revision,
    pub caller: Caller,
    pub cancel: &'a CancellationToken,
    pub grace_over: &'a CancellationToken,
}

impl Responder<'_> {
    /// Gives the caller the user's answers so far, and the means to ask for more.
    pub fn resume(&mut self, round: Round<'_>) -> Result<(), ErrorData> {
        round.give_answers(self.server, &mut self.caller)
    }

    /// Runs `call` in a context that ends when the request is cancelled or the server stops.
    pub async fn run<F: Future>(&mut self, call: impl FnOnce(Context) -> F) -> F::Output {
        let cx = Context::new(std::mem::take(&mut self.caller), self.cancel.child_token());
        tokio::select! {
            biased;
            never = cx.interrupt_after(self.grace_over.cancelled(), ToolError::shutting_down) => never,
            output = call(cx.clone()) => output,
        }
    }

    /// `result`, with what the client's revision wants on every result.
    pub fn complete(&self, mut result: Value) -> String {
        if self.revision >= Revision::Jul2026 {
            result = self.server.0.info.with_meta(result);
            result["resultType"] = "complete".into();
        }
        result.to_string()
    }

    /// As [`complete`](Self::complete), for a result that must say how long it may be cached.
    pub fn uncached(&self, mut result: Value) -> String {
        if self.revision >= Revision::Jul2026 {
            result["ttlMs"] = 0.into();
            result["cacheScope"] = "private".into();
        }
        self.complete(result)
    }

    /// A listing of `definitions` under `key`.
    pub fn listing<'d>(&self, key: &str, definitions: impl Iterator<Item = &'d str>) -> String {
        let listed = definitions.map(|it| self.revision.listed(it));
        self.uncached(json!({ key: Value::from_iter(listed) }))
    }

    /// The answer for a call that failed, where MCP has no result that holds an error. That is the
    /// error `code`, unless the call waits for the user.
    pub fn failure(&self, code: ErrorCode, error: &ToolError) -> Result<String, ErrorData> {
        let mut data = error.summary();
        match error.kind() {
            Kind::Protocol(error) => return Err(error.clone()),
            Kind::InputRequired(result) => {
                return Ok(self.server.0.info.with_meta(result.clone()).to_string());
            }
            Kind::Refused(refusal) => data["issues"] = json!(refusal.issues()),
            Kind::Plain | Kind::Internal { .. } => {}
        }
        Err(ErrorData::new(code, error.message().to_owned(), Some(data)))
    }
}
