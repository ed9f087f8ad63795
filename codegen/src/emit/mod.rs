//! Prints a model as tool definitions and as generated files. No emitter can fail.
//!
//! [`all`] gives the files in memory, and a [`Plan`] compares them with a folder or writes them there.

mod clients;
mod docs;
mod go;
mod outline;
mod published;
mod python;
pub mod rust;
mod schema;
mod template;
mod typescript;
mod vectors;
mod wrap;

pub use self::outline::upstream as upstream_outline;
pub use self::published::published;
pub use crate::artifacts::Artifacts;
use crate::files::ExternalFiles;
use crate::model::Model;
pub use crate::output::{ForeignFile, Plan};
pub use crate::sample::mock_output;
pub use crate::schema::{description, prompt_definition, resource_definition, tool_definition};

/// Everything that `generated/` holds.
pub fn all(model: &Model) -> Artifacts {
    let mut artifacts = Artifacts::new();
    rust::emit(model, &mut artifacts);
    // Only the server's own code knows of private tools.
    let model = &*published(model);
    schema::emit(model, &mut artifacts);
    clients::emit(model, &mut artifacts);
    docs::emit(model, &mut artifacts);
    go::emit(model, &mut artifacts);
    vectors::emit(model, &mut artifacts);
    python::emit(model, &mut artifacts);
    typescript::emit(model, &mut artifacts);
    let copies = model.external_files.to_json();
    artifacts.extend(copies.map(|json| (ExternalFiles::FILE.to_owned(), json)));
    artifacts
}
