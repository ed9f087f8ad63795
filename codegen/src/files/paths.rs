//! Paths as text, with no look at the files.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

/// `path` with no `.`, and with `..` only at its start.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            _ => normal.push(part),
        }
    }
    normal
}

/// A relative path with `/` between its parts, as it is on every platform.
pub fn with_slashes(path: &Path) -> String {
    let parts: Vec<_> = path.iter().map(OsStr::to_string_lossy).collect();
    parts.join("/")
}

/// The path that `written` stands for in the file at `file`.
pub(super) fn beside(file: &Path, written: &str) -> PathBuf {
    file.with_file_name("").join(written)
}

/// Whether a normalized path leaves the folder that it is relative to.
pub(super) fn is_outside(path: &Path) -> bool {
    path.starts_with("..") || path.has_root()
}
