//! Writes the log on a thread of its own, so that a stderr that nobody reads stops nothing else.
//!
//! `tracing-appender` does the same, but it bounds lines and not bytes, never reports what it drops,
//! and would add a calendar and a channel crate to every server's build.

use std::io::{self, Write};
use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;
use std::{mem, thread};

use crate::server::secret::mask_bytes;

/// Lines are dropped while this much waits to be written.
const CAPACITY_BYTES: usize = 1 << 20;
/// The pause after a write, in which a busy server's lines gather for the next.
const GATHER: Duration = Duration::from_millis(2);
/// How long the last lines may delay an exit.
const FLUSH_TIMEOUT: Duration = Duration::from_millis(250);

static QUEUE: Mutex<Queue> = Mutex::new(Queue {
    lines: Vec::new(),
    dropped: 0,
    is_busy: false,
});
/// Notified when `is_busy` changes.
static CHANGED: Condvar = Condvar::new();

struct Queue {
    lines: Vec<u8>,
    dropped: u64,
    /// Whether any line is yet to reach stderr.
    is_busy: bool,
}

/// Takes one line for each write, masks its secrets, and never blocks.
pub struct Writer;

impl Write for Writer {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        static STARTED: Once = Once::new();
        STARTED.call_once(|| drop(thread::spawn(write_lines)));
        let masked = mask_bytes(line);
        let mut queue = queue();
        if queue.lines.len() < CAPACITY_BYTES {
            queue.lines.extend_from_slice(&masked);
        } else {
            queue.dropped += 1;
        }
        if !mem::replace(&mut queue.is_busy, true) {
            CHANGED.notify_all();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Waits a short time for the lines that are queued.
pub fn flush() {
    drop(CHANGED.wait_timeout_while(queue(), FLUSH_TIMEOUT, |queue| queue.is_busy));
}

fn write_lines() {
    loop {
        let mut queue = queue();
        if queue.lines.is_empty() {
            queue.is_busy = false;
            CHANGED.notify_all();
            let woken = CHANGED.wait_while(queue, |queue| !queue.is_busy);
            queue = woken.unwrap_or_else(PoisonError::into_inner);
        }
        let (lines, dropped) = (mem::take(&mut queue.lines), mem::take(&mut queue.dropped));
        drop(queue);
        if dropped > 0 {
            tracing::error!(target: "toolspec", dropped, "log lines were dropped: stderr was not read");
        }
        // There is nowhere to report that stderr is closed.
        let _ = io::stderr().write_all(&lines);
        thread::sleep(GATHER);
    }
}

fn queue() -> MutexGuard<'static, Queue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}
