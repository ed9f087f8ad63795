//! Makes a tool's `output` of an answer: `parse`, then `result`, then trimming, masking and the check.
//!
//! Values stay JSON text throughout, so a number is passed on as the upstream wrote it.

use std::borrow::Cow;
use std::fmt::Display;

use serde_json::{Number, Value, json};
use toolspec_core::binding::{Parse, Part, Response, Scalar};
use toolspec_core::template::{Scope, Template};
use toolspec_core::{Shape, Side, read};

use super::answer::{Answer, MAX_BYTES, with_start};
use super::select::{Found, Json};
use super::{failure, refuse};
use crate::server::error::ToolError;
use crate::server::secret::{mask, mask_value};
use crate::value;

/// A `result` may repeat a value for each item of a list, so it needs a limit of its own.
const MAX_RESULT_BYTES: usize = 4 * MAX_BYTES;

/// JSON that fits `shape`.
pub fn read(
    response: &Response,
    scope: &Scope<'_>,
    answer: &dyn Answer,
    shape: &Shape<'_>,
) -> Result<String, ToolError> {
    let text = answer.text();
    let unreadable = |why: &str| {
        let summary = format!("its answer cannot be read: {why}. It starts:");
        invalid(answer, &with_start(&summary, &text))
    };
    let not_json = |why: &dyn Display| unreadable(&format!("not valid JSON: {why}"));
    let parsed = parse(response.parse, &text).map_err(|why| not_json(&why))?;
    let result = if response.failure.is_none() && response.result == Part::default() {
        Cow::Borrowed(&*parsed)
    } else {
        let (json, is_json) = match Json::checked(&parsed) {
            Ok(json) => (json, matches!(response.parse, Parse::Json | Parse::Jsonl)),
            Err(why) if reads_body(&response.result) => return Err(not_json(&why)),
            Err(_) => (Json::part("null"), false),
        };
        if is_json {
            failure::by_content(response, scope.arguments, answer, &json)?;
        } else if let Ok(json) = Json::checked(&text) {
            failure::by_content(response, scope.arguments, answer, &json)?;
        }
        let mut writer = ResultWriter {
            scope,
            answer,
            is_empty: response.parse == Parse::Json && text.trim_ascii().is_empty(),
            out: String::new(),
        };
        if !writer.part(&response.result, &json, Some(shape), true)? {
            let summary = "the binding's `result` finds nothing in its answer:";
            return Err(invalid(answer, &with_start(summary, &text)));
        }
        Cow::Owned(writer.out)
    };
    let trimmed = read::trimmed(shape, &result);
    let mut output = trimmed.map_err(|refusal| unreadable(refusal.issues()[0].message()))?;
    if let Cow::Owned(_) = mask(&output) {
        output = mask_value(value::parse(&output).map_err(|why| not_json(&why))?).to_string();
    }
    match read::validate(shape, output.as_bytes(), Side::Output) {
        Ok(()) => Ok(output),
        Err(refusal) => {
            let problem = format!("its answer does not fit the tool's output:\n{refusal}");
            Err(invalid(answer, &problem))
        }
    }
}

fn invalid(answer: &dyn Answer, problem: &str) -> ToolError {
    let summary = answer.summary();
    let message = format!("{summary} The request succeeded, so do not repeat it, but {problem}");
    ToolError::new("upstream_invalid", message)
}

/// A result that only headers and templates make takes any body.
fn reads_body(part: &Part) -> bool {
    match part {
        Part::Path(_) | Part::Each { .. } => true,
        Part::Object(parts) => parts.iter().any(|(_, part)| reads_body(part)),
        Part::Header { .. } | Part::Link { .. } | Part::Template(_) => false,
    }
}

/// What an empty answer is in a field of this shape.
fn empty(shape: Option<&Shape<'_>>) -> &'static str {
    let fits = |json: &&str| {
        shape.is_some_and(|it| read::validate(it, json.as_bytes(), Side::Output).is_ok())
    };
    ["{}", "[]", "null"].into_iter().find(fits).unwrap_or("{}")
}

/// The JSON of what `text` holds.
fn parse(parse: Parse, text: &str) -> Result<Cow<'_, str>, String> {
    Ok(match parse {
        Parse::Json if text.trim_ascii().is_empty() => "{}".into(),
        Parse::Json => text.into(),
        Parse::Jsonl => {
            let lines = (1..).zip(text.lines());
            let lines = lines.filter(|(_, line)| !line.trim_ascii().is_empty());
            let values = lines.map(|(number, line)| match Json::checked(line) {
                Ok(_) => Ok(line),
                Err(why) => Err(format!("in line {number}: {why}")),
            });
            format!("[{}]", values.collect::<Result<Vec<_>, _>>()?.join(",")).into()
        }
        // A secret may span lines, so it is masked before they are split.
        Parse::Lines => {
            let text = mask(text);
            let lines = serde_json::to_string(&text.lines().collect::<Vec<_>>());
            lines.expect("strings are JSON").into()
        }
        Parse::Text => json!(text).to_string().into(),
    })
}

