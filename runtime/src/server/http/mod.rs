//! Streamable HTTP.
//!
//! [`listener`] owns the connections. [`service`] takes each request past the guards, [`origin`],
//! [`auth`], [`rate`] and [`body`], to [`endpoint`]. From there a plain call takes the [`shortcut`],
//! and everything else goes to rmcp's own transport.

mod auth;
mod body;
mod endpoint;
pub(super) mod flags;
mod listener;
#[cfg(feature = "oauth")]
mod oauth;
mod options;
mod origin;
mod rate;
mod response;
mod service;
mod sessions;
mod shortcut;

use std::io;
use std::net::SocketAddr;

use tokio::net::TcpListener;

#[cfg(feature = "oauth")]
pub use self::oauth::OAuth;
pub use self::options::HttpOptions;
pub use self::service::HttpService;
use super::{Server, signal};

impl Server {
    /// Serves MCP at `/mcp`, and `/healthz`, until SIGTERM or SIGINT. Calls that were accepted by
    /// then get the [grace period](Self::grace) to finish.
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](io::ErrorKind::InvalidInput) when an option is malformed, or when `address`
    /// is beyond loopback and `options` neither authenticate callers nor
    /// [waive that](HttpOptions::allow_unauthenticated). Otherwise, when it cannot listen there.
    pub async fn serve_http(
        &self,
        address: SocketAddr,
        mut options: HttpOptions,
    ) -> io::Result<()> {
        let exposed = !address.ip().to_canonical().is_loopback();
        if exposed && options.credentials.is_none() && !options.allow_unauthenticated {
            return Err(misconfigured(format!(
                "{address} is beyond loopback, where anyone could call these tools: set {}, use \
                 --oauth-issuer, or pass --allow-unauthenticated",
                flags::TOKEN_VARIABLE
            )));
        }
        if exposed {
            options.rate_limit.get_or_insert(options::SHARED_RATE_LIMIT);
        }
        let limits = listener::Limits {
            connections: options.max_connections,
            stall: options.io_timeout,
            grace: self.0.limits.grace,
        };
        let service = self.http_service(options)?;
        let stop = signal::stop_requested()?;
        let socket = TcpListener::bind(address).await.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot listen on {address}: {error}"))
        })?;
        tracing::info!(target: "toolspec", "listening on http://{}/mcp", socket.local_addr()?);
        listener::serve(socket, service, limits, stop).await;
        Ok(())
    }

    /// The MCP endpoint as a tower service, for a router of your own.
    ///
    /// ```
    /// # fn routes(server: toolspec::Server) -> std::io::Result<axum::Router> {
    /// let options = toolspec::HttpOptions::default().allow_host("app.example.com");
    /// let app = axum::Router::new().nest_service("/tools/mcp", server.http_service(options)?);
    /// # Ok(app)
    /// # }
    /// ```
    ///
    /// # Errors
    ///
    /// [`InvalidInput`](io::ErrorKind::InvalidInput) when an option is malformed.
    pub fn http_service(&self, options: HttpOptions) -> io::Result<HttpService> {
        HttpService::new(self.clone(), options)
    }
}

fn misconfigured(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message.into())
}
