//! Spells a checked model out as files, in memory. Nothing here can fail.

mod clients;
mod docs;
mod go;
mod python;
pub mod rust;
pub mod schema;
mod vectors;
mod wrap;

use std::collections::BTreeMap;

use crate::model::Model;

/// Generated files: their paths under `generated/`, with `/` between the parts, and their text.
pub type Artifacts = BTreeMap<String, String>;

/// Everything that `generated/` holds.
pub fn all(model: &Model) -> Artifacts {
    let mut artifacts = Artifacts::new();
    schema::emit(model, &mut artifacts);
    rust::emit(model, &mut artifacts);
    clients::emit(model, &mut artifacts);
    docs::emit(model, &mut artifacts);
    go::emit(model, &mut artifacts);
    vectors::emit(model, &mut artifacts);
    python::emit(model, &mut artifacts);
    artifacts
}
