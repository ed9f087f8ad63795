//! The guards that a request passes, in order.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::{fmt, io};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use governor::clock::MonotonicClock;
use http::request::Parts;
use http::{Method, Request, StatusCode};
use hyper::body::{Body, Bytes};
use tower_service::Service;

use super::auth::Auth;
use super::body::Bodies;
use super::endpoint::Endpoint;
use super::options::{HttpOptions, SHARED_RATE_LIMIT};
use super::origin::{Sender, Sites, cors};
use super::rate::{Caller, RateLimit};
use super::response::{self, Rejection, Response};
use crate::server::current::Current;
use crate::server::identity::Identity;
use crate::server::protocol::batch::Incoming;
use crate::server::protocol::decode::trim;
use crate::server::protocol::serving::Serving;
use crate::server::runtimes;

/// A server's MCP endpoint as a tower service, made by
/// [`Server::http_service`](crate::Server::http_service).
///
/// It answers at whatever path it is routed to, and with OAuth also at the well-known path of its
/// metadata. Middleware may put an [`Identity`] in a request's extensions, and the caller's
/// [`SocketAddr`] for the rate limit. Connections are the router's to manage, and it calls
/// [`shutdown`](Self::shutdown) when it begins to stop.
#[derive(Clone)]
pub struct HttpService(Arc<Guards>);

struct Guards {
    sites: Sites,
    auth: Auth,
    rate: Option<RateLimit>,
    bodies: Bodies,
    endpoint: Endpoint,
}

impl HttpService {
    pub(in crate::server) fn new(server: Current, mut options: HttpOptions) -> io::Result<Self> {
        let usual_rate = options.credentials.as_ref().map(|_| SHARED_RATE_LIMIT);
        let rate = options.rate_limit.or(usual_rate);
        let auth = Auth::new(options.credentials.take())?;
        #[cfg(feature = "oauth")]
        if let Auth::OAuth(oauth) = &auth {
            options.hosts.push(oauth.host().to_owned());
        }
        Ok(Self(Arc::new(Guards {
            sites: Sites::new(&options.hosts, &options.origins)?,
            auth,
            rate: rate.and_then(|rate| RateLimit::per_second(rate, MonotonicClock)),
            bodies: Bodies::new(server.get().0.limits, options.body_timeout),
            endpoint: Endpoint::new(server, &options),
        })))
    }

    /// Begins to stop, and returns at once. Streams that would never end by themselves end now, and
    /// calls that outlast the [grace period](crate::Server::grace) get the error `shutting_down`.
    /// It applies to every clone.
    ///
    /// A router's graceful shutdown waits for each open response, so call this when that begins.
    ///
    /// ```
    /// # use {tokio::net::TcpListener, toolspec::HttpService};
    /// async fn serve(listener: TcpListener, mcp: HttpService) -> std::io::Result<()> {
    ///     let app = axum::Router::new().route_service("/mcp", mcp.clone());
    ///     let stop = async move {
    ///         let _ = tokio::signal::ctrl_c().await;
    ///         mcp.shutdown();
    ///     };
    ///     axum::serve(listener, app).with_graceful_shutdown(stop).await
    /// }
    /// ```
    ///
    /// # Panics
    ///
    /// Outside a tokio runtime.
    pub fn shutdown(&self) {
        let serving = self.serving();
        serving.stopping.cancel();
        let grace = tokio::time::sleep(serving.server.get().0.limits.grace);
        let grace_over = serving.grace_over.clone();
        runtimes::spawn(grace.map(move |()| grace_over.cancel()));
    }

    pub(super) fn serving(&self) -> &Serving {
        &self.0.endpoint.serving
    }

    /// Waits until every request is answered, though its connection may have closed.
    pub(super) async fn answered(&self) {
        let requests = &self.0.endpoint.requests;
        requests.close();
        requests.wait().await;
    }

    pub(super) fn has_metadata_at(&self, path: &str) -> bool {
        self.0.metadata_at(path).is_some()
    }

