//! What a handler returns, and the reply that it becomes once it is checked.

use rmcp::model::ContentBlock;
use serde::Serialize;
use serde_json::Value;
use toolspec_core::{Shape, Side, read};

use super::content::Content;
use super::error::ToolError;
use crate::refusal::Refusal;
use crate::spec_type::SpecType;

/// What the handler of a loaded tool returns: a [`Value`] if the tool has an `output`, and otherwise
/// [`Content`]. It is checked before it is sent.
#[derive(Clone, Debug)]
pub struct Output(Returned);

#[derive(Clone, Debug)]
enum Returned {
    Json(String),
    /// JSON that is known to fit the tool's output.
    #[cfg(feature = "bindings")]
    Checked(String),
    Content(Content),
}

impl Output {
    pub(super) fn json(value: &impl Serialize) -> Result<Self, ToolError> {
        let json = serde_json::to_string(value).map_err(|error| {
            ToolError::internal(format!("the output cannot be written as JSON: {error}"))
        })?;
        Ok(Self(Returned::Json(json)))
    }

    #[cfg(feature = "bindings")]
    pub(super) fn checked(json: String) -> Self {
        Self(Returned::Checked(json))
    }
}

impl From<Value> for Output {
    fn from(value: Value) -> Self {
        Self::json(&value).expect("a Value is JSON")
    }
}

impl From<Content> for Output {
    fn from(content: Content) -> Self {
        Self(Returned::Content(content))
    }
}

/// The result of a call that succeeded.
#[derive(Clone, Debug)]
pub struct Reply {
    pub(super) content: Content,
    /// Whether the first block is the JSON of a typed output.
    pub(super) is_typed: bool,
}

impl Reply {
    /// The reply of a tool that has no `output`.
    pub(super) fn untyped(output: Output) -> Self {
        let content = match output.0 {
            Returned::Json(json) => Content::text(json),
            #[cfg(feature = "bindings")]
            Returned::Checked(json) => Content::text(json),
            Returned::Content(content) => content,
        };
        Self {
            content,
            is_typed: false,
        }
    }

    /// Fails when `output` does not have the tool's `shape`.
    pub(super) fn typed(output: Output, shape: &Shape<'_>) -> Result<Self, ToolError> {
        let broken = |cause| ToolError::internal(format!("the output breaks its spec: {cause}"));
        let json = match output.0 {
            Returned::Json(json) => read::validate(shape, json.as_bytes(), Side::Output)
                .map(|()| json)
                .map_err(|refusal| broken(refusal.to_string()))?,
            #[cfg(feature = "bindings")]
            Returned::Checked(json) => json,
            Returned::Content(_) => {
                return Err(broken("it is content, and not a JSON value".to_owned()));
            }
        };
        Ok(Self {
            content: Content::text(json),
            is_typed: true,
        })
    }

    pub(super) fn and(mut self, attached: Content) -> Self {
        self.content = self.content.and(attached);
        self
    }

    /// Every block that the client is sent. A typed output's JSON is the first.
    pub fn content(&self) -> &Content {
        &self.content
    }

    /// The first block of text, which for a typed output is its JSON. Empty when there is none.
    pub fn text(&self) -> &str {
        let first = self.content.0.iter().find_map(ContentBlock::as_text);
        first.map_or("", |block| &block.text)
    }

    /// The typed output, read back as a client would read it.
    ///
    /// # Errors
    ///
    /// When the tool's output is not a `T`.
    pub fn output<T: SpecType>(&self) -> Result<T, Refusal> {
        T::from_output_json(self.text())
    }
}
