//! A line on the terminal that shows how far a run is.

use std::io::{self, IsTerminal, Write};

/// Erases the cursor's line.
const ERASE: &str = "\r\x1b[K";

/// The most characters of a name that are shown. A line that wraps cannot be erased.
const MAX_NAME: usize = 40;

/// It writes nothing unless stderr is a terminal, and erases its line on drop.
pub struct Progress {
    label: Option<String>,
}

impl Progress {
    /// For the tool with this number, counted from 1, of `tools`.
    pub fn new(name: &str, number: usize, tools: usize) -> Self {
        let label = || format!("[{number}/{tools}] {name:.MAX_NAME$}");
        Self {
            label: io::stderr().is_terminal().then(label),
        }
    }

    pub fn show(&self, call: usize, calls: usize) {
        if let Some(label) = &self.label {
            // The cursor goes back, so that a line of the server's log replaces this one.
            write(&format!("{ERASE}{label}: call {call} of {calls}\r"));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.label.is_some() {
            write(ERASE);
        }
    }
}

fn write(text: &str) {
    // A run goes on when its terminal is gone.
    let _ = io::stderr().write_all(text.as_bytes());
}
