//! The compiler of toolspec: it turns YAML specs of Model Context Protocol tools into Rust, JSON
//! Schema, and Python and Go packages that all accept the same values.
//!
//! A crate with specs under `specs/` needs one call in its `build.rs`:
//!
//! ```no_run
//! toolspec_codegen::build();
//! ```
//!
//! and `toolspec::include_tools!()` in a module. [`Builder`] has the options.
//!
//! # Running the compiler yourself
//!
//! The `toolspec` command runs the compiler's three stages through these modules.
//!
//! | Module | Gives |
//! |---|---|
//! | [`load`] | from spec files, their diagnostics and a model |
//! | [`model`] | the checked tools and types, and their shape table |
//! | [`emit`] | from a model, tool definitions and generated files |
//!
//! ```
//! use toolspec_codegen::emit;
//! use toolspec_codegen::load::{Project, SourceFile};
//! use toolspec_codegen::model::Side;
//!
//! let project = Project::from_sources(vec![SourceFile {
//!     path: "specs/greeting.yaml".into(),
//!     relative: "greeting.yaml".into(),
//!     text: "{ toolspec: 1, tools: { greet: { input: { name: string } } } }".into(),
//! }]);
//! let model = project.model.expect("the spec has no error");
//! let tool = &model.tools[0];
//!
//! let (input, arguments) = (model.shape(&tool.input), serde_json::json!({ "name": 1 }));
//! let refusal = model.shapes.check(input.id(), &arguments, Side::Input).unwrap_err();
//! assert_eq!(refusal.issues()[0].path(), "$.name");
//!
//! assert_eq!(emit::tool_definition(&model, tool)["name"], "greet");
//! assert!(emit::all(&model).contains_key("rust/types.rs"));
//! ```

#![forbid(unsafe_code)]
#![warn(missing_docs)]

pub mod emit;
pub mod load;
pub mod model;

mod artifacts;
mod cargo;
mod check;
mod codes;
mod diagnostic;
mod files;
mod graph;
mod json;
mod lint;
mod lower;
mod naming;
mod outdated;
mod output;
mod pattern;
mod project;
mod render;
mod sample;
mod schema;
mod source;
mod spec;
mod stack;
mod wording;
mod yaml;

pub use crate::cargo::{Builder, build};

/// Where this crate was compiled from, so that `toolspec init` can depend on the same.
pub const SOURCE: &str = env!("CARGO_MANIFEST_DIR");
