//! Names for the types under `types`.

use std::collections::HashSet;

use toolspec_codegen::naming::{camel, snake};

/// Two parts and a number stay within the compiler's limit on a name.
const LONGEST_PART: usize = 60;

/// Words of tools' names that say nothing of their subject.
const FILLERS: [&str; 8] = [
    "api", "create", "get", "list", "set", "to", "tool", "update",
];

/// The names that have been given out.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
}

impl Names {
    /// `wanted` as a type's name. If that is taken it gets `owner` in front, and then a number.
    pub fn claim(&mut self, wanted: &str, owner: &str) -> String {
        let (plain, owner) = (short(wanted), short(&topic(owner).join(" ")));
        let qualified = match plain.starts_with(&owner) {
            true => plain.clone(),
            false => format!("{owner}{plain}"),
        };
        let numbered = (2..).map(|number| format!("{qualified}{number}"));
        let mut candidates = [plain, qualified.clone()].into_iter().chain(numbered);
        candidates
            .find(|it| self.taken.insert(it.clone()))
            .expect("numbers never run out")
    }
}

fn short(name: &str) -> String {
    camel(name).chars().take(LONGEST_PART).collect()
}

/// What generated code calls a tool's `input` or `output`.
pub fn signature_name(tool: &str, side: &str) -> String {
    let suffix = if side == "input" { "Args" } else { "Output" };
    format!("{}{suffix}", camel(tool))
}

/// A name of one word, such as `state`, says little alone. It gets the last words that the names
/// of all its holders share.
pub fn in_context(name: &str, holders: &[String]) -> String {
    let words = topic(name);
    let shared = holders
        .iter()
        .map(|it| topic(it))
        .reduce(|mut shared, other| {
            shared.retain(|it| other.contains(it));
            shared
        });
    match shared {
        Some(mut shared) if words.len() == 1 && holders.len() > 1 => {
            shared.retain(|it| !words.contains(it) && !FILLERS.contains(&it.as_str()));
            format!(
                "{} {name}",
                shared[shared.len().saturating_sub(2)..].join(" ")
            )
        }
        _ => name.to_owned(),
    }
}

/// The words of a name, without the suffix that [`signature_name`] gives.
fn topic(name: &str) -> Vec<String> {
    let stem = name
        .strip_suffix("Args")
        .or(name.strip_suffix("Output"))
        .unwrap_or(name);
    snake(stem).split('_').map(str::to_owned).collect()
}

/// A name for one item of a list with this name.
pub fn singular(plural: &str) -> String {
    let ends_with_any = |endings: &[&str]| endings.iter().any(|it| plural.ends_with(it));
    if let Some(stem) = plural
        .strip_suffix("ies")
        .filter(|_| !plural.ends_with("ookies"))
    {
        format!("{stem}y")
    } else if ends_with_any(&["sses", "xes", "ches", "shes"]) {
        plural[..plural.len() - 2].to_owned()
    } else if plural.len() > 2 && plural.ends_with('s') && !ends_with_any(&["ss", "us", "is"]) {
        plural[..plural.len() - 1].to_owned()
    } else {
        format!("{plural} item")
    }
}
