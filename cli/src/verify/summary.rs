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
    /// The first of those errors, in words.
    pub first_error: Option<String>,
    pub repaired: usize,
}

impl Tally {
    /// Why no valid call succeeded, if none did.
    pub fn failure(&self) -> Option<String> {
        match self.first_error.as_deref() {
            _ if self.ran > 0 => None,
            Some("") => Some("every valid call failed".to_owned()),
            Some(error) => Some(format!("every valid call failed, the first with: {error}")),
            None if self.lacks_valid_call => Some("no valid call could be made up".to_owned()),
            None => None,
        }
    }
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
        let failures = self
            .tallies
            .iter()
            .filter_map(|it| Some((&it.tool, it.failure()?)));
        if let failures @ [_, ..] = &Vec::from_iter(failures)[..] {
            writeln!(
                f,
                "No valid call succeeded, so mend the tool, or add an example that works:"
            )?;
            for (tool, failure) in failures {
                writeln!(f, "  {tool}: {}", printable(failure))?;
            }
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
