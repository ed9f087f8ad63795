//! The names that callers of a tool should stop using: old ones, which are replaced before the
//! checks, and deprecated ones, which are only reported.
//!
//! The compiler writes these as data, so that a server in any language follows the same steps.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::excerpt;
use crate::json::is_default;
use crate::json::tree::{Json, Node};
use crate::path::{Step, json_path};
use crate::refusal::{Issue, Refusal};
use crate::repair::{MAX_LISTED, Repair};

/// The code of the repair that replaces an old name, and of the issue when it cannot.
const RENAMED: &str = "renamed";

/// The outdated names of one tool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OutdatedNames {
    /// The tool's own old names.
    #[serde(skip_serializing_if = "is_default")]
    pub renamed_from: Vec<String>,
    /// Whether the tool is deprecated.
    #[serde(skip_serializing_if = "is_default")]
    pub deprecated: bool,
    /// The parts of the input that lead to an outdated field. The first is the whole.
    #[serde(skip_serializing_if = "is_default")]
    pub input: Vec<Part>,
}

/// A type in an input. Every number in it is an index into [`OutdatedNames::input`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Part {
    /// The current name of a field, by each of its old ones.
    #[serde(skip_serializing_if = "is_default")]
    pub renamed: BTreeMap<String, String>,
    /// The fields that are deprecated.
    #[serde(skip_serializing_if = "is_default")]
    pub deprecated: Vec<String>,
    /// The part under a key, or under a tuple's index. `None` is a field that `others` is not for.
    #[serde(skip_serializing_if = "is_default")]
    pub fields: BTreeMap<String, Option<usize>>,
    /// The part under every other key, or under every index of an array.
    #[serde(skip_serializing_if = "is_default")]
    pub others: Option<usize>,
    /// Whether it is an array or a tuple.
    #[serde(skip_serializing_if = "is_default")]
    pub array: bool,
    /// The names of a union's tag, the current one first.
    #[serde(skip_serializing_if = "is_default")]
    pub tag: Vec<String>,
    /// A union's members. With no tag a value is read as all of them, and the compiler has shown
    /// that they agree about each old name.
    #[serde(skip_serializing_if = "is_default")]
    pub members: Vec<Member>,
}

/// A member of a union.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// Its part.
    pub part: usize,
    /// The values of the tag that choose it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<Value>,
}

/// The outdated names that a call has used.
#[derive(Debug, Default)]
pub struct Uses<'a> {
    /// The old names that were replaced.
    pub repairs: Vec<Repair>,
    /// The old names of fields that it has, as the spec spells them.
    pub renamed: BTreeSet<&'a str>,
    /// The deprecated fields that it has.
    pub deprecated: BTreeSet<&'a str>,
    /// Set if it has one field under two names.
    pub refusal: Option<Refusal>,
}

impl OutdatedNames {
    /// Gives the fields of `arguments` their current names. JSON that does not parse stays as it is.
    pub fn update<'a>(&'a self, arguments: &mut Vec<u8>, uses: &mut Uses<'a>) {
        if !self.may_be_in(arguments) {
            return;
        }
        let Ok(mut root) = Node::parse(arguments) else {
            return;
        };
        let mut walk = Walk {
            parts: &self.input,
            path: Vec::new(),
            uses,
            has_renamed: false,
        };
        walk.value(vec![0], &mut root);
        if walk.has_renamed {
            *arguments = root.to_vec();
        }
    }

    /// False for most calls with current names, which are then not parsed an extra time.
    fn may_be_in(&self, arguments: &[u8]) -> bool {
        let mut names = (self.input.iter()).flat_map(|it| it.renamed.keys().chain(&it.deprecated));
        // An escape can spell any name.
        let spell = |text: &str| text.contains('\\') || names.any(|name| text.contains(name));
        !self.input.is_empty() && str::from_utf8(arguments).is_ok_and(spell)
    }
}

/// The repair that reads a tool's `old` name as its `current` one.
pub fn tool_renamed(old: &str, current: &str) -> Repair {
    let [old, current] = [old, current].map(excerpt::string);
    Repair {
        path: "$".to_owned(),
        code: RENAMED,
        message: format!("read the tool's old name {old} as {current}"),
    }
}

