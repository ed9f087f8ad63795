//! The files that bound programs need, which keep their places beside the specs.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use toolspec_codegen::load::{is_hidden, normalize, printable, with_slashes};
use toolspec_codegen::model::Model;
use toolspec_core::binding::{Command, Upstream};
use toolspec_core::template::Template;
use walkdir::WalkDir;

use crate::Usage;
use crate::report::warn;

/// Each file's path in the bundle, and on the disk.
pub type Scripts = BTreeMap<String, PathBuf>;

/// The files under `root` that a command names in plain text, and those in `included`.
pub fn find(model: &Model, root: &Path, included: &[PathBuf]) -> Result<Scripts> {
    let root = normalize(&std::path::absolute(Path::new(".").join(root))?);
    let mut scripts = Scripts::new();
    for path in included {
        include(&root, path, &mut scripts)?;
    }
    let commands = model.bindings().filter_map(|it| match &it.value.upstream {
        Upstream::Command(command) => Some(command),
        _ => None,
    });
    let mut left_out = Vec::new();
    for path in commands.flat_map(named_paths) {
        let on_disk = root.join(&path);
        if on_disk.is_file() && is_inside(&path) && !path.ancestors().any(is_hidden) {
            scripts.insert(with_slashes(&path), on_disk);
        } else if on_disk.exists() {
            left_out.push(path);
        }
    }
    left_out.retain(|path| !scripts.keys().any(|it| Path::new(it).starts_with(path)));
    left_out.sort();
    left_out.dedup();
    for path in left_out {
        let advice = match is_inside(&path) {
            true => "`--include` adds it",
            false => "move it into the folder around the specs",
        };
        let path = with_slashes(&path);
        warn(&format!(
            "a command names {}, which is not in the bundle; {advice}",
            printable(&path)
        ));
    }
    Ok(scripts)
}

/// Adds a file, or all in a folder that is not hidden.
fn include(root: &Path, path: &Path, scripts: &mut Scripts) -> Result<()> {
    let absolute = normalize(&std::path::absolute(path)?);
    if !absolute.starts_with(root) || !absolute.exists() {
        bail!(Usage(format!(
            "cannot include {}: it must exist, in {}",
            path.display(),
            root.display()
        )));
    }
    let walk = WalkDir::new(&absolute).follow_links(true).into_iter();
    for entry in walk.filter_entry(|it| it.depth() == 0 || !is_hidden(it.path())) {
        let entry = entry.with_context(|| format!("cannot include {}", path.display()))?;
        if entry.file_type().is_file() {
            let name = with_slashes(entry.path().strip_prefix(root)?);
            scripts.insert(name, entry.into_path());
        }
    }
    Ok(())
}

/// The command's folder, and each of its words as a path from the server's folder. Most name nothing.
fn named_paths(command: &Command) -> Vec<PathBuf> {
    let folder = match &command.dir {
        None => Path::new(""),
        Some(template) => match literal(template) {
            Some(folder) => Path::new(folder),
            // A user's setting or a call chooses the folder, so its files are not the author's.
            None => return Vec::new(),
        },
    };
    let arguments = command.groups.iter().flat_map(|it| &it.arguments);
    let arguments = arguments.filter_map(|it| literal(&it.value));
    // A bare name is looked up in `PATH`.
    let program = literal(&command.program).filter(|it| it.contains(['/', '\\']));
    let words = [""].into_iter().chain(program).chain(arguments);
    words
        .map(|word| normalize(&folder.join(word)))
        .filter(|path| !path.has_root() && path.file_name().is_some())
        .collect()
}

fn literal(template: &Template) -> Option<&str> {
    match template {
        Template::Literal(value) => value.as_str(),
        _ => None,
    }
}

fn is_inside(path: &Path) -> bool {
    (path.components()).all(|it| matches!(it, Component::Normal(_)))
}