    pub(super) async fn respond<B>(&self, request: Request<B>) -> Response
    where
        B: Body<Data = Bytes, Error: Send> + Send + 'static,
    {
        let (request, body) = request.into_parts();
        match self.0.sites.check(&request) {
            Err(rejection) => rejection.into_response(request.extensions.get().copied()),
            Ok(Sender::Program) => self.0.respond(request, body).await,
            Ok(Sender::AllowedPage) => {
                let is_preflight = request.method == Method::OPTIONS;
                let answer =
                    cors(PastSites(Arc::clone(&self.0))).call(Request::from_parts(request, body));
                let Ok(mut response) = answer.await;
                if is_preflight {
                    *response.status_mut() = StatusCode::NO_CONTENT;
                }
                response
            }
        }
    }
}

impl Guards {
    async fn respond(&self, request: Parts, body: impl Body<Data = Bytes>) -> Response {
        if let Some(metadata) = self.metadata_at(request.uri.path()) {
            return response::json(StatusCode::OK, metadata);
        }
        let peer = request.extensions.get().copied();
        let answer = self.admit(request, body).await;
        answer.unwrap_or_else(|rejection| rejection.into_response(peer))
    }

    /// The OAuth metadata, if `path` is where clients look for it.
    #[cfg_attr(not(feature = "oauth"), expect(unused_variables))]
    fn metadata_at(&self, path: &str) -> Option<String> {
        match &self.auth {
            #[cfg(feature = "oauth")]
            Auth::OAuth(oauth) if oauth.has_metadata_at(path) => {
                let server = self.endpoint.serving.server.get();
                Some(oauth.metadata(&server))
            }
            _ => None,
        }
    }

    async fn admit(
        &self,
        mut request: Parts,
        body: impl Body<Data = Bytes>,
    ) -> Result<Response, Rejection> {
        let server = &self.endpoint.serving.server;
        if let Some(identity) = self.auth.identify(&request.headers, server).await? {
            request.extensions.insert(identity);
        }
        self.limit_rate(&request, 1)?;
        if request.method != Method::POST {
            return self.endpoint.other(&request);
        }
        let (body, mut reservation) = self.bodies.read(&request.headers, body).await?;
        let incoming = Incoming::decode(trim(&body));
        drop(body);
        if let messages @ 2.. = incoming.messages().count() {
            if let Some(most) =
                (self.rate.as_ref().map(RateLimit::burst)).filter(|&it| it < messages)
            {
                let cause =
                    format!("a batch may hold no more than the rate limit of {most} messages");
                return Err(Rejection::new(StatusCode::BAD_REQUEST, cause));
            }
            self.limit_rate(&request, messages - 1)?;
            self.bodies.extend(&mut reservation, messages - 1)?;
        }
        (self
            .endpoint
            .post(&request, incoming, reservation, &self.auth))
        .await
    }

    fn limit_rate(&self, request: &Parts, messages: usize) -> Result<(), Rejection> {
        match &self.rate {
            Some(rate) if !(0..messages).all(|_| rate.admit(&self.caller(request))) => {
                Err(Rejection::new(StatusCode::TOO_MANY_REQUESTS, "too many requests").retry_soon())
            }
            _ => Ok(()),
        }
    }

    /// Those who share the one bearer token are told apart by address.
    fn caller(&self, request: &Parts) -> Caller {
        let identity = request.extensions.get::<Identity>();
        let identity = identity.filter(|_| !matches!(self.auth, Auth::Token(..)));
        match (identity, request.extensions.get::<SocketAddr>()) {
            (Some(identity), _) => Caller::Subject(identity.subject().to_owned()),
            (None, Some(address)) => Caller::at(address.ip()),
            (None, None) => Caller::Unknown,
        }
    }
}

/// The guards after those of host and origin, as a service that the CORS layer can wrap.
struct PastSites(Arc<Guards>);

impl<B> Service<Request<B>> for PastSites
where
    B: Body<Data = Bytes, Error: Send> + Send + 'static,
{
    type Response = Response;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let (guards, (request, body)) = (Arc::clone(&self.0), request.into_parts());
        async move { Ok(guards.respond(request, body).await) }.boxed()
    }
}

impl<B> Service<Request<B>> for HttpService
where
    B: Body<Data = Bytes, Error: Send> + Send + 'static,
{
    type Response = Response;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let service = self.clone();
        async move { Ok(service.respond(request).await) }.boxed()
    }
}

impl fmt::Debug for HttpService {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpService").finish_non_exhaustive()
    }
}