struct ResultWriter<'a> {
    scope: &'a Scope<'a>,
    answer: &'a dyn Answer,
    /// Whether JSON was expected and nothing came, as with the status 204.
    is_empty: bool,
    out: String,
}

impl ResultWriter<'_> {
    /// Writes `part` with `json` as its `$`, and says whether it is present. An object that has lost
    /// all its parts is absent, unless it `is_required`.
    fn part(
        &mut self,
        part: &Part,
        json: &Json<'_>,
        shape: Option<&Shape<'_>>,
        is_required: bool,
    ) -> Result<bool, ToolError> {
        if self.out.len() > MAX_RESULT_BYTES {
            let size = format!("over {MAX_RESULT_BYTES} bytes");
            return Err(ToolError::result_too_large(&size, MAX_RESULT_BYTES));
        }
        let (start, declared) = (self.out.len(), shape);
        let shape = declared.map(Shape::resolved);
        match part {
            Part::Path(path) | Part::Each { path, .. } if self.is_empty && path.is_empty() => {
                self.out.push_str(empty(declared));
            }
            Part::Path(path) => match json.find(path) {
                Some(Found::One(value)) => self.out.push_str(value),
                Some(Found::Many(values)) => self.out.extend(["[", &values.join(","), "]"]),
                None => {}
            },
            Part::Object(parts) => {
                let is_empty = !self.object(parts, json, shape)?;
                if is_empty && !is_required {
                    self.out.truncate(start);
                }
            }
            Part::Each {
                path,
                result,
                limit,
            } => {
                let items = match json.find(path) {
                    None => return Ok(false),
                    Some(Found::Many(values)) => values,
                    Some(Found::One(value)) => match Json::part(value).items() {
                        Some(items) => items,
                        // The check then says what came in place of a list.
                        None => return self.part(&Part::default(), &Json::part(value), None, true),
                    },
                };
                let items = items.into_iter().take(self.limit(limit.as_ref())?);
                self.list(items, result, shape.and_then(Shape::items))?;
            }
            Part::Header { name, scalar } => self.scalar(self.answer.header(name), *scalar),
            Part::Link { rel, param, scalar } => {
                self.scalar(self.answer.link(rel, param.as_deref()), *scalar);
            }
            Part::Template(template) => {
                let value = template.value(self.scope).map_err(refuse::refused)?;
                self.out.extend(value.map(|value| value.to_string()));
            }
        }
        Ok(self.out.len() > start)
    }

    /// Says whether any of `parts` is present.
    fn object(
        &mut self,
        parts: &[(String, Part)],
        json: &Json<'_>,
        shape: Option<&Shape<'_>>,
    ) -> Result<bool, ToolError> {
        self.out.push('{');
        let start = self.out.len();
        for (key, part) in parts {
            let before = self.out.len();
            let comma = if before > start { "," } else { "" };
            self.out.extend([comma, &json!(key).to_string(), ":"]);
            let field = shape.and_then(|shape| shape.field(key));
            let is_required = field.is_some_and(|field| field.is_required());
            if !self.part(part, json, field.map(|it| it.shape()), is_required)? {
                self.out.truncate(before);
            }
        }
        let has_parts = self.out.len() > start;
        self.out.push('}');
        Ok(has_parts)
    }

    fn list<'j>(
        &mut self,
        items: impl Iterator<Item = &'j str>,
        result: &Part,
        shape: Option<&Shape<'_>>,
    ) -> Result<(), ToolError> {
        self.out.push('[');
        let start = self.out.len();
        for item in items {
            let before = self.out.len();
            self.out.push_str(if before > start { "," } else { "" });
            if !self.part(result, &Json::part(item), shape, true)? {
                self.out.truncate(before);
            }
        }
        self.out.push(']');
        Ok(())
    }

    fn limit(&self, limit: Option<&Template>) -> Result<usize, ToolError> {
        let text = limit.map(|limit| limit.text(self.scope)).transpose();
        let text = text.map_err(refuse::refused)?.flatten();
        // The cast makes a negative limit zero.
        let limit = text.and_then(|text| text.parse::<f64>().ok());
        Ok(limit.map_or(usize::MAX, |limit| limit as usize))
    }

    /// Text that is not of its field's type stays text, for the check to tell of. Some APIs send an
    /// empty header where there is no number.
    fn scalar(&mut self, text: Option<String>, scalar: Scalar) {
        let Some(text) = text.filter(|text| scalar == Scalar::String || !text.is_empty()) else {
            return;
        };
        let converted = match scalar {
            Scalar::String => None,
            Scalar::Number => text.parse::<Number>().ok().map(Value::from),
            Scalar::Boolean => text.to_lowercase().parse::<bool>().ok().map(Value::from),
        };
        self.out
            .push_str(&converted.unwrap_or(text.into()).to_string());
    }
}
