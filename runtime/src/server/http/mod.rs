//! Streamable HTTP.
//!
//! [`listener`] owns the connections. [`service`] takes each request past the guards, [`origin`],
//! [`auth`], [`rate`] and [`body`], to [`endpoint`]. That holds it to the rules for [`headers`], and
//! sends its answer as JSON or as [`events`].

pub(super) mod auth;
mod body;
mod call_stream;
mod endpoint;
mod events;
mod exchange;
mod headers;
pub(super) mod listener;
#[cfg(feature = "oauth")]
pub(crate) mod oauth;
pub(crate) mod options;
mod origin;
mod rate;
mod response;
pub(crate) mod service;
mod sessions;

use std::io;

use self::options::HttpOptions;
use self::service::HttpService;
use super::Server;
use super::current::Current;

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
    /// [`InvalidInput`](io::ErrorKind::InvalidInput) when an option is malformed, or
    /// [`check_env`](Self::check_env) fails.
    pub fn http_service(&self, options: HttpOptions) -> io::Result<HttpService> {
        self.check_env()?;
        HttpService::new(Current::fixed(self.clone()), options)
    }
}

pub(super) fn misconfigured(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message.into())
}
