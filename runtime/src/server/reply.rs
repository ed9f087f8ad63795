//! What a handler returns, and the reply that it becomes once it is checked.

use rmcp::model::{ContentBlock, PromptMessage, Role};
use serde::Serialize;
use serde_json::Value;
use toolspec_core::{Shape, Side, read};

use super::content::Content;
use super::error::ToolError;
use super::messages::Messages;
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
    Messages(Messages),
}

impl Output {
    pub(super) fn json(value: &impl Serialize) -> Result<Self, ToolError> {
        let json = serde_json::to_string(value).map_err(|error| {
            ToolError::internal(format!("the output cannot be written as JSON: {error}"))
        })?;
        Ok(Self::json_text(json))
    }

    pub(super) fn json_text(json: String) -> Self {
        Self(Returned::Json(json))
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

impl From<Messages> for Output {
    fn from(messages: Messages) -> Self {
        Self(Returned::Messages(messages))
    }
}

/// The result of a call that succeeded.
#[derive(Clone, Debug)]
pub struct Reply {
    pub(super) content: Content,
    /// Whether the first block is the JSON of a typed output.
    pub(super) is_typed: bool,
    /// For a prompt, who says each block. Any further block is from the user.
    roles: Vec<Role>,
}

impl Reply {
    /// The reply of a tool that has no `output`.
    pub(super) fn untyped(output: Output) -> Self {
        let (roles, content) = match output.0 {
            Returned::Json(json) => (Vec::new(), Content::text(json)),
            #[cfg(feature = "bindings")]
            Returned::Checked(json) => (Vec::new(), Content::text(json)),
            Returned::Content(content) => (Vec::new(), content),
            Returned::Messages(Messages(messages)) => {
                let (roles, blocks) = messages.into_iter().map(|it| (it.role, it.content)).unzip();
                (roles, Content(blocks))
            }
        };
        Self {
            content,
            is_typed: false,
            roles,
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
            Returned::Content(_) | Returned::Messages(_) => {
                return Err(broken("it is content, and not a JSON value".to_owned()));
            }
        };
        Ok(Self {
            content: Content::text(json),
            is_typed: true,
            roles: Vec::new(),
        })
    }

    pub(super) fn and(mut self, attached: Content) -> Self {
        self.content = self.content.and(attached);
        self
    }

    pub(super) fn into_messages(self) -> Messages {
        let roles = self.roles.into_iter().chain(std::iter::repeat(Role::User));
        let messages = roles.zip(self.content.0);
        Messages(
            messages
                .map(|(role, block)| PromptMessage::new(role, block))
                .collect(),
        )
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
