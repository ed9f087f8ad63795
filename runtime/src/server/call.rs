//! One call, from its arguments' bytes to its outcome. Every transport leads here.
//!
//! ```text
//! span → normalize → hooks → authorize → check → handle → check output → reply
//! ```

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::future::pending;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, OptionFuture};
use serde_json::Value;
use tokio::sync::{Semaphore, oneshot};
use toolspec_core::dialect::drop_nulls;
use toolspec_core::outdated::{Uses, tool_renamed};
use toolspec_core::{Repair, count_values, from_text, repair};
use tracing::Instrument;

use super::context::Context;
use super::error::ToolError;
use super::method::Method;
use super::names::UnknownTool;
use super::outcome::Outcome;
use super::reply::{Output, Reply};
use super::telemetry::Telemetry;
use super::telemetry::call::CallRecord;
use super::telemetry::envelope::Envelope;
use super::tool::{Running, Tool};
use super::{log, runtimes};
use crate::refusal::Refusal;
use crate::value;

/// How long the answer to an interrupted call waits for a hook. The hook itself runs on.
pub(super) const HOOK_GRACE: Duration = Duration::from_millis(250);

/// Arguments with more values are checked as they were sent. No model writes so many, and parsing
/// them once more would double their memory.
const NORMALIZED_VALUES: usize = 200_000;

tokio::task_local! {
    /// Set while a handler runs: the semaphore of which it holds a permit.
    static TURN: Arc<Semaphore>;
}

type Hook = Arc<dyn Fn(Call) -> BoxFuture<'static, Result<Reply, ToolError>> + Send + Sync>;

/// The settings that a server applies to every call.
#[derive(Clone)]
pub(super) struct Pipeline {
    /// Whether the client sends null for a field that it would leave out.
    pub null_is_absent: bool,
    pub repair: bool,
    pub ignore_keys: Vec<&'static str>,
    pub hooks: Vec<Hook>,
    /// One permit for each handler that may run.
    pub permits: Arc<Semaphore>,
    pub telemetry: Arc<Telemetry>,
}

impl Pipeline {
    pub fn new(max_calls: usize) -> Self {
        Self {
            null_is_absent: false,
            repair: false,
            ignore_keys: Vec::new(),
            hooks: Vec::new(),
            permits: Arc::new(Semaphore::new(max_calls)),
            telemetry: Arc::default(),
        }
    }

    /// Makes a call, and logs and records it. Dropping the future cancels the call.
    ///
    /// The steps after normalizing are in [`Call::run`], because a hook decides whether they run.
    pub async fn call(
        self: &Arc<Self>,
        tool: Result<&Tool, UnknownTool>,
        mut arguments: Vec<u8>,
        cx: Context,
    ) -> Outcome {
        let started = Instant::now();
        let _cancel_at_end = cx.token().drop_guard_ref();
        // An unknown name is the client's own text, so it stays out of the span and the log.
        let name = tool.as_ref().ok().map(|tool| tool.name());
        let method = tool.as_ref().map_or(Method::CallTool, |tool| tool.0.method);
        let span = method.span(name);
        let mut record = self.record(method, name, &cx);
        if let Some(record) = &record {
            cx.set_operation(record.operation());
        }
        let steps = async {
            let tool = match tool {
                Ok(tool) => tool,
                Err(unknown) => return Outcome::failed(ToolError::unknown_tool(&unknown)),
            };
            // What a handler sends has come through no client.
            let Uses {
                repairs, refusal, ..
            } = match cx.nesting() {
                0 => {
                    let uses = self.normalize(tool, &mut arguments);
                    if let Some(record) = &record {
                        let is_deprecated =
                            tool.0.outdated.as_ref().is_some_and(|it| it.deprecated);
                        record.normalized(&uses, tool.0.called_as, is_deprecated);
                    }
                    uses
                }
                _ => {
                    convert_text(tool, &mut arguments);
                    Uses::default()
                }
            };
            let call = Call {
                pipeline: Arc::clone(self),
                tool: tool.clone(),
                arguments,
                refusal: refusal.map(Refusal::new),
                cx: cx.clone(),
                hooks_passed: 0,
                is_nested: cx.nesting() > 0
                    || TURN.try_with(|held| Arc::ptr_eq(held, &self.permits)) == Ok(true),
            };
            let result = (call.run().await)
                .map_err(|error| error.of_tool(tool.name()).of_kind(method.noun()));
            Outcome { result, repairs }
        };
        let mut outcome = steps.instrument(span).await;
        // Before masking, which can drop a refusal's issues.
        if let Some(record) = &mut record {
            record.ended(outcome.result.as_ref().err());
        }
        outcome.result = outcome.result.map_err(ToolError::masked);
        log::call(method, name, &cx, started, &outcome);
        outcome
    }

