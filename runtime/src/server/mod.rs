//! The MCP server.
//!
//! A call arrives through [`stdio`], HTTP, [`cli`] or [`Server::call`], and all of them lead to
//! [`call`], which repairs and checks the arguments, runs the hooks and supervises the handler.
//! rmcp speaks the protocol, through [`handler`].

mod builder;
mod call;
mod catalog;
mod cli;
mod content;
mod context;
mod dialect;
mod elicit;
mod error;
mod executor;
mod form;
mod handler;
#[cfg(feature = "http")]
mod http;
mod identity;
mod log;
#[cfg(feature = "rmcp-3")]
mod mount;
mod reply;
mod revision;
mod signal;
mod stdio;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use serde::Serialize;
use tokio::sync::Semaphore;

pub use self::builder::{ServerBuilder, ServerSpec, ToolSpec};
pub use self::call::Call;
use self::call::Hook;
use self::catalog::Catalog;
pub use self::catalog::UnknownTool;
pub use self::content::Content;
pub use self::context::Context;
pub use self::elicit::Answer;
pub use self::error::ToolError;
#[cfg(feature = "oauth")]
pub use self::http::OAuth;
#[cfg(feature = "http")]
pub use self::http::{HttpOptions, HttpService};
pub use self::identity::Identity;
pub use self::reply::Reply;

/// A project's tools and their handlers, ready to serve. The generated `server` function makes one.
///
/// Clones are cheap, and share the handlers and the limit on calls.
#[derive(Clone)]
pub struct Server(Arc<Inner>);

#[derive(Clone)]
struct Inner {
    spec: ServerSpec,
    catalog: Catalog,
    /// Whether the client sends null for a field that it would leave out.
    null_is_absent: bool,
    hooks: Vec<Hook>,
    limits: Limits,
    /// One permit for each handler that may run.
    permits: Arc<Semaphore>,
}

/// What bounds a server on every transport.
#[derive(Clone, Copy, Debug)]
struct Limits {
    message_bytes: usize,
    calls: usize,
    grace: Duration,
}

impl Limits {
    const DEFAULT: Self = Self {
        message_bytes: 16 << 20,
        calls: 256,
        grace: Duration::from_secs(10),
    };
}

impl Server {
    fn new(spec: ServerSpec, catalog: Catalog) -> Self {
        Self(Arc::new(Inner {
            spec,
            catalog,
            null_is_absent: false,
            hooks: Vec::new(),
            limits: Limits::DEFAULT,
            permits: Arc::new(Semaphore::new(Limits::DEFAULT.calls)),
        }))
    }

    fn edit(mut self, change: impl FnOnce(&mut Inner)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// Runs `hook` around every call, on any transport, before the arguments are checked.
    ///
    /// The hook lets the call go on with [`Call::run`], or refuses it by returning an error. Of
    /// several hooks, the first one added is the outermost.
    #[must_use]
    pub fn hook<F, Fut>(self, hook: F) -> Self
    where
        F: Fn(Call) -> Fut + Send + Sync + 'static,
        Fut: Future<Output = Result<Reply, ToolError>> + Send + 'static,
    {
        self.edit(|server| server.hooks.push(Arc::new(move |call| hook(call).boxed())))
    }

    /// Whether mangled arguments are mended, whatever the spec's `server.repair` says.
    #[must_use]
    pub fn repair(self, repair: bool) -> Self {
        self.edit(|server| server.spec.repair = repair)
    }

    /// Keeps only the tools named. The others are neither listed nor callable.
    ///
    /// # Errors
    ///
    /// When a name is not one of this server's tools.
    pub fn only(self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, UnknownTool> {
        let catalog = self.0.catalog.only(names)?;
        Ok(self.edit(|server| server.catalog = catalog))
    }

    /// Keeps only the tools that are annotated `readOnlyHint: true`.
    #[must_use]
    pub fn read_only(self) -> Self {
        self.edit(|server| server.catalog = server.catalog.filter(|tool| tool.spec.read_only))
    }

    /// The size of the largest message that is read. The default is 16 MiB.
    #[must_use]
    pub fn max_message_bytes(self, bytes: usize) -> Self {
        self.edit(|server| server.limits.message_bytes = bytes)
    }

    /// How many handlers run at once, and never fewer than one. Further calls wait their turn. The
    /// default is 256.
    #[must_use]
    pub fn max_calls(self, calls: usize) -> Self {
        self.edit(|server| {
            server.limits.calls = calls.clamp(1, Semaphore::MAX_PERMITS);
            server.permits = Arc::new(Semaphore::new(server.limits.calls));
        })
    }

    /// How long accepted calls may go on once the server is asked to stop. The default is 10 seconds.
    #[must_use]
    pub fn grace(self, grace: Duration) -> Self {
        self.edit(|server| server.limits.grace = grace)
    }

    /// Calls a tool in this process, with the hooks, checks and timeout that a client's call meets.
    ///
    /// # Errors
    ///
    /// Whatever a client would get as an error. An unknown name has the code `unknown_tool`.
    ///
    /// # Panics
    ///
    /// Outside a tokio runtime.
    pub async fn call(&self, tool: &str, arguments: impl Serialize) -> Result<Reply, ToolError> {
        self.call_with(tool, arguments, &Context::default()).await
    }

    /// [`call`](Self::call), with the identity, `_meta` and answers that `cx` was given.
    ///
    /// # Errors
    ///
    /// As for [`call`](Self::call).
    pub async fn call_with(
        &self,
        tool: &str,
        arguments: impl Serialize,
        cx: &Context,
    ) -> Result<Reply, ToolError> {
        let arguments = serde_json::to_vec(&arguments)?;
        self.dispatch(tool, arguments, cx.child()).await.result
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("name", &self.0.spec.name)
            .field("tools", &self.0.catalog.names().collect::<Vec<_>>())
            .field("limits", &self.0.limits)
            .finish_non_exhaustive()
    }
}
