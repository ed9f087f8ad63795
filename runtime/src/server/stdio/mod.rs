//! MCP as lines of JSON on a pair of byte streams.
//!
//! The framing is ours, so that every request is answered and memory is bounded whatever the client
//! sends. rmcp gets typed messages, and keeps the lifecycle, negotiation and the other methods.

mod connection;
mod decode;
mod encode;
mod id_scanner;
mod ledger;
mod lines;
mod link;
mod streams;

use std::future::pending;
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use self::connection::Connection;
pub(super) use self::lines::{Line, Lines, trim};
use self::link::Link;
pub(super) use self::streams::divert_stdout;
#[cfg(feature = "http")]
pub(super) use self::{
    decode::{Fault, decode},
    encode::encode,
};
use super::{Server, signal};

/// After the grace period: how long hooks get to see their calls out, and then how long a client
/// gets to read the last answers of a server that was told to stop.
const LAST_WORD: Duration = Duration::from_millis(500);

impl Server {
    /// Serves stdin and stdout on the program's own tokio runtime, until the input ends or SIGTERM or
    /// SIGINT comes, and then for the [grace period](Self::grace).
    ///
    /// On Unix it takes both streams for good: `print!` and child processes write to stderr, and read
    /// nothing. It sets up no logging.
    ///
    /// # Errors
    ///
    /// When reading or writing fails, other than because the client has gone.
    pub async fn serve_stdio(&self) -> io::Result<()> {
        let stop = signal::stop_requested()?;
        let streams = streams::take()?;
        self.serve_until(streams.input, streams.output, stop).await
    }

    /// Serves one client over any pair of streams, such as a socket's halves, framed as stdio is. It
    /// ends when the input has, and the [grace period](Self::grace) after it.
    ///
    /// # Errors
    ///
    /// As for [`serve_stdio`](Self::serve_stdio).
    pub async fn serve_streams(
        &self,
        input: impl AsyncRead + Unpin,
        output: impl AsyncWrite + Unpin,
    ) -> io::Result<()> {
        self.serve_until(input, output, pending()).await
    }

    async fn serve_until(
        &self,
        input: impl AsyncRead + Unpin,
        output: impl AsyncWrite + Unpin,
        stop: impl Future<Output = ()>,
    ) -> io::Result<()> {
        let limits = self.0.limits;
        let (link, connection) = Link::open(self);
        let (stopping, closed) = (CancellationToken::new(), CancellationToken::new());

        let engine = link.serve(closed.clone());
        let lines = Lines::new(input, limits.message_bytes);
        let reading = read_then_drain(&connection, lines, &stopping, limits.grace)
            .inspect(|_| closed.cancel());
        let writing = async {
            let overdue = async {
                stop.await;
                stopping.cancel();
                sleep(limits.grace.saturating_add(2 * LAST_WORD)).await;
            };
            let written = tokio::select! {
                biased;
                written = connection.ledger().write_to(output) => written,
                () = overdue => Ok(()),
            };
            connection.ledger().discard_output();
            stopping.cancel();
            match written {
                Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
                written => written,
            }
        };
        let ((), read, written) = tokio::join!(biased; engine, reading, writing);
        read.and(written)
    }
}

/// Takes requests until the input ends or the server is `stopping`, then sees all of them answered.
async fn read_then_drain(
    connection: &Arc<Connection>,
    lines: Lines<impl AsyncRead + Unpin>,
    stopping: &CancellationToken,
    grace: Duration,
) -> io::Result<()> {
    let ledger = connection.ledger();
    let mut reading = pin!(connection.read(lines).fuse());
    let read = stopping.run_until_cancelled(&mut reading).await;
    ledger.refuse_requests();
    let draining = async {
        if timeout(grace, ledger.all_answered()).await.is_err() {
            connection.handler().halt();
            let _ = timeout(LAST_WORD, ledger.all_answered()).await;
        }
    };
    // Reading goes on meanwhile: for cancellations and the user's answers, and to refuse requests.
    tokio::select! {
        biased;
        () = reading.then(|_| pending()) => {}
        () = draining => {}
    }
    ledger.close();
    read.unwrap_or(Ok(()))
}
