//! What all the sessions of one transport share.

use std::sync::Arc;

use rmcp::model::ServerCapabilities;
use tokio_util::sync::CancellationToken;

use crate::server::Server;
use crate::server::current::Current;
use crate::server::revision::Revision;
use crate::server::telemetry::Telemetry;

/// The server, and how far it is from stopping.
pub struct Serving {
    pub server: Current,
    pub telemetry: Arc<Telemetry>,
    /// Cancelled when the server is asked to stop. Streams that would never end by themselves end.
    pub stopping: CancellationToken,
    /// Cancelled when the grace period is over. Calls that are still running get `shutting_down`.
    pub grace_over: CancellationToken,
}

impl Serving {
    pub fn new(server: Current) -> Self {
        Self {
            telemetry: Arc::clone(server.get().telemetry()),
            server,
            stopping: CancellationToken::new(),
            grace_over: CancellationToken::new(),
        }
    }

    /// What the server has something for. `can_subscribe` says whether the client could be told that
    /// a resource has changed.
    pub fn capabilities(&self, can_subscribe: bool) -> ServerCapabilities {
        let server = self.server.get();
        let list_changed = self.server.may_reload().then_some(true);
        let mut capabilities = ServerCapabilities::default();
        if server.offers_tools() {
            capabilities.tools.get_or_insert_default().list_changed = list_changed;
        }
        if !server.prompts().is_empty() {
            capabilities.prompts.get_or_insert_default().list_changed = list_changed;
        }
        if !server.resources().is_empty() {
            let resources = capabilities.resources.get_or_insert_default();
            resources.list_changed = list_changed;
            resources.subscribe = can_subscribe.then_some(true);
        }
        capabilities.completions = server.has_completions().then(Default::default);
        capabilities
    }

    /// Whether `method` is about something that the server has none of, or is not in `revision`.
    pub fn lacks(&self, method: &str, revision: Revision) -> bool {
        let lacks = |has: fn(&Server) -> bool| {
            // A client may have been told of the capability before a reload.
            !self.server.may_reload() && !has(&self.server.get())
        };
        let has_listen = revision >= Revision::Jul2026;
        match method.split_once('/') {
            Some(("resources", "subscribe" | "unsubscribe")) if has_listen => true,
            Some(("subscriptions", _)) if !has_listen => true,
            Some(("resources" | "subscriptions", _)) => lacks(|it| !it.resources().is_empty()),
            Some(("prompts", _)) => lacks(|it| !it.prompts().is_empty()),
            Some(("completion", _)) => {
                lacks(|it| !it.prompts().is_empty() || !it.resources().is_empty())
            }
            None if method == "ping" => revision >= Revision::Jul2026,
            _ => false,
        }
    }
}
