//! The methods that rmcp answers: the handshake, discovery, `ping`, and those that are not found.

use std::borrow::Cow;
use std::sync::Arc;

use rmcp::model::{
    ClientJsonRpcMessage, InitializeRequestParams, InitializeResult, JsonRpcMessage,
    ProtocolVersion, RequestId, ServerConfig,
};
use rmcp::service::serve_directly;
use rmcp::transport::OneshotTransport;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};

use super::encode::{Kind, Outgoing};
use super::serving::Serving;
use crate::server::revision::Revision;

/// The server as rmcp sees it.
pub struct RmcpMethods {
    pub serving: Arc<Serving>,
    /// Whether the client can be told that a resource has changed.
    pub can_subscribe: bool,
}

impl RmcpMethods {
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

    /// Runs rmcp's service for one request.
    pub async fn answer(
        self,
        id: RequestId,
        method: &str,
        params: Option<Value>,
        revision: Revision,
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
        match messages.recv().await {
            Some(ref message @ JsonRpcMessage::Error(ref answer)) => {
                Outgoing::new(Kind::Error(answer.error.code), message)
            }
            Some(message) => Outgoing::new(Kind::Result, &message),
            None => Outgoing::shutting_down(id),
        }
    }
}

impl ServerHandler for RmcpMethods {
    fn get_info(&self) -> ServerConfig {
        let server = self.serving.server.get();
        let capabilities = self.serving.capabilities(self.can_subscribe);
        let info = &server.0.info;
        let mut config = ServerConfig::new(capabilities).with_server_info(info.implementation());
        config.instructions.clone_from(&info.instructions);
        config
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        Cow::Borrowed(Revision::versions())
    }
}
