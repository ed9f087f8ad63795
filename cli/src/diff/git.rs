//! Reads specs as they were at a git revision, and leaves the checkout alone.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use toolspec_codegen::load::{FileSystem, is_hidden, is_spec, normalize};

use crate::Usage;
use crate::paths::relative_to;

const SYMBOLIC_LINK: &str = "120000";

/// The files of a repository at one revision, under the paths that they have in the checkout.
pub struct Revision {
    /// The absolute path of a folder of the checkout, and its path from the repository's root.
    folder: PathBuf,
    prefix: PathBuf,
    /// Each file by its path from the root.
    files: BTreeMap<PathBuf, Blob>,
}

struct Blob {
    id: String,
    is_link: bool,
}

impl Revision {
    /// The revision of the repository that `specs` is in. It must have something at that path.
    pub fn of(revision: &str, specs: &Path) -> Result<Self> {
        let folder = specs.parent().filter(|_| !specs.is_dir()).unwrap_or(specs);
        let folder = &std::path::absolute(Path::new(".").join(folder))?;
        let text =
            |args: &[&str]| anyhow::Ok(String::from_utf8_lossy(&git(folder, args)?).into_owned());
        let tree = format!("{revision}^{{tree}}");
        let tree =
            text(&["rev-parse", "--verify", "--end-of-options", &tree]).map_err(|error| {
                Usage(format!(
                    "cannot find the revision {revision:?}, which may need a `git fetch`: {error:#}"
                ))
            })?;
        let listing = text(&["ls-tree", "-r", "-z", "--full-tree", tree.trim()])?;
        let file = |(entry, path): (&str, &str)| {
            let id = entry.rsplit(' ').next().unwrap_or_default().to_owned();
            let is_link = entry.starts_with(SYMBOLIC_LINK);
            (PathBuf::from(path), Blob { id, is_link })
        };
        let entries = listing.split('\0').filter_map(|it| it.split_once('\t'));
        let this = Self {
            folder: folder.to_owned(),
            prefix: text(&["rev-parse", "--show-prefix"])?
                .trim_end_matches('\n')
                .into(),
            files: entries.map(file).collect(),
        };
        if this.blob(specs).is_err() && this.specs_in(specs).is_empty() {
            return Err(Usage(format!("{revision} has no specs at {}", specs.display())).into());
        }
        Ok(this)
    }

    /// The path from the repository's root.
    fn locate(&self, path: &Path) -> PathBuf {
        let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
        normalize(&self.prefix.join(relative_to(&self.folder, &path)))
    }

    /// The file at `path` or those under it, each with its path from there.
    fn under(&self, path: &Path) -> impl Iterator<Item = (&Path, &Blob)> {
        let path = self.locate(path);
        let from_path = self.files.range(path.clone()..);
        from_path.map_while(move |(file, blob)| Some((file.strip_prefix(&path).ok()?, blob)))
    }

    fn blob(&self, path: &Path) -> io::Result<&Blob> {
        let found = self.files.get(&self.locate(path));
        found.ok_or_else(|| {
            io::Error::new(io::ErrorKind::NotFound, "that revision has no such file")
        })
    }
}

impl FileSystem for Revision {
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        if !self.is_folder(path) {
            self.blob(path)?;
        }
        Ok(self.locate(path))
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.under(path).any(|(inside, _)| inside != Path::new(""))
    }

    fn specs_in(&self, folder: &Path) -> Vec<(PathBuf, io::Result<()>)> {
        let may_be_spec = |(inside, blob): &(&Path, &Blob)| {
            let may_be_folder = blob.is_link && inside.extension().is_none();
            (is_spec(inside) || may_be_folder) && !inside.ancestors().any(is_hidden)
        };
        let specs = self.under(folder).filter(may_be_spec);
        specs
            .map(|(inside, _)| (folder.join(inside), Ok(())))
            .collect()
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let blob = self.blob(path)?;
        if blob.is_link {
            let advice = "it is a symbolic link: check that revision out and give its specs as OLD";
            return Err(io::Error::other(advice));
        }
        let bytes = git(&self.folder, &["cat-file", "blob", &blob.id]).map_err(io::Error::other)?;
        Ok(Box::new(Cursor::new(bytes)))
    }
}

/// What git prints when it is run in `folder`.
fn git(folder: &Path, args: &[&str]) -> Result<Vec<u8>> {
    let mut command = Command::new("git");
    command
        .arg("--literal-pathspecs")
        .arg("-C")
        .arg(folder)
        .args(args);
    let output = command.output().context("cannot run git")?;
    if !output.status.success() {
        bail!("{}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(output.stdout)
}
