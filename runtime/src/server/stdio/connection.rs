//! Takes each of a client's messages to whatever answers it.

use std::collections::HashSet;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, GetExtensions, JsonRpcMessage,
    RequestId, ServerJsonRpcMessage, ServerNotification,
};
use rmcp::service::{DynService, RequestContext};
use rmcp::{ErrorData, Peer, RoleServer};
use serde_json::value::RawValue;
use tokio::io::AsyncRead;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::decode::{Fault, decode};
use super::ledger::{Batch, Ledger, Owed};
use super::lines::{Line, Lines};
use crate::server::handler::{Handler, RawListing};
use crate::server::reply::Structured;
use crate::server::revision::Revision;
use crate::server::{Server, executor};

/// Reading pauses after this many lines, so that calls end while they are still in the CPU's cache,
/// and their answers leave in one write.
const LINES_PER_TURN: usize = 32;
/// A batch is taken whole, however much the client is owed, so its length has a limit of its own.
const BATCH_MESSAGES: usize = 1024;

pub struct Connection {
    handler: Handler,
    ledger: Ledger,
    /// To rmcp's service loop.
    engine: mpsc::Sender<ClientJsonRpcMessage>,
    /// Known once rmcp has seen the client begin, with a handshake or without.
    peer: OnceLock<Peer<RoleServer>>,
    questions: Mutex<Questions>,
}

/// Our requests that the client has yet to answer.
#[derive(Default)]
struct Questions {
    open: HashSet<RequestId>,
    input_ended: bool,
}

impl Connection {
    pub fn new(server: &Server, engine: mpsc::Sender<ClientJsonRpcMessage>) -> Self {
        Self {
            handler: Handler::new(server.clone(), Structured::Spliced),
            ledger: Ledger::new(server.0.limits),
            engine,
            peer: OnceLock::new(),
            questions: Mutex::default(),
        }
    }

