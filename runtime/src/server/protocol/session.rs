//! One client's conversation with the server.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use futures_util::future::{BoxFuture, ready};
use futures_util::{FutureExt, Stream, StreamExt};
use rmcp::ErrorData;
use rmcp::model::{
    ElicitResult, ErrorCode, InitializeRequestParams, ProgressNotificationParam, RequestId,
    RequestMetaObject,
};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::decode::{Fault, Message, Operation, Request};
use super::encode::Outgoing;
use super::lifecycle::Negotiated;
use super::notifications::{self, Change};
use super::outbox::Outbox;
use super::questions::Questions;
use super::responder::Responder;
use super::serving::Serving;
use super::{discovery, tools};
use crate::server::client::{Channel, Client, Progress};
use crate::server::context::Caller;
use crate::server::elicit::read_answer;
use crate::server::identity::Identity;
use crate::server::request::HttpRequest;
use crate::server::revision::Revision;
use crate::server::subscriptions::Subscriptions;
use crate::server::telemetry::envelope::Envelope;
use crate::server::telemetry::request::RequestRecord;

/// Resolves to a request's answer, or to `None` if the client cancels it.
pub type PendingAnswer = BoxFuture<'static, Option<Outgoing>>;

/// A client's handshake, and the requests in flight in each direction. Stdio has one session. Over
/// HTTP, a request that names none gets its own.
pub struct Session {
    serving: Arc<Serving>,
    state: Mutex<State>,
    questions: Questions,
    /// Made on first use, since most sessions last for one request.
    subscriptions: OnceLock<Arc<Subscriptions>>,
}

struct State {
    handshake: Option<Negotiated>,
    in_flight: HashMap<RequestId, CancellationToken>,
}

/// What a transport knows of a request, beside its bytes.
pub struct Origin {
    pub identity: Option<Identity>,
    pub(in crate::server) http: Option<Arc<HttpRequest>>,
    /// Takes what the request sends before its answer.
    pub outbox: Arc<Outbox>,
    /// Whether the transport can carry a question to the client, and its answer back.
    pub carries_questions: bool,
    /// Whether the transport keeps the session, and sends its [notifications](Session::notifications).
    pub keeps_session: bool,
}

impl Session {
    /// `handshake` stands in for one that this process has not seen.
    pub fn new(serving: Arc<Serving>, handshake: Option<Negotiated>) -> Arc<Self> {
        let in_flight = HashMap::new();
        Arc::new(Self {
            serving,
            state: Mutex::new(State {
                handshake,
                in_flight,
            }),
            questions: Questions::default(),
            subscriptions: OnceLock::new(),
        })
    }

    /// The revision that the handshake settled on.
    pub fn revision(&self) -> Option<Revision> {
        self.state().handshake.map(|handshake| handshake.revision)
    }

    /// What the client is to be told outside any request. Before a handshake that is nothing.
    pub fn notifications(self: &Arc<Self>) -> impl Stream<Item = Outgoing> + Send + Sync + use<> {
        let changes = notifications::all(&self.serving.server, Arc::clone(self.subscriptions()));
        let session = Arc::clone(self);
        let changes = changes.filter(move |_| ready(session.revision().is_some()));
        changes.map(Change::into_notification)
    }

    /// Takes a message. A request is answered by the future that comes back, or refused at once.
    pub fn receive(
        self: &Arc<Self>,
        message: Message,
        origin: Origin,
    ) -> Result<Option<PendingAnswer>, (RequestId, Box<ErrorData>)> {
        match message {
            Message::Request(request) => {
                let id = request.id.clone();
                let answer = self.accept(*request, origin);
                return answer.map(Some).map_err(|error| (id, error.into()));
            }
            Message::Notification { cancels, .. } => {
                if let Some(id) = cancels {
                    self.cancel(&id);
                }
            }
            Message::Response { id, result } => self.questions.answer(&id, result),
        }
        Ok(None)
    }

