//! The files that bound programs need, which keep their places beside the specs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail};
use toolspec_codegen::load::{is_hidden, normalize, printable, with_slashes};
use toolspec_codegen::model::Model;
use toolspec_core::binding::{Command, Upstream};
use toolspec_core::template::Template;
use walkdir::{DirEntry, WalkDir};

use super::registry;
use crate::Usage;
use crate::paths::absolute;
use crate::report::warn;

/// A word with one of these extensions names a script, so it is a mistake if there is none.
const SCRIPT_EXTENSIONS: [&str; 10] = [
    "cjs", "js", "mjs", "php", "pl", "ps1", "py", "rb", "sh", "ts",
];

/// Each file's path in the bundle, and on the disk.
pub type Scripts = BTreeMap<String, PathBuf>;

/// The files under `root` that a command names in plain text, and those in `included` but not in `out`.
pub fn find(model: &Model, root: &Path, included: &[PathBuf], out: &Path) -> Result<Scripts> {
    let (root, out) = (absolute(root)?, absolute(out)?);
    let mut scripts = Scripts::new();
    for path in included {
        include(&root, path, &out, &mut scripts)?;
    }
    let commands = model.bindings().filter_map(|it| match &it.value.upstream {
        Upstream::Command(command) => Some(command),
        _ => None,
    });
    let commands = Vec::from_iter(commands);
    let mut left_out = BTreeSet::new();
    for path in commands.iter().flat_map(|it| named_paths(&root, it)) {
        let on_disk = root.join(&path);
        if on_disk.is_file() && is_inside(&root, &path) && !path.ancestors().any(is_hidden) {
            scripts.insert(with_slashes(&path), on_disk);
        } else if on_disk.exists() || is_script(&path) {
            left_out.insert(("a command", path));
        }
    }
    // A default may name a user's own data, so it is not packed unasked.
    let defaults = model.env.iter().filter_map(|it| it.default.as_deref());
    for path in defaults.filter_map(|it| relative(Path::new(it))) {
        if !commands.is_empty() && root.join(&path).exists() {
            left_out.insert(("a variable's default", path));
        }
    }
    left_out.retain(|(_, path)| !scripts.keys().any(|it| Path::new(it).starts_with(path)));
    for (who, path) in left_out {
        let advice = match (root.join(&path).exists(), is_inside(&root, &path)) {
            (false, _) => "there is no such file",
            (true, true) => "`--include` adds it",
            (true, false) => "it is, or links to, something outside the folder around the specs",
        };
        let path = with_slashes(&path);
        let path = printable(&path);
        warn(&format!(
            "{who} names {path}, which is not in the bundle; {advice}"
        ));
    }
    Ok(scripts)
}

/// Adds a file, or all in a folder that is neither hidden nor made by a tool.
fn include(root: &Path, path: &Path, out: &Path, scripts: &mut Scripts) -> Result<()> {
    let whole = absolute(path)?;
    let refusal = |cause| Usage(format!("cannot include {}: {cause}", path.display()));
    if !whole.exists() {
        bail!(refusal(format!("there is no {}", whole.display())));
    } else if !whole.starts_with(root) {
        bail!(refusal(format!("it is not in {}", root.display())));
    }
    let is_output = |path: &Path| {
        let is_written =
            path.ends_with(registry::FILE) || path.extension().is_some_and(|it| it == "mcpb");
        path == out || (is_written && path.parent() == Some(out))
    };
    let is_wanted = |it: &DirEntry| {
        it.depth() == 0
            || !(is_hidden(it.path()) || is_output(it.path()) || it.file_name() == "__pycache__")
    };
    let walk = WalkDir::new(&whole).follow_links(true).into_iter();
    for entry in walk.filter_entry(is_wanted) {
        let entry = entry.with_context(|| format!("cannot include {}", path.display()))?;
        if entry.file_type().is_file() {
            let name = with_slashes(entry.path().strip_prefix(root)?);
            scripts.insert(name, entry.into_path());
        }
    }
    Ok(())
}

/// The command's folder, and each of its words as a path from the server's folder. Most name nothing.
fn named_paths(root: &Path, command: &Command) -> Vec<PathBuf> {
    let folder = match &command.dir {
        None => Path::new(""),
        Some(template) => match literal(template) {
            Some(folder) => Path::new(folder),
            // A user's setting or a call chooses the folder, so its files are not the author's.
            None => return Vec::new(),
        },
    };
    let arguments = command.groups.iter().flat_map(|it| &it.arguments);
    let arguments = Vec::from_iter(arguments.filter_map(|it| literal(&it.value)));
    let values = arguments.iter().map(|word| match word.split_once('=') {
        Some((option, value)) if option.starts_with('-') => value,
        _ => word,
    });
    // A bare name is looked up in `PATH`.
    let program = literal(&command.program).filter(|it| it.contains(['/', '\\']));
    // Python's `-m tools.count` runs a module of the package `tools`, and `-m count` may run `count.py`.
    let modules = arguments.windows(2).filter(|it| it[0] == "-m");
    let modules = modules
        .filter_map(|it| it[1].split('.').next())
        .map(|name| {
            let file = folder.join(format!("{name}.py"));
            match root.join(&file).is_file() {
                true => file,
                false => folder.join(name),
            }
        });
    let words = [""].into_iter().chain(program).chain(values);
    let paths = words.map(|word| folder.join(word)).chain(modules);
    paths.filter_map(|it| relative(&it)).collect()
}

fn literal(template: &Template) -> Option<&str> {
    match template {
        Template::Literal(value) => value.as_str(),
        _ => None,
    }
}

fn relative(path: &Path) -> Option<PathBuf> {
    Some(normalize(path)).filter(|it| !it.has_root() && it.file_name().is_some())
}

/// Code and patterns can end as a script's name does, but they have other characters too.
fn is_script(path: &Path) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "/._-".contains(c);
    let has_extension = |it: &&str| path.extension().is_some_and(|own| own == *it);
    SCRIPT_EXTENSIONS.iter().any(has_extension) && with_slashes(path).chars().all(is_plain)
}

/// Links are followed, since a copy of a virtual environment's `python` is not that environment.
fn is_inside(root: &Path, path: &Path) -> bool {
    let resolved = root
        .canonicalize()
        .ok()
        .zip(root.join(path).canonicalize().ok());
    path.components()
        .all(|it| matches!(it, Component::Normal(_)))
        && resolved.is_some_and(|(root, file)| file.starts_with(root))
}
