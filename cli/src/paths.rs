//! The ways between folders.

use std::io;
use std::path::{Component, Path, PathBuf};

use toolspec_codegen::load::normalize;

/// `path` from the root, with no `.` or `..` in it. The empty path is the current folder.
pub fn absolute(path: &Path) -> io::Result<PathBuf> {
    Ok(normalize(&std::path::absolute(Path::new(".").join(path))?))
}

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

/// The folder that holds `specs/`, however `specs` names that. With no such folder, it is the one that
/// holds the specs' own folder or their one file.
pub fn around_specs(specs: &Path) -> PathBuf {
    let parent = specs.parent().unwrap_or(specs);
    let folder = if specs.is_file() { parent } else { specs };
    if absolute(folder).is_ok_and(|it| it.ends_with("specs")) {
        normalize(&folder.join(".."))
    } else if folder.join("specs").is_dir() {
        folder.to_owned()
    } else {
        parent.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_name_the_specs_gives_the_same_folder() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("specs/more")).unwrap();
        std::fs::write(root.path().join("specs/a.yaml"), "").unwrap();
        for way in ["", "specs", "specs/.", "specs/more/..", "specs/a.yaml"] {
            assert_eq!(around_specs(&root.path().join(way)), root.path(), "{way}");
        }
    }
}
