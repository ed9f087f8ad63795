//! The compiler.

#![warn(missing_docs)]

// The compiler's stages, open to `toolspec-cli` of the same version and to nobody else.
#[doc(hidden)]
pub mod codes;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod lint;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod naming;
#[doc(hidden)]
pub mod pattern;
#[doc(hidden)]
pub mod project;
#[doc(hidden)]
pub mod render;
#[doc(hidden)]
pub mod sample;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod spec;
#[doc(hidden)]
pub mod validate;

mod check;
mod json;
mod wording;
mod yaml;
