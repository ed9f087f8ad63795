//! Names for the types under `types`.

use std::collections::HashSet;

use toolspec_codegen::naming::camel;

/// Two parts and a number stay within the compiler's limit on a name.
const LONGEST_PART: usize = 60;

/// The names that have been given out.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
}

impl Names {
    /// `wanted` as a type's name. If that is taken it gets `owner` in front, and then a number.
    pub fn claim(&mut self, wanted: &str, owner: &str) -> String {
        let (plain, owner) = (short(wanted), short(owner));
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
