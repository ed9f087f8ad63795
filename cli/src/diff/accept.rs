//! The file of breaking changes that a team has accepted, each with its reason.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use serde_json::json;
use toolspec_codegen::load::printable;

use super::change::Change;
use crate::import::yaml;
use crate::report::warn;
use crate::tool_list;

/// The reason that is written when `--reason` gives none.
const PLACEHOLDER: &str = "TODO: say why this break is acceptable";

/// A change, and the reason why it is accepted if it is. It serialises as `--format json` prints it.
#[derive(Serialize)]
pub struct Reviewed<'a> {
    #[serde(flatten)]
    pub change: &'a Change,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted: Option<&'a str>,
}

impl Reviewed<'_> {
    pub fn fails(&self) -> bool {
        self.change.breaking && self.accepted.is_none()
    }
}

/// What tells one change from another. The message is part of it, so that accepting a `maximum` of
/// 20 does not accept a later one of 5.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Identity {
    code: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    tool: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    side: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    message: String,
}

impl Identity {
    pub fn of(change: &Change) -> Self {
        Self {
            code: json!(change.code).as_str().unwrap_or_default().to_owned(),
            kind: change.kind.map(str::to_owned),
            tool: change.tool.clone(),
            side: change.side.map(str::to_owned),
            path: change.side.map(|_| change.path.clone()),
            message: change.message.clone(),
        }
    }
}

/// The change on one line.
impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { code, message, .. } = self;
        let tool = Some(&self.tool).filter(|it| !it.is_empty());
        let words = [
            self.kind.as_ref(),
            tool,
            self.side.as_ref(),
            self.path.as_ref(),
        ];
        let place = match Vec::from_iter(words.into_iter().flatten().cloned()).join(" ") {
            place if place.is_empty() => "the server".to_owned(),
            place => place,
        };
        f.write_str(&printable(&format!("{place}: {message} [{code}]")))
    }
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    change: Identity,
    reason: Option<String>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AcceptFile {
    #[serde(skip)]
    path: PathBuf,
    /// The comment at its top.
    #[serde(skip)]
    heading: String,
    accepted: Option<Vec<Entry>>,
}

impl AcceptFile {
    /// It is an error if an entry has no reason.
    pub fn read(path: &Path) -> Result<Self> {
        let file = Self::parse(path)?;
        for entry in file.entries() {
            let (path, change) = (path.display(), &entry.change);
            ensure!(
                entry.reason().is_some(),
                "in {path}, this has no `reason`: {change}"
            );
        }
        Ok(file)
    }

    /// Makes the file at `path` list just the breaking ones of `changes`.
    pub fn write(path: &Path, changes: &[Change], reason: Option<&str>) -> Result<Self> {
        let old = match path.exists() {
            true => Self::parse(path)?,
            false => Self::default(),
        };
        let reasons = old.reasons();
        let entries = changes.iter().filter(|it| it.breaking).map(|change| {
            let change = Identity::of(change);
            let written = reasons.get(&change).filter(|it| **it != PLACEHOLDER);
            let reason = written.copied().or(reason).unwrap_or(PLACEHOLDER);
            Entry {
                change,
                reason: Some(reason.to_owned()),
            }
        });
        let new = Self {
            path: path.to_owned(),
            heading: old.heading.clone(),
            accepted: Some(entries.collect()),
        };
        let text = match tool_list::is_tool_list(path) {
            true => format!("{:#}\n", json!(new)),
            false => new.heading.clone() + &yaml::print(&json!(new)),
        };
        fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))?;
        for change in old.stale(changes) {
            let path = path.display();
            warn(&format!(
                "removed from {path}, as it no longer matches: {change}"
            ));
        }
        Ok(new)
    }

    /// Each change with its reason. It warns of the entries that need attention.
    pub fn review<'a>(&'a self, changes: &'a [Change]) -> Vec<Reviewed<'a>> {
        let (path, reasons) = (self.path.display(), self.reasons());
        for change in self.stale(changes) {
            warn(&format!(
                "in {path}, this no longer matches a breaking change: {change}"
            ));
        }
        for Entry { change, .. } in self.entries().filter(|it| it.reason() == Some(PLACEHOLDER)) {
            warn(&format!(
                "in {path}, the `reason` is still to be written: {change}"
            ));
        }
        let review = |change: &'a Change| {
            let reason = reasons.get(&Identity::of(change)).copied();
            let accepted = reason.filter(|_| change.breaking);
            Reviewed { change, accepted }
        };
        changes.iter().map(review).collect()
    }

    fn parse(path: &Path) -> Result<Self> {
        let text = tool_list::read(path)?;
        let text = text.trim_start_matches('\u{feff}');
        let options = serde_saphyr::options! { with_snippet: false };
        let file: Option<Self> =
            serde_saphyr::from_str_with_options(text, options).map_err(|error| {
                anyhow!("{} is no list of accepted changes: {error}", path.display())
            })?;
        let comments = text.lines().take_while(|it| it.starts_with('#'));
        Ok(Self {
            path: path.to_owned(),
            heading: comments.flat_map(|it| [it, "\n"]).collect(),
            ..file.unwrap_or_default()
        })
    }

    fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.accepted.iter().flatten()
    }

    fn reasons(&self) -> HashMap<&Identity, &str> {
        let reasons = self.entries().map(|it| Some((&it.change, it.reason()?)));
        reasons.flatten().collect()
    }

    /// The entries that are none of the breaking `changes`.
    fn stale(&self, changes: &[Change]) -> impl Iterator<Item = &Identity> {
        let breaking = changes.iter().filter(|it| it.breaking);
        let breaking: HashSet<Identity> = breaking.map(Identity::of).collect();
        let listed = self.entries().map(|it| &it.change);
        listed.filter(move |it| !breaking.contains(it))
    }
}

impl Entry {
    fn reason(&self) -> Option<&str> {
        self.reason.as_deref().filter(|it| !it.trim().is_empty())
    }
}

/// The value of `--reason`.
pub fn reason(text: &str) -> Result<String, &'static str> {
    match text.trim() {
        "" => Err("a reason cannot be empty"),
        reason => Ok(reason.to_owned()),
    }
}
