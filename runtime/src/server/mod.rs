//! The MCP server.
//!
//! A [`Server`] is a list of [`Tool`]s and their settings. [`stdio`] and HTTP frame messages,
//! [`protocol`] decodes and answers them, and every call ends up in [`call`].

#[cfg(feature = "bindings")]
pub(crate) mod binding;
#[cfg(feature = "bindings")]
mod bound;
pub(crate) mod builder;
pub(crate) mod call;
mod catalog;
mod cli;
mod client;
pub(crate) mod completion;
pub(crate) mod content;
pub(crate) mod context;
mod current;
mod dialect;
pub(crate) mod elicit;
pub(crate) mod env;
pub(crate) mod error;
mod form;
#[cfg(feature = "http")]
pub(crate) mod http;
pub(crate) mod identity;
pub(crate) mod info;
mod limits;
#[cfg(feature = "loaded")]
pub(crate) mod loaded;
mod log;
pub(crate) mod messages;
mod method;
#[cfg(feature = "http")]
mod mirrored;
#[cfg(feature = "rmcp-3")]
mod mount;
pub(crate) mod names;
pub(crate) mod nested;
mod outcome;
pub(crate) mod prompts;
mod protocol;
mod readiness;
pub(crate) mod reply;
mod request;
mod request_state;
pub(crate) mod resources;
mod result_limit;
mod revision;
mod runtimes;
mod secret;
mod signal;
mod sources;
mod stdio;
mod subscriptions;
// With fewer features, parts of each record go unread.
#[cfg_attr(
    not(all(
        feature = "http",
        feature = "otel",
        feature = "command-bindings",
        feature = "http-bindings"
    )),
    allow(dead_code, unused_variables)
)]
pub(crate) mod telemetry;
#[cfg(any(feature = "http-bindings", feature = "oauth", feature = "otel"))]
mod tls;
pub(crate) mod tool;
#[cfg(feature = "otel")]
mod traces;

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fmt, io};

use futures_util::FutureExt;
use serde::Serialize;
use tokio::sync::Semaphore;

use self::call::{Call, Pipeline};
use self::catalog::Catalog;
use self::context::Context;
use self::env::{EnvError, EnvValues, Variable};
use self::error::ToolError;
use self::info::ServerInfo;
use self::limits::Limits;
use self::method::Method;
use self::names::{DuplicateTool, UnknownTool, intern};
use self::outcome::Outcome;
use self::prompts::Prompt;
use self::reply::Reply;
use self::request_state::StateKeys;
use self::resources::catalog::Resources;
use self::subscriptions::Subscribers;
use self::tool::{Needs, Tool};

/// Tools and their handlers, ready to serve. The generated `server` function makes one, and so does
/// [`Server::new`].
///
/// Clones are cheap, and share the handlers and the limit on calls.
#[derive(Clone)]
pub struct Server(Arc<Inner>);

#[derive(Clone)]
struct Inner {
    info: ServerInfo,
    catalog: Catalog,
    prompts: Vec<Prompt>,
    resources: Resources,
    subscribers: Subscribers,
    pipeline: Arc<Pipeline>,
    limits: Limits,
    #[cfg(feature = "http")]
    http_wrappers: Vec<http::routes::Wrapper>,
    checks: Vec<Arc<readiness::Check>>,
    state_keys: StateKeys,
    env: EnvValues,
    #[cfg(feature = "bindings")]
    upstreams: binding::Upstreams,
}

