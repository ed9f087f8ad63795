//! Spells a checked model out as files, in memory. Nothing here can fail.

use std::collections::BTreeMap;

use crate::model::Model;

/// Generated files: their paths under `generated/`, with `/` between the parts, and their text.
pub type Artifacts = BTreeMap<String, String>;

/// Everything that `generated/` holds.
pub fn all(_model: &Model) -> Artifacts {
    Artifacts::new()
}
