//! The spec that an import is about to write.

mod share;
mod signature;
mod tag;
mod types;
mod walk;
mod write;

use indexmap::IndexMap;
use serde_json::{Map, Value};

pub use types::{Extra, Field, Kind, Object, Type, TypeId};

use super::names::Names;
use super::schema::Definitions;

/// One spec file.
pub struct Spec {
    /// The sections that come before the types, such as `server`.
    pub header: Map<String, Value>,
    /// Named types. Only those that a tool reaches are written.
    pub types: IndexMap<String, Type>,
    pub tools: IndexMap<String, Tool>,
    /// Whether inputs refuse the unknown keys that their schemas did not mention.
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