impl Server {
    /// A server that lists `tools` in the order given. They may come from several other servers,
    /// and bring the variables and the private tools of their specs.
    ///
    /// # Errors
    ///
    /// When two tools have the same name.
    pub fn new(
        info: ServerInfo,
        tools: impl IntoIterator<Item = Tool>,
    ) -> Result<Self, DuplicateTool> {
        let tools: Vec<_> = tools.into_iter().collect();
        let mut env = EnvValues::default();
        Needs::of(&tools).for_each(|needs| env.declare(needs.variables));
        Ok(Self(Arc::new(Inner {
            info,
            catalog: Catalog::new(tools)?,
            env,
            #[cfg(feature = "bindings")]
            upstreams: binding::Upstreams::default(),
            prompts: Vec::new(),
            resources: Resources::default(),
            subscribers: Subscribers::default(),
            pipeline: Arc::new(Pipeline::new(Limits::DEFAULT.calls)),
            limits: Limits::DEFAULT,
            #[cfg(feature = "http")]
            http_wrappers: Vec::new(),
            checks: Vec::new(),
            state_keys: StateKeys::default(),
        })))
    }

    /// The name that clients are told: the spec's `server.name`.
    pub fn name(&self) -> &str {
        &self.0.info.name
    }

    /// The version that clients are told.
    pub fn version(&self) -> &str {
        &self.0.info.version
    }

    /// The name for people, if it has one.
    pub fn title(&self) -> Option<&str> {
        self.0.info.title.as_deref()
    }

    /// The advice for the model on the server as a whole, if it has any.
    pub fn instructions(&self) -> Option<&str> {
        self.0.info.instructions.as_deref()
    }

    /// The tools, in the order that they are listed. The server's hooks and limits are no part of
    /// them.
    pub fn tools(&self) -> &[Tool] {
        self.0.catalog.tools()
    }

    fn telemetry(&self) -> &Arc<telemetry::Telemetry> {
        &self.0.pipeline.telemetry
    }

