//! Pairs the tools of two versions, and gathers every change to each.

use std::collections::{HashMap, HashSet};

use toolspec_codegen::emit::published;
use toolspec_codegen::model::{DeclaredError, Model, Side, Signature, Tool};

use super::change::{Change, Code, difference};
use super::graph::Graph;
use super::headers::Headers;
use super::notes::Notes;
use super::old_names::{self, FieldNames, OldNames};
use super::pair::{Mismatch, Pair};
use super::reading::Reading;
use super::unchanged::Unchanged;
use super::version::Version;
use super::walk::Walk;
use super::{bindings, errors, settings, witness};

/// How much of two versions can be compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Both are specs.
    Specs,
    /// One is a `tools/list` result, which has no scopes, settings or names for generated code.
    Published,
}

/// The changes to what a `tools/list` result does not have.
const UNPUBLISHED: [Code; 3] = [Code::Renamed, Code::OldNameAdded, Code::OldNameRemoved];

/// A tool of the old version, and the one that answers to its name in the new.
type ToolPair<'a> = (&'a Tool, Option<&'a Tool>);

/// Every change to the server and to its tools, tool by tool.
pub fn compare(old: &Model, new: &Model, extent: Extent) -> Vec<Change> {
    let behind_the_tools = match extent {
        Extent::Specs => bindings::compare([old, new]),
        Extent::Published => Vec::new(),
    };
    // To callers, a private tool does not exist.
    let (old, new) = (&*published(old), &*published(new));
    let unchanged = Unchanged::new([old, new]);
    let versions = [true, false].map(|is_old| Version::new(&unchanged, is_old));
    let mut comparison = Comparison::new(&versions, extent);
    if extent == Extent::Specs {
        comparison.changes = settings::server([old, new]);
    }
    let (paired, unpaired) = pair(old, new);
    let mut renamed_inputs = renamed_inputs(&versions, &paired, extent);
    for (tool, other) in paired {
        match other {
            Some(other) => comparison.tool([tool, other], renamed_inputs.remove(&*tool.name)),
            None => comparison.note(
                tool,
                Code::ToolRemoved,
                Some("was removed".to_owned()),
                true,
            ),
        }
    }
    for tool in unpaired {
        comparison.note(tool, Code::ToolAdded, Some("was added".to_owned()), false);
    }
    // Breaking changes come first, so a change that is found twice stays breaking.
    let mut seen = HashSet::new();
    let mut changes = comparison.changes;
    changes.extend(behind_the_tools);
    changes.retain(|it| {
        seen.insert((
            it.tool.clone(),
            it.side,
            it.path.clone(),
            it.message.clone(),
        ))
    });
    changes.retain(|it| extent == Extent::Specs || !UNPUBLISHED.contains(&it.code));
    for change in changes.iter_mut().filter(|it| it.code == Code::Undecided) {
        change.message += "; cannot decide whether that is safe";
    }
    changes
}

/// Each old tool with what it has become, and the new tools that were none before.
fn pair<'a>(old: &'a Model, new: &'a Model) -> (Vec<ToolPair<'a>>, Vec<&'a Tool>) {
    let names = |tool: &'a Tool| {
        let old_names = tool.old_names.iter().map(|it| &it.value);
        old_names.chain([&tool.name]).map(move |name| (name, tool))
    };
    let by_name: HashMap<&String, &Tool> = new.tools.iter().flat_map(names).collect();
    let paired = old
        .tools
        .iter()
        .map(|it| (it, by_name.get(&it.name).copied()));
    let paired: Vec<ToolPair<'a>> = paired.collect();
    let known: HashSet<&String> = paired.iter().filter_map(|it| Some(&it.1?.name)).collect();
    let added = new.tools.iter().filter(|it| !known.contains(&it.name));
    (paired, added.collect())
}

/// The changes to the inputs that have old names, by the old tool's name.
///
/// Each is compared with the new version as its old callers see it, with its fields under the names
/// that they use. Tools whose callers agree about those names share one such version.
fn renamed_inputs<'a>(
    versions: &'a [Version<'a>; 2],
    paired: &[ToolPair<'a>],
    extent: Extent,
) -> HashMap<&'a str, Vec<Change>> {
    let has_old_names = |tool: &&Tool| {
        let mut parts = tool.outdated.iter().flat_map(|it| &it.input);
        parts.any(|part| !part.renamed.is_empty())
    };
    let (mut walk, mut changes) = (OldNames::default(), HashMap::new());
    let mut groups: Vec<(FieldNames, Vec<[&Tool; 2]>)> = Vec::new();
    let pairs = paired.iter().filter_map(|&(old, new)| Some([old, new?]));
    for tools in pairs.filter(|tools| tools.iter().any(has_old_names)) {
        let inputs = [0, 1].map(|at| versions[at].end(tools[at].input.definition.shape()));
        let (names, found) = walk.compare(&tools[0].name, &inputs);
        changes.insert(tools[0].name.as_str(), found);
        match groups
            .iter_mut()
            .position(|it| old_names::merge(&mut it.0, &names))
        {
            Some(group) => groups[group].1.push(tools),
            None => groups.push((names, vec![tools])),
        }
    }
    for (names, group) in groups {
        let as_seen = versions[1].model.with_field_names(&names);
        let unchanged = Unchanged::new([versions[0].model, &as_seen]);
        let versions = [true, false].map(|is_old| Version::new(&unchanged, is_old));
        let mut comparison = Comparison::new(&versions, extent);
        for [old, new] in group {
            comparison.signature(old, Side::Input, [&old.input, &new.input]);
            let found: &mut Vec<Change> = changes.entry(&old.name).or_default();
            found.append(&mut comparison.changes);
        }
    }
    changes
}

