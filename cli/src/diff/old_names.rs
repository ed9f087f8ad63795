//! Pairs the fields of two inputs through `renamedFrom`, and compares their old names.

use std::collections::BTreeMap;

use toolspec_codegen::model::sample::Slot;
use toolspec_codegen::model::{DefinitionId, Field, Side, Tool};

use super::change::{Change, Code, Note, difference, quoted};
use super::reading;
use super::version::{ShapeKey, VersionedShape};
use super::walk::{Node, Visit, Walk};

/// For objects of the new version, what old callers call a field, by its new name.
pub type FieldNames = BTreeMap<DefinitionId, BTreeMap<String, String>>;

/// Walks the old and the new version of each input side by side.
#[derive(Default)]
pub struct OldNames<'a>(Walk<'a, Versions<'a>, Finding<'a>>);

#[derive(Clone)]
struct Versions<'a>([VersionedShape<'a>; 2]);

enum Finding<'a> {
    /// Old callers have this name for a field that has old names, and this is its new one.
    Called([&'a str; 2]),
    Changed(Note<'a>),
}

impl Node for Versions<'_> {
    type Key = [ShapeKey; 2];

    fn key(&self) -> Self::Key {
        self.0.each_ref().map(Node::key)
    }
}

impl<'a> OldNames<'a> {
    /// The names that the tool's old callers use, and what became of its fields' old names.
    pub fn compare(
        &mut self,
        tool: &str,
        inputs: &[VersionedShape<'a>; 2],
    ) -> (FieldNames, Vec<Change>) {
        let (mut names, mut changes) = (FieldNames::new(), Vec::new());
        for found in self.0.notes(Versions::of(inputs), Versions::visit) {
            match found.note {
                Finding::Changed(note) => {
                    changes.push(note.change(tool, Side::Input, found.path()))
                }
                Finding::Called([old, new]) => {
                    let object = names.entry(DefinitionId::of(found.node.0[1].view.base()));
                    object
                        .or_default()
                        .entry(new.to_string())
                        .or_insert(old.to_string());
                }
            }
        }
        (names, changes)
    }
}

impl<'a> Versions<'a> {
    fn of(ends: &[VersionedShape<'a>; 2]) -> Self {
        Self(ends.each_ref().map(VersionedShape::base))
    }

    fn visit(&self) -> Visit<'a, Self, Finding<'a>> {
        let [old, new] = &self.0;
        let mut visit = Visit::default();
        if old.is_union() || new.is_union() {
            for (index, own) in old.alternatives().enumerate() {
                let other = old.counterpart(index, new).map(|at| new.alternative(at));
                visit
                    .next
                    .extend(other.map(|it| (Self::of(&[own.end, it.end]), None)));
            }
            return visit;
        }
        let [old_fields, new_fields] = self
            .0
            .each_ref()
            .map(|it| it.version.ty(it.view.base()).fields());
        let by_name: BTreeMap<&str, &Field> = old_fields.iter().map(|it| (&*it.name, it)).collect();
        for field in new_fields {
            let Some(&before) = names(field).find_map(|name| by_name.get(name)) else {
                continue;
            };
            visit
                .notes
                .extend(findings([before, field], old.sends_other_keys()));
            let types = [old.at(before.ty.shape), new.at(field.ty.shape)];
            visit
                .next
                .push((Self::of(&types), Some(Slot::Key(&before.name))));
        }
        for (slot, shape) in Slot::all(old.view.kind) {
            let other = reading::part(new, slot).filter(|_| !matches!(slot, Slot::Key(_)));
            visit
                .next
                .extend(other.map(|it| (Self::of(&[old.at(shape), it]), Some(slot))));
        }
        visit
    }
}

/// Its name, and then its old ones.
fn names(field: &Field) -> impl Iterator<Item = &str> + Clone {
    let old_names = field.old_names.iter().map(|it| it.value.as_str());
    std::iter::once(field.name.as_str()).chain(old_names)
}

/// What there is to say of the names of one field. `was_open` if its object kept other keys.
fn findings<'a>([old, new]: [&'a Field; 2], was_open: bool) -> Vec<Finding<'a>> {
    let called = (!new.old_names.is_empty()).then_some(Finding::Called([&old.name, &new.name]));
    let changes = name_changes(Code::FieldRenamed, [names(old), names(new)]);
    let note = |(code, message)| {
        Finding::Changed(Note {
            // Old calls may have had the added name as a key of their own.
            breaking: code == Code::OldNameRemoved || code == Code::OldNameAdded && was_open,
            slot: Some(Slot::Key(&old.name)),
            ..Note::new(code, message)
        })
    };
    called
        .into_iter()
        .chain(changes.into_iter().map(note))
        .collect()
}

/// What became of a tool's name and of its old ones.
pub fn of_tool(tools: [&Tool; 2]) -> impl Iterator<Item = Change> {
    let names = tools.map(|tool| {
        let old_names = tool.old_names.iter().map(|it| it.value.as_str());
        std::iter::once(tool.name.as_str()).chain(old_names)
    });
    let change = move |(code, message)| {
        Change::new(&tools[0].name, code, message).breaking_if(code == Code::OldNameRemoved)
    };
    name_changes(Code::ToolRenamed, names)
        .into_iter()
        .map(change)
}

/// Compares two lists of names, each of which starts with the current one.
fn name_changes<'n>(
    renamed: Code,
    names: [impl Iterator<Item = &'n str>; 2],
) -> Vec<(Code, String)> {
    let [old, new] = names.map(Vec::from_iter);
    let message = format!(
        "was renamed to {}, and the old name still works",
        quoted(new[0])
    );
    let rename = (old[0] != new[0]).then_some((renamed, message));
    let removed = old[1..].iter().filter(|it| !new.contains(it));
    let removed = removed.map(|it| (Code::OldNameRemoved, [Some(quoted(it)), None]));
    let added = new[1..].iter().filter(|it| !old.contains(it));
    let added = added.map(|it| (Code::OldNameAdded, [None, Some(quoted(it))]));
    let others = removed
        .chain(added)
        .filter_map(|(code, it)| Some((code, difference("old name", it)?)));
    rename.into_iter().chain(others).collect()
}

/// Adds `more` to `names`, unless the two give one field different names.
pub fn merge(names: &mut FieldNames, more: &FieldNames) -> bool {
    let agrees = more.iter().all(|(object, fields)| {
        let known = |field| names.get(object)?.get(field);
        fields
            .iter()
            .all(|(field, name)| known(field).is_none_or(|it| it == name))
    });
    for (object, fields) in more.iter().filter(|_| agrees) {
        names.entry(*object).or_default().extend(fields.clone());
    }
    agrees
}
