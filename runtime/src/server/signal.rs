//! Being asked to stop.

use std::io;

/// Starts listening for SIGTERM and SIGINT, which then no longer end the process. The future
/// resolves at the first.
#[cfg(unix)]
pub(super) fn stop_requested() -> io::Result<impl Future<Output = ()> + Send> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Starts listening for Ctrl-C, which then no longer ends the process.
#[cfg(windows)]
pub(super) fn stop_requested() -> io::Result<impl Future<Output = ()> + Send> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
