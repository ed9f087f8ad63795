//! Sessions for the revisions that have a handshake: bounded, expiring, and each its opener's own.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use futures_util::{Stream, StreamExt, stream};
use http::StatusCode;
use hyper::body::Bytes;
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::call_stream::{CallStream, parse_event_id};
use super::events;
use super::response::{Rejection, Response};
use crate::server::identity::Identity;
use crate::server::protocol::outbox::Outbox;
use crate::server::protocol::serving::Serving;
use crate::server::protocol::session::Session;
use crate::server::revision::Revision;
use crate::server::runtimes;

pub const HEADER: &str = "mcp-session-id";

pub struct Sessions {
    most: usize,
    idle_timeout: Duration,
    open: Mutex<HashMap<String, Arc<OpenSession>>>,
}

/// A session that has an id.
pub struct OpenSession {
    pub session: Arc<Session>,
    id: String,
    /// The subject who opened it.
    owner: Option<String>,
    ended: CancellationToken,
    /// How many connections are waiting for a call's answer. Any request marks it as changed.
    waiting: watch::Sender<usize>,
    streams: Mutex<Streams>,
}

#[derive(Default)]
struct Streams {
    calls_begun: u64,
    /// A stream lives as long as its call runs, or a connection reads it.
    calls: HashMap<u64, Weak<CallStream>>,
    /// Ends the stream of the last GET. MCP sends each notification down only one.
    listener: CancellationToken,
}

impl Sessions {
    pub fn new(most: usize, idle_timeout: Duration) -> Arc<Self> {
        Arc::new(Self {
            most,
            idle_timeout,
            open: Mutex::default(),
        })
    }

    /// Gives `session` an id. With no room it gets none, and its client is served without, so
    /// filling the table locks nobody out.
    pub fn open(
        self: &Arc<Self>,
        session: Arc<Session>,
        owner: Option<&Identity>,
    ) -> Option<String> {
        let mut open = lock(&self.open);
        if open.len() >= self.most {
            tracing::warn!(target: "toolspec", "every session is in use: a client gets none");
            return None;
        }
        let id = Uuid::new_v4().to_string();
        let session = Arc::new(OpenSession {
            session,
            id: id.clone(),
            owner: owner.map(|owner| owner.subject().to_owned()),
            ended: CancellationToken::new(),
            waiting: watch::Sender::new(0),
            streams: Mutex::default(),
        });
        open.insert(id.clone(), Arc::clone(&session));
        let sessions = Arc::clone(self);
        runtimes::spawn(async move {
            let idle = session.idle_for(sessions.idle_timeout);
            session.ended.run_until_cancelled(idle).await;
            sessions.end(&session);
        });
        Some(id)
    }

    /// To anyone but its owner, a session does not exist.
    pub fn find(&self, id: &str, caller: Option<&Identity>) -> Result<Arc<OpenSession>, Rejection> {
        let session = lock(&self.open).get(id).cloned();
        let session = session
            .filter(|session| session.owner.as_deref() == caller.map(Identity::subject))
            .ok_or_else(|| Rejection::new(StatusCode::NOT_FOUND, "there is no such session"))?;
        session.waiting.send_modify(|_| {});
        Ok(session)
    }

    pub fn end(&self, session: &OpenSession) {
        lock(&self.open).remove(&session.id);
        session.ended.cancel();
        session.session.cancel_all();
    }
}

impl OpenSession {
    /// The response to a call whose messages go to `outbox`. The call is to hold on to the stream.
    pub fn stream_call(self: &Arc<Self>, outbox: Arc<Outbox>) -> (Response, Arc<CallStream>) {
        let mut streams = lock(&self.streams);
        streams.calls_begun += 1;
        let number = streams.calls_begun;
        let call = CallStream::new(number, outbox);
        if streams.calls.len() == streams.calls.capacity() {
            streams.calls.retain(|_, call| call.strong_count() > 0);
        }
        streams.calls.insert(number, Arc::downgrade(&call));
        drop(streams);

        // Older clients take an event with no data for a broken message.
        let primes = self.session.revision() >= Some(Revision::Nov2025);
        let priming = stream::iter(primes.then(|| call.priming_event()));
        let events = priming.chain(Arc::clone(&call).read_after(0));
        (self.awaited(events), call)
    }

    /// The rest of a call's stream, which is empty once the call is over.
    pub fn resume(self: &Arc<Self>, last_event_id: &str) -> Response {
        let rest = parse_event_id(last_event_id).and_then(|(index, number)| {
            let call = lock(&self.streams).calls.get(&number)?.upgrade()?;
            Some(call.read_after(index))
        });
        self.awaited(stream::iter(rest).flatten())
    }

    /// The stream of notifications that belong to no call.
    pub fn listen(self: &Arc<Self>, serving: &Serving) -> Response {
        let listener = self.ended.child_token();
        std::mem::replace(&mut lock(&self.streams).listener, listener.clone()).cancel();
        let events = events::until_stopping(self.session.notifications(), serving)
            .take_until(listener.cancelled_owned());
        // Most clients open this stream, so it holds a session only where it can have an event.
        match serving.server.may_reload() || !serving.server.get().resources().is_empty() {
            true => self.awaited(events),
            false => events::response(events),
        }
    }

    /// The session is not idle while a client reads this response.
    fn awaited(
        self: &Arc<Self>,
        events: impl Stream<Item = Bytes> + Send + Sync + 'static,
    ) -> Response {
        let waiter = self.waiter();
        events::response(events.inspect(move |_| {
            let _held = &waiter;
        }))
    }

    pub fn waiter(self: &Arc<Self>) -> Waiter {
        self.waiting.send_modify(|waiting| *waiting += 1);
        Waiter(Arc::clone(self))
    }

    async fn idle_for(&self, duration: Duration) {
        let mut waiting = self.waiting.subscribe();
        loop {
            let _ = waiting.wait_for(|&waiting| waiting == 0).await;
            if timeout(duration, waiting.changed()).await.is_err() {
                return;
            }
        }
    }
}

/// Keeps a session from being idle.
pub struct Waiter(Arc<OpenSession>);

impl Drop for Waiter {
    fn drop(&mut self) {
        self.0.waiting.send_modify(|waiting| *waiting -= 1);
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
