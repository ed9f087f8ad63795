//! What a handler knows of its call.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::{fmt, mem};

use http::{HeaderMap, HeaderName, HeaderValue};
use rmcp::model::ProgressNotificationParam;
use serde_json::{Map, Value, json};
use tokio_util::sync::CancellationToken;

use super::Server;
use super::client::Client;
use super::content::Content;
use super::error::ToolError;
use super::identity::Identity;
use super::request::HttpRequest;
use super::request_state::StateSigner;
use super::revision::Revision;
use super::telemetry::operation::Operation;

/// A handler's view of its call: who made it, whether it is still wanted, and the way back to the
/// client. Clones belong to the same call.
///
/// `Context::default()` has no client behind it, for tests.
#[derive(Clone, Default)]
pub struct Context(Arc<Inner>);

#[derive(Default)]
struct Inner {
    caller: Caller,
    cancel: CancellationToken,
    /// Why the server itself ended the call.
    interruption: OnceLock<ToolError>,
    attached: Mutex<Content>,
    /// Set when a server takes the call.
    server: OnceLock<Server>,
    /// Set then too, if the server has metrics or traces.
    operation: OnceLock<Arc<Operation>>,
    /// How many calls of [`Context::call`] led to this one.
    nesting: usize,
}

/// What came with a call, beside its arguments.
#[derive(Clone, Default)]
pub(super) struct Caller {
    pub identity: Option<Identity>,
    pub http: Option<Arc<HttpRequest>>,
    pub meta: Map<String, Value>,
    /// The user's answers so far, by the key of their question, each an MCP `ElicitResult`.
    pub answers: Map<String, Value>,
    /// Present when a question would end the call, with the answers as its `requestState`.
    pub signer: Option<Arc<StateSigner>>,
    pub client: Option<Client>,
    /// The request or the call that makes this call, for metrics and traces.
    pub within: Option<Arc<Operation>>,
}

impl Context {
    /// The authenticated caller, if the transport has one.
    pub fn identity(&self) -> Option<&Identity> {
        self.caller().identity.as_ref()
    }

    /// The request's `_meta`, such as its `traceparent`.
    pub fn meta(&self) -> &Map<String, Value> {
        &self.caller().meta
    }

    /// A header of the HTTP request that carried the call. `name` may be in any letter case.
    ///
    /// It is `None` over stdio, and for a header that is missing, repeated or not UTF-8. A header is
    /// the client's word, unless a proxy or a layer of yours has set or checked it.
    ///
    /// ```
    /// use toolspec::{Context, ToolError};
    ///
    /// fn tenant(cx: &Context) -> Result<&str, ToolError> {
    ///     let missing = || ToolError::new("no_tenant", "Send one X-Tenant header.");
    ///     cx.header("X-Tenant").ok_or_else(missing)
    /// }
    ///
    /// let cx = Context::default().with_header("x-tenant", "acme");
    /// assert_eq!(tenant(&cx).unwrap(), "acme");
    /// ```
    pub fn header(&self, name: &str) -> Option<&str> {
        self.caller().http.as_ref()?.header(name)
    }

    /// Every header of the HTTP request, if the call came in one.
    pub fn headers(&self) -> Option<&HeaderMap> {
        Some(&self.caller().http.as_ref()?.headers)
    }

