//! The routes of `serve --http`, and what a program wraps around them.

use std::convert::Infallible;
use std::error::Error;
use std::future::{poll_fn, ready};
use std::sync::Arc;
use std::task::{Context, Poll};
use std::{fmt, io};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::{Request, StatusCode};
use http_body_util::BodyExt;
use http_body_util::combinators::UnsyncBoxBody;
use hyper::body::{Body, Bytes};
use serde_json::json;
use tower_service::Service;

use super::metrics::MetricsService;
use super::response::{self, Rejection};
use super::service::HttpService;

pub(super) type BoxError = Box<dyn Error + Send + Sync>;
pub(super) type AnyBody = UnsyncBoxBody<Bytes, io::Error>;
pub(super) type Response = http::Response<AnyBody>;

/// A function given to [`Server::wrap_http`](crate::Server::wrap_http).
pub(in crate::server) type Wrapper = Arc<dyn Fn(HttpRoutes) -> HttpRoutes + Send + Sync>;

/// All that `serve --http` answers, as a tower service for
/// [`Server::wrap_http`](crate::Server::wrap_http): `/mcp`, `/healthz`, `/readyz`, the OAuth
/// metadata, and 404 for any other path.
#[derive(Clone)]
pub struct HttpRoutes(Arc<dyn Fn(Request<AnyBody>) -> BoxFuture<'static, Response> + Send + Sync>);

impl HttpRoutes {
    /// The built-in routes, inside the wrappers of the service's server.
    pub(super) fn new(service: HttpService) -> Self {
        let server = service.serving().server.get();
        let built_in = Self(Arc::new(move |request| {
            route(service.clone(), request).map(box_body).boxed()
        }));
        let wrappers = server.0.http_wrappers.iter();
        wrappers.fold(built_in, |routes, wrap| wrap(routes))
    }

    /// The one route of `serve --metrics`.
    pub(super) fn of_metrics(metrics: MetricsService) -> Self {
        Self(Arc::new(move |request| {
            let response = match request.uri().path() {
                "/metrics" => metrics.respond(),
                _ => response::of_type(StatusCode::NOT_FOUND, "text/plain", "See /metrics.\n"),
            };
            ready(box_body(response)).boxed()
        }))
    }

    pub(super) fn from_service<S, B>(service: S) -> Self
    where
        S: Service<Request<AnyBody>, Response = http::Response<B>> + Clone + Send + Sync + 'static,
        S::Future: Send,
        S::Error: Into<BoxError>,
        B: Body<Data = Bytes, Error: Into<BoxError>> + Send + 'static,
    {
        Self(Arc::new(move |request| {
            let mut service = service.clone();
            let answer = async move {
                poll_fn(|cx| service.poll_ready(cx)).await.map_err(failed)?;
                service.call(request).await.map(box_body).map_err(failed)
            };
            answer.map(|it| it.unwrap_or_else(box_body)).boxed()
        }))
    }

    pub(super) fn respond<B>(&self, request: Request<B>) -> BoxFuture<'static, Response>
    where
        B: Body<Data = Bytes, Error: Into<BoxError>> + Send + 'static,
    {
        self.0(request.map(|body| body.map_err(io::Error::other).boxed_unsync()))
    }
}

async fn route(service: HttpService, request: Request<AnyBody>) -> response::Response {
    let path = request.uri().path();
    if matches!(path, "/mcp" | "/mcp/") || service.has_metadata_at(path) {
        service.respond(request).await
    } else if !matches!(path, "/healthz" | "/readyz") {
        let peer = request.extensions().get().copied();
        Rejection::new(StatusCode::NOT_FOUND, "the MCP endpoint is /mcp").into_response(peer)
    } else if service.serving().stopping.is_cancelled() {
        response::json(StatusCode::SERVICE_UNAVAILABLE, r#"{"status":"stopping"}"#)
    } else {
        let failed = match path {
            "/readyz" => service.serving().server.get().failed_checks().await,
            _ => Vec::new(),
        };
        if failed.is_empty() {
            return response::json(StatusCode::OK, r#"{"status":"ok"}"#);
        }
        let body = json!({ "status": "not_ready", "failed": failed });
        response::json(StatusCode::SERVICE_UNAVAILABLE, body.to_string())
    }
}

/// The error's text was not written for the client, so only the log has it.
fn failed(error: impl Into<BoxError>) -> response::Response {
    let error = error.into();
    tracing::error!(target: "toolspec", %error, "a route or a layer failed");
    response::empty(StatusCode::INTERNAL_SERVER_ERROR)
}

fn box_body<B>(response: http::Response<B>) -> Response
where
    B: Body<Data = Bytes, Error: Into<BoxError>> + Send + 'static,
{
    response.map(|body| body.map_err(io::Error::other).boxed_unsync())
}

impl<B> Service<Request<B>> for HttpRoutes
where
    B: Body<Data = Bytes, Error: Into<BoxError>> + Send + 'static,
{
    type Response = Response;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        self.respond(request).map(Ok).boxed()
    }
}

impl fmt::Debug for HttpRoutes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpRoutes").finish_non_exhaustive()
    }
}
