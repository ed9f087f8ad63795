//! Tells whether an answer is a failure, and which error stands for it.

use serde_json::{Map, Value};
use toolspec_core::binding::{Response, Trigger};

use super::answer::{Answer, with_start};
use super::select::Json;
use crate::server::error::ToolError;

type Arguments = Map<String, Value>;

/// Fails when the answer's status is one of failure.
pub fn by_status(
    response: &Response,
    arguments: &Arguments,
    answer: &dyn Answer,
) -> Result<(), ToolError> {
    let Some(usual) = answer.error() else {
        return Ok(());
    };
    let text = answer.text();
    let json = Json::checked(&text).ok();
    let reasons = json.map(|it| reasons(response, &it)).unwrap_or_default();
    Err(declared(response, arguments, answer, &reasons, usual))
}

/// Fails when the binding's `failure` holds for the answer's `json`.
pub fn by_content(
    response: &Response,
    arguments: &Arguments,
    answer: &dyn Answer,
    json: &Json<'_>,
) -> Result<(), ToolError> {
    let Some(failure) = &response.failure else {
        return Ok(());
    };
    let found = json.find(&failure.path);
    if found.is_some_and(|it| it.into_vec().into_iter().any(holds)) == failure.unless {
        return Ok(());
    }
    let reasons = reasons(response, json);
    let told = match reasons.is_empty() {
        true => answer.text(),
        false => reasons.join("\n").into(),
    };
    let summary = format!("{} Its answer says that the call failed:", answer.summary());
    let usual = ToolError::new("upstream_refused", with_start(&summary, &told));
    Err(declared(response, arguments, answer, &reasons, usual))
}

/// Whether a value is none of false, null and empty.
fn holds(json: &str) -> bool {
    let inside = json.strip_prefix(['[', '{']).map(str::trim_ascii_start);
    !matches!(json, "false" | "null" | "\"\"") && !matches!(inside, Some("]" | "}"))
}

/// What the failure's `message` finds: strings as they are, and other values as JSON.
fn reasons(response: &Response, json: &Json<'_>) -> Vec<String> {
    let path = response.failure.as_ref().and_then(|it| it.message.as_ref());
    let found = path.and_then(|path| json.find(path));
    let values = found.into_iter().flat_map(|it| it.into_vec());
    let text = |json: &str| serde_json::from_str(json).unwrap_or_else(|_| json.to_owned());
    values.filter(|it| holds(it)).map(text).collect()
}

/// The declared error that takes the place of `usual`, if any does. A message says more than a
/// status, so it counts first.
fn declared(
    response: &Response,
    arguments: &Arguments,
    answer: &dyn Answer,
    reasons: &[String],
    usual: ToolError,
) -> ToolError {
    let messages = reasons.iter().cloned().map(Trigger::Message);
    let mut triggers = messages.chain(answer.status().map(Trigger::Status));
    let found = triggers.find_map(|it| response.errors.iter().find(|error| error.trigger == it));
    let Some(declared) = found else {
        return usual;
    };
    let mut error =
        ToolError::new(declared.code.clone(), declared.message.trim()).and(usual.message());
    if let Some(fields) = &declared.data {
        let given = |name: &String| Some((name.clone(), arguments.get(name)?.clone()));
        error = error.with_data(fields.iter().filter_map(given).collect());
    }
    match declared.retryable {
        true => error.retryable(),
        false => error,
    }
}
