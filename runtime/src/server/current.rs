//! The server that a transport answers with, which a reload may replace.

use std::future::pending;

use tokio::sync::watch;

use super::Server;
use super::prompts::Prompt;
use super::resources::resource::Resource;

/// The newest of a series of servers. A request keeps the one that it began with.
#[derive(Clone)]
pub(super) struct Current {
    servers: watch::Receiver<Server>,
    reloads: bool,
}

/// Replaces the server of a [`Current`].
#[cfg(feature = "clap-4")]
pub(super) struct Reloader(watch::Sender<Server>);

/// The reloads that come after it was made.
pub(super) struct Reloads {
    servers: watch::Receiver<Server>,
    last: Server,
}

/// Which listings a reload may have changed.
#[derive(Clone, Copy)]
pub(super) struct Changed {
    pub tools: bool,
    pub prompts: bool,
    pub resources: bool,
}

impl Current {
    pub fn fixed(server: Server) -> Self {
        Self {
            servers: watch::channel(server).1,
            reloads: false,
        }
    }

    #[cfg(feature = "clap-4")]
    pub fn reloadable(server: Server) -> (Self, Reloader) {
        let (sender, servers) = watch::channel(server);
        let reloads = true;
        (Self { servers, reloads }, Reloader(sender))
    }

    pub fn get(&self) -> Server {
        self.servers.borrow().clone()
    }

    pub fn may_reload(&self) -> bool {
        self.reloads
    }

    pub fn reloads(&self) -> Reloads {
        let mut servers = self.servers.clone();
        let last = servers.borrow_and_update().clone();
        Reloads { servers, last }
    }
}

#[cfg(feature = "clap-4")]
impl Reloader {
    /// Calls that are still running count against the new server's `max_calls`. Metrics, traces and
    /// subscriptions carry over, and subscribers are told of what may have changed.
    pub fn replace(&self, server: Server) {
        let old = self.0.borrow().clone();
        let server = server
            .edit_pipeline(|pipeline| {
                pipeline.permits = old.0.pipeline.permits.clone();
                pipeline.telemetry = old.telemetry().clone();
            })
            .edit(|server| server.subscribers = old.0.subscribers.clone());
        self.0.send_replace(server.clone());
        for uri in server.subscribed_uris() {
            if !server.0.resources.is_unchanged(&old.0.resources, &uri) {
                server.resource_changed(&uri);
            }
        }
    }
}

impl Reloads {
    /// Waits for a reload, and for ever if none can come.
    pub async fn next(&mut self) -> Changed {
        if self.servers.changed().await.is_err() {
            return pending().await;
        }
        let new = self.servers.borrow_and_update().clone();
        let old = std::mem::replace(&mut self.last, new.clone());
        let [old_prompts, new_prompts] =
            [&old, &new].map(|it| it.prompts().iter().map(Prompt::definition));
        let [old_resources, new_resources] =
            [&old, &new].map(|it| it.resources().iter().map(Resource::definition));
        Changed {
            tools: old.offers_tools() || new.offers_tools(),
            prompts: old_prompts.ne(new_prompts),
            resources: old_resources.ne(new_resources),
        }
    }
}
