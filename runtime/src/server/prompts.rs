//! A prompt as a value, and getting one from a server.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value};
use toolspec_core::content::{Message, PromptData, Role};

use super::completion::Completers;
use super::context::Context;
use super::error::ToolError;
use super::messages::Messages;
use super::method::Method;
use super::outcome::Outcome;
use super::reply::Reply;
use super::tool::Tool;
use super::{Server, names, sources};

/// A prompt, and what answers it.
///
/// Compiled prompts come from [`Server::prompts`].
#[derive(Clone)]
pub struct Prompt {
    /// What the pipeline runs. Its definition is the entry in `prompts/list`.
    pub(super) tool: Tool,
    pub(super) completers: Completers,
    /// Absent when a handler gives them.
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    messages: Option<Arc<[Message]>>,
}

impl Prompt {
    pub(super) fn of(tool: Tool, data: PromptData) -> Self {
        let messages = data.messages.map(Arc::<[Message]>::from);
        let mut tool = tool.edit(|tool| (tool.method, tool.read_only) = (Method::GetPrompt, true));
        if let Some(messages) = messages.clone() {
            let named = Arc::<[String]>::from(data.named);
            tool = sources::answering(tool, move |arguments, cx| {
                let (messages, named) = (Arc::clone(&messages), Arc::clone(&named));
                async move { Ok(filled(&messages, &arguments, &named, &cx).await?.into()) }
            });
        }
        Self {
            tool,
            completers: Completers::new(data.completions),
            messages,
        }
    }

    /// Its name on the wire.
    pub fn name(&self) -> &'static str {
        self.tool.name()
    }

    /// Its entry in `prompts/list`, as compact JSON.
    pub fn definition(&self) -> &str {
        self.tool.definition()
    }

    /// Its own scopes, and those of the resources that the spec embeds for these arguments.
    #[cfg(feature = "http")]
    pub(super) fn scopes(
        &self,
        arguments: &Map<String, Value>,
        server: &Server,
    ) -> Vec<&'static str> {
        use toolspec_core::{content::Source, template::Scope};

        let scope = Scope {
            arguments,
            named: &[],
            env: server.0.env.values(),
        };
        let mut scopes = self.tool.0.scopes.clone();
        for message in self.messages.as_deref().unwrap_or_default() {
            if let Source::Resource(uri) = &message.content
                && let Some(uri) = uri.expand(&scope)
            {
                scopes.extend(server.0.resources.scopes(&uri));
            }
        }
        scopes
    }
}

async fn filled(
    written: &[Message],
    arguments: &Map<String, Value>,
    named: &[String],
    cx: &Context,
) -> Result<Messages, ToolError> {
    let mut messages = Messages::new();
    for message in written {
        let content = sources::content(&message.content, arguments, named, cx).await?;
        messages = match message.role {
            Role::User => messages.user(content.unwrap_or_default()),
            Role::Assistant => messages.assistant(content.unwrap_or_default()),
        };
    }
    Ok(messages)
}

impl fmt::Debug for Prompt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prompt")
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}

impl Server {
    /// The prompts, in the order that they are listed.
    pub fn prompts(&self) -> &[Prompt] {
        &self.0.prompts
    }

    /// Offers these prompts too. Each takes the place of any that has its name.
    #[must_use]
    pub fn with_prompts(self, prompts: impl IntoIterator<Item = Prompt>) -> Self {
        prompts.into_iter().fold(self, |server, prompt| {
            server.with_needs_of(&prompt.tool).edit(|server| {
                match (server.prompts.iter_mut()).find(|it| it.name() == prompt.name()) {
                    Some(earlier) => *earlier = prompt,
                    None => server.prompts.push(prompt),
                }
            })
        })
    }

    /// Gets a prompt in this process, with the hooks, checks and timeout that a client meets.
    ///
    /// # Errors
    ///
    /// Whatever a client would get as an error. An unknown name has the code `unknown_prompt`.
    pub async fn get_prompt(
        &self,
        name: &str,
        arguments: impl Serialize,
        cx: &Context,
    ) -> Result<Messages, ToolError> {
        let arguments = serde_json::to_vec(&arguments)?;
        let outcome = self.dispatch_prompt(name, arguments, cx.child()).await;
        outcome.result.map(Reply::into_messages)
    }

    pub(super) fn find_prompt(&self, name: &str) -> Result<&Prompt, ToolError> {
        let found = self.prompts().iter().find(|it| it.name() == name);
        found.ok_or_else(|| {
            let known = self.prompts().iter().map(Prompt::name);
            ToolError::new("unknown_prompt", names::unknown("prompt", name, known))
        })
    }

    pub(super) async fn dispatch_prompt(
        &self,
        name: &str,
        arguments: Vec<u8>,
        cx: Context,
    ) -> Outcome {
        match self.find_prompt(name) {
            Ok(prompt) => self.run_tool(&prompt.tool, arguments, cx).await,
            Err(error) => Outcome::failed(self.refuse(Method::GetPrompt, error, &cx)),
        }
    }
}
