//! The changes, laid out for a reviewer.

use toolspec_codegen::load::printable;

use super::accept::{Identity, Reviewed};
use super::change::Code;
use crate::report::counted;

const HEADINGS: [&str; 5] = [
    "Breaking",
    "Breaking, and accepted",
    "Compatible",
    "Generated code only",
    "Descriptions",
];

/// The changes under their headings, then a count.
pub fn text(changes: &[Reviewed<'_>]) -> String {
    let mut sections = HEADINGS.map(|_| String::new());
    for reviewed in changes {
        let section = match reviewed.change.code {
            _ if reviewed.fails() => 0,
            _ if reviewed.change.breaking => 1,
            Code::Renamed => 3,
            Code::TextChanged => 4,
            _ => 2,
        };
        sections[section] += &entry(reviewed);
    }
    let filled = HEADINGS
        .iter()
        .zip(sections)
        .filter(|(_, entries)| !entries.is_empty());
    let text: String = filled
        .map(|(heading, entries)| format!("{heading}:\n{entries}\n"))
        .collect();
    let breaking = changes.iter().filter(|it| it.change.breaking).count();
    let accepted = match changes.iter().filter(|it| it.accepted.is_some()).count() {
        0 => String::new(),
        count => format!(", {count} accepted"),
    };
    format!(
        "{text}{}, {breaking} breaking{accepted}\n",
        counted(changes.len(), "change")
    )
}

fn entry(Reviewed { change, accepted }: &Reviewed<'_>) -> String {
    let witness = change.witness.iter().map(|it| format!("now refused: {it}"));
    let reason = accepted.iter().map(|it| format!("reason: {}", it.trim()));
    let details = witness.chain(reason);
    let details = details.map(|it| format!("    {}\n", printable(&it)));
    format!("  {}\n{}", Identity::of(change), String::from_iter(details))
}