    pub fn handler(&self) -> &Handler {
        &self.handler
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    pub fn begin(&self, peer: Peer<RoleServer>) {
        self.peer.get_or_init(|| peer);
    }

    /// Reads to the end of the input, pausing while the client is owed too much.
    pub async fn read(
        self: &Arc<Self>,
        mut lines: Lines<impl AsyncRead + Unpin>,
    ) -> io::Result<()> {
        for turn in (1..=LINES_PER_TURN).cycle() {
            self.ledger.room_to_read().await;
            match lines.next().await? {
                Some(Line::Whole(line)) if line.starts_with(b"[") => self.receive_batch(line).await,
                Some(Line::Whole(line)) => self.receive(line, None).await,
                Some(Line::TooLong(id)) => {
                    self.refuse(id, ErrorData::invalid_request(lines.too_long(), None), None);
                }
                None => break,
            }
            if turn == LINES_PER_TURN {
                tokio::task::yield_now().await;
            }
        }
        self.questions().input_ended = true;
        self.fail_hopeless_questions().await;
        Ok(())
    }

    /// Sends one of rmcp's messages.
    pub async fn send(&self, message: ServerJsonRpcMessage) {
        if let Some(id) = answered(&message) {
            return self.ledger.answer(&id, message);
        }
        self.ledger.room_to_write().await;
        match &message {
            JsonRpcMessage::Request(question) => {
                self.questions().open.insert(question.id.clone());
            }
            JsonRpcMessage::Notification(sent) => {
                if let ServerNotification::CancelledNotification(withdrawn) = &sent.notification
                    && let Some(id) = &withdrawn.params.request_id
                {
                    self.questions().open.remove(id);
                }
            }
            _ => {}
        }
        self.ledger.send(message, None);
        self.fail_hopeless_questions().await;
    }

    async fn receive(self: &Arc<Self>, line: &[u8], batch: Option<&Batch>) {
        let message = match decode(line) {
            Ok(JsonRpcMessage::Request(sent)) => {
                return self.request(sent.id, sent.request, line.len(), batch).await;
            }
            Ok(message) => message,
            Err(Fault::Invalid(id, error)) => return self.refuse(id, *error, batch),
            Err(Fault::Ignored) => return,
        };
        if let JsonRpcMessage::Notification(sent) = &message
            && let ClientNotification::CancelledNotification(cancelled) = &sent.notification
            && let Some(id) = &cancelled.params.request_id
        {
            self.ledger.cancel(id);
        }
        if let Some(id) = answered(&message) {
            self.questions().open.remove(&id);
        }
        // rmcp hangs up on a client whose first word is a response.
        if self.peer.get().is_some() {
            self.forward(message).await;
        }
    }

    async fn receive_batch(self: &Arc<Self>, line: &[u8]) {
        let Ok(messages) = serde_json::from_slice::<Vec<&RawValue>>(line) else {
            return self.receive(line, None).await;
        };
        let client = self.peer.get().and_then(Peer::peer_info);
        let revision = Revision::of(client.as_ref().map(|client| &client.protocol_version));
        let fault = if revision != Revision::Mar2025 {
            "only revision 2025-03-26 has batches".to_owned()
        } else if !(1..=BATCH_MESSAGES).contains(&messages.len()) {
            format!("a batch must hold from 1 to {BATCH_MESSAGES} messages")
        } else {
            let batch = Batch::default();
            for message in messages {
                self.receive(message.get().as_bytes(), Some(&batch)).await;
            }
            return self.ledger.release(batch);
        };
        self.refuse(None, ErrorData::invalid_request(fault, None), None);
    }

    async fn request(
        self: &Arc<Self>,
        id: RequestId,
        mut request: ClientRequest,
        bytes: usize,
        batch: Option<&Batch>,
    ) {
        let is_call = matches!(request, ClientRequest::CallToolRequest(_));
        let listing = matches!(request, ClientRequest::ListToolsRequest(_)).then(|| {
            let extensions = request.extensions_mut();
            extensions.get_or_insert_default::<RawListing>().clone()
        });
        let is_ours = is_call || listing.is_some();
        let cancel = CancellationToken::new();
        let owed = Owed {
            bytes,
            cancel: cancel.clone(),
            listing,
            batch: batch.cloned(),
        };
        if !self.ledger.accept(&id, owed) {
            return;
        }
        match self.peer.get() {
            Some(peer) if is_ours => {
                let mut context = RequestContext::new(id, peer.clone());
                context.ct = cancel;
                context.extensions = std::mem::take(request.extensions_mut());
                context.meta = context.extensions.remove().unwrap_or_default();
                executor::spawn(Arc::clone(self).answer(request, context));
            }
            Some(_) => self.forward(JsonRpcMessage::request(request, id)).await,
            None => {
                // How the next request is read depends on this one, so wait until rmcp has taken
                // it apart, which drops the sender.
                let (sender, mut taken) = mpsc::channel::<()>(1);
                request.extensions_mut().insert(sender);
                self.forward(JsonRpcMessage::request(request, id)).await;
                taken.recv().await;
            }
        }
    }

    /// Has rmcp check, dispatch and shape a request without its service loop, whose tasks, channels
    /// and table of requests would cost more than the call and repeat the ledger's work.
    async fn answer(self: Arc<Self>, request: ClientRequest, context: RequestContext<RoleServer>) {
        let (id, cancel) = (context.id.clone(), context.ct.clone());
        // Boxed, so that it shares the service loop's copy of rmcp's dispatch.
        let answer = match DynService::handle_request(&self.handler, request, context).await {
            Ok(result) => JsonRpcMessage::response(result, id.clone()),
            Err(error) => JsonRpcMessage::error(error, Some(id.clone())),
        };
        // The id of a cancelled request may be another's by now.
        if !cancel.is_cancelled() {
            self.ledger.answer(&id, answer);
        }
    }

    fn refuse(&self, id: Option<RequestId>, error: ErrorData, batch: Option<&Batch>) {
        tracing::info!(target: "toolspec", cause = &*error.message, "refused a message");
        self.ledger
            .send(JsonRpcMessage::error(error, id), batch.cloned());
    }

    async fn forward(&self, message: ClientJsonRpcMessage) {
        // rmcp stops listening only when the connection closes, which answers whatever is owed.
        let _ = self.engine.send(message).await;
    }

    /// Once the input has ended, no handler should spend the grace period waiting for an answer.
    async fn fail_hopeless_questions(&self) {
        let hopeless = match &mut *self.questions() {
            Questions { open, input_ended } if *input_ended => std::mem::take(open),
            _ => return,
        };
        for id in hopeless {
            let error = ErrorData::internal_error("the input has ended", None);
            self.forward(JsonRpcMessage::error(error, Some(id))).await;
        }
    }

    fn questions(&self) -> MutexGuard<'_, Questions> {
        self.questions
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// The request that `message` answers.
fn answered<Q, R, N>(message: &JsonRpcMessage<Q, R, N>) -> Option<RequestId> {
    match message {
        JsonRpcMessage::Response(response) => Some(response.id.clone()),
        JsonRpcMessage::Error(error) => error.id.clone(),
        _ => None,
    }
}
