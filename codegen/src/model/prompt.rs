//! Prompts and resources. Each has a [`Tool`], since a request for one takes the steps of a call.

use toolspec_core::binding::Upstream;
use toolspec_core::content::{self, Message, PromptData, ResourceData, Source};
use toolspec_core::uri_template::UriTemplate;

use super::Tool;
use crate::source::Spanned;

/// One prompt.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Prompt {
    /// What it has in common with a tool. Its input is a closed object of scalars.
    pub tool: Tool,
    /// Its messages, unless a handler gives them.
    pub messages: Option<Vec<Spanned<Message>>>,
    /// The arguments that its messages name.
    pub named: Vec<String>,
    /// How its arguments are completed.
    pub completions: Completions,
}

/// One resource or resource template.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resource {
    /// What it has in common with a tool. The fields of its input are the variables of its URI.
    pub tool: Tool,
    /// Its URI.
    pub uri: Spanned<UriTemplate>,
    /// Its `mimeType`, or else that of its file or its JSON.
    pub mime_type: Option<String>,
    /// Its `text` or `file`.
    pub content: Option<Spanned<Source>>,
    /// The variables that its `text` names.
    pub named: Vec<String>,
    /// How its variables are completed.
    pub completions: Completions,
}

/// How the fields of a prompt or a resource are completed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Completions {
    /// The values that the spec has for each field. Every field of `handled` is here too.
    pub values: content::Completions,
    /// The fields with `complete: true`, in the order written.
    pub handled: Vec<String>,
}

impl Prompt {
    /// Whether a method of its file's trait answers it.
    pub fn has_handler(&self) -> bool {
        self.messages.is_none()
    }

    /// What the runtime needs beside its tool.
    pub fn data(&self) -> PromptData {
        let mut data = PromptData::default();
        data.messages = (self.messages.as_ref())
            .map(|messages| messages.iter().map(|it| it.value.clone()).collect());
        data.named.clone_from(&self.named);
        data.completions.clone_from(&self.completions.values);
        data
    }
}

impl Resource {
    /// Whether a method of its file's trait answers it.
    pub fn has_handler(&self) -> bool {
        self.content.is_none() && self.tool.binding.is_none()
    }

    /// Whether it is bound to a command or to a method other than GET, which `--read-only` hides.
    pub fn may_write(&self) -> bool {
        let upstream = self.tool.binding.as_ref().map(|it| &it.value.upstream);
        upstream.is_some_and(|it| !matches!(it, Upstream::Http(http) if http.method == "GET"))
    }

    /// What the runtime needs beside its tool.
    pub fn data(&self) -> ResourceData {
        let mut data = ResourceData::default();
        data.content = self.content.as_ref().map(|it| it.value.clone());
        data.named.clone_from(&self.named);
        data.may_write = self.may_write();
        data.completions.clone_from(&self.completions.values);
        data
    }
}
