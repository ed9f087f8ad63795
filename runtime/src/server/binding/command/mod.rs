//! Bindings to programs.

mod line;
mod process;

pub use self::line::CommandLine;
