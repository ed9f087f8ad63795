//! Reads a client's lines ahead of their answers, so that a cancellation or the end of input is seen.

use std::collections::VecDeque;
use std::future::pending;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::{Join, Ready, join, ready};
use futures_util::stream::{self, FuturesUnordered};
use futures_util::{FutureExt, Stream, StreamExt};
use rmcp::ErrorData;
use tokio::io::AsyncRead;
use tokio::time::{sleep, timeout};

use super::lines::{Line, Lines};
use super::load::Load;
use crate::server::error::ToolError;
use crate::server::limits::Limits;
use crate::server::protocol::batch::{Incoming, answer_together};
use crate::server::protocol::decode::{Fault, Message};
use crate::server::protocol::encode::Outgoing;
use crate::server::protocol::outbox::Outbox;
use crate::server::protocol::serving::Serving;
use crate::server::protocol::session::{Origin, PendingAnswer, Session, refuse};

/// How many requests are begun beyond the calls that may run. Each may come to hold an answer that
/// the client does not read, so they are few.
const SPARE_REQUESTS: usize = 64;
/// Reading pauses at the limits of a [`Load`]. After this long with no answer it goes on, and
/// refuses requests, since only a line that is yet to be read may end the wait.
const STALL_TIMEOUT: Duration = Duration::from_secs(10);

/// Takes requests until the input ends or the server is stopping, and then answers those in flight.
pub async fn serve(
    serving: &Arc<Serving>,
    input: impl AsyncRead + Unpin,
    outbox: &Arc<Outbox>,
) -> io::Result<()> {
    let limits = serving.server.get().0.limits;
    let session = Session::new(Arc::clone(serving), None);
    let mut connection = Connection {
        serving,
        session: &session,
        outbox,
        limits,
        input: pin!(decoded_lines(Lines::new(input, limits))),
        input_end: None,
        waiting: VecDeque::new(),
        begun: FuturesUnordered::new(),
        begun_requests: 0,
        load: Load::default(),
        is_stalled: false,
    };
    let serve_input = async {
        connection.run_while(|it| it.input_end.is_none()).await;
        // A file of calls ends long before the last has its turn, and loses none while they move.
        connection.is_stalled = false;
        let is_moving = |it: &Connection<'_, _>| it.load.requests > limits.calls && !it.is_stalled;
        connection.run_while(is_moving).await;
        match connection.is_stalled {
            true => Duration::ZERO,
            false => limits.grace,
        }
    };
    let grace = tokio::select! {
        biased;
        () = serving.stopping.cancelled() => limits.grace,
        grace = serve_input => grace,
        () = notify(&session, outbox) => limits.grace,
    };

    // Reading goes on meanwhile: for cancellations and the user's answers, and to refuse requests.
    serving.stopping.cancel();
    let draining = connection.run_while(Connection::has_unanswered);
    if timeout(grace, draining).await.is_err() {
        serving.grace_over.cancel();
        connection.run_while(Connection::has_unanswered).await;
    }
    connection.input_end.unwrap_or(Ok(()))
}

/// Never ends.
async fn notify(session: &Arc<Session>, outbox: &Outbox) {
    session.notifications().for_each(|it| outbox.send(it)).await;
}

/// As a stream, it loses nothing when a wait for the next line is given up.
fn decoded_lines(
    lines: Lines<impl AsyncRead + Unpin>,
) -> impl Stream<Item = io::Result<(Incoming, Load)>> {
    stream::try_unfold(lines, |mut lines| async move {
        let line = match lines.next().await? {
            Some(Line::Whole { text, values }) => {
                (Incoming::decode(text), Load::of_line(text.len(), values))
            }
            Some(Line::Refused { id, cause }) => {
                let fault = Fault::Invalid(id, ErrorData::invalid_request(cause, None).into());
                (Incoming::Single(Err(fault)), Load::of_line(0, 0))
            }
            None => return Ok(None),
        };
        Ok(Some((line, lines)))
    })
}

/// Any other message is answered at once, and so passes those that wait.
fn takes_time(message: &Message) -> bool {
    match message {
        Message::Request(it) => matches!(
            &*it.method,
            "tools/call"
                | "prompts/get"
                | "resources/read"
                | "resources/subscribe"
                | "completion/complete"
                | "subscriptions/listen"
        ),
        _ => false,
    }
}

