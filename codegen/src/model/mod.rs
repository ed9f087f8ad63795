//! A project's checked tools and types. Start with [`Model`].
//!
//! References are resolved, `extends` is flattened, tags are found and anonymous types are named.
//! A [`Type`] has what generated code needs to name and document it. What its values must be is in
//! the shape table, [`Model::shapes`], at [`Type::shape`].

mod error;
mod lint;
mod project;
mod prompt;
mod signature;
mod tool;
mod types;
mod variable;

pub use self::error::{DeclaredError, ErrorId};
pub use self::lint::{LintLevel, LintSetting};
pub use self::project::{Group, Model, Server};
pub use self::prompt::{Completions, Prompt, Resource};
pub use self::signature::Signature;
pub use self::tool::{Example, Primitive, Tool};
pub(crate) use self::types::Constraints;
pub use self::types::{
    Definition, DefinitionId, Docs, Enum, Extra, Field, Format, Kind, Member, Object, Origin,
    Presence, Side, Type, Union,
};
pub use self::variable::Variable;
pub use crate::json::{JsonTypes, canonical};

/// The case styles that generated names have.
pub mod naming {
    pub use crate::naming::{camel, snake};
}

/// Makes values for a shape: valid ones, and ones on both sides of each constraint.
pub mod sample {
    pub use crate::sample::{Effort, Sampler, Slot, ValuePosition, edge_values};
}
