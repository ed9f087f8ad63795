//! Streamable HTTP.
//!
//! [`listener`] owns the connections, and [`routes`] the paths. [`service`] takes each request past
//! the guards, [`origin`], [`auth`], [`rate`] and [`body`], to [`endpoint`]. That holds it to the
//! rules for [`headers`], and sends its answer as JSON or as [`events`].

pub(super) mod auth;
mod body;
mod call_stream;
mod endpoint;
mod events;
mod exchange;
mod headers;
pub(super) mod listener;
pub(crate) mod metrics;
#[cfg(feature = "oauth")]
pub(crate) mod oauth;
pub(crate) mod options;
mod origin;
mod rate;
mod response;
pub(crate) mod routes;
pub(crate) mod service;
mod sessions;

use std::io;
use std::sync::Arc;

use http::{Request, Response};
use hyper::body::{Body, Bytes};
use tower_service::Service;

use self::options::HttpOptions;
use self::routes::{AnyBody, BoxError, HttpRoutes};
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

    /// Adds routes and tower layers to `serve --http`. `wrap` gets the built-in routes, and returns
    /// the service that answers every request in their place.
    ///
    /// ```
    /// use axum::extract::Request;
    /// use axum::{Router, middleware, routing::get};
    ///
    /// async fn note_path(request: Request) -> Request {
    ///     eprintln!("{}", request.uri().path());
    ///     request
    /// }
    ///
    /// fn with_version(server: toolspec::Server) -> toolspec::Server {
    ///     server.wrap_http(|built_in| {
    ///         Router::new()
    ///             .route("/version", get("1.0.0"))
    ///             .fallback_service(built_in)
    ///             .layer(middleware::map_request(note_path))
    ///     })
    /// }
    /// ```
    ///
    /// With no router, `|built_in| layer.layer(built_in)` adds one layer. Of several wrappers, the
    /// last one added is the outermost, as in axum.
    ///
    /// The checks of host, origin, token and rate are inside the built-in routes, so your own routes
    /// are open to anyone who can connect. A layer can give handlers an
    /// [`Identity`](crate::Identity) or any other [extension](crate::Context::extension). The service
    /// shares the threads that do the server's I/O, and must not block. Its errors are logged, and
    /// answered with status 500.
    ///
    /// It has no effect on stdio, or on [`http_service`](Self::http_service).
    #[must_use]
    pub fn wrap_http<S, B>(
        self,
        wrap: impl FnOnce(HttpRoutes) -> S + Clone + Send + Sync + 'static,
    ) -> Self
    where
        S: Service<Request<AnyBody>, Response = Response<B>> + Clone + Send + Sync + 'static,
        S::Future: Send,
        S::Error: Into<BoxError>,
        B: Body<Data = Bytes, Error: Into<BoxError>> + Send + 'static,
    {
        let wrapper = Arc::new(move |routes| HttpRoutes::from_service(wrap.clone()(routes)));
        self.edit(|server| server.http_wrappers.push(wrapper))
    }
}

pub(super) fn misconfigured(message: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, message.into())
}
