//! Brings a folder up to date with the artifacts, or says how it differs from them.

use std::collections::HashSet;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tempfile::TempPath;

use crate::artifacts::Artifacts;

/// Lists the files that the compiler wrote. It never replaces or removes any other.
const MANIFEST: &str = ".toolspec-files";

/// How the name of a staged file starts.
const STAGED_PREFIX: &str = ".toolspec-staged-";

/// What it would take to make a folder hold the artifacts.
pub struct Plan<'a> {
    folder: &'a Path,
    artifacts: &'a Artifacts,
    /// The new text of the manifest, if it differs from the present one.
    manifest: Option<String>,
    /// Missing or different.
    outdated: Vec<&'a str>,
    /// Different, and not written by the compiler.
    foreign: Vec<&'a str>,
    /// Written by an earlier run, and no longer generated.
    obsolete: Vec<String>,
}

impl<'a> Plan<'a> {
    /// Compares, and changes nothing.
    pub fn new(folder: &'a Path, artifacts: &'a Artifacts) -> Self {
        let manifest = fs::read(folder.join(MANIFEST)).unwrap_or_default();
        Self::compare(folder, artifacts, &String::from_utf8_lossy(&manifest))
    }

    fn compare(folder: &'a Path, artifacts: &'a Artifacts, manifest: &str) -> Self {
        // On macOS and Windows, a name that only changed its case finds the file of the old name.
        let listed: HashSet<String> = manifest.lines().map(str::to_lowercase).collect();
        let is_foreign = |path: &&str| {
            !listed.contains(&path.to_lowercase()) && folder.join(path).symlink_metadata().is_ok()
        };
        let (foreign, outdated): (Vec<_>, Vec<_>) = artifacts
            .iter()
            .filter(|(path, text)| !fs::read(folder.join(path)).is_ok_and(|it| holds(&it, text)))
            .map(|(path, _)| path.as_str())
            .partition(is_foreign);
        let obsolete = (manifest.lines())
            .filter(|path| !artifacts.contains_key(*path) && is_file_inside(folder, path))
            .map(str::to_owned)
            .collect();
        let paths = artifacts.keys().map(String::as_str);
        let own = paths.filter(|path| !foreign.contains(path));
        let new_manifest: String = own.flat_map(|path| [path, "\n"]).collect();
        Self {
            folder,
            artifacts,
            manifest: (!holds(manifest.as_bytes(), &new_manifest)).then_some(new_manifest),
            outdated,
            foreign,
            obsolete,
        }
    }

    /// The files that are missing, different or no longer generated.
    pub fn stale(&self) -> Vec<PathBuf> {
        let paths = (self.outdated.iter().chain(&self.foreign).copied())
            .chain(self.manifest.as_ref().map(|_| MANIFEST))
            .chain(self.obsolete.iter().map(String::as_str));
        paths.map(|path| self.folder.join(path)).collect()
    }

    /// Every file that the folder should hold.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let paths = self.artifacts.keys().map(String::as_str).chain([MANIFEST]);
        paths.map(|path| self.folder.join(path))
    }

    /// Updates the folder. Returns the files that it left alone because it did not write them.
    pub fn apply(&self, modified: Option<SystemTime>) -> io::Result<Vec<ForeignFile>> {
        if self.stale().is_empty() {
            return Ok(Vec::new());
        }
        // Another build may have changed the folder before this one got the lock.
        let path = self.folder.join(MANIFEST);
        let (manifest, text) = lock(&path).map_err(write_error(&path))?;
        let plan = Self::compare(self.folder, self.artifacts, &text);
        plan.remove_staged_files();
        plan.write(&manifest, modified)?;
        let foreign = plan.foreign.iter().map(|path| self.folder.join(path));
        Ok(foreign.map(ForeignFile).collect())
    }

    /// Removes what a killed build left behind. No other build is staging while the lock is held.
    fn remove_staged_files(&self) {
        let folders = self.files().filter_map(|it| Some(it.parent()?.to_owned()));
        let folders: HashSet<PathBuf> = folders.collect();
        for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten() {
            if entry
                .file_name()
                .to_string_lossy()
                .starts_with(STAGED_PREFIX)
            {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    /// Stages every new file before it renames any, so that a full disk or a read-only folder
    /// leaves the old files whole.
    fn write(&self, manifest: &File, modified: Option<SystemTime>) -> io::Result<()> {
        let mut staged = Vec::new();
        for &name in &self.outdated {
            let path = self.folder.join(name);
            let temporary = stage(&path, &self.artifacts[name], modified);
            staged.push((temporary.map_err(write_error(&path))?, path));
        }
        // Removals come before renames, because a new name may differ from an old one only in case.
        for path in &self.obsolete {
            let path = self.folder.join(path);
            fs::remove_file(&path).map_err(write_error(&path))?;
            let parents = path.ancestors().skip(1).take_while(|it| *it != self.folder);
            let _ = parents.map(fs::remove_dir).find(Result::is_err);
        }
        // A file is listed before it exists, so that an interrupted build leaves none unlisted.
        if let Some(text) = &self.manifest {
            fill(manifest, text, modified).map_err(write_error(&self.folder.join(MANIFEST)))?;
        }
        staged.into_iter().try_for_each(|(temporary, path)| {
            let persisted = temporary.persist(&path).map_err(io::Error::from);
            persisted.map_err(write_error(&path))
        })
    }
}

/// A file that has the name of an artifact, and that the compiler did not write.
#[derive(Debug, PartialEq, Eq)]
pub struct ForeignFile(PathBuf);

impl fmt::Display for ForeignFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} was not updated, because {MANIFEST} does not list it as generated; move or delete it",
            self.0.display()
        )
    }
}

/// Whether a file has `text`, as it was written or as Git checks it out on Windows.
fn holds(file: &[u8], text: &str) -> bool {
    file == text.as_bytes() || file == text.replace('\n', "\r\n").as_bytes()
}

/// Opens the manifest, waits until no other build holds it, and reads it.
fn lock(path: &Path) -> io::Result<(File, String)> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut options = File::options();
    let mut file = options.read(true).write(true).create(true).open(path)?;
    match file.lock() {
        // Some network file systems have no locks.
        Err(error) if error.kind() == io::ErrorKind::Unsupported => {}
        locked => locked?,
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok((file, String::from_utf8_lossy(&bytes).into_owned()))
}

/// Writes a temporary file beside `path`, which is removed unless it is persisted.
fn stage(path: &Path, text: &str, modified: Option<SystemTime>) -> io::Result<TempPath> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // `tempfile_in` would make the file readable by its owner alone.
    let file = tempfile::Builder::new()
        .prefix(STAGED_PREFIX)
        .make_in(folder, |it| File::create_new(it))?;
    fill(file.as_file(), text, modified)?;
    Ok(file.into_temp_path())
}

/// Replaces the contents of an open file.
fn fill(mut file: &File, text: &str, modified: Option<SystemTime>) -> io::Result<()> {
    file.rewind()?;
    file.write_all(text.as_bytes())?;
    file.set_len(text.len() as u64)?;
    modified.map_or(Ok(()), |time| file.set_modified(time))
}

/// Whether `path` names a file inside `folder`, once `..` and symbolic links are resolved.
fn is_file_inside(folder: &Path, path: &str) -> bool {
    match (folder.canonicalize(), folder.join(path).canonicalize()) {
        (Ok(folder), Ok(file)) => file.starts_with(folder) && file.is_file(),
        _ => false,
    }
}

fn write_error(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| {
        let message = format!("cannot write {}: {error}", path.display());
        io::Error::new(error.kind(), message)
    }
}

#[cfg(test)]
mod tests;
