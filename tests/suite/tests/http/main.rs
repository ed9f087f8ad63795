//! The server over Streamable HTTP. Everything here is on loopback.

mod auth;
mod batches;
mod client;
mod embedding;
mod faults;
mod guards;
mod issuer;
mod monitoring;
mod nesting;
mod old_names;
mod prompts;
mod protocol;
mod scopes;
mod sessions;
#[cfg(unix)]
mod shutdown;
mod tokens;
mod watch;
