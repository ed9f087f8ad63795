//! The tools as routes of someone else's rmcp server. Only here does rmcp parse a call.

use std::mem;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::handler::server::tool::{ToolCallContext, ToolRoute, ToolRouter};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ClientResult, CustomRequest, ElicitResult, Extensions,
    InputRequiredResult, ProgressNotificationParam, RequestId, ServerRequest,
};
use rmcp::service::{OriginatingRequestId, PeerRequestOptions, RequestContext};
use rmcp::{ErrorData, Peer, RoleServer};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::client::{self, Channel, Client, Progress};
use super::context::{Caller, Context};
use super::identity::Identity;
use super::outcome::CallResult;
use super::request::HttpRequest;
use super::revision::Revision;
use super::{Server, elicit};
use crate::value;

impl Server {
    /// The tools as routes for an rmcp 3 server, to add to its own with `+`.
    ///
    /// Checks, repair, hooks, timeouts and scopes apply as ever. The host decides the rest: the order
    /// and fields of the listing, framing, logging and shutdown. An rmcp router lists every name that
    /// it answers to, so it has no route for a tool's old name.
    pub fn tool_router<S: Send + Sync + 'static>(&self) -> ToolRouter<S> {
        let mut router = ToolRouter::new();
        for tool in self.tools() {
            let definition = typed(tool.definition()).expect("a definition is one of MCP's");
            let server = self.clone();
            let route = ToolRoute::new_dyn(definition, move |call: ToolCallContext<'_, S>| {
                let mut request = CallToolRequestParams::new(call.name);
                request.arguments = call.arguments;
                request.input_responses = call.input_responses;
                request.request_state = call.request_state;
                answer(server.clone(), request, call.request_context).boxed()
            });
            router.add_route(route);
        }
        router
    }
}

/// The schemas are moved across, since serde could change a key in them.
fn typed(definition: &str) -> Option<rmcp::model::Tool> {
    let mut definition = value::parse(definition).ok()?;
    let mut take = |key| {
        Some(Arc::new(mem::take(
            definition.get_mut(key)?.as_object_mut()?,
        )))
    };
    let (input, output) = (take("inputSchema")?, take("outputSchema"));
    let mut tool: rmcp::model::Tool = serde_json::from_value(definition).ok()?;
    (tool.input_schema, tool.output_schema) = (input, output);
    Some(tool)
}

async fn answer(
    server: Server,
    request: CallToolRequestParams,
    mut context: RequestContext<RoleServer>,
) -> Result<CallToolResponse, ErrorData> {
    let revision = match context.protocol_version() {
        Some(version) => Revision::named(version.as_str()).unwrap_or(Revision::NEWEST),
        // With no version on the request there was a handshake, though a host may hide it.
        None => Revision::Nov2025,
    };
    let capabilities = context.client_capabilities().unwrap_or_default();
    let client = Client {
        revision,
        progress: context.meta.get_progress_token().map(Progress::new),
        shows_forms: client::shows_forms(revision, &capabilities),
        channel: Arc::new(HostChannel {
            peer: context.peer.clone(),
            request: context.id.clone(),
        }),
    };
    let mut caller = Caller {
        identity: identity(&context.extensions).cloned(),
        http: (context.extensions.get()).map(|request| Arc::new(HttpRequest::copy_of(request))),
        meta: mem::take(&mut context.meta.0.0),
        client: Some(client),
        ..Caller::default()
    };
    let arguments = Value::Object(request.arguments.unwrap_or_default()).to_string();
    let round = elicit::Round {
        tool: &request.name,
        arguments: &arguments,
        state: request.request_state.as_deref(),
        responses: request.input_responses.into_iter().flatten().collect(),
    };
    round.give_answers(&server, &mut caller)?;
    let cx = Context::new(caller, context.ct.child_token());
    let outcome = server.dispatch(&request.name, arguments.into(), cx).await;
    let result = outcome.into_result(revision, &server.0.info)?;
    let structured = result.structured().and_then(|json| value::parse(json).ok());
    Ok(match result {
        CallResult::Complete { mut result, .. } => {
            result.structured_content = structured;
            result.into()
        }
        CallResult::InputRequired(result) => serde_json::from_value::<InputRequiredResult>(result)
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?
            .into(),
    })
}

/// The caller that the host put on the HTTP request, or else on the MCP request.
fn identity(extensions: &Extensions) -> Option<&Identity> {
    let http = extensions.get::<http::request::Parts>();
    http.and_then(|request| request.extensions.get())
        .or_else(|| extensions.get())
}

/// Reaches the client through the host's own transport.
struct HostChannel {
    peer: Peer<RoleServer>,
    request: RequestId,
}

impl Channel for HostChannel {
    fn progress(&self, report: ProgressNotificationParam) -> BoxFuture<'_, ()> {
        // If the client has gone, the handler hears of it by cancellation.
        self.peer.notify_progress(report).map(drop).boxed()
    }

    fn ask(&self, params: Value, call: CancellationToken) -> BoxFuture<'_, Option<ElicitResult>> {
        let mut request = CustomRequest::new("elicitation/create", Some(params));
        // Over HTTP, this sends the question down the stream of the call that asks it.
        let origin = OriginatingRequestId(self.request.clone());
        request.extensions.insert(origin);

        // A task of its own outlives the handler, to withdraw the question if the call ends first.
        let peer = self.peer.clone();
        let asking = tokio::spawn(async move {
            let request = ServerRequest::CustomRequest(request);
            let options = PeerRequestOptions::no_options();
            let mut sent = peer.send_cancellable_request(request, options).await.ok()?;
            match call.run_until_cancelled(&mut sent.rx).await {
                Some(Ok(Ok(ClientResult::ElicitResult(answer)))) => Some(answer),
                Some(_) => None,
                None => {
                    let _ = sent.cancel(None).await;
                    None
                }
            }
        });
        asking.map(|answer| answer.ok().flatten()).boxed()
    }
}
