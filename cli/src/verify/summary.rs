//! What a run did, and what it left undone.

use std::fmt;

use toolspec_codegen::load::printable;

use super::finding::Finding;
use crate::report::counted;

/// The calls of one tool.
#[derive(Default)]
pub struct Tally {
    pub tool: String,
    /// How many calls are still to be made. It is absent until the tool's turn comes.
    pub remaining: Option<usize>,
    /// Whether no valid call could be made up.
    pub lacks_valid_call: bool,
    pub sent: usize,
    /// The calls that ran to a result.
    pub ran: usize,
    /// The valid calls that ended in an error that may be the tool's own.
    pub failed: usize,
    pub repaired: usize,
}

#[derive(Default)]
pub struct Summary {
    pub findings: Vec<Finding>,
    /// What was compared with the listing, in words.
    pub compared: String,
    pub revision: Option<String>,
    /// One for each tool that may be called.
    pub tallies: Vec<Tally>,
    /// The listed tools that their specs do not mark read-only.
    pub writers: Vec<String>,
    /// The tools that only their specs mark read-only.
    pub unmarked: Vec<String>,
}

impl Summary {
    /// The tools whose turn never came.
    pub fn not_called(&self) -> Vec<String> {
        self.tools(|it| it.remaining.is_none())
    }

    fn tools(&self, test: impl Fn(&Tally) -> bool) -> Vec<String> {
        let tallies = self.tallies.iter().filter(|it| test(it));
        tallies.map(|it| it.tool.clone()).collect()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = |count: fn(&Tally) -> usize| self.tallies.iter().map(count).sum::<usize>();
        let revision = printable(self.revision.as_deref().unwrap_or("an unnamed revision"));
        writeln!(
            f,
            "Compared {} on {revision}, and made {} to {}.",
            self.compared,
            counted(total(|it| it.sent), "call"),
            counted(self.tools(|it| it.sent > 0).len(), "tool"),
        )?;
        if let failed @ 1.. = total(|it| it.failed) {
            writeln!(
                f,
                "{} failed with what may be the tool's own error.",
                counted(failed, "valid call")
            )?;
        }
        if let repaired @ 1.. = total(|it| it.repaired) {
            writeln!(f, "The server repaired {}.", counted(repaired, "call"))?;
        }
        let cut_short = self.tallies.iter().filter_map(|it| {
            let remaining = it.remaining.filter(|it| *it > 0)?;
            Some(format!(
                "{} ({} not made)",
                it.tool,
                counted(remaining, "call")
            ))
        });
        let lists = [
            (
                "No valid call succeeded, so add an example that does",
                &self.tools(|it| it.ran == 0 && (it.failed > 0 || it.lacks_valid_call)),
            ),
            ("Cut short", &cut_short.collect()),
            ("Not called, since the run stopped", &self.not_called()),
            (
                "Left alone, since the specs do not mark them read-only",
                &self.writers,
            ),
            (
                "Left alone, since the server does not mark them read-only",
                &self.unmarked,
            ),
        ];
        for (heading, tools) in lists.iter().filter(|(_, tools)| !tools.is_empty()) {
            writeln!(f, "{heading}: {}", tools.join(", "))?;
        }
        let errors = self.findings.iter().filter(|it| it.code.is_error()).count();
        let warnings = self.findings.len() - errors;
        writeln!(
            f,
            "{}, {}",
            counted(errors, "finding"),
            counted(warnings, "warning")
        )
    }
}