    /// As [`receive`](Self::receive), where a refusal can only be sent as any other answer is.
    pub fn receive_or_refuse(
        self: &Arc<Self>,
        message: Result<Message, Fault>,
        origin: Origin,
    ) -> Option<PendingAnswer> {
        match message.map(|message| self.receive(message, origin)) {
            Ok(Ok(answer)) => answer,
            Ok(Err((id, error))) => Some(refuse(Some(id), *error)),
            Err(Fault::Invalid(id, error)) => Some(refuse(id, *error)),
            Err(Fault::Ignored) => None,
        }
    }

    /// Stops a request, if it is in flight. It then gets no answer.
    pub fn cancel(&self, id: &RequestId) {
        if let Some(request) = self.state().in_flight.remove(id) {
            request.cancel();
        }
    }

    /// Fails the questions that handlers are waiting on: the client can send no more.
    pub fn end_input(&self) {
        self.questions.close();
    }

    /// Cancels every request in flight.
    #[cfg(feature = "http")]
    pub fn cancel_all(&self) {
        for (_, request) in self.state().in_flight.drain() {
            request.cancel();
        }
    }

    fn accept(
        self: &Arc<Self>,
        request: Request,
        origin: Origin,
    ) -> Result<PendingAnswer, ErrorData> {
        let record = self.record(&request, &origin);
        // The handshake is settled before this returns, since the next request depends on it.
        if let Operation::Initialize(params) = &request.operation {
            let answer = self.initialize(request.id, params, &origin);
            if let Some(record) = record {
                record.answered(self.revision(), answer.error_code());
            }
            return Ok(ready(Some(answer)).boxed());
        }
        let (negotiated, cancel) = match self.admit(&request) {
            Ok(admitted) => admitted,
            Err(error) => {
                if let Some(record) = record {
                    record.answered(None, Some(error.code));
                }
                return Err(error);
            }
        };

        let session = Arc::clone(self);
        Ok(Box::pin(async move {
            let id = request.id.clone();
            // The transport may have kept the request waiting.
            let answer = if cancel.is_cancelled() {
                None
            } else if session.serving.grace_over.is_cancelled() {
                Some(Outgoing::shutting_down(request.id))
            } else {
                let record = record.as_ref();
                // Boxed, so that a request is small until it begins.
                Some(Box::pin(session.answer(request, negotiated, origin, &cancel, record)).await)
            };
            session.questions.withdraw_stale();
            let mut state = session.state();
            // The id of a cancelled request may be another's by now.
            if cancel.is_cancelled() {
                return None;
            }
            state.in_flight.remove(&id);
            drop(state);
            if let (Some(record), Some(answer)) = (record, &answer) {
                record.answered(Some(negotiated.revision), answer.error_code());
            }
            answer
        }))
    }

    /// Settles a request's revision, and puts it in flight.
    fn admit(&self, request: &Request) -> Result<(Negotiated, CancellationToken), ErrorData> {
        let mut state = self.state();
        // A ping may come before the handshake, and a malformed handshake is told its own fault.
        let may_come_first = matches!(&*request.method, "ping" | "initialize");
        let assumed = may_come_first.then(|| Negotiated::assuming(Revision::Nov2025));
        let negotiated = Negotiated::for_request(&request.meta, state.handshake.or(assumed))?;
        let Entry::Vacant(entry) = state.in_flight.entry(request.id.clone()) else {
            let message = "an unanswered request has this id";
            return Err(ErrorData::invalid_request(message, None));
        };
        Ok((negotiated, entry.insert(CancellationToken::new()).clone()))
    }

    fn record(&self, request: &Request, origin: &Origin) -> Option<RequestRecord> {
        let envelope = Envelope {
            id: Some(&request.id),
            resource_uri: match &request.operation {
                Operation::Resources(request) => request.uri(),
                _ => None,
            },
            meta: &request.meta.0.0,
            http: origin.http.as_deref(),
        };
        RequestRecord::start(&self.serving.telemetry, &request.method, envelope)
    }

    fn initialize(
        &self,
        id: RequestId,
        params: &InitializeRequestParams,
        origin: &Origin,
    ) -> Outgoing {
        let handshake = Negotiated::for_handshake(params);
        self.state().handshake = Some(handshake);
        let result = discovery::initialize(&self.serving, handshake.revision, origin.keeps_session);
        Outgoing::answer(id, Ok(result))
    }

