//! Tools from specs that were loaded at run time, which have shapes but no generated types.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use serde::de::Error;
use serde_json::Value;
use toolspec_core::content::{PromptData, ResourceData};
use toolspec_core::outdated::OutdatedNames;
use toolspec_core::table::SharedShape;

use super::context::Context;
use super::error::ToolError;
use super::names::intern;
use super::prompts::Prompt;
use super::reply::Output;
use super::resources::resource::Resource;
use super::tool::{Definition, Start, Tool, ToolShape};
use crate::value;

/// The arguments of a call to a loaded tool. They have passed its checks, and have their defaults.
#[derive(Clone, Debug)]
pub struct Arguments(String);

impl Arguments {
    /// The arguments as compact JSON.
    pub fn as_json(&self) -> &str {
        &self.0
    }

    /// The arguments as a JSON object.
    pub fn to_value(&self) -> Value {
        value::parse(&self.0).expect("checked arguments are JSON within serde_json's depth")
    }
}

impl Tool {
    /// A tool that is listed as `definition`, and whose calls are checked against `input` and
    /// `output`. The compiler's model has all three. Its calls get `not_implemented` until it has a
    /// [handler](Self::handler).
    ///
    /// # Errors
    ///
    /// When `definition` has no `name`, or no object as its `inputSchema`.
    pub fn new(
        definition: &Value,
        input: SharedShape,
        output: Option<SharedShape>,
    ) -> serde_json::Result<Self> {
        let name = definition["name"].as_str();
        let name = name.ok_or_else(|| Error::missing_field("name"))?;
        if !definition["inputSchema"].is_object() {
            return Err(Error::missing_field("inputSchema"));
        }
        let input = ToolShape::Loaded(input);
        let unwritten = |_, _| async { Err(ToolError::not_implemented()) };
        let tool = Self::of(
            intern(name),
            Definition::new(serde_json::to_string(definition)?),
            (input.clone(), output.map(ToolShape::Loaded)),
            ToolShape::normalized,
            start(input, unwritten),
        );
        Ok(tool.edit(|tool| tool.read_only = definition["annotations"]["readOnlyHint"] == true))
    }

    /// Has `handler` answer the tool's calls, in place of any handler that it had.
    #[must_use]
    pub fn handler<F, Fut>(self, handler: F) -> Self
    where
        F: Fn(Arguments, Context) -> Fut + Send + Sync + 'static,
        Fut: Future<Output = Result<Output, ToolError>> + Send + 'static,
    {
        self.edit(|tool| {
            tool.start = start(tool.input.clone(), handler);
            tool.validate = ToolShape::normalized;
            #[cfg(feature = "bindings")]
            drop(tool.binding.take());
        })
    }

    /// How long a call may take. By default there is no limit.
    #[must_use]
    pub fn timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        self.edit(|tool| tool.timeout = timeout.into())
    }

    /// The scopes that an authenticated caller must hold.
    #[must_use]
    pub fn scopes(self, scopes: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let scopes = scopes.into_iter().map(|scope| intern(scope.as_ref()));
        self.edit(|tool| tool.scopes = scopes.collect())
    }

    /// The old names that callers may still use, and the deprecated ones whose use is logged. The
    /// compiler's model has them.
    #[must_use]
    pub fn outdated_names(self, names: impl Into<Option<OutdatedNames>>) -> Self {
        self.edit(|tool| tool.outdated = names.into().map(Arc::new))
    }

    /// Whether the tool is kept for [calls from handlers](Context::call), and unknown to clients.
    #[must_use]
    pub fn private(self, private: bool) -> Self {
        self.edit(|tool| tool.is_private = private)
    }

    /// How much text a result may have. By default there is no limit.
    #[must_use]
    pub fn max_result_bytes(self, bytes: impl Into<Option<usize>>) -> Self {
        self.edit(|tool| tool.result_limit.bytes = bytes.into().unwrap_or(usize::MAX))
    }
}

impl Prompt {
    /// A prompt that is listed as `definition`, and has the input, scopes and timeout of `tool`.
    /// Unless `data` has its messages, the tool's handler gives them.
    ///
    /// # Errors
    ///
    /// When `definition` has no `name`.
    pub fn new(definition: &Value, tool: Tool, data: PromptData) -> serde_json::Result<Self> {
        Ok(Self::of(relisted(tool, definition)?, data))
    }
}

impl Resource {
    /// A resource that is listed as `definition`, and has the shapes, scopes and timeout of `tool`.
    /// Unless `data` has its content, the tool's handler or binding gives that.
    ///
    /// # Errors
    ///
    /// When `definition` has no `name`, or no `uri` or `uriTemplate` that can be matched.
    pub fn new(definition: &Value, tool: Tool, data: ResourceData) -> serde_json::Result<Self> {
        Self::of(relisted(tool, definition)?, data)
    }
}

fn relisted(tool: Tool, definition: &Value) -> serde_json::Result<Tool> {
    let name = definition["name"].as_str();
    let name = intern(name.ok_or_else(|| Error::missing_field("name"))?);
    let definition = Definition::new(definition.to_string());
    Ok(tool.edit(|tool| (tool.name, tool.definition) = (name, definition)))
}

fn start<F, Fut>(input: ToolShape, handler: F) -> Arc<Start>
where
    F: Fn(Arguments, Context) -> Fut + Send + Sync + 'static,
    Fut: Future<Output = Result<Output, ToolError>> + Send + 'static,
{
    Arc::new(move |arguments, cx| {
        let arguments = Arguments(input.normalized(arguments)?);
        Ok(handler(arguments, cx).boxed())
    })
}
