//! What a command writes and prints for an import.

use std::io::{self, Write};

use indexmap::IndexMap;

use crate::Outcome;
use crate::report::warn;

/// The texts of the specs, by their file names.
pub type Files = IndexMap<String, String>;

/// How an import went.
pub struct Report {
    pub warnings: Vec<String>,
    /// A warning for each tool or operation that was left out.
    pub skipped: Vec<String>,
    pub summary: String,
}

impl Report {
    /// Prints the warnings and the summary. Anything that was skipped is a finding.
    pub fn print(&self) -> io::Result<Outcome> {
        self.warnings
            .iter()
            .chain(&self.skipped)
            .for_each(|it| warn(it));
        writeln!(io::stdout(), "{}", self.summary)?;
        Ok(match self.skipped.is_empty() {
            true => Outcome::Fine,
            false => Outcome::Findings,
        })
    }
}