    async fn answer(
        self: &Arc<Self>,
        request: Request,
        negotiated: Negotiated,
        origin: Origin,
        cancel: &CancellationToken,
        record: Option<&RequestRecord>,
    ) -> Outgoing {
        let (id, revision) = (request.id, negotiated.revision);
        let operation = match self.serving.lacks(&request.method, revision) {
            true => Operation::Unknown,
            false => request.operation,
        };
        let (server, meta) = (self.serving.server.get(), request.meta);
        let responder = |meta| Responder {
            server: &server,
            revision,
            caller: self.caller(meta, negotiated, &origin, record),
            cancel,
            grace_over: &self.serving.grace_over,
        };
        // What is rare is boxed, or every call's future would be as large as the largest.
        let result = match operation {
            Operation::Initialize(params) => return self.initialize(id, &params, &origin),
            Operation::Discover => discovery::discover(&self.serving, &meta),
            Operation::Ping => Ok("{}".to_owned()),
            Operation::ListTools { cursor } => tools::list(&server, cursor.as_deref(), revision),
            Operation::CallTool(params) => tools::call(params, responder(meta)).await,
            Operation::Prompts(request) => Box::pin(request.answer(responder(meta))).await,
            Operation::Resources(request) => {
                let subscriptions = origin.keeps_session.then(|| &**self.subscriptions());
                Box::pin(request.answer(responder(meta), subscriptions)).await
            }
            Operation::Complete(request) => Box::pin(request.answer(responder(meta))).await,
            Operation::Listen(request) => {
                Box::pin(request.answer(&id, responder(meta), &self.serving, &origin.outbox)).await
            }
            Operation::Invalid(error) => Err(error),
            Operation::Unknown => Err(ErrorData::new(
                ErrorCode::METHOD_NOT_FOUND,
                request.method,
                None,
            )),
        };
        Outgoing::answer(id, result)
    }

    fn caller(
        self: &Arc<Self>,
        meta: RequestMetaObject,
        negotiated: Negotiated,
        origin: &Origin,
        record: Option<&RequestRecord>,
    ) -> Caller {
        let revision = negotiated.revision;
        // From 2026-07-28 a question is a result, which every transport carries.
        let can_ask = origin.carries_questions || revision >= Revision::Jul2026;
        let client = Client {
            revision,
            progress: meta.get_progress_token().map(Progress::new),
            shows_forms: negotiated.shows_forms && can_ask,
            channel: Arc::new(SessionChannel {
                session: Arc::clone(self),
                outbox: Arc::clone(&origin.outbox),
            }),
        };
        Caller {
            identity: origin.identity.clone(),
            http: origin.http.clone(),
            meta: meta.0.0,
            client: Some(client),
            within: record.map(|record| Arc::clone(record.operation())),
            ..Caller::default()
        }
    }

    /// Those of `resources/subscribe`, which last as long as the session.
    fn subscriptions(&self) -> &Arc<Subscriptions> {
        self.subscriptions
            .get_or_init(|| self.serving.server.get().0.subscribers.add())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Logs that a message was refused, and answers it with `error`.
pub fn refuse(id: Option<RequestId>, error: ErrorData) -> PendingAnswer {
    tracing::info!(target: "toolspec", cause = &*error.message, "refused a message");
    ready(Some(Outgoing::error(id, error))).boxed()
}

/// Reaches the client through the outbox of one request.
struct SessionChannel {
    session: Arc<Session>,
    outbox: Arc<Outbox>,
}

impl Channel for SessionChannel {
    fn progress(&self, report: ProgressNotificationParam) -> BoxFuture<'_, ()> {
        let report = Outgoing::notification("notifications/progress", report);
        self.outbox.send(report).boxed()
    }

    fn ask(&self, params: Value, call: CancellationToken) -> BoxFuture<'_, Option<ElicitResult>> {
        let answer = self.session.questions.ask(&params, call, &self.outbox);
        answer.map(|answer| read_answer(answer.ok()?)).boxed()
    }
}
