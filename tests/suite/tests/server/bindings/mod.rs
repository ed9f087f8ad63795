//! Tools that are bound to an HTTP API or a program.

mod answers;
mod bad_upstreams;
mod command_line;
#[cfg(unix)]
mod handlers;
mod manual;
#[cfg(unix)]
mod programs;
#[cfg(unix)]
mod replay;
mod requests;
mod secrets;
mod services;
mod setup;
mod text_stays_text;

use toolspec_suite::upstream;
