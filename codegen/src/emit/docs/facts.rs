//! The list of settings near the top of a tool's, a prompt's or a resource's page.

use super::bindings;
use super::markdown::code;
use super::page::old_names;
use crate::model::Tool;

/// The facts of its `own` kind, then those that every kind has. One with no text is left out.
pub fn list<const N: usize>(tool: &Tool, own: [(&str, String); N]) -> String {
    let scopes: Vec<_> = tool.scopes.iter().map(|scope| code(scope)).collect();
    let timeout = tool.timeout.map(|limit| format!("{limit:?}"));
    let result_limit = tool.max_result_bytes.map(|bytes| format!("{bytes} bytes"));
    let binding = (tool.binding.as_ref()).map(|_| format!("a [binding](../{})", bindings::PATH));
    let shared = [
        ("Timeout", timeout.unwrap_or_default()),
        ("Largest result", result_limit.unwrap_or_default()),
        ("Answered by", binding.unwrap_or_default()),
        ("OAuth scopes", scopes.join(", ")),
        ("Old names", old_names(&tool.old_names)),
    ];
    let facts = own.iter().chain(&shared).filter(|it| !it.1.is_empty());
    Vec::from_iter(facts.map(|(label, text)| format!("- **{label}:** {text}"))).join("\n")
}
