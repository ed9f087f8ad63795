//! The server as rmcp sees it.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Extensions, Implementation, InitializeRequestParams,
    InitializeResult, ListToolsResult, MetaObject, PaginatedRequestParams, ProtocolVersion,
    ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::context::{Caller, Client};
use super::reply::Structured;
use super::revision::Revision;
use super::{Context, Server, ToolError, elicit};

/// In the extensions of a `tools/call`: its arguments as they were sent, in place of the parsed ones.
#[derive(Clone)]
pub(super) struct RawArguments(pub Vec<u8>);

/// In the extensions of a `tools/list`: where to leave the tools' JSON, in place of parsed ones.
#[derive(Clone, Default)]
pub(super) struct RawListing(pub Arc<OnceLock<Arc<str>>>);

/// Answers MCP requests for a server.
#[derive(Clone)]
pub(super) struct Handler {
    server: Server,
    structured: Structured,
    halt: CancellationToken,
}

impl Handler {
    /// Any transport but stdio takes [`Structured::Parsed`].
    pub fn new(server: Server, structured: Structured) -> Self {
        let halt = CancellationToken::new();
        Self {
            server,
            structured,
            halt,
        }
    }

    /// Ends every call of this handler and its clones with `shutting_down`: the grace period is over.
    pub fn halt(&self) {
        self.halt.cancel();
    }

    /// Without a handshake, each result says who sent it.
    fn sign(&self, meta: &mut Option<MetaObject>, revision: Revision) {
        if revision >= Revision::Jul2026 {
            let key = "io.modelcontextprotocol/serverInfo".to_owned();
            let meta = meta.get_or_insert_default();
            meta.insert(key, json!(self.implementation()));
        }
    }

    fn implementation(&self) -> Implementation {
        let spec = &self.server.0.spec;
        let mut implementation = Implementation::new(spec.name, spec.version);
        implementation.title = spec.title.map(str::to_owned);
        implementation
    }
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::default();
        capabilities.tools = Some(Default::default());
        let mut info = ServerConfig::new(capabilities).with_server_info(self.implementation());
        info.instructions = self.server.0.spec.instructions.map(str::to_owned);
        info
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        Cow::Borrowed(Revision::versions())
    }

    async fn initialize(
        &self,
        mut request: InitializeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<InitializeResult, ErrorData> {
        let mut info = self.negotiate_initialize(&request)?;
        if Revision::of(Some(&info.protocol_version)) < Revision::Jun2025 {
            info.server_info.title = None;
        }
        request.protocol_version = info.protocol_version.clone();
        context.peer.set_peer_info(request);
        Ok(info)
    }

    /// rmcp reads this to hold `Mcp-Param-*` headers to the arguments marked `x-mcp-header`.
    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.server.0.catalog.definition(name).cloned()
    }

    async fn list_tools(
        &self,
        request: Option<PaginatedRequestParams>,
        mut context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        if request.is_some_and(|page| page.cursor.is_some_and(|cursor| !cursor.is_empty())) {
            let message = "invalid cursor: the tools are listed on one page";
            return Err(ErrorData::invalid_params(message, None));
        }
        let catalog = &self.server.0.catalog;
        let revision = Revision::of(context.protocol_version().as_ref());
        let mut result = ListToolsResult::default();
        match take::<RawListing>(&mut context.extensions) {
            Some(listing) => drop(listing.0.set(Arc::clone(catalog.json(revision)))),
            None => result.tools = catalog.typed(revision).to_vec(),
        }
        self.sign(&mut result.meta, revision);
        Ok(result)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        mut context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let revision = Revision::of(context.protocol_version().as_ref());
        let arguments = match take(&mut context.extensions) {
            Some(RawArguments(arguments)) => arguments,
            None => {
                let arguments = Value::Object(request.arguments.unwrap_or_default());
                arguments.to_string().into_bytes()
            }
        };
        let mut caller = caller(revision, &mut context);
        if revision >= Revision::Jul2026 {
            let state = request.request_state.as_deref();
            caller.answers = elicit::answers(state, request.input_responses)?;
        }
        let cx = Context::new(caller, context.ct.child_token());
        #[cfg(feature = "http")]
        let _until_answered = take::<super::http::Share>(&mut context.extensions);
        // The stdio framing waits for this before it reads what follows a client's first request.
        drop(context);

        let halted = cx.interrupt_after(self.halt.cancelled(), ToolError::shutting_down);
        let outcome = tokio::select! {
            biased;
            never = halted => never,
            outcome = self.server.dispatch(&request.name, arguments, cx.clone()) => outcome,
        };
        let mut response = outcome.into_response(revision, self.structured)?;
        match &mut response {
            CallToolResponse::Complete(result) => self.sign(&mut result.meta, revision),
            CallToolResponse::InputRequired(result) => self.sign(&mut result.meta, revision),
            _ => {}
        }
        Ok(response)
    }
}

fn caller(revision: Revision, context: &mut RequestContext<RoleServer>) -> Caller {
    let elicitation = context
        .client_capabilities()
        .and_then(|all| all.elicitation);
    let client = Client {
        peer: context.peer.clone(),
        request: context.id.clone(),
        revision,
        progress_token: context.meta.get_progress_token(),
        shows_forms: revision >= Revision::Jun2025
            && elicitation.is_some_and(|modes| modes.supports_form()),
    };
    Caller {
        identity: take(&mut context.extensions),
        meta: std::mem::take(&mut context.meta.0.0),
        answers: Default::default(),
        client: Some(client),
    }
}

/// Takes a value from the extensions of an MCP request, or of the HTTP request that carried it.
fn take<T: Clone + Send + Sync + 'static>(extensions: &mut Extensions) -> Option<T> {
    #[cfg(any(feature = "http", feature = "rmcp-3"))]
    if let Some(parts) = extensions.get_mut::<::http::request::Parts>()
        && let Some(value) = parts.extensions.remove()
    {
        return Some(value);
    }
    extensions.remove()
}
