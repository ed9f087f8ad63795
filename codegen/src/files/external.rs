//! Copies of the files that specs name outside their folder. `cargo package` takes only what is in
//! the crate, so a packaged crate is built from these.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::paths::{is_outside, normalize};
use super::system::{Disk, FileSystem, is_hidden, is_spec};

/// The files by their paths from the specs folder.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ExternalFiles(BTreeMap<String, Content>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Content {
    Text(String),
    Bytes(Vec<u8>),
}

impl ExternalFiles {
    /// Their file under `generated/`.
    pub const FILE: &str = "external.json";

    /// Keeps a copy, if the file is outside the specs folder. Bytes serve for text too.
    pub(super) fn keep(&mut self, relative: &str, content: impl FnOnce() -> Content) {
        let has_bytes = matches!(self.0.get(relative), Some(Content::Bytes(_)));
        if is_outside(Path::new(relative)) && !has_bytes {
            self.0.insert(relative.to_owned(), content());
        }
    }

    /// JSON with a line for each file, if there is any.
    pub fn to_json(&self) -> Option<String> {
        let line = |(path, content)| {
            let [path, content] = [serde_json::json!(path), serde_json::json!(content)];
            format!("  {path}: {content}")
        };
        let lines: Vec<String> = self.0.iter().map(line).collect();
        (!lines.is_empty()).then(|| format!("{{\n{}\n}}\n", lines.join(",\n")))
    }
}

/// A packaged crate, seen from its root: its own files, and the copies in place of any other.
pub(crate) struct Package(BTreeMap<PathBuf, Content>);

impl Package {
    pub fn new(specs_folder: &Path, copies: ExternalFiles) -> Self {
        let place = |(path, content)| (normalize(&specs_folder.join::<String>(path)), content);
        Self(copies.0.into_iter().map(place).collect())
    }

    /// The copies at `path` or under it, unless the crate has something there.
    fn copies(&self, path: &Path) -> Option<impl Iterator<Item = (&PathBuf, &Content)>> {
        let path = normalize(path);
        let is_copied = is_outside(&path) || !Path::new(".").join(&path).exists();
        let from_path = self.0.range(path.clone()..);
        is_copied.then(|| from_path.take_while(move |(file, _)| file.starts_with(&path)))
    }
}

impl FileSystem for Package {
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        match self.copies(path).map(|mut copies| copies.next()) {
            Some(None) => Err(not_packaged()),
            _ => Ok(normalize(path)),
        }
    }

    fn is_folder(&self, path: &Path) -> bool {
        match self.copies(path) {
            Some(mut copies) => copies.any(|(file, _)| *file != normalize(path)),
            None => Disk.is_folder(path),
        }
    }

    fn specs_in(&self, folder: &Path) -> Vec<(PathBuf, io::Result<()>)> {
        let Some(copies) = self.copies(folder) else {
            return Disk.specs_in(folder);
        };
        copies
            .filter_map(|(file, _)| file.strip_prefix(normalize(folder)).ok())
            .filter(|inside| is_spec(inside) && !inside.ancestors().any(is_hidden))
            .map(|inside| (folder.join(inside), Ok(())))
            .collect()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        match self.copies(path).map(|mut copies| copies.next()) {
            None => Disk.open(path),
            Some(None) => Err(not_packaged()),
            Some(Some((_, Content::Text(text)))) => Ok(Box::new(text.as_bytes())),
            Some(Some((_, Content::Bytes(bytes)))) => Ok(Box::new(&bytes[..])),
        }
    }
}

fn not_packaged() -> io::Error {
    let message = format!(
        "the package has neither it nor its copy in `{}`, which `cargo build` writes",
        ExternalFiles::FILE
    );
    io::Error::new(io::ErrorKind::NotFound, message)
}