    /// Begins the record of a call, if there are metrics or traces.
    pub fn record(
        &self,
        method: Method,
        name: Option<&'static str>,
        cx: &Context,
    ) -> Option<CallRecord> {
        let envelope = Envelope {
            id: None,
            resource_uri: None,
            meta: cx.meta(),
            http: cx.caller().http.as_deref(),
        };
        CallRecord::start(&self.telemetry, (method, name), envelope, cx.operation())
    }

    /// Replaces old names in `arguments`, reads them in the client's dialect, and then repairs them
    /// if repair is on and they need it.
    pub fn normalize<'t>(&self, tool: &'t Tool, arguments: &mut Vec<u8>) -> Uses<'t> {
        let mut uses = Uses::default();
        let Some(outdated) = &tool.0.outdated else {
            uses.repairs = self.repair(tool, arguments);
            return uses;
        };
        uses.repairs
            .extend((tool.0.called_as).map(|old| tool_renamed(old, tool.name())));
        outdated.update(arguments, &mut uses);
        let repairs = self.repair(tool, arguments);
        // Repair uncovers the old names in an object that was sent as a string.
        if !repairs.is_empty() {
            uses.repairs.extend(repairs);
            outdated.update(arguments, &mut uses);
            uses.repairs.extend(self.repair(tool, arguments));
        }
        log::deprecated(tool.name(), outdated.deprecated, &uses.deprecated);
        uses
    }

    fn repair(&self, tool: &Tool, arguments: &mut Vec<u8>) -> Vec<Repair> {
        if (self.null_is_absent || self.repair) && count_values(arguments) > NORMALIZED_VALUES {
            return Vec::new();
        }
        convert_text(tool, arguments);
        tool.0.input.with(|shape| {
            if self.null_is_absent
                && let Some(plain) = drop_nulls(shape, arguments)
            {
                *arguments = plain;
            }
            if self.repair
                && let Some((repaired, repairs)) = repair(shape, arguments, &self.ignore_keys)
            {
                *arguments = repaired;
                return repairs;
            }
            Vec::new()
        })
    }
}

/// A call on its way to its handler, as a [hook](crate::Server::hook) sees it.
pub struct Call {
    pipeline: Arc<Pipeline>,
    tool: Tool,
    arguments: Vec<u8>,
    /// Given in place of the checks' verdict, so that hooks and scopes come first.
    refusal: Option<Refusal>,
    cx: Context,
    hooks_passed: usize,
    /// Whether a handler of the same server made it. It then runs in that handler's turn, or all
    /// the handlers could come to wait for each other.
    is_nested: bool,
}

