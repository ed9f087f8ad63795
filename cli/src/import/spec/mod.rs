//! The spec that an import is about to write.

mod mend;
mod share;
mod signature;
mod types;
mod write;

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Map, Value};

pub use types::{Extra, Field, Kind, Object, Type};

use super::names::Names;
use super::schema::Definitions;

/// One spec file.
pub struct Spec {
    /// The sections that come before the types, such as `server`.
    pub header: Map<String, Value>,
    /// Named types. Only those that a tool reaches are written.
    pub types: IndexMap<String, Type>,
    pub tools: IndexMap<String, Tool>,
    /// Whether inputs refuse the unknown keys that their schemas did not speak of.
    pub close: bool,
    pub names: Names,
    /// What the references in rules name.
    pub definitions: Definitions,
}

/// One tool.
pub struct Tool {
    /// Its description and the like.
    pub details: Map<String, Value>,
    pub input: Type,
    pub output: Option<Type>,
}

impl Tool {
    /// Its input and output, each with its key.
    pub fn sides(&self) -> impl Iterator<Item = (&'static str, &Type)> {
        ["input", "output"]
            .into_iter()
            .zip([&self.input].into_iter().chain(&self.output))
    }

    /// The same, to be changed.
    pub fn sides_mut(&mut self) -> impl Iterator<Item = (&'static str, &mut Type)> {
        ["input", "output"]
            .into_iter()
            .zip([&mut self.input].into_iter().chain(&mut self.output))
    }
}

impl Spec {
    /// Every type inside `roots`, and inside the named types that they reach.
    pub fn reach<'a>(&'a self, roots: impl IntoIterator<Item = &'a Type>) -> Vec<&'a Type> {
        let mut reached: Vec<&Type> = Vec::new();
        let mut pending: Vec<&Type> = roots.into_iter().collect();
        let mut seen = HashSet::new();
        pending.reverse();
        while let Some(ty) = pending.pop() {
            reached.push(ty);
            pending.extend(ty.children().into_iter().rev());
            pending.extend(
                ty.name()
                    .filter(|it| seen.insert(*it))
                    .map(|it| &self.types[it]),
            );
        }
        reached
    }

    /// The named types that `roots` reach, in the order of their first use.
    fn names_reached<'a>(&'a self, roots: impl IntoIterator<Item = &'a Type>) -> IndexSet<String> {
        self.reach(roots)
            .into_iter()
            .filter_map(Type::name)
            .map(str::to_owned)
            .collect()
    }

    /// The named types that are written.
    pub fn used_types(&self) -> IndexSet<String> {
        self.names_reached(self.tools.values().flat_map(Tool::sides).map(|(_, ty)| ty))
    }
}
