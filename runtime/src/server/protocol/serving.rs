//! What all the sessions of one transport share.

use tokio_util::sync::CancellationToken;

use crate::server::Server;
use crate::server::current::Current;
use crate::server::revision::Revision;

/// The server, and how far it is from stopping.
pub struct Serving {
    pub server: Current,
    /// Cancelled when the server is asked to stop. Streams that would never end by themselves end.
    pub stopping: CancellationToken,
    /// Cancelled when the grace period is over. Calls that are still running get `shutting_down`.
    pub grace_over: CancellationToken,
}

impl Serving {
    pub fn new(server: Current) -> Self {
        Self {
            server,
            stopping: CancellationToken::new(),
            grace_over: CancellationToken::new(),
        }
    }

    /// Whether `method` is about something that the server has none of, or is gone from `revision`.
    pub fn lacks(&self, method: &str, revision: Revision) -> bool {
        let lacks = |has: fn(&Server) -> bool| {
            // A client may have been told of the capability before a reload.
            !self.server.may_reload() && !has(&self.server.get())
        };
        match method.split_once('/') {
            Some(("resources", "subscribe" | "unsubscribe")) if revision >= Revision::Jul2026 => {
                true
            }
            Some(("resources", _)) => lacks(|it| !it.resources().is_empty()),
            Some(("prompts", _)) => lacks(|it| !it.prompts().is_empty()),
            Some(("completion", _)) => {
                lacks(|it| !it.prompts().is_empty() || !it.resources().is_empty())
            }
            _ => false,
        }
    }
}
