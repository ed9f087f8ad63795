//! Rewrites the tools' JSON Schemas in one form: draft 2020-12, with only well-formed keywords,
//! and every `$ref` naming one of the [`Definitions`] that all tools share.

mod definitions;
mod discriminator;
mod document;
mod draft;
pub mod intent;
mod link;
mod normalize;
pub mod spelling;

pub use definitions::Definitions;
pub use document::child_place;
pub use link::{Linker, redirect};
