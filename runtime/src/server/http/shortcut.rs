//! Answering a plain call without rmcp's transport.
//!
//! That transport starts a service loop for each request, in case the handler has more to send than
//! its result, and this costs more than everything else in a small call. The shortcut takes only a
//! call that can have nothing more to send, and whose headers are beyond doubt. It refuses nothing:
//! the rest goes to rmcp, whose rules stay the only ones.

use std::sync::{Arc, OnceLock};

use http::header::{ACCEPT, CONTENT_TYPE};
use http::{HeaderMap, HeaderValue, StatusCode};
use rmcp::model::{
    CallToolRequest, ClientRequest, ErrorCode, InitializeRequestParams, JsonRpcMessage,
    ProtocolVersion, RequestId, RequestMetaObject,
};
use rmcp::service::{RequestContext, serve_directly};
use rmcp::{ErrorData, Peer, RoleServer, Service};
use tokio::sync::oneshot;

use super::response::{self, Response};
use crate::server::executor;
use crate::server::handler::Handler;
use crate::server::reply::Structured;
use crate::server::revision::Revision;
use crate::{Identity, Server};

pub const VERSION_HEADER: &str = "mcp-protocol-version";

pub struct Shortcut {
    handler: Arc<Handler>,
    peers: [OnceLock<Peer<RoleServer>>; Revision::COUNT],
}

impl Shortcut {
    pub fn new(server: Server) -> Self {
        let handler = Arc::new(Handler::new(server, Structured::Spliced));
        Self {
            handler,
            peers: Default::default(),
        }
    }

    pub fn halt(&self) {
        self.handler.halt();
    }

    /// The protocol version of a call that may take the shortcut.
    pub fn version(
        headers: &HeaderMap,
        call: &CallToolRequest,
    ) -> Option<&'static ProtocolVersion> {
        let is = |name: &str, expected: &str| only(headers, name) == Some(expected);
        let accepted = only(headers, ACCEPT.as_str())?;
        let accepts = |kind| accepted.split(',').any(|entry| entry.trim() == kind);
        let named = if headers.contains_key(VERSION_HEADER) {
            only(headers, VERSION_HEADER)?
        } else {
            ProtocolVersion::V_2025_03_26.as_str()
        };
        let version = Revision::versions()
            .iter()
            .find(|version| version.as_str() == named)?;

        let none = RequestMetaObject::default();
        let meta = call.extensions.get().unwrap_or(&none);
        let agrees = if Revision::of(Some(version)) < Revision::Jul2026 {
            meta.protocol_version().is_none()
        } else {
            meta.protocol_version().as_ref() == Some(version)
                && meta.missing_required_keys(version).is_empty()
                && is("mcp-method", "tools/call")
                && is("mcp-name", &call.params.name)
                && !call.params.name.starts_with("=?")
        };
        let is_plain = is(CONTENT_TYPE.as_str(), "application/json")
            && accepts("application/json")
            && accepts("text/event-stream")
            && meta.get_progress_token().is_none();
        (agrees && is_plain).then_some(version)
    }

    /// Dropping the future, as a client that hangs up does, cancels the call.
    pub async fn call(
        &self,
        version: &ProtocolVersion,
        id: RequestId,
        mut call: CallToolRequest,
        identity: Option<Identity>,
    ) -> Response {
        let mut context = RequestContext::new(id.clone(), self.peer(version).clone());
        context.extensions = std::mem::take(&mut call.extensions);
        context.meta = context.extensions.remove().unwrap_or_default();
        if let Some(identity) = identity {
            context.extensions.insert(identity);
        }
        let _hung_up = context.ct.clone().drop_guard();

        // A task of its own lives to log the call that was cancelled.
        let (sender, receiver) = oneshot::channel();
        let handler = Arc::clone(&self.handler);
        executor::spawn(async move {
            let request = ClientRequest::CallToolRequest(call);
            let _ = sender.send(Handler::handle_request(&handler, request, context).await);
        });
        let stopped = |_| Err(ErrorData::internal_error("the server is stopping", None));
        match receiver.await.unwrap_or_else(stopped) {
            Ok(result) => response::message(StatusCode::OK, JsonRpcMessage::response(result, id)),
            Err(error) => {
                let status = match error.code {
                    ErrorCode::MISSING_REQUIRED_CLIENT_CAPABILITY => StatusCode::BAD_REQUEST,
                    _ => StatusCode::OK,
                };
                response::message(status, JsonRpcMessage::error(error, Some(id)))
            }
        }
    }

    /// A client that speaks `version` and cannot be reached. Only a service loop can make one.
    fn peer(&self, version: &ProtocolVersion) -> &Peer<RoleServer> {
        self.peers[Revision::of(Some(version)) as usize].get_or_init(|| {
            let mut client = InitializeRequestParams::default();
            client.protocol_version = version.clone();
            let nowhere = (tokio::io::empty(), tokio::io::sink());
            serve_directly(Handler::clone(&self.handler), nowhere, Some(client))
                .peer()
                .clone()
        })
    }
}

/// The value of a header that was sent once.
fn only<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let mut values = headers.get_all(name).iter().map(HeaderValue::to_str);
    match (values.next(), values.next()) {
        (Some(value), None) => value.ok(),
        _ => None,
    }
}