struct Walk<'a, 'u> {
    parts: &'a [Part],
    path: Vec<Step>,
    uses: &'u mut Uses<'a>,
    has_renamed: bool,
}

impl<'a> Walk<'a, '_> {
    /// Reads `node` as all of `parts` at once, so that it is visited once however unions nest.
    fn value(&mut self, parts: Vec<usize>, node: &mut Node) {
        let mut parts = self.with_members(parts, node);
        parts.retain(|part| part.array == matches!(node.json, Json::Array(_)));
        match &mut node.json {
            _ if parts.is_empty() => {}
            Json::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    self.inside(&parts, Step::Index(index), item);
                }
            }
            Json::Object(entries) => {
                self.rename(&parts, entries);
                let deprecated = parts.iter().flat_map(|part| &part.deprecated);
                let present = deprecated.filter(|name| entries.contains_key(*name));
                self.uses.deprecated.extend(present.map(String::as_str));
                for (key, value) in entries.iter_mut() {
                    self.inside(&parts, Step::Key(key.clone()), value);
                }
            }
            _ => {}
        }
    }

    /// `pending`, and the members that `node` may be of the unions among them.
    fn with_members(&self, mut pending: Vec<usize>, node: &Node) -> Vec<&'a Part> {
        let mut found = BTreeSet::new();
        while let Some(index) = pending.pop() {
            if found.insert(index) {
                let Part { tag, members, .. } = &self.parts[index];
                let sent = tag.iter().find_map(|name| node.get(name));
                let is_sent = |value: &Value| sent.is_some_and(|it| equals(it, value));
                let may_be = |member: &&Member| tag.is_empty() || member.tags.iter().any(is_sent);
                pending.extend(members.iter().filter(may_be).map(|member| member.part));
            }
        }
        found.into_iter().map(|index| &self.parts[index]).collect()
    }

    fn rename(&mut self, parts: &[&'a Part], entries: &mut IndexMap<String, Node>) {
        for index in 0..entries.len() {
            let (key, _) = entries.get_index(index).expect("no entry is removed");
            let renamed = parts.iter().find_map(|it| it.renamed.get_key_value(key));
            let Some((key, current)) = renamed else {
                continue;
            };
            self.uses.renamed.insert(key);
            let (old, shown) = (Step::Key(key.clone()), excerpt::string(current));
            let path = || [&self.path[..], &[old]].concat();
            if entries.replace_index(index, current.clone()).is_err() {
                let message =
                    format!("is an old name of {shown}, which was sent too; send only {shown}");
                let refusal = || Issue::new(path(), RENAMED, message).into();
                self.uses.refusal.get_or_insert_with(refusal);
                continue;
            }
            self.has_renamed = true;
            if self.uses.repairs.len() < MAX_LISTED {
                self.uses.repairs.push(Repair {
                    path: json_path(&path()),
                    code: RENAMED,
                    message: format!("read the old name as {shown}"),
                });
            }
        }
    }

    fn inside(&mut self, parts: &[&Part], step: Step, node: &mut Node) {
        if !matches!(node.json, Json::Array(_) | Json::Object(_)) {
            return;
        }
        let under = |part: &&Part| match &step {
            Step::Key(key) => *part.fields.get(key).unwrap_or(&part.others),
            Step::Index(index) => *part.fields.get(&index.to_string()).unwrap_or(&part.others),
        };
        let inner = parts.iter().filter_map(under).collect();
        self.path.push(step);
        self.value(inner, node);
        self.path.pop();
    }
}

/// Whether a value is this tag, which is a string, a number or a boolean.
fn equals(node: &Node, tag: &Value) -> bool {
    match (&node.json, tag) {
        (Json::Text(sent), Value::String(tag)) => sent == tag,
        (Json::Bool(sent), Value::Bool(tag)) => sent == tag,
        (Json::Number(sent), Value::Number(tag)) => *sent == tag.into(),
        _ => false,
    }
}
