//! The server, as its clients, its operators and the programs that embed it meet it.

mod backlog;
mod bindings;
mod client;
mod command_line;
mod concurrency;
mod elicitation;
mod embedding;
mod framing;
mod from_specs;
mod guide;
mod handlers;
#[cfg(target_os = "linux")]
mod memory;
mod mock;
mod nested;
mod outdated;
mod prompts;
mod revisions;
#[cfg(unix)]
mod shutdown;
mod tools;
mod watch;