    /// The value of this type that middleware put in the HTTP request's extensions. Under
    /// `serve --http` there is always the [`SocketAddr`](std::net::SocketAddr) of the peer.
    pub fn extension<T: Send + Sync + 'static>(&self) -> Option<&T> {
        self.caller().http.as_ref()?.extensions.get()
    }

    /// Whether the call is over: cancelled, timed out, cut short by shutdown, or answered.
    ///
    /// A handler is then dropped at its next `.await`. Work that blocks, or that was spawned, has
    /// to look for itself.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancel.is_cancelled()
    }

    /// Waits until [`is_cancelled`](Self::is_cancelled).
    pub async fn cancelled(&self) {
        self.0.cancel.cancelled().await;
    }

    /// Tells the client how far the call has come, if it asked to know.
    ///
    /// MCP lets progress only grow, so a report that does not exceed the last one is dropped. A call
    /// made with [`call_with`](crate::Server::call_with) reports on the same scale.
    pub async fn progress(&self, done: f64, total: impl Into<Option<f64>>) {
        self.report(done, total.into(), None).await;
    }

    /// [`progress`](Self::progress), with a few words for the user.
    pub async fn progress_with(&self, done: f64, total: impl Into<Option<f64>>, message: &str) {
        self.report(done, total.into(), Some(message)).await;
    }

    /// Adds content to the result, after what the handler returns: an image beside a typed output,
    /// say. A call that fails sends none of it.
    pub fn attach(&self, content: impl Into<Content>) {
        let mut content = content.into();
        self.attached().0.append(&mut content.0);
    }

    /// For tests: a context whose caller is `identity`.
    #[must_use]
    pub fn with_identity(self, identity: Identity) -> Self {
        self.derive(|caller| caller.identity = Some(identity))
    }

    /// For tests: a context with one more key in its `_meta`.
    #[must_use]
    pub fn with_meta(self, key: &str, value: Value) -> Self {
        self.derive(|caller| {
            caller.meta.insert(key.to_owned(), value);
        })
    }

    /// For tests: a context whose HTTP request has this [header](Self::header).
    ///
    /// # Panics
    ///
    /// When HTTP does not allow the name or the value.
    #[must_use]
    pub fn with_header(self, name: &str, value: &str) -> Self {
        let name = HeaderName::try_from(name).expect("the name of an HTTP header");
        let value = HeaderValue::from_bytes(value.as_bytes()).expect("the value of an HTTP header");
        self.derive(|caller| {
            let request = Arc::make_mut(caller.http.get_or_insert_default());
            request.headers.insert(name, value);
        })
    }

    /// For tests: a context whose HTTP request has this [extension](Self::extension).
    #[must_use]
    pub fn with_extension(self, value: impl Clone + Send + Sync + 'static) -> Self {
        self.derive(|caller| {
            let request = Arc::make_mut(caller.http.get_or_insert_default());
            request.extensions.insert(value);
        })
    }

    /// For tests: a context whose user gives `value` when [asked](Self::elicit) under `key`, or
    /// declines when that is `None`.
    #[must_use]
    pub fn with_answer(self, key: &str, value: impl Into<Option<Value>>) -> Self {
        let answer = match value.into() {
            Some(value) => json!({ "action": "accept", "content": value }),
            None => json!({ "action": "decline" }),
        };
        self.derive(|caller| {
            caller.answers.insert(key.to_owned(), answer);
        })
    }

    pub(super) fn new(caller: Caller, cancel: CancellationToken) -> Self {
        Self(Arc::new(Inner {
            caller,
            cancel,
            interruption: OnceLock::new(),
            attached: Mutex::default(),
            server: OnceLock::new(),
            operation: OnceLock::new(),
            nesting: 0,
        }))
    }

    /// The context of a new call by the same caller, which ends when this one does.
    pub(super) fn child(&self) -> Self {
        Self::new(self.caller_within(), self.0.cancel.child_token())
    }

    /// The same, for a call within this one's server.
    pub(super) fn nested(&self) -> Self {
        self.copy(self.caller_within(), self.nesting() + 1)
    }

    pub(super) fn nesting(&self) -> usize {
        self.0.nesting
    }

    /// Tells the context which server has taken its call.
    pub(super) fn enter(&self, server: &Server) {
        self.0.server.get_or_init(|| server.clone());
    }

    pub(super) fn server(&self) -> Option<&Server> {
        self.0.server.get()
    }

    pub(super) fn caller(&self) -> &Caller {
        &self.0.caller
    }

    pub(super) fn set_operation(&self, operation: &Arc<Operation>) {
        // A call that does the work of a request has that request's operation already.
        let is_same = |it| Arc::ptr_eq(it, operation);
        if !self.operation().is_some_and(is_same) {
            self.0.operation.get_or_init(|| Arc::clone(operation));
        }
    }

    /// The operation that work done with this context is a part of.
    pub(super) fn operation(&self) -> Option<&Arc<Operation>> {
        self.0.operation.get().or(self.caller().within.as_ref())
    }

    pub(super) fn token(&self) -> &CancellationToken {
        &self.0.cancel
    }

    /// Ends the call with `error`, whatever the handler is doing.
    pub(super) fn interrupt(&self, error: ToolError) {
        self.0.interruption.get_or_init(|| error);
        self.0.cancel.cancel();
    }

    /// Interrupts the call once `event` happens. It never resolves, so it can be raced with the call.
    pub(super) async fn interrupt_after<T>(
        &self,
        event: impl Future<Output = ()>,
        error: fn() -> ToolError,
    ) -> T {
        event.await;
        self.interrupt(error());
        std::future::pending().await
    }

    /// Why a cancelled call ended.
    pub(super) fn interruption(&self) -> ToolError {
        let error = self.0.interruption.get().cloned();
        error.unwrap_or_else(ToolError::cancelled)
    }

    pub(super) fn take_attached(&self) -> Content {
        mem::take(&mut self.attached())
    }

    /// The caller, for a call that this one makes.
    fn caller_within(&self) -> Caller {
        Caller {
            within: self.operation().cloned(),
            ..self.caller().clone()
        }
    }

    fn derive(&self, change: impl FnOnce(&mut Caller)) -> Self {
        let mut caller = self.caller_within();
        change(&mut caller);
        self.copy(caller, self.nesting())
    }

    fn copy(&self, caller: Caller, nesting: usize) -> Self {
        Self(Arc::new(Inner {
            caller,
            cancel: self.0.cancel.child_token(),
            interruption: OnceLock::new(),
            attached: Mutex::default(),
            server: self.0.server.clone(),
            operation: OnceLock::new(),
            nesting,
        }))
    }

    fn attached(&self) -> MutexGuard<'_, Content> {
        self.0
            .attached
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    async fn report(&self, done: f64, total: Option<f64>, message: Option<&str>) {
        let Some(client) = &self.caller().client else {
            return;
        };
        let Some(progress) = &client.progress else {
            return;
        };
        let mut report = ProgressNotificationParam::new(progress.token.clone(), done);
        report.total = total.filter(|total| total.is_finite());
        if client.revision >= Revision::Mar2025 {
            report.message = message.map(str::to_owned);
        }
        let sending = async {
            let mut last = progress.last.lock().await;
            if done.is_finite() && done > *last {
                *last = done;
                client.channel.progress(report).await;
            }
        };
        self.token().run_until_cancelled(sending).await;
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("subject", &self.identity().map(Identity::subject))
            .field("cancelled", &self.is_cancelled())
            .finish_non_exhaustive()
    }
}
