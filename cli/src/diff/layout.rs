//! The changes, laid out for a reviewer.

use toolspec_codegen::load::printable;

use super::change::{Change, Code};
use crate::report::counted;

const HEADINGS: [&str; 4] = [
    "Breaking",
    "Compatible",
    "Generated code only",
    "Descriptions",
];

/// The changes under their headings, then a count.
pub fn text(changes: &[Change]) -> String {
    let mut sections = HEADINGS.map(|_| String::new());
    for change in changes {
        let section = match change.code {
            _ if change.breaking => 0,
            Code::Renamed => 2,
            Code::TextChanged => 3,
            _ => 1,
        };
        sections[section] += &entry(change);
    }
    let filled = HEADINGS
        .iter()
        .zip(sections)
        .filter(|(_, entries)| !entries.is_empty());
    let text: String = filled
        .map(|(heading, entries)| format!("{heading}:\n{entries}\n"))
        .collect();
    let breaking = changes.iter().filter(|it| it.breaking).count();
    format!(
        "{text}{}, {breaking} breaking\n",
        counted(changes.len(), "change")
    )
}

fn entry(change: &Change) -> String {
    let Change { path, message, .. } = change;
    let tool = match change.kind {
        Some(kind) => format!("{kind} {}", change.tool),
        None => change.tool.clone(),
    };
    let place = match change.side {
        Some(side) => format!("{tool} {side} {path}"),
        None if tool.is_empty() => "the server".to_owned(),
        None => tool,
    };
    let code = serde_json::json!(change.code);
    let line = format!("{place}: {message} [{}]", code.as_str().unwrap_or_default());
    let witness = change
        .witness
        .iter()
        .map(|it| format!("    now refused: {}\n", printable(&it.to_string())));
    format!("  {}\n{}", printable(&line), witness.collect::<String>())
}
