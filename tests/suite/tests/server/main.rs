//! The server, as its clients, its operators and the programs that embed it meet it.

mod client;
mod command_line;
mod concurrency;
mod elicitation;
mod embedding;
mod framing;
mod guide;
mod handlers;
#[cfg(target_os = "linux")]
mod memory;
mod revisions;
#[cfg(unix)]
mod shutdown;
