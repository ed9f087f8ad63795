//! The compiler.

#![warn(missing_docs)]

// The compiler's stages, open to `toolspec-cli` of the same version and to nobody else.
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod emit;
#[doc(hidden)]
pub mod model;
#[doc(hidden)]
pub mod naming;
#[doc(hidden)]
pub mod pattern;
#[doc(hidden)]
pub mod source;
#[doc(hidden)]
pub mod validate;
