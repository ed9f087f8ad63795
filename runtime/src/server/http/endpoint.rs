//! Taking an admitted request to whatever answers it.

use std::collections::HashSet;
use std::sync::Arc;

use futures_util::StreamExt;
use http::header::ACCEPT;
use http::request::Parts;
use http::{HeaderValue, Method, Request, StatusCode};
use http_body_util::{BodyExt, BodyStream, Full, StreamBody};
use hyper::body::Bytes;
use rmcp::model::{
    CallToolRequest, ClientJsonRpcMessage, ClientRequest, JsonRpcMessage, ProtocolVersion,
    RequestId,
};
use rmcp::transport::streamable_http_server::session::SessionManager;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use tokio_util::sync::CancellationToken;

use super::HttpOptions;
use super::auth::Auth;
use super::response::{self, Rejection, Response};
use super::sessions::{self, Sessions};
use super::shortcut::{Shortcut, VERSION_HEADER};
use crate::server::handler::{Handler, RawArguments, RawListing};
use crate::server::reply::Structured;
use crate::server::stdio::{Fault, decode, trim};
use crate::{Identity, Server};

pub struct Endpoint {
    server: Server,
    /// The tools with an `x-mcp-header`, whose arguments rmcp must see to compare them.
    mirrored: HashSet<&'static str>,
    shortcut: Shortcut,
    handler: Handler,
    stateless: StreamableHttpService<Handler, NeverSessionManager>,
    sessions: Option<Sessions>,
    draining: CancellationToken,
}

impl Endpoint {
    pub fn new(server: Server, options: &HttpOptions) -> Self {
        let handler = Handler::new(server.clone(), Structured::Parsed);
        let mirrored = server
            .0
            .catalog
            .tools()
            .filter(|tool| tool.definition.contains("x-mcp-header"));
        Self {
            mirrored: mirrored.map(|tool| tool.spec.name).collect(),
            shortcut: Shortcut::new(server.clone()),
            stateless: transport(&handler, Arc::default(), false),
            sessions: (options.sessions > 0).then(|| Sessions::new(&handler, options)),
            draining: CancellationToken::new(),
            handler,
            server,
        }
    }

    /// Cancelled when the server begins to stop.
    pub fn draining(&self) -> &CancellationToken {
        &self.draining
    }

    /// Answers the calls that are still running with an error.
    pub fn halt(&self) {
        self.handler.halt();
        self.shortcut.halt();
    }

    pub async fn post(
        &self,
        mut request: Parts,
        body: &Bytes,
        auth: &Auth,
    ) -> Result<Response, Rejection> {
        // rmcp wants both types named. A client that takes anything, as curl does, takes those too.
        if request.headers.get(ACCEPT).is_none_or(|any| any == "*/*") {
            let both = HeaderValue::from_static("application/json, text/event-stream");
            request.headers.insert(ACCEPT, both);
        }
        let body = body.slice_ref(trim(body));
        let mut opens_session = false;
        match decode(&body) {
            Ok(JsonRpcMessage::Request(sent)) => match sent.request {
                ClientRequest::CallToolRequest(call) => {
                    return self.call(request, body, sent.id, call, auth).await;
                }
                ClientRequest::ListToolsRequest(_) if sessions::id(&request.headers).is_none() => {
                    return self.list(request, body).await;
                }
                other => opens_session = matches!(other, ClientRequest::InitializeRequest(_)),
            },
            Err(Fault::Invalid(id, error)) => {
                return Err(Rejection::with_error(StatusCode::BAD_REQUEST, *error).of(id));
            }
            Err(Fault::Ignored) => {
                return Err(Rejection::new(
                    StatusCode::BAD_REQUEST,
                    "the message is malformed",
                ));
            }
            Ok(_) => {}
        }
        self.forward(request, body, opens_session).await
    }

    /// A session's GET opens a stream that never ends by itself, so it ends when draining begins.
    pub async fn other(&self, request: Parts) -> Result<Response, Rejection> {
        let is_get = request.method == Method::GET;
        let response = self.forward(request, Bytes::new(), false).await?;
        if !is_get || !response.status().is_success() {
            return Ok(response);
        }
        let draining = self.draining.clone().cancelled_owned();
        Ok(response.map(|body| {
            BodyExt::boxed(StreamBody::new(BodyStream::new(body).take_until(draining)))
        }))
    }

