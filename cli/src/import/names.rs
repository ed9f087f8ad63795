//! Names for the types under `types`, and for other things that each need their own.

use std::collections::{HashMap, HashSet};

use toolspec_codegen::model::naming::{camel, snake};

/// Two parts and a number stay within the compiler's limit on a name.
const LONGEST_PART: usize = 60;

/// Words of tools' names that say nothing of their subject.
const FILLERS: [&str; 8] = [
    "api", "create", "get", "list", "set", "to", "tool", "update",
];

/// Names of fields that would say nothing as the name of a type.
#[rustfmt::skip]
const VAGUE: [&str; 14] = [
    "action", "data", "details", "from", "id", "item", "kind", "mode", "options", "path", "result", "to",
    "type", "value",
];

/// A set of names, which numbers those that are wanted twice.
#[derive(Default)]
pub struct UniqueNames {
    taken: HashSet<String>,
    /// The last number that each name was given, so that many claims to one take linear time.
    numbers: HashMap<String, usize>,
}

impl UniqueNames {
    /// Takes the name, and says whether it was free.
    pub fn insert(&mut self, name: String) -> bool {
        self.taken.insert(name)
    }

    /// `wanted`, or else `wanted` with the separator and a number from 2 up.
    pub fn claim(&mut self, wanted: &str, separator: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(wanted.to_owned()).or_insert(1);
            *number += 1;
            name = format!("{wanted}{separator}{number}");
        }
        name
    }
}

/// The names that types have been given.
#[derive(Default)]
pub struct Names {
    taken: UniqueNames,
    /// Those that were given because the wanted name was taken.
    changed: HashSet<String>,
}

impl Names {
    /// `wanted` as a type's name. If that is taken it gets `owner` in front, and then a number.
    pub fn claim(&mut self, wanted: &str, owner: &str) -> String {
        let (plain, owner) = (short(wanted), topic(owner));
        // `SearchSort` for `search_users` is `SearchUsersSort`.
        let said = topic(wanted)
            .into_iter()
            .take_while(|it| owner.contains(it));
        let rest = plain.strip_prefix(&said.map(|it| camel(&it)).collect::<String>());
        let rest = rest.filter(|it| !it.is_empty()).unwrap_or(&plain);
        let qualified = short(&owner.join(" ")) + rest;
        let name = match self.taken.insert(plain.clone()) {
            true => plain.clone(),
            false => self.taken.claim(&qualified, ""),
        };
        if name != plain {
            self.changed.insert(name.clone());
        }
        name
    }

    /// `wanted` as a type's name, if that is free.
    pub fn claim_exact(&mut self, wanted: &str) -> Option<String> {
        Some(short(wanted)).filter(|it| self.taken.insert(it.clone()))
    }

    /// `wanted` as a type's name. If that is taken it gets `suffix`, and then a number.
    pub fn claim_suffixed(&mut self, wanted: &str, suffix: &str) -> String {
        let exact = self.claim_exact(wanted);
        exact.unwrap_or_else(|| self.taken.claim(&(short(wanted) + suffix), ""))
    }

    /// Whether this name stands in for one that was taken.
    pub fn was_changed(&self, name: &str) -> bool {
        self.changed.contains(name)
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
/// of all its holders share, or if it is vague those of the first.
pub fn in_context(name: &str, holders: &[String]) -> String {
    let ([word], [first, others @ ..]) = (&topic(name)[..], holders) else {
        return name.to_owned();
    };
    let mut context = topic(first);
    context.retain(|it| it != word && singular(it) != *word && !FILLERS.contains(&it.as_str()));
    let mut shared = context.clone();
    for other in others.iter().map(|it| topic(it)) {
        shared.retain(|it| other.contains(it));
    }
    let is_vague = VAGUE.contains(&word.as_str());
    let words = match (others, &shared[..]) {
        ([], _) | (_, []) if is_vague => &context[..],
        ([], _) => &[],
        (_, shared) => shared,
    };
    format!(
        "{} {name}",
        words[words.len().saturating_sub(2)..].join(" ")
    )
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
