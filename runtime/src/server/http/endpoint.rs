//! Takes an admitted request to a session, and frames what comes back.

use std::sync::Arc;

use futures_util::StreamExt;
use http::header::ALLOW;
use http::request::Parts;
use http::{HeaderMap, HeaderValue, Method, StatusCode};
use tokio_util::task::TaskTracker;

use super::auth::Auth;
use super::body::Reservation;
use super::events;
use super::exchange::Exchange;
use super::headers::{self, EVENT_STREAM, JSON};
use super::options::HttpOptions;
use super::response::{self, Rejection, Response};
use super::sessions::{self, OpenSession, Sessions};
use crate::server::Server;
use crate::server::current::Current;
use crate::server::identity::Identity;
use crate::server::protocol::batch::{Batch, Incoming, answer_together};
use crate::server::protocol::decode::{Fault, Message, Operation, Request};
use crate::server::protocol::lifecycle::Negotiated;
use crate::server::protocol::notifications::{self, Change};
use crate::server::protocol::outbox::Outbox;
use crate::server::protocol::serving::Serving;
use crate::server::protocol::session::{Origin, PendingAnswer, Session};
use crate::server::request::HttpRequest;
use crate::server::revision::Revision;
use crate::server::runtimes;

pub struct Endpoint {
    pub serving: Arc<Serving>,
    /// The requests that are not yet answered.
    pub requests: TaskTracker,
    sessions: Option<Arc<Sessions>>,
}

impl Endpoint {
    pub fn new(server: Current, options: &HttpOptions) -> Self {
        let sessions = || Sessions::new(options.sessions, options.session_timeout);
        Self {
            serving: Arc::new(Serving::new(server)),
            requests: TaskTracker::new(),
            sessions: (options.sessions > 0).then(sessions),
        }
    }

    pub async fn post(
        &self,
        http: &Parts,
        incoming: Incoming,
        reservation: Reservation,
        auth: &Auth,
    ) -> Result<Response, Rejection> {
        headers::require_accept(&http.headers, JSON)?;
        headers::require_json_body(&http.headers)?;
        match incoming {
            Incoming::Single(Ok(message)) => self.single(http, message, reservation, auth).await,
            Incoming::Batch(batch) => self.batch(http, batch, reservation, auth).await,
            Incoming::Single(Err(Fault::Invalid(id, error))) => {
                Err(Rejection::bad_request(*error).of(id))
            }
            Incoming::Single(Err(Fault::Ignored)) => {
                let message = "the message is malformed";
                Err(Rejection::new(StatusCode::BAD_REQUEST, message))
            }
        }
    }

    async fn single(
        &self,
        http: &Parts,
        message: Message,
        reservation: Reservation,
        auth: &Auth,
    ) -> Result<Response, Rejection> {
        let request = match &message {
            Message::Request(request) => Some(&**request),
            _ => None,
        };
        let id = request.map(|request| request.id.clone());
        let is_call = request.is_some_and(|it| matches!(it.operation, Operation::CallTool(_)));
        let is_handshake =
            request.is_some_and(|it| matches!(it.operation, Operation::Initialize(_)));
        let has_own_version = request.is_some_and(|it| it.meta.protocol_version().is_some());
        let identity = http.extensions.get::<Identity>();
        let streams = headers::accepts(&http.headers, EVENT_STREAM);

        let admit = || {
            let revision = self.check(http, &message, auth)?;
            if is_handshake || revision >= Revision::Jul2026 {
                return Ok((None, None));
            }
            let open = self.named_session(http)?;
            Ok((open, Some(Negotiated::assuming(revision))))
        };
        let (open, assumed) = admit().map_err(|it: Rejection| it.of(id.clone()))?;
        let session = match &open {
            Some(open) => Arc::clone(&open.session),
            None if matches!(message, Message::Response { .. }) => {
                let message = "a response needs the session of its request";
                return Err(Rejection::new(StatusCode::BAD_REQUEST, message));
            }
            None => Session::new(Arc::clone(&self.serving), assumed),
        };

        let outbox = Arc::new(Outbox::default());
        let origin = Origin {
            identity: identity.cloned(),
            http: Some(Arc::new(HttpRequest::copy_of(http))),
            outbox: Arc::clone(&outbox),
            carries_questions: open.is_some() && streams,
            keeps_session: open.is_some() || (is_handshake && self.sessions.is_some()),
        };
        let answer = (session.receive(message, origin))
            .map_err(|(id, error)| Rejection::bad_request(*error).of(Some(id)))?;
        let (Some(answer), Some(id)) = (answer, id) else {
            return Ok(response::empty(StatusCode::ACCEPTED));
        };

        if let Some(open) = open.as_ref().filter(|_| is_call && streams) {
            let (response, stream) = open.stream_call(Arc::clone(&outbox));
            self.spawn_answer(answer, outbox, (reservation, stream));
            return Ok(response);
        }
        self.spawn_answer(answer, Arc::clone(&outbox), reservation);
        // Before 2026-07-28, MCP says that a dropped connection is no cancellation.
        let outlives_connection = is_call && assumed.is_some();
        let exchange = Exchange {
            outbox,
            cancels: (!outlives_connection).then(|| (Arc::clone(&session), id)),
            _waiter: open.as_ref().map(OpenSession::waiter),
        };
        let mut response = exchange.respond(streams, has_own_version).await;
        if is_handshake
            && session.revision().is_some()
            && let Some(id) = (self.sessions.as_ref()).and_then(|it| it.open(session, identity))
        {
            let id = HeaderValue::try_from(id).expect("a UUID is ASCII");
            response.headers_mut().insert(sessions::HEADER, id);
        }
        Ok(response)
    }

