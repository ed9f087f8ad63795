//! Puts an imported type into the model when it is first used, so that no other is generated.

use std::collections::{BTreeMap, VecDeque};

use super::Resolver;
use crate::check::names::Place;
use crate::model::{DefinitionId, Origin};
use crate::spec::{ErrorSpec, TypeSpec};

/// What the imported files declare, and nothing has used yet.
#[derive(Default)]
pub(in crate::check) struct Imports {
    pub types: BTreeMap<String, TypeSpec>,
    pub errors: BTreeMap<String, ErrorSpec>,
    /// Whether an import is not there, so that any name may be one of its own.
    pub is_incomplete: bool,
    /// The types that are used and not yet resolved. A queue keeps a long chain off the stack.
    pub used: VecDeque<(DefinitionId, TypeSpec)>,
}

impl Resolver<'_> {
    /// The type with this name, among the project's own and the imported ones.
    pub(super) fn declared(&mut self, name: &str) -> Option<DefinitionId> {
        if let Some(&id) = self.declared.get(name) {
            return Some(id);
        }
        let (name, spec) = self.imports.types.remove_entry(name)?;
        let id = self.reserve(Origin::Declared(name.clone()), Place::Declared, spec.span);
        self.draft.model.definitions[id.0].is_imported = true;
        self.declared.insert(name, id);
        self.imports.used.push_back((id, spec));
        Some(id)
    }

    /// Resolves the imported types that are used, and those that they use. It is the last step.
    pub(super) fn define_imported(&mut self) {
        while let Some((id, spec)) = self.imports.used.pop_front() {
            self.define(id, spec);
        }
    }

    /// Whether a file that could not be read may declare this name.
    pub(super) fn may_be_unread(&self, name: &str) -> bool {
        self.imports.is_incomplete || self.unread_words.contains(name)
    }
}
