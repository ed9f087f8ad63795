//! Being asked to stop.

use std::io;

/// Starts listening for SIGTERM, SIGINT and SIGHUP, which then no longer end the process. The
/// future resolves at the first.
#[cfg(unix)]
pub(super) fn stop_requested() -> io::Result<impl Future<Output = ()> + Send> {
    use futures_util::future::OptionFuture;
    use tokio::signal::unix::{Signal, SignalKind, signal};

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let hangup = hangup_was_fatal().then(|| signal(SignalKind::hangup()));
    let mut hangup = hangup.transpose()?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
            Some(_) = OptionFuture::from(hangup.as_mut().map(Signal::recv)) => {}
        }
    })
}

/// Whether SIGHUP had its default action: `nohup` ignores it, and a program may catch it to reload.
/// Only Linux tells this without `unsafe`, so elsewhere the signal is left alone.
#[cfg(unix)]
fn hangup_was_fatal() -> bool {
    use std::sync::LazyLock;

    // Read once, since afterwards it would show our own handler.
    static WAS_FATAL: LazyLock<bool> = LazyLock::new(|| {
        let status = std::fs::read("/proc/self/status").unwrap_or_default();
        let status = String::from_utf8_lossy(&status);
        ["SigIgn:", "SigCgt:"].into_iter().all(|field| {
            let mask = status.lines().find_map(|line| line.strip_prefix(field));
            let mask = mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok());
            // SIGHUP is signal 1, and has the lowest bit.
            mask.is_some_and(|mask| mask & 1 == 0)
        })
    });
    *WAS_FATAL
}

/// Starts listening for Ctrl-C, Ctrl-Break, a closed console and a shutdown. The future resolves at
/// the first.
#[cfg(windows)]
pub(super) fn stop_requested() -> io::Result<impl Future<Output = ()> + Send> {
    use tokio::signal::windows::{ctrl_break, ctrl_c, ctrl_close, ctrl_shutdown};

    let (mut interrupt, mut ctrl_break) = (ctrl_c()?, ctrl_break()?);
    let (mut close, mut shutdown) = (ctrl_close()?, ctrl_shutdown()?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = ctrl_break.recv() => {}
            _ = close.recv() => {}
            _ = shutdown.recv() => {}
        }
    })
}
