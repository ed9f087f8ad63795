//! The ways between folders.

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

/// The folder that holds the specs' folder, or a spec that is in no `specs/`.
pub fn around_specs(specs: &Path) -> &Path {
    let parent = specs.parent().unwrap_or(specs);
    match specs.is_file() && parent.ends_with("specs") {
        true => parent.parent().unwrap_or(parent),
        false => parent,
    }
}
