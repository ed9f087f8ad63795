//! Accepting connections, and closing them without losing a request.

use std::convert::Infallible;
use std::io;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use http::header::CONNECTION;
use http::{HeaderValue, Request};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutStream;
use tokio_util::sync::CancellationToken;

use super::metrics::MetricsService;
use super::options::HttpOptions;
use super::routes::{HttpRoutes, Response};
use super::service::HttpService;
use crate::server::{runtimes, signal};

/// How long idle connections stay open once the server is stopping. A proxy may be sending a request
/// down one at the moment that it closes, and cannot know whether it is safe to send that again.
const LINGER: Duration = Duration::from_secs(1);
/// How long the errors for calls that outlast the grace period get to reach their clients.
const FINAL_FLUSH_TIMEOUT: Duration = Duration::from_secs(1);
/// The wait after a failure to accept, which is usually a lack of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
/// Each Prometheus keeps one.
const METRICS_CONNECTIONS: usize = 16;

pub struct Limits {
    pub connections: u32,
    pub io_timeout: Duration,
    pub grace: Duration,
}

struct Connections {
    /// In an `Arc` since every request clones it, and the token's own `clone` takes a lock.
    stopping: Arc<CancellationToken>,
    routes: HttpRoutes,
    io_timeout: Duration,
    shutdown: GracefulShutdown,
}

/// Serves the [`HttpRoutes`] until a signal asks it to stop, and then for the grace period.
pub async fn serve(address: SocketAddr, service: HttpService, limits: Limits) -> io::Result<()> {
    let stop = signal::stop_requested()?;
    let routes = HttpRoutes::new(service.clone());
    let socket = bind(address).await?;
    tracing::info!(target: "toolspec", "listening on http://{}/mcp", socket.local_addr()?);

    let slots = Arc::new(Semaphore::new(limits.connections as usize));
    let connections = Connections {
        stopping: service.serving().stopping.clone().into(),
        routes,
        io_timeout: limits.io_timeout,
        shutdown: GracefulShutdown::new(),
    };
    tokio::select! {
        () = stop => {}
        never = connections.accept(&socket, &slots) => match never {},
    }

    let serving = service.serving();
    serving.stopping.cancel();
    tracing::info!(target: "toolspec", "stopping");
    connections.accept_backlog(socket, &slots);

    let mut closed = pin!(async {
        let _ = timeout(LINGER, slots.acquire_many(limits.connections)).await;
        connections.shutdown.shutdown().await;
        service.answered().await;
    });
    if timeout(limits.grace, &mut closed).await.is_err() {
        serving.grace_over.cancel();
        let _ = timeout(FINAL_FLUSH_TIMEOUT, closed).await;
    }
    Ok(())
}

/// Starts a task that serves `/metrics` for as long as the runtime lasts, and so through the grace
/// period.
pub async fn spawn_metrics(address: SocketAddr, metrics: MetricsService) -> io::Result<()> {
    let socket = bind(address).await?;
    tracing::info!(target: "toolspec", "metrics are at http://{}/metrics", socket.local_addr()?);
    let slots = Arc::new(Semaphore::new(METRICS_CONNECTIONS));
    let connections = Connections {
        stopping: Arc::default(),
        routes: HttpRoutes::of_metrics(metrics),
        io_timeout: HttpOptions::default().body_timeout,
        shutdown: GracefulShutdown::new(),
    };
    runtimes::spawn(async move { match connections.accept(&socket, &slots).await {} });
    Ok(())
}

async fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    TcpListener::bind(address).await.map_err(|error| {
        io::Error::new(error.kind(), format!("cannot listen on {address}: {error}"))
    })
}

impl Connections {
    async fn accept(&self, socket: &TcpListener, slots: &Arc<Semaphore>) -> Infallible {
        loop {
            let slot = Arc::clone(slots).acquire_owned().await.ok();
            match socket.accept().await {
                Ok((stream, peer)) => self.start(stream, peer, slot),
                Err(error) => {
                    tracing::warn!(target: "toolspec", %error, "cannot accept a connection");
                    sleep(ACCEPT_PAUSE).await;
                }
            }
        }
    }

    /// Closing the socket would reset the connections that the system has already accepted for us.
    fn accept_backlog(&self, socket: TcpListener, slots: &Arc<Semaphore>) {
        let Ok(socket) = socket.into_std() else {
            return;
        };
        while let Ok(slot) = Arc::clone(slots).try_acquire_owned()
            && let Ok((stream, peer)) = socket.accept()
            && let Ok(stream) = stream
                .set_nonblocking(true)
                .and_then(|()| TcpStream::from_std(stream))
        {
            self.start(stream, peer, Some(slot));
        }
    }

    fn start(&self, stream: TcpStream, peer: SocketAddr, slot: Option<OwnedSemaphorePermit>) {
        // Without this, the events of a stream can wait for one another.
        let _ = stream.set_nodelay(true);
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(self.io_timeout));

        let (stopping, routes) = (self.stopping.clone(), self.routes.clone());
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(peer);
            let stopping = stopping.clone();
            (routes.respond(request)).map(move |response| close_if_stopping(&stopping, response))
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(self.io_timeout)
            .serve_connection(TokioIo::new(Box::pin(stream)), service);
        let connection = self.shutdown.watch(connection);
        runtimes::spawn(async move {
            if let Err(error) = connection.await {
                tracing::debug!(target: "toolspec", %peer, %error, "a connection failed");
            }
            drop(slot);
        });
    }
}

fn close_if_stopping(
    stopping: &CancellationToken,
    mut response: Response,
) -> Result<Response, Infallible> {
    if stopping.is_cancelled() {
        let close = HeaderValue::from_static("close");
        response.headers_mut().insert(CONNECTION, close);
    }
    Ok(response)
}