impl Call {
    /// What the client asked for: `tools/call`, `prompts/get`, `resources/read`,
    /// `resources/subscribe` or `completion/complete`.
    pub fn method(&self) -> &'static str {
        self.tool.0.method.name()
    }

    /// The name of the tool, or for another [`method`](Self::method) of the prompt or resource.
    pub fn tool(&self) -> &'static str {
        self.tool.name()
    }

    /// Whether the tool is annotated `readOnlyHint: true`.
    pub fn is_read_only(&self) -> bool {
        self.tool.is_read_only()
    }

    /// The arguments' JSON text: with current names, and repaired if repair is on, but not yet checked.
    pub fn arguments(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.arguments)
    }

    /// The context that the handler will get.
    pub fn context(&self) -> &Context {
        &self.cx
    }

    /// Goes on with the call: any further hooks, the checks, then the handler.
    ///
    /// # Errors
    ///
    /// Every way that a call can fail, with timeouts, panics and cancellation among them.
    pub async fn run(mut self) -> Result<Reply, ToolError> {
        let cx = self.cx.clone();
        if let Some(hook) = self.pipeline.hooks.get(self.hooks_passed).cloned() {
            self.hooks_passed += 1;
            return tokio::select! {
                biased;
                result = isolate(async move { hook(self).await }) => result,
                () = cx.cancelled().then(|()| runtimes::sleep(HOOK_GRACE)) => Err(cx.interruption()),
            };
        }

        authorize(&self.tool, &cx)?;

        let (tool, permits) = (self.tool.clone(), Arc::clone(&self.pipeline.permits));
        let turn = (!self.is_nested).then(|| Arc::clone(&permits).acquire_owned());
        let handled = OptionFuture::from(turn).then(|permit| {
            let work = async move {
                // Held until the handler ends, so that one that blocks past its timeout still counts.
                let _permit = permit;
                self.handle().await
            };
            // A binding never blocks, so it needs no task of its own.
            match tool.is_bound() {
                true => catch_panic(work).left_future(),
                false => isolate(TURN.scope(permits, work)).right_future(),
            }
        });
        tokio::select! {
            biased;
            () = cx.cancelled() => Err(cx.interruption()),
            result = handled => result,
            limit = expiry(tool.0.timeout) => {
                cx.interrupt(tool.timed_out(limit));
                Err(cx.interruption())
            }
        }
    }

    /// Checks the arguments, runs the handler, and checks what it gives.
    async fn handle(self) -> Result<Reply, ToolError> {
        let (tool, cx) = (&self.tool.0, &self.cx);
        if cx.is_cancelled() {
            return Err(cx.interruption());
        }
        let running = (self.refusal).map_or_else(|| (tool.start)(&self.arguments, cx.clone()), Err);
        drop(self.arguments);
        let output = until_cancelled(running.map_err(ToolError::refused)?, cx).await?;
        let reply = match &tool.output {
            Some(shape) => shape.with(|shape| Reply::typed(output, shape))?,
            None => Reply::untyped(output),
        };
        tool.result_limit.apply(reply.and(cx.take_attached()))
    }
}

impl fmt::Debug for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call")
            .field("tool", &self.tool())
            .finish_non_exhaustive()
    }
}

/// Reads the arguments of a prompt or a resource, which MCP carries as text.
fn convert_text(tool: &Tool, arguments: &mut Vec<u8>) {
    if tool.0.method.takes_text()
        && let Ok(Ok(Value::Object(mut texts))) = str::from_utf8(arguments).map(value::parse)
    {
        tool.0.input.with(|shape| from_text(shape, &mut texts));
        *arguments = Value::Object(texts).to_string().into();
    }
}

fn authorize(tool: &Tool, cx: &Context) -> Result<(), ToolError> {
    match cx.identity() {
        Some(caller) if !tool.admits(caller) => {
            let (noun, scopes) = (tool.0.method.noun(), tool.0.scopes.join(", "));
            let message = format!("This {noun} needs the scopes: {scopes}.");
            Err(ToolError::new("insufficient_scope", message))
        }
        _ => Ok(()),
    }
}

/// Drives a handler, and drops it when its call is cancelled.
async fn until_cancelled(mut running: Running, cx: &Context) -> Result<Output, ToolError> {
    tokio::select! {
        biased;
        result = &mut running => result,
        () = cx.cancelled() => {
            // One more poll lets a handler that waits on `cancelled` see it.
            running.now_or_never();
            Err(cx.interruption())
        }
    }
}

/// Runs users' code as a task of its own. The caller can then answer on time while that task
/// blocks, and a panic in it is an error like any other.
fn isolate(
    work: impl Future<Output = Result<Reply, ToolError>> + Send + 'static,
) -> impl Future<Output = Result<Reply, ToolError>> + Send {
    let (sender, receiver) = oneshot::channel();
    // Nobody listens for a call that was cancelled or timed out.
    let work = catch_panic(work).map(|result| drop(sender.send(result)));
    runtimes::spawn_user_code(work.in_current_span());
    receiver.map(|result| result.unwrap_or_else(|_| Err(ToolError::shutting_down())))
}

fn catch_panic<T>(
    work: impl Future<Output = Result<T, ToolError>>,
) -> impl Future<Output = Result<T, ToolError>> {
    let caught = AssertUnwindSafe(work).catch_unwind();
    caught.map(|result| result.unwrap_or_else(|payload| Err(panicked(&*payload))))
}

fn panicked(payload: &(dyn Any + Send)) -> ToolError {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let message = formatted.or_else(|| payload.downcast_ref::<&str>().copied());
    ToolError::internal(format!(
        "panicked: {}",
        message.unwrap_or("with no message")
    ))
}

async fn expiry(timeout: Option<Duration>) -> Duration {
    let Some(limit) = timeout else {
        return pending().await;
    };
    runtimes::sleep(limit).await;
    limit
}
