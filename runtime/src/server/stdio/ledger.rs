//! What a connection owes its client: requests not yet answered, and answers not yet written.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{io, mem};

use rmcp::ErrorData;
use rmcp::model::{JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use tokio::io::{AsyncWrite, AsyncWriteExt};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use super::encode::encode;
use crate::server::handler::RawListing;
use crate::server::{Limits, ToolError, reply};

/// How many requests are accepted beyond those that may run. While they wait, the pings,
/// cancellations and answers to questions that follow them are still read. Each may come to
/// hold an answer that the client does not read, so they are few.
const BACKLOG: usize = 64;
/// Reading pauses while unanswered requests add up to this many of the largest message.
const LARGEST_MESSAGES: usize = 2;
/// Reading, and handlers' progress, pause while this much is waiting to be written.
const OUTPUT_BYTES: usize = 1 << 20;

/// The answers to a batch, which leave together once the last is in.
pub type Batch = Arc<Mutex<Vec<u8>>>;

/// An unanswered request.
pub struct Owed {
    pub bytes: usize,
    pub cancel: CancellationToken,
    pub listing: Option<RawListing>,
    pub batch: Option<Batch>,
}

pub struct Ledger {
    limits: Limits,
    state: Mutex<State>,
    /// Something was answered or written.
    settled: Notify,
    /// There is something for the writer to do.
    queued: Notify,
}

#[derive(Default)]
struct State {
    owed: HashMap<RequestId, Owed>,
    owed_bytes: usize,
    output: Vec<u8>,
    refusing: bool,
    closed: bool,
    discarding: bool,
}

impl Ledger {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            state: Mutex::default(),
            settled: Notify::new(),
            queued: Notify::new(),
        }
    }

    /// Takes on a request, or answers it at once with the reason why not.
    pub fn accept(&self, id: &RequestId, owed: Owed) -> bool {
        let mut state = self.state();
        let error = match (state.refusing, state.owed.entry(id.clone())) {
            (false, Entry::Vacant(entry)) => {
                let bytes = entry.insert(owed).bytes;
                state.owed_bytes += bytes;
                return true;
            }
            (false, _) => ErrorData::invalid_request("an unanswered request has this id", None),
            (true, _) => shutting_down(),
        };
        drop(state);
        self.send(JsonRpcMessage::error(error, Some(id.clone())), owed.batch);
        false
    }

    /// Answers a request, unless it has been cancelled.
    pub fn answer(&self, id: &RequestId, answer: ServerJsonRpcMessage) {
        self.change(|state| {
            if let Some(owed) = state.settle(id) {
                let tools = owed.listing.as_ref().and_then(|listing| listing.0.get());
                state.queue(answer, tools.map(|tools| &**tools), owed.batch);
            }
        });
    }

    /// Stops a request, which then gets no answer.
    pub fn cancel(&self, id: &RequestId) {
        self.change(|state| {
            if let Some(owed) = state.settle(id) {
                owed.cancel.cancel();
                if let Some(batch) = owed.batch {
                    state.release(batch);
                }
            }
        });
    }

    /// Sends a message that settles nothing.
    pub fn send(&self, message: ServerJsonRpcMessage, batch: Option<Batch>) {
        self.change(|state| state.queue(message, None, batch));
    }

    /// Lets go of a batch. The last to do so sends it.
    pub fn release(&self, batch: Batch) {
        self.change(|state| state.release(batch));
    }

    /// Waits until another message may be read.
    pub async fn room_to_read(&self) {
        let most_bytes = self.limits.message_bytes.saturating_mul(LARGEST_MESSAGES);
        self.until(|state| {
            state.owed.len() < self.limits.calls + BACKLOG
                && state.owed_bytes <= most_bytes
                && state.output.len() < OUTPUT_BYTES
        })
        .await;
    }

    pub async fn room_to_write(&self) {
        self.until(|state| state.output.len() < OUTPUT_BYTES).await;
    }

    pub async fn all_answered(&self) {
        self.until(|state| state.owed.is_empty()).await;
    }

    pub fn refuse_requests(&self) {
        self.state().refusing = true;
    }

    /// Answers whatever is left with an error, and lets the writer finish.
    pub fn close(&self) {
        self.change(|state| {
            for (id, owed) in mem::take(&mut state.owed) {
                owed.cancel.cancel();
                let error = JsonRpcMessage::error(shutting_down(), Some(id));
                state.queue(error, None, owed.batch);
            }
            state.closed = true;
        });
    }

    /// Writes all that has gathered since the last write, until the ledger is closed.
    pub async fn write_to(&self, mut output: impl AsyncWrite + Unpin) -> io::Result<()> {
        let mut lines = Vec::new();
        loop {
            self.queued.notified().await;
            let closed = {
                let mut state = self.state();
                mem::swap(&mut state.output, &mut lines);
                state.closed
            };
            self.settled.notify_waiters();
            output.write_all(&lines).await?;
            output.flush().await?;
            if closed {
                return Ok(());
            }
            lines.clear();
            lines.shrink_to(OUTPUT_BYTES);
        }
    }

    /// Nothing more will be written, so nothing should wait for that.
    pub fn discard_output(&self) {
        self.change(|state| state.discarding = true);
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn until(&self, holds: impl Fn(&State) -> bool) {
        while !holds(&self.state()) {
            // Made before looking again, so that it misses no change after that.
            let settled = self.settled.notified();
            if !holds(&self.state()) {
                settled.await;
            }
        }
    }

    fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state();
        change(&mut state);
        if state.discarding {
            state.output.clear();
        }
        drop(state);
        self.settled.notify_waiters();
        self.queued.notify_one();
    }
}

impl State {
    fn settle(&mut self, id: &RequestId) -> Option<Owed> {
        let owed = self.owed.remove(id)?;
        self.owed_bytes -= owed.bytes;
        Some(owed)
    }

    fn queue(&mut self, message: ServerJsonRpcMessage, tools: Option<&str>, batch: Option<Batch>) {
        let Some(batch) = batch else {
            encode(&mut self.output, message, tools);
            return self.output.push(b'\n');
        };
        let mut answers = batch.lock().unwrap_or_else(PoisonError::into_inner);
        let separator = if answers.is_empty() { b'[' } else { b',' };
        answers.push(separator);
        encode(&mut answers, message, tools);
        drop(answers);
        self.release(batch);
    }

    fn release(&mut self, batch: Batch) {
        let answers = Arc::into_inner(batch).and_then(|batch| batch.into_inner().ok());
        if let Some(answers) = answers.filter(|answers| !answers.is_empty()) {
            self.output.extend_from_slice(&answers);
            self.output.extend_from_slice(b"]\n");
        }
    }
}

fn shutting_down() -> ErrorData {
    let error = ToolError::shutting_down();
    ErrorData::internal_error(error.message().to_owned(), Some(reply::summary(&error)))
}
