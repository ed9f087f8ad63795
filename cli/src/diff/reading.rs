//! Finds the values that both versions accept, and that the reader's code takes as something else.

use serde_json::Value;
use toolspec_codegen::model::Side;
use toolspec_codegen::model::sample::Slot;
use toolspec_core::table::{Kind, Presence};

use super::change::{Change, Code, Note, default_change, field_came_or_went, shown};
use super::choice;
use super::graph::Graph;
use super::pair::{Key, Pair};
use super::version::VersionedShape;
use super::walk::{Node, Visit, Walk};

/// Walks each pair of types that may read the same part of a value.
pub struct Reading<'a> {
    walk: Walk<'a, Step<'a>, Note<'a>>,
    /// A `tools/list` result has no `rust:` types.
    has_rust_types: bool,
}

#[derive(Clone)]
enum Step<'a> {
    /// One use of a type, which may have a `rust:` type of its own.
    Use(Pair<'a>),
    /// The fields, items and members.
    Structure(Pair<'a>),
}

impl<'a> Node for Step<'a> {
    type Key = (Key<'a>, bool);

    fn key(&self) -> Self::Key {
        let (Self::Use(pair) | Self::Structure(pair)) = self;
        (pair.key(), matches!(self, Self::Use(_)))
    }
}

impl<'a> Reading<'a> {
    pub fn new(has_rust_types: bool) -> Self {
        Self {
            walk: Walk::default(),
            has_rust_types,
        }
    }

    /// The changes, which all break.
    pub fn compare(&mut self, tool: &str, root: &Pair<'a>, graph: &mut Graph<'a>) -> Vec<Change> {
        let visit = |step: &Step<'a>| match step {
            Step::Use(pair) | Step::Structure(pair) if pair.sent.is_same(&pair.read) => {
                Visit::default()
            }
            Step::Use(pair) => visit_use(pair, self.has_rust_types),
            Step::Structure(pair) if pair.sent.is_union() || pair.read.is_union() => {
                visit_members(pair, graph)
            }
            Step::Structure(pair) => visit_parts(pair),
        };
        let found = self.walk.notes(Step::Use(root.clone()), visit);
        let changes = found
            .iter()
            .map(|it| it.note.change(tool, root.side, it.path()));
        changes.collect()
    }
}

fn visit_use<'a>(pair: &Pair<'a>, has_rust_types: bool) -> Visit<'a, Step<'a>, Note<'a>> {
    let Pair { sent, read, .. } = pair;
    if !sent.json_types().overlaps(read.json_types()) {
        return Visit::default();
    }
    // Against a union's members, what this use adds to its type still counts.
    let inner = match sent.is_union() == read.is_union() {
        true => pair.with(&sent.base(), &read.base()),
        false => pair.clone(),
    };
    Visit {
        notes: Vec::from_iter(pair.conversion_change().filter(|_| has_rust_types)),
        next: vec![(Step::Structure(inner), None)],
    }
}

fn visit_members<'a>(pair: &Pair<'a>, graph: &mut Graph<'a>) -> Visit<'a, Step<'a>, Note<'a>> {
    let (readers, notes) = choice::compare(pair, graph);
    let step = match pair.read.is_union() {
        true => Step::Use,
        false => Step::Structure,
    };
    let next = readers.into_iter().map(|it| (step(it), None)).collect();
    Visit { notes, next }
}

fn visit_parts<'a>(pair: &Pair<'a>) -> Visit<'a, Step<'a>, Note<'a>> {
    let Pair { sent, read, .. } = pair;
    let mut visit = Visit::default();
    if !sent.json_types().overlaps(read.json_types()) {
        return visit;
    }
    if pair.side == Side::Input {
        visit.notes = field_changes(pair);
        visit.notes.extend(unlisted_values(pair));
    }
    let sent_slots = Slot::all(sent.view.kind).into_iter().map(|it| it.0);
    let read_slots = Slot::all(read.view.kind).into_iter().map(|it| it.0);
    // A slot that both have comes twice, and the walk visits it once.
    for slot in sent_slots.chain(read_slots) {
        if let Some((sent, read)) = part(sent, slot).zip(part(read, slot)) {
            visit
                .next
                .push((Step::Use(pair.with(&sent, &read)), Some(slot)));
        }
    }
    visit
}

/// The type of one part of `end`'s values.
pub fn part<'a>(end: &VersionedShape<'a>, slot: Slot<'_>) -> Option<VersionedShape<'a>> {
    let shape = match (end.view.kind, slot) {
        // These have no types for their parts, and read them all as they come.
        (Kind::Any | Kind::Enum(_), _) => Some(end.view.base()),
        (Kind::Array(item), Slot::AnyItem | Slot::Item(_)) => Some(*item),
        (Kind::Tuple(items), Slot::Item(index)) => items.get(index).copied(),
        (_, Slot::Key(key)) => return end.value_at(key),
        (_, Slot::OtherKey) => end.view.other_values(),
        _ => None,
    };
    Some(end.at(shape?))
}

/// The fields that the handler no longer gets, or gets with another default.
fn field_changes<'a>(pair: &Pair<'a>) -> Vec<Note<'a>> {
    let (old, new) = (&pair.sent, &pair.read);
    // A map that replaces a closed object is how the same keys are read, and more.
    let ignores_fields = match new.view.kind {
        Kind::Object(_) => new.sends_other_keys(),
        Kind::Map(_) => old.sends_other_keys(),
        _ => false,
    };
    let changes = old.view.fields().iter().filter_map(|field| {
        let presence = match new.view.field(&field.name) {
            Some(other) => &other.presence,
            None if ignores_fields => {
                let (code, message) = field_came_or_went(field, false);
                return Some(Note::breaking(code, message).on(field));
            }
            None => &Presence::Optional,
        };
        default_change(field, presence, old.version.ty(field.shape).nullable)
    });
    changes.filter(|it| it.breaking).collect()
}

/// An open enum accepts a value that it has stopped listing, but the handler no longer knows it.
fn unlisted_values<'a>(pair: &Pair<'a>) -> Option<Note<'a>> {
    let (Kind::Enum(old), Kind::Enum(new)) = (pair.sent.view.kind, pair.read.view.kind) else {
        return None;
    };
    let listed = pair.read.version.value_set(&new.values);
    let is_unlisted = |it: &&Value| new.open && it.is_string() && !listed.contains(it);
    let unlisted: Vec<Value> = old.values.iter().filter(is_unlisted).cloned().collect();
    let message = format!("no longer lists {}", shown(&unlisted));
    (!unlisted.is_empty()).then(|| Note::breaking(Code::MeaningChanged, message))
}