    fn edit(mut self, change: impl FnOnce(&mut Inner)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    fn edit_pipeline(self, change: impl FnOnce(&mut Pipeline)) -> Self {
        self.edit(|server| change(Arc::make_mut(&mut server.pipeline)))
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
        self.edit_pipeline(|pipeline| {
            pipeline
                .hooks
                .push(Arc::new(move |call| hook(call).boxed()))
        })
    }

    /// Whether mangled arguments are repaired, whatever the spec's `server.repair` says.
    #[must_use]
    pub fn repair(self, repair: bool) -> Self {
        self.edit_pipeline(|pipeline| pipeline.repair = repair)
    }

    /// The top-level keys that [repair](Self::repair) removes, in place of the spec's
    /// `server.ignoreKeys`.
    #[must_use]
    pub fn ignore_keys(self, keys: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let keys = keys.into_iter().map(|key| intern(key.as_ref())).collect();
        self.edit_pipeline(|pipeline| pipeline.ignore_keys = keys)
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

    /// Keeps only the tools that are annotated `readOnlyHint: true`, and drops the resources that are
    /// bound to a command or to an HTTP method other than GET.
    #[must_use]
    pub fn read_only(self) -> Self {
        self.edit(|server| {
            server.catalog = server.catalog.filter(Tool::is_read_only);
            server.resources.keep_read_only();
        })
    }

    /// The size of the largest message that is read. The default is 16 MiB. A larger size also raises
    /// the limit on a message's values, to one for every 16 bytes.
    #[must_use]
    pub fn max_message_bytes(self, bytes: usize) -> Self {
        self.edit(|server| server.limits.message_bytes = bytes)
    }

    /// How many handlers run at once, and never fewer than one. Further calls wait their turn. The
    /// default is 256.
    #[must_use]
    pub fn max_calls(self, calls: usize) -> Self {
        let calls = calls.clamp(1, Semaphore::MAX_PERMITS);
        self.edit(|server| server.limits.calls = calls)
            .edit_pipeline(|pipeline| pipeline.permits = Arc::new(Semaphore::new(calls)))
    }

    /// How long accepted calls may go on once the server is asked to stop. The default is 10 seconds.
    #[must_use]
    pub fn grace(self, grace: Duration) -> Self {
        self.edit(|server| server.limits.grace = grace)
    }

    /// The secrets that protect `requestState`, which carries [the user's answers](Context::elicit)
    /// through the client. The first key signs, and each of them verifies. Every replica needs them.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](io::ErrorKind::InvalidInput) when there is no key, or one has under 32 bytes.
    pub fn state_keys(self, keys: impl IntoIterator<Item: AsRef<[u8]>>) -> io::Result<Self> {
        let keys = StateKeys::new(keys.into_iter().map(|key| key.as_ref().to_vec()).collect())?;
        Ok(self.edit(|server| server.state_keys = keys))
    }

    /// Reads more variables from the process's environment.
    #[doc(hidden)]
    #[must_use]
    pub fn declare_env(self, variables: &[Variable]) -> Self {
        self.edit(|server| server.env.declare(variables))
    }

    /// Gives the templates of the specs this value for a variable of their `env`, in place of the
    /// process's own. A test can so point a service at a mock.
    #[must_use]
    pub fn env(self, name: &str, value: &str) -> Self {
        self.edit(|server| server.env.set(name, value))
    }

    /// Checks the variables of the specs' `env`, which were read when the server was made. Serving
    /// begins with this, except in another server's router.
    ///
    /// # Errors
    ///
    /// When one that is needed is missing or empty, or a service cannot use its value.
    pub fn check_env(&self) -> Result<(), EnvError> {
        self.0.env.check()?;
        #[cfg(feature = "bindings")]
        self.check_services()?;
        Ok(())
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

    /// [`call`](Self::call), with the identity, headers, `_meta` and answers that `cx` was given.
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

    async fn dispatch(&self, tool: &str, arguments: Vec<u8>, cx: Context) -> Outcome {
        cx.enter(self);
        let tool = self.0.catalog.find(tool);
        self.0.pipeline.call(tool, arguments, cx).await
    }

    /// Calls the tool that stands for a prompt, a resource or a completion.
    async fn run_tool(&self, tool: &Tool, arguments: Vec<u8>, cx: Context) -> Outcome {
        cx.enter(self);
        self.0.pipeline.call(Ok(tool), arguments, cx).await
    }

    /// Takes in what a prompt or a resource needs from the specs that it comes from.
    fn with_needs_of(self, tool: &Tool) -> Self {
        let Some(needs) = &tool.0.needs else {
            return self;
        };
        self.edit(|server| {
            server.env.declare(needs.variables);
            server.catalog.add_private(&needs.private_tools);
        })
    }

    /// A server with nothing else is one of tools, even while it has none.
    fn offers_tools(&self) -> bool {
        !self.tools().is_empty() || (self.prompts().is_empty() && self.resources().is_empty())
    }

    fn has_completions(&self) -> bool {
        let of_prompts = self.prompts().iter().map(|it| &it.completers);
        let mut all = of_prompts.chain(self.resources().iter().map(|it| &it.completers));
        all.any(|completers| !completers.is_empty())
    }

    /// Logs and counts a call of something that the server does not have.
    fn refuse(&self, method: Method, error: ToolError, cx: &Context) -> ToolError {
        if let Some(mut record) = self.0.pipeline.record(method, None, cx) {
            record.ended(Some(&error));
        }
        log::call(
            method,
            None,
            cx,
            Instant::now(),
            &Outcome::failed(error.clone()),
        );
        error
    }

    /// The tools, then those that stand for the prompts and the resources.
    #[cfg(feature = "http")]
    fn callables(&self) -> impl Iterator<Item = &Tool> {
        let prompts = self.prompts().iter().map(|it| &it.tool);
        let resources = self.resources().iter().map(|it| &it.tool);
        self.tools().iter().chain(prompts).chain(resources)
    }

    /// Every scope that something needs, in order.
    #[cfg(feature = "http")]
    fn scopes(&self) -> Vec<&'static str> {
        let scopes = self.callables().flat_map(|tool| &tool.0.scopes).copied();
        Vec::from_iter(std::collections::BTreeSet::from_iter(scopes))
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("name", &self.0.info.name)
            .field("tools", &self.0.catalog.names().collect::<Vec<_>>())
            .field("limits", &self.0.limits)
            .finish_non_exhaustive()
    }
}
