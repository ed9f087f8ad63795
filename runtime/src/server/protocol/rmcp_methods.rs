//! The methods that rmcp answers: all but those of tools, prompts, resources and completions.

use std::borrow::Cow;
use std::sync::Arc;

use rmcp::model::{
    ClientJsonRpcMessage, InitializeRequestParams, InitializeResult, JsonRpcMessage,
    ProtocolVersion, RequestId, ServerCapabilities, ServerConfig, SubscriptionFilter,
};
use rmcp::service::{SubscriptionContext, serve_directly};
use rmcp::transport::OneshotTransport;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};

use super::encode::{Kind, Outgoing};
use super::outbox::Outbox;
use super::serving::Serving;
use crate::server::revision::Revision;
use crate::server::subscriptions::Subscriptions;

/// The server as rmcp sees it.
pub struct RmcpMethods {
    pub serving: Arc<Serving>,
    /// Whether the client can be told that a resource has changed.
    pub can_subscribe: bool,
    /// For `subscriptions/listen`: the URIs that the client may hear of, and their changes.
    pub subscribed: (Vec<String>, Arc<Subscriptions>),
}

impl RmcpMethods {
    pub fn new(serving: &Arc<Serving>, can_subscribe: bool) -> Self {
        Self {
            serving: Arc::clone(serving),
            can_subscribe,
            subscribed: Default::default(),
        }
    }

    /// The revision that a handshake settles on, and the answer to it.
    pub fn handshake(
        &self,
        params: &InitializeRequestParams,
    ) -> Result<(Revision, InitializeResult), ErrorData> {
        let mut result = self.negotiate_initialize(params)?;
        let revision = Revision::named(result.protocol_version.as_str());
        let revision = revision.expect("rmcp chooses among the supported versions");
        if revision < Revision::Jun2025 {
            result.server_info.title = None;
        }
        Ok((revision, result))
    }

    /// Runs rmcp's service for one request. Its notifications go to `outbox`.
    pub async fn answer(
        self,
        id: RequestId,
        method: &str,
        params: Option<Value>,
        revision: Revision,
        outbox: &Outbox,
    ) -> Outgoing {
        let mut request = json!({ "jsonrpc": "2.0", "id": id, "method": method });
        if let Some(params) = params {
            request["params"] = params;
        }
        let Ok(request) = serde_json::from_value::<ClientJsonRpcMessage>(request) else {
            let error = ErrorData::invalid_params("the parameters cannot be read", None);
            return Outgoing::error(Some(id), error);
        };
        let mut client = InitializeRequestParams::default();
        client.protocol_version = revision.version().clone();
        let (transport, mut messages) = OneshotTransport::<RoleServer>::new(request);
        // Dropping this cancels the request.
        let _service = serve_directly(self.into_dyn(), transport, Some(client));
        while let Some(message) = messages.recv().await {
            match &message {
                JsonRpcMessage::Response(_) => return Outgoing::new(Kind::Result, &message),
                JsonRpcMessage::Error(answer) => {
                    return Outgoing::new(Kind::Error(answer.error.code), &message);
                }
                _ => outbox.send(Outgoing::new(Kind::Other, &message)).await,
            }
        }
        Outgoing::shutting_down(id)
    }
}

impl ServerHandler for RmcpMethods {
    fn get_info(&self) -> ServerConfig {
        let server = self.serving.server.get();
        let list_changed = self.serving.server.may_reload().then_some(true);
        let (has_prompts, has_resources) =
            (!server.prompts().is_empty(), !server.resources().is_empty());
        let mut capabilities = ServerCapabilities::default();
        // A server with nothing else is one of tools, even while it has none.
        if !server.tools().is_empty() || !(has_prompts || has_resources) {
            capabilities.tools.get_or_insert_default().list_changed = list_changed;
        }
        if has_prompts {
            capabilities.prompts.get_or_insert_default().list_changed = list_changed;
        }
        if has_resources {
            let resources = capabilities.resources.get_or_insert_default();
            resources.list_changed = list_changed;
            resources.subscribe = self.can_subscribe.then_some(true);
        }
        capabilities.completions = server.has_completions().then(Default::default);
        let info = &server.0.info;
        let mut config = ServerConfig::new(capabilities).with_server_info(info.implementation());
        config.instructions.clone_from(&info.instructions);
        config
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        Cow::Borrowed(Revision::versions())
    }

    /// rmcp cuts this down to what the capabilities offer.
    fn accepted_subscription_filter(
        &self,
        requested: &SubscriptionFilter,
    ) -> Option<SubscriptionFilter> {
        let server = &self.serving.server;
        let mut accepted = requested.clone();
        accepted.resource_subscriptions = Some(self.subscribed.0.clone());
        (server.may_reload() || !server.get().resources().is_empty()).then_some(accepted)
    }

    /// Sending fails for a notification that the client did not ask for.
    async fn listen(&self, subscription: SubscriptionContext) -> Result<(), ErrorData> {
        let (mut reloads, sink) = (self.serving.server.reloads(), subscription.sink());
        loop {
            tokio::select! {
                () = subscription.cancelled() => return Ok(()),
                () = self.serving.stopping.cancelled() => return Ok(()),
                uri = self.subscribed.1.next_change() => drop(sink.notify_resource_updated(uri).await),
                changed = reloads.next() => {
                    let _ = sink.notify_tool_list_changed().await;
                    if changed.prompts {
                        let _ = sink.notify_prompt_list_changed().await;
                    }
                    if changed.resources {
                        let _ = sink.notify_resource_list_changed().await;
                    }
                }
            }
        }
    }
}
