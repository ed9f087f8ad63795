//! MCP as lines of JSON on a pair of byte streams.
//!
//! Every request is answered and memory is bounded, whatever the client sends.

mod connection;
pub(super) mod lines;
mod load;
pub(super) mod streams;

use std::future::pending;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, BufWriter};
use tokio::time::sleep;

use super::call::HOOK_GRACE;
use super::current::Current;
use super::protocol::outbox::Outbox;
use super::protocol::serving::Serving;
use super::{Server, signal};

/// How long a client gets to read the last answers of a server that was told to stop.
const FINAL_FLUSH_TIMEOUT: Duration = Duration::from_millis(500);
/// What a pipe holds on Linux.
const WRITE_BYTES: usize = 64 << 10;

impl Server {
    /// Serves stdin and stdout on the program's own tokio runtime, until the input ends or SIGTERM,
    /// SIGINT or SIGHUP comes, and then for the [grace period](Self::grace).
    ///
    /// On Unix it takes both streams for good: `print!` and child processes write to stderr, and read
    /// nothing. It sets up no logging.
    ///
    /// # Errors
    ///
    /// When reading or writing fails, other than because the client has gone, and when
    /// [`check_env`](Self::check_env) does.
    pub async fn serve_stdio(&self) -> io::Result<()> {
        self.check_env()?;
        serve(Current::fixed(self.clone())).await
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
        self.check_env()?;
        serve_until(Current::fixed(self.clone()), input, output, pending()).await
    }
}

/// Serves the process's own stdin and stdout.
pub(super) async fn serve(server: Current) -> io::Result<()> {
    let stop = signal::stop_requested()?;
    let streams = streams::take()?;
    serve_until(server, streams.input, streams.output, stop).await
}

async fn serve_until(
    server: Current,
    input: impl AsyncRead + Unpin,
    output: impl AsyncWrite + Unpin,
    stop: impl Future<Output = ()>,
) -> io::Result<()> {
    let grace = server.get().0.limits.grace;
    let serving = Arc::new(Serving::new(server));
    let outbox = Arc::new(Outbox::default());

    let reading = async {
        let read = connection::serve(&serving, input, &outbox).await;
        outbox.close();
        read
    };
    let writing = async {
        let overdue = async {
            stop.await;
            serving.stopping.cancel();
            sleep(grace.saturating_add(HOOK_GRACE + FINAL_FLUSH_TIMEOUT)).await;
        };
        let written = tokio::select! {
            biased;
            written = write_lines(&outbox, output) => written,
            () = overdue => Ok(()),
        };
        outbox.close();
        serving.stopping.cancel();
        match written {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            written => written,
        }
    };
    let (read, written) = tokio::join!(biased; reading, writing);
    read.and(written)
}

/// Writes messages until the outbox is closed. Those that are ready together leave together.
async fn write_lines(outbox: &Outbox, output: impl AsyncWrite + Unpin) -> io::Result<()> {
    let mut output = BufWriter::with_capacity(WRITE_BYTES, output);
    while outbox.ready().await {
        while let Some(mut message) = outbox.pop() {
            message.json.push(b'\n');
            output.write_all(&message.json).await?;
        }
        output.flush().await?;
    }
    Ok(())
}
