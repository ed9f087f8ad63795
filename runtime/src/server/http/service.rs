//! The guards that a request passes, in order.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Instant;
use std::{fmt, io};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use http::request::Parts;
use http::{Method, Request, StatusCode};
use hyper::body::{Body, Bytes};

use super::auth::Auth;
use super::body::Bodies;
use super::endpoint::Endpoint;
use super::options::{HttpOptions, SHARED_RATE_LIMIT};
use super::origin::{Sites, preflight};
use super::rate::{Caller, RateLimit};
use super::response::{Rejection, Response};
use crate::{Identity, Server};

/// A server's MCP endpoint as a tower service, made by [`Server::http_service`].
///
/// It answers at whatever path it is routed to, and with OAuth also at the well-known path of its
/// metadata. Middleware may put an [`Identity`] in a request's extensions, and the caller's
/// [`SocketAddr`] for the rate limit. Connections and shutdown are the router's to manage.
#[derive(Clone)]
pub struct HttpService(Arc<Inner>);

struct Inner {
    sites: Sites,
    auth: Auth,
    rate: Option<RateLimit>,
    bodies: Bodies,
    endpoint: Endpoint,
}

impl HttpService {
    pub(super) fn new(server: Server, mut options: HttpOptions) -> io::Result<Self> {
        let usual_rate = options.credentials.as_ref().map(|_| SHARED_RATE_LIMIT);
        let auth = Auth::new(options.credentials.take(), &server)?;
        #[cfg(feature = "oauth")]
        if let Auth::OAuth(oauth) = &auth {
            options.hosts.push(oauth.host().to_owned());
        }
        Ok(Self(Arc::new(Inner {
            sites: Sites::new(&options.hosts, &options.origins)?,
            auth,
            rate: options
                .rate_limit
                .or(usual_rate)
                .and_then(RateLimit::per_second),
            bodies: Bodies::new(server.0.limits.message_bytes, options.body_timeout),
            endpoint: Endpoint::new(server, &options),
        })))
    }

    pub(super) fn endpoint(&self) -> &Endpoint {
        &self.0.endpoint
    }

    /// The OAuth metadata, if `path` is where clients look for it.
    #[cfg_attr(not(feature = "oauth"), expect(unused_variables))]
    pub(super) fn metadata_at(&self, path: &str) -> Option<Bytes> {
        match &self.0.auth {
            #[cfg(feature = "oauth")]
            Auth::OAuth(oauth) => oauth.metadata_at(path),
            _ => None,
        }
    }

    pub(super) async fn respond(&self, request: Request<impl Body<Data = Bytes>>) -> Response {
        let (request, body) = request.into_parts();
        let peer = request.extensions.get().copied();
        let invited = match self.0.sites.check(&request) {
            Ok(invited) => invited,
            Err(rejection) => return rejection.into_response(peer),
        };
        let mut response = if invited.is_some() && request.method == Method::OPTIONS {
            preflight(&request.headers)
        } else if let Some(metadata) = self.metadata_at(request.uri.path()) {
            super::response::json(StatusCode::OK, metadata)
        } else {
            let answer = self.0.guard(request, body).await;
            answer.unwrap_or_else(|rejection| rejection.into_response(peer))
        };
        if let Some(invited) = invited {
            invited.share(&mut response);
        }
        response
    }
}

impl Inner {
    async fn guard(
        &self,
        mut request: Parts,
        body: impl Body<Data = Bytes>,
    ) -> Result<Response, Rejection> {
        if let Some(identity) = self.auth.identify(&request.headers).await? {
            request.extensions.insert(identity);
        }
        if let Some(rate) = &self.rate
            && !rate.admit(self.caller(&request), Instant::now())
        {
            return Err(
                Rejection::new(StatusCode::TOO_MANY_REQUESTS, "too many requests").retry_soon(),
            );
        }
        if request.method != Method::POST {
            return self.endpoint.other(request).await;
        }
        let (body, share) = self.bodies.read(&request.headers, body).await?;
        // This one goes with the request to a call that may outlast its response.
        request.extensions.insert(share.clone());
        self.endpoint.post(request, &body, &self.auth).await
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

impl<B> tower_service::Service<Request<B>> for HttpService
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