struct Connection<'a, S> {
    serving: &'a Serving,
    session: &'a Arc<Session>,
    outbox: &'a Arc<Outbox>,
    limits: Limits,
    input: S,
    /// How the input ended, once it has.
    input_end: Option<io::Result<()>>,
    /// Lines that were accepted, and can be cancelled, but have not begun.
    waiting: VecDeque<(PendingAnswer, Load)>,
    begun: FuturesUnordered<Join<PendingAnswer, Ready<Load>>>,
    begun_requests: usize,
    /// Of the lines that are waiting and begun.
    load: Load,
    /// Whether nothing has been answered for too long, while nothing could be read.
    is_stalled: bool,
}

impl<S: Stream<Item = io::Result<(Incoming, Load)>> + Unpin> Connection<'_, S> {
    /// Passes on answers, begins the lines that wait, and takes more.
    async fn run_while(&mut self, condition: impl Fn(&Self) -> bool) {
        while condition(self) {
            let may_begin = !self.waiting.is_empty() && self.has_free_place();
            let may_read =
                self.input_end.is_none() && (self.load.is_within(&self.limits) || self.is_stalled);
            let patience = match self.input_end {
                Some(_) => self.limits.grace,
                None => STALL_TIMEOUT,
            };
            // A client that does not read is made to wait, and that is no stall.
            let outbox = self.outbox;
            tokio::select! {
                biased;
                Some((answer, load)) = self.begun.next() => self.finish(answer, load),
                () = outbox.room(), if may_begin => {
                    if let Some((answer, load)) = self.waiting.pop_front() {
                        self.begin(answer, load);
                    }
                }
                line = outbox.room().then(|()| self.input.next()), if may_read => match line {
                    Some(Ok((incoming, load))) => self.take_line(incoming, load),
                    end => {
                        self.input_end = Some(end.transpose().map(drop));
                        self.session.end_input();
                    }
                },
                () = outbox.room().then(|()| sleep(patience)), if !may_read && !self.is_stalled => {
                    self.is_stalled = true;
                }
                else => pending().await,
            }
        }
    }

    fn has_unanswered(&self) -> bool {
        !self.begun.is_empty() || !self.waiting.is_empty()
    }

    fn has_free_place(&self) -> bool {
        self.begun_requests < self.limits.calls + SPARE_REQUESTS
    }

    fn begin(&mut self, answer: PendingAnswer, load: Load) {
        self.begun_requests += load.requests;
        self.begun.push(join(answer, ready(load)));
    }

    fn finish(&mut self, answer: Option<Outgoing>, load: Load) {
        self.begun_requests -= load.requests;
        self.load -= load;
        self.is_stalled &= !self.load.is_within(&self.limits);
        if let Some(answer) = answer {
            self.outbox.push(answer);
        }
    }

    fn take_line(&mut self, line: Incoming, mut load: Load) {
        let needs_place = line.messages().any(takes_time);
        let answer = match line {
            Incoming::Single(message) => match self.take_message(message) {
                Some(answer) => answer,
                None => return,
            },
            Incoming::Batch(batch) => match batch.into_messages(self.session.revision()) {
                Ok(messages) => {
                    let messages = messages.into_iter();
                    let answers: Vec<_> = messages.filter_map(|it| self.take_message(it)).collect();
                    load.requests = answers.len().max(1);
                    answer_together(answers)
                }
                Err(error) => refuse(None, error),
            },
        };
        self.load += load;
        if needs_place && !self.is_stalled && !self.serving.stopping.is_cancelled() {
            self.waiting.push_back((answer, load));
        } else {
            self.begin(answer, load);
        }
    }

    fn take_message(&self, message: Result<Message, Fault>) -> Option<PendingAnswer> {
        let is_overload = self.is_stalled && message.as_ref().is_ok_and(takes_time);
        let refusal = match message {
            Ok(Message::Request(request)) if self.serving.stopping.is_cancelled() => {
                Outgoing::shutting_down(request.id)
            }
            Ok(Message::Request(request)) if is_overload => {
                Outgoing::unserved(request.id, &ToolError::overloaded())
            }
            message => {
                let origin = Origin {
                    identity: None,
                    http: None,
                    outbox: Arc::clone(self.outbox),
                    carries_questions: true,
                    keeps_session: true,
                };
                return self.session.receive_or_refuse(message, origin);
            }
        };
        Some(ready(Some(refusal)).boxed())
    }
}
