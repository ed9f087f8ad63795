//! Paths as text, with no look at the files.

use std::path::{Component, Path, PathBuf};

use toolspec_codegen::load::normalize;

/// The way from `folder` to `path`. Both are absolute, or both lie inside one folder.
pub fn relative_to(folder: &Path, path: &Path) -> PathBuf {
    let [folder, path] = [folder, path].map(normalize);
    let pairs = folder.components().zip(path.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let up = folder
        .components()
        .skip(shared)
        .map(|_| Component::ParentDir);
    up.chain(path.components().skip(shared)).collect()
}
