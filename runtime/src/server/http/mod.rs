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

pub(super) use self::body::Share;
#[cfg(feature = "oauth")]
pub use self::oauth::OAuth;
pub use self::options::HttpOptions;
pub use self::service::HttpService;
use super::Server;

impl Server {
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
