//! Sessions for the revisions that have a handshake: bounded, expiring, and each its opener's own.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use http::{HeaderMap, Request, StatusCode};
use http_body_util::Full;
use hyper::body::Bytes;
use rmcp::transport::StreamableHttpService;
use rmcp::transport::streamable_http_server::session::SessionId;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use tokio::sync::{Mutex, MutexGuard};

use super::HttpOptions;
use super::endpoint::transport;
use super::response::{Rejection, Response};
use crate::Identity;
use crate::server::handler::Handler;

pub const HEADER: &str = "mcp-session-id";

/// The subject who opened each session.
type Owners = HashMap<SessionId, Option<String>>;

pub struct Sessions {
    most: usize,
    manager: Arc<LocalSessionManager>,
    transport: StreamableHttpService<Handler, LocalSessionManager>,
    owners: Mutex<Owners>,
}

/// Room for one more session.
pub struct Vacancy<'a> {
    sessions: &'a Sessions,
    owners: MutexGuard<'a, Owners>,
}

impl Sessions {
    pub fn new(handler: &Handler, options: &HttpOptions) -> Self {
        let mut manager = LocalSessionManager::default();
        manager.session_config.keep_alive = Some(options.session_timeout);
        // rmcp would keep each answer a minute for replay, with no bound on their number or size.
        manager.session_config.completed_cache_ttl = Duration::ZERO;
        let manager = Arc::new(manager);
        Self {
            most: options.sessions,
            transport: transport(handler, Arc::clone(&manager), true),
            manager,
            owners: Mutex::default(),
        }
    }

    /// With no room, a client is served without a session, so filling the table locks nobody out.
    pub async fn vacancy(&self) -> Option<Vacancy<'_>> {
        let mut owners = self.owners.lock().await;
        let live = self.manager.sessions.read().await;
        if live.len() >= self.most {
            tracing::warn!(target: "toolspec", "every session is in use: a client gets none");
            return None;
        }
        if owners.len() > 2 * live.len() {
            owners.retain(|id, _| live.contains_key(id));
        }
        Some(Vacancy {
            sessions: self,
            owners,
        })
    }

    /// To anyone else, a session does not exist.
    pub async fn resume(&self, request: Request<Full<Bytes>>) -> Result<Response, Rejection> {
        let owners = self.owners.lock().await;
        let owner = id(request.headers()).and_then(|id| owners.get(id));
        if owner.is_none_or(|owner| owner.as_deref() != subject(&request)) {
            return Err(Rejection::new(
                StatusCode::NOT_FOUND,
                "there is no such session",
            ));
        }
        drop(owners);
        Ok(self.transport.handle(request).await)
    }
}

impl Vacancy<'_> {
    pub async fn open(mut self, initialize: Request<Full<Bytes>>) -> Response {
        let owner = subject(&initialize).map(str::to_owned);
        let response = self.sessions.transport.handle(initialize).await;
        if let Some(id) = id(response.headers()) {
            self.owners.insert(id.into(), owner);
        }
        response
    }
}

pub fn id(headers: &HeaderMap) -> Option<&str> {
    headers.get(HEADER)?.to_str().ok()
}

fn subject<B>(request: &Request<B>) -> Option<&str> {
    request.extensions().get().map(Identity::subject)
}
