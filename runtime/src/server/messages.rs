//! What a prompt gives.

use rmcp::model::{PromptMessage, Role};
use serde::{Serialize, Serializer};

use super::content::Content;

/// The messages of a prompt. Each block of content is a message of its own.
///
/// It serialises as a result's `messages` array.
///
/// ```
/// use toolspec::Messages;
///
/// let messages = Messages::new().user("Why is it slow?").assistant("Since when?");
/// assert_eq!(serde_json::json!(messages)[1]["role"], "assistant");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Messages(pub(super) Vec<PromptMessage>);

impl Messages {
    /// No messages yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// These messages, then `content` from the user.
    pub fn user(self, content: impl Into<Content>) -> Self {
        self.and(Role::User, content.into())
    }

    /// These messages, then `content` from the model.
    pub fn assistant(self, content: impl Into<Content>) -> Self {
        self.and(Role::Assistant, content.into())
    }

    fn and(mut self, role: Role, content: Content) -> Self {
        let message = |block| PromptMessage::new(role.clone(), block);
        self.0.extend(content.0.into_iter().map(message));
        self
    }
}

impl Serialize for Messages {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}
