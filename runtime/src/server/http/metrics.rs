//! The metrics as an HTTP response.

use std::convert::Infallible;
use std::fmt;
use std::future::{Ready, ready};
use std::sync::Arc;
use std::task::{Context, Poll};

use http::{Request, StatusCode};
use tower_service::Service;

use super::response::{self, Response};
use crate::server::Server;
use crate::server::telemetry::Telemetry;
use crate::server::telemetry::metrics::Metrics;

/// A server's metrics as a tower service, made by [`Server::metrics_service`]. It answers every
/// request with them, and asks for no token.
#[derive(Clone)]
pub struct MetricsService(Arc<Telemetry>);

impl Server {
    /// What `serve --metrics` serves, for a router of your own. The server and all its clones count
    /// from the first call of this.
    ///
    /// ```
    /// # fn routes(server: toolspec::Server) -> axum::Router {
    /// axum::Router::new().route_service("/metrics", server.metrics_service())
    /// # }
    /// ```
    pub fn metrics_service(&self) -> MetricsService {
        let service = MetricsService(Arc::clone(self.telemetry()));
        service.metrics();
        service
    }
}

impl MetricsService {
    /// The metrics in Prometheus's text format, to serve together with your own.
    pub fn text(&self) -> String {
        self.metrics().text()
    }

    pub(super) fn respond(&self) -> Response {
        let media_type = "text/plain; version=0.0.4; charset=utf-8";
        response::of_type(StatusCode::OK, media_type, self.text())
    }

    fn metrics(&self) -> &Metrics {
        self.0.metrics.get_or_init(Metrics::new)
    }
}

impl<B> Service<Request<B>> for MetricsService {
    type Response = Response;
    type Error = Infallible;
    type Future = Ready<Result<Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, _: Request<B>) -> Self::Future {
        ready(Ok(self.respond()))
    }
}

impl fmt::Debug for MetricsService {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MetricsService").finish_non_exhaustive()
    }
}
