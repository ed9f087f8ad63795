//! Decides what a server's reply to one call shows.

use serde_json::Value;
use toolspec_codegen::model::Side;
use toolspec_core::table::SharedShape;
use toolspec_core::{Issue, Step, Verdict, check, json_path, verdict};

use super::connection::Reply;
use super::finding::{Code, excerpt};
use super::probes::Probe;
use crate::json_schema::{Scope, list, scope};

pub enum Judgement {
    /// A valid call ran, and its result fits.
    Ran,
    /// An invalid call did not run.
    Refused,
    /// The server says that it changed the arguments, so it did not answer the call as it was sent.
    Repaired,
    /// A valid call ended in an error that may be the tool's own, such as "not found". It has that in words.
    Failed(String),
    /// There is at least one.
    Violations(Vec<Violation>),
}

/// One rule of the spec that a reply breaks.
pub struct Violation {
    pub code: Code,
    /// The place and the keyword, which are the same for every call that shows it. Error -32602 names none.
    pub rule: Option<String>,
    pub message: String,
}

/// Judges the replies of one tool.
pub struct Judge {
    pub output: Option<SharedShape>,
    /// Whether the revision in use has `structuredContent`. Without it, an output is JSON in a text.
    pub has_outputs: bool,
}

impl Judge {
    pub fn judge(&self, probe: &Probe, reply: &Reply) -> Judgement {
        match (reply, probe.issues.first()) {
            (Reply::Result(result), _)
                if !list(&result["_meta"]["toolspec/repairs"]).is_empty() =>
            {
                Judgement::Repaired
            }
            (Reply::Result(result), None) if is_success(result) => self.judge_output(result),
            (Reply::Result(result), Some(issue)) if is_success(result) => {
                let message = format!("ran a call that the spec refuses: {issue}");
                violation(Code::AcceptedInvalid, Some(rule(issue)), message)
            }
            (_, Some(_)) => Judgement::Refused,
            (Reply::Result(result), None) => judge_error(result),
            (Reply::InvalidParams(message), None) => {
                let message =
                    format!("refused a call that the spec accepts, with error -32602: {message}");
                violation(Code::RefusedValid, None, message)
            }
            (Reply::OtherError, None) => Judgement::Failed("a JSON-RPC error".to_owned()),
        }
    }

    fn judge_output(&self, result: &Value) -> Judgement {
        let Some(output) = &self.output else {
            return Judgement::Ran;
        };
        let in_text = || serde_json::from_str::<Value>(result["content"][0]["text"].as_str()?).ok();
        let (json, place) = match &result["structuredContent"] {
            Value::Null if !self.has_outputs => {
                (in_text().map(|it| it.to_string()), "JSON in its first text")
            }
            value => (
                (!value.is_null()).then(|| value.to_string()),
                "structuredContent",
            ),
        };
        let Some(json) = json else {
            let message = format!("the spec has an output, but the result has no {place}");
            return violation(Code::OutputInvalid, Some(place.to_owned()), message);
        };
        let refusal = output.with(
            |shape| match verdict(shape, json.as_bytes(), Side::Output) {
                Verdict::Refused => check(shape, json.as_bytes(), Side::Output).err(),
                Verdict::Accepted | Verdict::Excepted => None,
            },
        );
        let Some(refusal) = refusal else {
            return Judgement::Ran;
        };
        let violations = refusal.issues().iter().map(|issue| Violation {
            code: Code::OutputInvalid,
            rule: Some(rule(issue)),
            message: format!("returned what the output does not allow: {issue}"),
        });
        Judgement::Violations(violations.collect())
    }
}

/// A result that asks the user a question is neither a success nor a refusal.
fn is_success(result: &Value) -> bool {
    result["isError"] != true && result["resultType"] != "input_required"
}

/// Only an issue with a keyword says that a schema refused the call. A handler's own have other codes.
fn judge_error(result: &Value) -> Judgement {
    let text = |issue: &Value, key: &str| issue[key].as_str().unwrap_or_default().to_owned();
    let mut issues = list(&result["_meta"]["toolspec/issues"]).iter();
    let Some(issue) = issues.find(|it| scope(&text(it, "code")) != Scope::Note) else {
        let code = result["_meta"]["toolspec/error"]["code"].as_str();
        let words = code
            .into_iter()
            .chain(result["content"][0]["text"].as_str());
        return Judgement::Failed(excerpt(&Vec::from_iter(words).join(": ")));
    };
    let [path, keyword, message] =
        ["path", "code", "message"].map(|key| excerpt(&text(issue, key)));
    let message = format!("refused a call that the spec accepts, by {keyword}: {path}: {message}");
    violation(
        Code::RefusedValid,
        Some(format!("{path} {keyword}")),
        message,
    )
}

fn violation(code: Code, rule: Option<String>, message: String) -> Judgement {
    Judgement::Violations(vec![Violation {
        code,
        rule,
        message,
    }])
}

/// The same for every item of an array, and for every key that an object refuses.
fn rule(issue: &Issue) -> String {
    let mut steps = issue.steps().to_vec();
    if ["additionalProperties", "propertyNames"].contains(&issue.code()) {
        steps.pop();
    }
    steps.retain(|it| matches!(it, Step::Key(_)));
    format!("{} {}", json_path(&steps), issue.code())
}