struct Comparison<'a> {
    versions: &'a [Version<'a>; 2],
    graph: Graph<'a>,
    mismatches: Walk<'a, Pair<'a>, Mismatch<'a>>,
    witness_budget: usize,
    reading: Reading<'a>,
    headers: Headers<'a>,
    notes: Notes<'a>,
    extent: Extent,
    changes: Vec<Change>,
}

impl<'a> Comparison<'a> {
    fn new(versions: &'a [Version<'a>; 2], extent: Extent) -> Self {
        Self {
            versions,
            graph: Graph::default(),
            mismatches: Walk::default(),
            witness_budget: witness::BUDGET,
            reading: Reading::new(extent == Extent::Specs),
            headers: Headers::default(),
            notes: Notes::default(),
            extent,
            changes: Vec::new(),
        }
    }

    /// `input` has the changes to the input, if they are known already.
    fn tool(&mut self, tools @ [old, new]: [&'a Tool; 2], input: Option<Vec<Change>>) {
        self.changes.extend(old_names::of_tool(tools));
        match input {
            Some(changes) => self.changes.extend(changes),
            None => self.signature(old, Side::Input, [&old.input, &new.input]),
        }
        match (&old.output, &new.output) {
            (Some(own), Some(other)) => self.signature(old, Side::Output, [own, other]),
            (Some(_), None) => self.note(
                old,
                Code::OutputRemoved,
                Some("output was removed".to_owned()),
                true,
            ),
            (None, Some(_)) => self.note(
                old,
                Code::OutputAdded,
                Some("output was added".to_owned()),
                false,
            ),
            (None, None) => {}
        }
        let is_specs = self.extent == Extent::Specs;
        self.changes.extend(settings::published(tools, is_specs));
        if is_specs {
            let models = self.versions.each_ref().map(|it| it.model);
            self.changes.extend(settings::unpublished(models, tools));
            for pair in errors::pairs(models, tools) {
                self.error(old, pair);
            }
        }
    }

    fn error(&mut self, tool: &Tool, pair: [Option<&'a DeclaredError>; 2]) {
        self.changes.extend(errors::compare(&tool.name, pair));
        if let [Some(old), Some(new)] = pair
            && let (Some(own), Some(other)) = (&old.data, &new.data)
        {
            let first = self.changes.len();
            self.signature(tool, Side::Output, [own, other]);
            let in_data = self.changes.split_off(first).into_iter();
            self.changes
                .extend(in_data.map(|it| errors::within(old, it)));
        }
    }

    fn signature(&mut self, tool: &Tool, side: Side, signatures: [&'a Signature; 2]) {
        let definitions = [0, 1].map(|at| &self.versions[at].model[signatures[at].definition]);
        let ends = [0, 1].map(|at| self.versions[at].end(definitions[at].ty.shape));
        // Old callers send to a new server, and a new server sends to old readers.
        let [sent, read] = if side == Side::Input { [0, 1] } else { [1, 0] }.map(|at| &ends[at]);
        let root = Pair::new(sent, read, side);
        let mut changes = self.mismatches(tool, &root, true);
        let removed = changes.iter().filter(|it| it.code == Code::FieldRemoved);
        let removed: HashSet<_> = removed.map(|it| &it.path).collect();
        let mut misread = self.reading.compare(&tool.name, &root, &mut self.graph);
        // That a field's default went with it needs no line of its own.
        misread.retain(|it| !removed.contains(&it.path));
        changes.extend(misread);
        if side == Side::Input {
            changes.extend(self.headers.compare(&tool.name, &ends));
            if self.extent == Extent::Specs {
                changes.extend(settings::ignored_keys(&tool.name, &ends));
            }
        }
        changes.extend(self.mismatches(tool, &Pair::new(read, sent, side), false));
        changes.extend(self.notes.compare(&tool.name, side, ends));
        self.changes.extend(changes);
        let mut renames = vec![difference("type", signatures.map(|it| Some(&it.ident)))];
        if definitions[0].declared_name().is_some() {
            renames.push(difference("type", definitions.map(|it| Some(&it.ident))));
        }
        let renames = renames.into_iter().flatten();
        self.changes
            .extend(renames.map(|it| Change::new(&tool.name, Code::Renamed, it).at(side, [])));
    }

    fn mismatches(&mut self, tool: &Tool, root: &Pair<'a>, breaking: bool) -> Vec<Change> {
        let plain = match (root.side, root.old_sends()) {
            (Side::Input, true) => Code::InputNarrowed,
            (Side::Input, false) => Code::InputWidened,
            (Side::Output, true) => Code::OutputNarrowed,
            (Side::Output, false) => Code::OutputWidened,
        };
        let found = (self.mismatches).notes(root.clone(), |pair| self.graph.explain(pair));
        let changes = found.iter().enumerate().map(|(index, found)| {
            let witness = match plain == Code::InputNarrowed && index < witness::MAX_SEARCHES {
                true => witness::witness(root, found, &mut self.witness_budget),
                false => None,
            };
            let mismatch = found.note;
            let code = match mismatch.code {
                Some(Code::Undecided) if witness.is_some() || !breaking => plain,
                code => code.unwrap_or(plain),
            };
            let change = Change::new(&tool.name, code, mismatch.message.clone());
            let path = found.path().chain(mismatch.slot);
            Change {
                witness,
                ..change.breaking_if(breaking).at(root.side, path)
            }
        });
        changes.collect()
    }

    fn note(&mut self, tool: &Tool, code: Code, message: Option<String>, breaking: bool) {
        self.changes
            .extend(message.map(|it| Change::new(&tool.name, code, it).breaking_if(breaking)));
    }
}
