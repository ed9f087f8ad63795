//! The specs that an import is added to.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};
use toolspec_codegen::load::{Disk, FileSystem, normalize};

use crate::paths::absolute;

/// The folder whose specs are compiled together with those in `out`: a `specs` that is above it, up
/// to the current folder, or else `out` itself.
pub fn root(out: &Path) -> &Path {
    let whole = |path: &Path| absolute(path).unwrap_or_default();
    let mut folders = out.ancestors().map(|it| match it.as_os_str().is_empty() {
        true => Path::new("."),
        false => it,
    });
    let is_root = |it: &&Path| whole(it).ends_with("specs") && whole(out).starts_with(whole(it));
    folders.find(is_root).unwrap_or(out)
}

/// The specs around `out`, but for the file `own` in it.
pub fn find(out: &Path, own: &str) -> Vec<PathBuf> {
    let own = normalize(&out.join(own));
    let files = Disk.specs_in(root(out)).into_iter().map(|(path, _)| path);
    files.filter(|it| normalize(it) != own).collect()
}

/// Removes from `header` what only one file may set, and one of `others` sets already.
pub fn remove_taken(header: &mut Map<String, Value>, others: &[Value]) {
    for other in others {
        for section in ["server", "generate"] {
            if other.get(section).is_some() {
                header.shift_remove(section);
            }
        }
        if let Some(Value::Object(levels)) = header.get_mut("lint") {
            levels.retain(|rule, _| other["lint"].get(rule).is_none());
            if levels.is_empty() {
                header.shift_remove("lint");
            }
        }
    }
}