    /// One message that may not be sent refuses the whole batch, before any of it runs.
    async fn batch(
        &self,
        http: &Parts,
        batch: Batch,
        reservation: Reservation,
        auth: &Auth,
    ) -> Result<Response, Rejection> {
        let named = headers::revision(&http.headers).map_err(Rejection::bad_request)?;
        let open = self.named_session(http)?;
        let session = match &open {
            Some(open) => Arc::clone(&open.session),
            None => Session::new(Arc::clone(&self.serving), Some(Negotiated::assuming(named))),
        };
        let revision = session.revision().filter(|&settled| settled == named);
        let messages = batch
            .into_messages(revision)
            .map_err(Rejection::bad_request)?;
        for message in messages.iter().flatten() {
            self.check(http, message, auth)?;
        }

        let outbox = Arc::new(Outbox::default());
        let request = Arc::new(HttpRequest::copy_of(http));
        let answers = messages.into_iter().filter_map(|message| {
            let origin = Origin {
                identity: http.extensions.get::<Identity>().cloned(),
                http: Some(Arc::clone(&request)),
                outbox: Arc::clone(&outbox),
                carries_questions: false,
                keeps_session: open.is_some(),
            };
            session.receive_or_refuse(message, origin)
        });
        let answers: Vec<_> = answers.collect();
        if answers.is_empty() {
            return Ok(response::empty(StatusCode::ACCEPTED));
        }
        let answer = answer_together(answers);
        self.spawn_answer(answer, Arc::clone(&outbox), reservation);
        let exchange = Exchange {
            outbox,
            cancels: None,
            _waiter: open.as_ref().map(OpenSession::waiter),
        };
        let streams = headers::accepts(&http.headers, EVENT_STREAM);
        Ok(exchange.respond(streams, false).await)
    }

    /// Holds a message to its caller's scopes and to the headers, and gives their revision.
    fn check(&self, http: &Parts, message: &Message, auth: &Auth) -> Result<Revision, Rejection> {
        let server = self.serving.server.get();
        if let Message::Request(request) = message {
            check_request(request, http, &server, auth)?;
        }
        headers::check(&http.headers, message, &server).map_err(Rejection::bad_request)
    }

    /// A request is a task of its own, so that its timeout does not wait for a client that reads
    /// slowly. `held` is dropped once it is answered.
    fn spawn_answer(&self, answer: PendingAnswer, outbox: Arc<Outbox>, held: impl Send + 'static) {
        runtimes::spawn(self.requests.track_future(async move {
            let answer = answer.await;
            drop(held);
            if let Some(answer) = answer {
                outbox.push(answer);
            }
            outbox.close();
        }));
    }

    /// Any method but POST.
    pub fn other(&self, http: &Parts) -> Result<Response, Rejection> {
        let is_get = http.method == Method::GET;
        if !is_get && http.method != Method::DELETE {
            return Ok(method_not_allowed());
        }
        let revision = headers::revision(&http.headers).map_err(Rejection::bad_request)?;
        if revision >= Revision::Jul2026 {
            return Ok(method_not_allowed());
        }
        match (self.named_session(http)?, &self.sessions) {
            (Some(open), Some(sessions)) if !is_get => {
                sessions.end(&open);
                Ok(response::empty(StatusCode::ACCEPTED))
            }
            (Some(open), _) => {
                headers::require_accept(&http.headers, EVENT_STREAM)?;
                Ok(match last_event_id(&http.headers) {
                    Some(id) => open.resume(id),
                    None => open.listen(&self.serving),
                })
            }
            (None, _) if is_get && self.serving.server.may_reload() => {
                headers::require_accept(&http.headers, EVENT_STREAM)?;
                let reloads =
                    notifications::of_reloads(&self.serving.server).map(Change::into_notification);
                Ok(events::response(events::until_stopping(
                    reloads,
                    &self.serving,
                )))
            }
            (None, _) => Ok(method_not_allowed()),
        }
    }

    /// A server that keeps no sessions ignores the header.
    fn named_session(&self, http: &Parts) -> Result<Option<Arc<OpenSession>>, Rejection> {
        let Some(sessions) = &self.sessions else {
            return Ok(None);
        };
        let id =
            headers::single(&http.headers, sessions::HEADER).map_err(Rejection::bad_request)?;
        id.map(|id| sessions.find(id, http.extensions.get()))
            .transpose()
    }
}

/// Clients try a GET as a matter of course, so this is not logged as a refusal.
fn method_not_allowed() -> Response {
    let mut response = response::empty(StatusCode::METHOD_NOT_ALLOWED);
    let allowed = HeaderValue::from_static("POST");
    response.headers_mut().insert(ALLOW, allowed);
    response
}

/// The faults that HTTP has a status for, and that so cannot wait for the request's answer.
fn check_request(
    request: &Request,
    http: &Parts,
    server: &Server,
    auth: &Auth,
) -> Result<(), Rejection> {
    if let Some(caller) = http.extensions.get::<Identity>() {
        let scopes = request.scopes(server);
        if !scopes.iter().all(|scope| caller.has_scope(scope)) {
            let noun = if request.method == "tools/call" {
                "tool"
            } else {
                "request"
            };
            return Err(auth.insufficient_scope(noun, &scopes));
        }
    }
    if request.method == "subscriptions/listen" {
        headers::require_accept(&http.headers, EVENT_STREAM)?;
    }
    Ok(())
}

fn last_event_id(headers: &HeaderMap) -> Option<&str> {
    headers.get("last-event-id")?.to_str().ok()
}
