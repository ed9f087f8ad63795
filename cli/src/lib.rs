//! The `toolspec` command.

pub mod editor_schema;

use std::process::ExitCode;

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    ExitCode::SUCCESS
}