    /// rmcp answers with no tools, and ours are written in: its types would drop what they do not
    /// know, and copy every schema. A session may replay what rmcp sent, so there it sends them all.
    async fn list(&self, mut request: Parts, body: Bytes) -> Result<Response, Rejection> {
        let listing = RawListing::default();
        request.extensions.insert(listing.clone());
        let answer = self.forward(request, body, false).await?;
        let Some(tools) = listing.0.get() else {
            return Ok(answer);
        };
        let Ok(empty) = answer.into_body().collect().await;
        let tools = format!(r#""tools":{tools}"#);
        let full = String::from_utf8_lossy(&empty.to_bytes()).replacen(r#""tools":[]"#, &tools, 1);
        Ok(response::json(StatusCode::OK, full))
    }

    async fn call(
        &self,
        mut request: Parts,
        mut body: Bytes,
        id: RequestId,
        mut call: CallToolRequest,
        auth: &Auth,
    ) -> Result<Response, Rejection> {
        if let Some(caller) = request.extensions.get::<Identity>()
            && let Ok(tool) = self.server.0.catalog.find(&call.params.name)
            && !tool.admits(caller)
        {
            return Err(auth.insufficient_scope(tool.spec.scopes).of(Some(id)));
        }
        let is_mirrored = self.mirrored.contains(&*call.params.name)
            && (request.headers.get(VERSION_HEADER))
                .is_some_and(|version| version >= ProtocolVersion::STANDARD_HEADERS.as_str());
        if !is_mirrored
            && sessions::id(&request.headers).is_none()
            && let Some(version) = Shortcut::version(&request.headers, &call)
        {
            return Ok(self
                .shortcut
                .call(version, id, call, request.extensions.remove())
                .await);
        }

        // The arguments go round rmcp as they were sent, so that the tool's own checks judge them.
        if let Some(arguments) = call.extensions.remove::<RawArguments>() {
            request.extensions.insert(arguments);
            if !is_mirrored {
                let message =
                    ClientJsonRpcMessage::request(ClientRequest::CallToolRequest(call), id);
                body = serde_json::to_vec(&message)
                    .expect("MCP's messages are JSON")
                    .into();
            }
        }
        self.forward(request, body, false).await
    }

    /// Boxed, or its size would be paid by every request that takes the shortcut.
    fn forward(
        &self,
        request: Parts,
        body: Bytes,
        opens_session: bool,
    ) -> impl Future<Output = Result<Response, Rejection>> {
        Box::pin(async move {
            let peer = request.extensions.get().copied();
            let request = Request::from_parts(request, Full::new(body));
            let answer = self.transport_answer(request, opens_session).await?;
            let status = answer.status();
            // Clients try a GET as a matter of course.
            if status.is_client_error() && status != StatusCode::METHOD_NOT_ALLOWED {
                // rmcp's account of the cause can quote an argument.
                let cause = "it breaks a rule of MCP, which the answer names";
                response::log_refusal(status, cause, peer);
            }
            Ok(answer)
        })
    }

    async fn transport_answer(
        &self,
        mut request: Request<Full<Bytes>>,
        opens_session: bool,
    ) -> Result<Response, Rejection> {
        if let Some(sessions) = &self.sessions {
            if opens_session {
                request.headers_mut().remove(sessions::HEADER);
                if let Some(vacancy) = sessions.vacancy().await {
                    return Ok(vacancy.open(request).await);
                }
            } else if sessions::id(request.headers()).is_some() {
                return sessions.resume(request).await;
            }
        }
        Ok(self.stateless.handle(request).await)
    }
}

/// rmcp's transport, without the checks of host and size that requests have already passed.
pub fn transport<M: SessionManager>(
    handler: &Handler,
    manager: Arc<M>,
    sessions: bool,
) -> StreamableHttpService<Handler, M> {
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_max_request_body_bytes(usize::MAX)
        .with_legacy_session_mode(sessions)
        .with_json_response(true);
    let handler = handler.clone();
    StreamableHttpService::new(move || Ok(handler.clone()), manager, config)
}
