//! Makes a prompt or a resource of the tool that was added last.

use std::sync::Arc;

use toolspec_core::read::StaticShape;

use super::{ServerBuilder, ToolSpec, compiled};
use crate::server::completion::{Completers, Completion, Suggestions};
use crate::server::context::Context;
use crate::server::error::ToolError;
use crate::server::prompts::Prompt;
use crate::server::resources::resource::Resource;
use crate::server::tool::{Tool, ToolShape};

/// A field with `complete: true`, and its method.
type Completer<H> = (&'static str, fn(Arc<H>, Completion, Context) -> Suggestions);

const GENERATED: &str = "the compiler wrote this JSON";

impl<H: Send + Sync + 'static> ServerBuilder<H> {
    /// Adds a tool with no handler, to become a prompt or a resource whose content is in the spec.
    #[must_use]
    pub fn unhandled(
        mut self,
        spec: ToolSpec,
        input: StaticShape,
        output: Option<StaticShape>,
    ) -> Self {
        let start =
            Arc::new(|_: &[u8], _| Ok(Box::pin(async { Err(ToolError::not_implemented()) }) as _));
        self.tools
            .push(compiled(spec, input, output, ToolShape::normalized, start));
        self
    }

    /// `data` is the JSON of a `PromptData`.
    #[must_use]
    pub fn into_prompt(mut self, data: &str, completers: &[Completer<H>]) -> Self {
        let data = serde_json::from_str(data).expect(GENERATED);
        let mut prompt = Prompt::of(self.take_last(), data);
        self.add_completers(completers, &mut prompt.completers);
        self.prompts.push(prompt);
        self
    }

    /// `data` is the JSON of a `ResourceData`.
    #[must_use]
    pub fn into_resource(mut self, data: &str, completers: &[Completer<H>]) -> Self {
        let data = serde_json::from_str(data).expect(GENERATED);
        let mut resource = Resource::of(self.take_last(), data).expect(GENERATED);
        self.add_completers(completers, &mut resource.completers);
        self.resources.push(resource);
        self
    }

    fn take_last(&mut self) -> Tool {
        self.tools.pop().expect("generated code adds a tool first")
    }

    fn add_completers(&self, methods: &[Completer<H>], completers: &mut Completers) {
        for &(field, method) in methods {
            let handlers = Arc::clone(&self.handlers);
            completers.insert(field, move |typed, cx| {
                method(Arc::clone(&handlers), typed, cx)
            });
        }
    }
}
