//! MCP apart from any transport.
//!
//! A transport finds where each message ends, has [`decode`] read it, and gives it to the client's
//! [`session`]. It sends on what comes back, and whatever gathers in the [`outbox`] meanwhile.

pub mod batch;
mod completions;
pub mod decode;
mod discovery;
pub mod encode;
pub mod id_scanner;
pub mod lifecycle;
mod listen;
pub mod notifications;
pub mod outbox;
mod params;
mod prompts;
mod questions;
mod resources;
mod responder;
pub mod serving;
pub mod session;
#[cfg(feature = "http")]
mod target;
mod tools;
