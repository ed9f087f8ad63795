//! How generated code describes a server.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;

use super::{Catalog, Content, Context, Identity, Reply, Server, ToolError};
use crate::__private::StaticShape;
use crate::{Refusal, SpecType};

/// The spec's `server` section.
#[derive(Clone, Copy, Debug)]
pub struct ServerSpec {
    /// The server's name.
    pub name: &'static str,
    /// Its version.
    pub version: &'static str,
    /// A name for people.
    pub title: Option<&'static str>,
    /// Advice for the model.
    pub instructions: Option<&'static str>,
    /// Whether mangled arguments are mended.
    pub repair: bool,
    /// Top-level keys that repair removes.
    pub ignore_keys: &'static [&'static str],
}

/// What the spec says of one tool.
#[derive(Clone, Copy, Debug)]
pub struct ToolSpec {
    /// Its name on the wire.
    pub name: &'static str,
    /// Its entry in `tools/list`, as compact JSON.
    pub definition: &'static str,
    /// How long a call may take.
    pub timeout: Option<Duration>,
    /// The scopes that an authenticated caller must hold.
    pub scopes: &'static [&'static str],
    /// Whether it is annotated `readOnlyHint: true`.
    pub read_only: bool,
}

type Running = BoxFuture<'static, Result<Reply, ToolError>>;
type Start = dyn Fn(&[u8], Context) -> Result<Running, Refusal> + Send + Sync;

/// A tool and its handler, with their types erased.
#[derive(Clone)]
pub(super) struct Tool {
    pub spec: ToolSpec,
    /// What is listed, as compact JSON.
    pub definition: Cow<'static, str>,
    /// What repair knows of the arguments.
    pub shape: StaticShape,
    /// Checks arguments, and writes out what the handler would get.
    pub normalize: fn(&[u8]) -> Result<String, Refusal>,
    /// Checks arguments, and calls the handler with them.
    pub start: Arc<Start>,
}

impl Tool {
    /// Whether `caller` holds every scope that the spec names.
    pub fn admits(&self, caller: &Identity) -> bool {
        self.spec.scopes.iter().all(|scope| caller.has_scope(scope))
    }
}

/// What a handler may return.
pub trait IntoReply {
    /// Fails when the value breaks its spec.
    fn into_reply(self) -> Result<Reply, ToolError>;
}

impl IntoReply for Content {
    fn into_reply(self) -> Result<Reply, ToolError> {
        Ok(Reply::untyped(self))
    }
}

impl<T: SpecType> IntoReply for T {
    fn into_reply(self) -> Result<Reply, ToolError> {
        Reply::typed(self.to_json())
    }
}

/// Arguments are not checked again, since constraints see a value before its defaults are filled.
fn written(json: serde_json::Result<String>) -> Result<String, Refusal> {
    json.map_err(|error| Refusal::at("$", "type", error))
}

/// Gathers a server's tools.
pub struct ServerBuilder<H> {
    spec: ServerSpec,
    handlers: Arc<H>,
    tools: Vec<Tool>,
}

impl<H: Send + Sync + 'static> ServerBuilder<H> {
    /// A server with no tools yet.
    pub fn new(spec: ServerSpec, handlers: H) -> Self {
        Self {
            spec,
            handlers: Arc::new(handlers),
            tools: Vec::new(),
        }
    }

    /// Adds a tool. This is all the code that is compiled once for each tool, so it stays small.
    #[must_use]
    pub fn tool<A, O, Fut>(mut self, spec: ToolSpec, handler: fn(Arc<H>, A, Context) -> Fut) -> Self
    where
        A: SpecType,
        O: IntoReply,
        Fut: Future<Output = Result<O, ToolError>> + Send + 'static,
    {
        let handlers = Arc::clone(&self.handlers);
        self.tools.push(Tool {
            spec,
            definition: Cow::Borrowed(spec.definition),
            shape: A::SHAPE,
            normalize: |arguments| written(serde_json::to_string(&A::from_json(arguments)?)),
            start: Arc::new(move |arguments, cx| {
                let running = handler(Arc::clone(&handlers), A::from_json(arguments)?, cx);
                Ok(Box::pin(async move { running.await?.into_reply() }))
            }),
        });
        self
    }

    /// The server, which lists its tools in the order that they were added.
    pub fn build(self) -> Server {
        Server::new(self.spec, Catalog::new(self.tools))
    }
}
