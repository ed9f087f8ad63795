//! Tools' names, and the errors about them.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};
use std::{error, fmt};

use toolspec_core::nearest;

/// The most characters of a wrong name that an error repeats: as many as a tool's name may have.
const ECHOED_CHARS: usize = 128;

/// A copy of `name` that lives as long as the process. There is one for each distinct name, so
/// reloading specs does not add to them.
pub fn intern(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.get(name).copied().unwrap_or_else(|| {
        let name: &'static str = Box::leak(name.into());
        names.insert(name);
        name
    })
}

/// Says that `name` is none of the `known` names of a `kind` of thing, and which was probably meant.
pub(super) fn unknown<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let name: String = name.chars().take(ECHOED_CHARS).collect();
    match nearest(&name, known) {
        Some(nearest) => format!("unknown {kind} {name:?}, did you mean {nearest:?}?"),
        None => format!("unknown {kind} {name:?}"),
    }
}

/// A name that is none of a server's tools.
#[derive(Clone, Debug)]
pub struct UnknownTool {
    message: String,
}

impl UnknownTool {
    pub(super) fn new(name: &str, known: impl Iterator<Item = &'static str>) -> Self {
        let message = unknown("tool", name, known);
        Self { message }
    }

    /// An old name, where only the current one will do.
    pub(super) fn renamed(old: &str, current: &str) -> Self {
        Self {
            message: format!("{old:?} is an old name, did you mean {current:?}?"),
        }
    }
}

impl fmt::Display for UnknownTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl error::Error for UnknownTool {}

/// A name that two of a server's tools have.
#[derive(Clone, Debug)]
pub struct DuplicateTool(pub(super) &'static str);

impl fmt::Display for DuplicateTool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "two tools are named {:?}", self.0)
    }
}

impl error::Error for DuplicateTool {}
