//! Where files come from.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The files that a project is read from: those on disk, or for example those of a git revision.
pub trait FileSystem {
    /// The one path of a file or a folder that may have several. Fails if there is nothing there.
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf>;

    /// Whether there is a folder at `path`.
    fn is_folder(&self, path: &Path) -> bool;

    /// The specs in a folder at any depth, and the parts of it that cannot be read, with the cause.
    fn specs_in(&self, folder: &Path) -> Vec<(PathBuf, io::Result<()>)>;

    /// Opens a file.
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;
}

/// The files on disk.
#[derive(Debug)]
pub struct Disk;

impl FileSystem for Disk {
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        path.canonicalize()
    }

    fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    fn specs_in(&self, folder: &Path) -> Vec<(PathBuf, io::Result<()>)> {
        let walk = WalkDir::new(folder).follow_links(true).into_iter();
        let found = |entry: walkdir::Result<walkdir::DirEntry>| match entry {
            Ok(entry) => (entry.file_type().is_file() && is_spec(entry.path()))
                .then(|| (entry.into_path(), Ok(()))),
            Err(error) => {
                // Editors use hidden, dangling symlinks as lock files.
                let path = error.path().unwrap_or(folder).to_owned();
                ((path.is_dir() || is_spec(&path)) && !is_hidden(&path))
                    .then(|| (path, Err(error.into())))
            }
        };
        walk.filter_entry(|it| it.depth() == 0 || !is_hidden(it.path()))
            .filter_map(found)
            .collect()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(File::open(path)?))
    }
}

/// Whether a file or a folder inside the specs folder is skipped.
pub fn is_hidden(path: &Path) -> bool {
    let first = path
        .file_name()
        .and_then(|it| it.as_encoded_bytes().first());
    matches!(first, Some(b'.' | b'#'))
}

/// Whether a file inside the specs folder is named as specs are.
pub fn is_spec(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("yaml") || extension.eq_ignore_ascii_case("yml")
}
