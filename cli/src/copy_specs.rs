//! Copies specs into a new crate or a bundle, with the files that they import or name.
//!
//! What is imported, or lies outside the specs folder, goes to `external/`, and the paths that lead
//! to it are rewritten. All else is copied byte for byte.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::Context;
use toolspec_codegen::load::{NamedPath, Project, is_spec, normalize, with_slashes};

use crate::paths::relative_to;

/// The content of each file, by its path with slashes.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The files of the copy. `project` has no errors, and was read from `specs`.
pub fn files(project: &Project, specs: &Path) -> anyhow::Result<Files> {
    let layout = Layout::new(project, specs)?;
    let (own, imported) = project.own_and_imported();
    let places = (own.iter().map(|it| own_spec(&it.relative)))
        .chain(imported.iter().map(|it| layout.external(&it.relative)));
    let places: Vec<PathBuf> = places.collect();
    let is_own = |named: &NamedPath| own.iter().any(|it| it.relative == named.relative);
    let mut files = Files::new();
    let mut edits = vec![Vec::new(); places.len()];
    for named in &project.named_paths {
        let spec = &places[named.span.file];
        let target = match named.is_import {
            true if is_own(named) => Path::new("specs").join(&named.relative),
            true => import_target(layout.external(&named.relative), &places, spec),
            false => layout.content(named),
        };
        if !named.is_import {
            files.insert(with_slashes(&target), read(&named.path)?);
        }
        edits[named.span.file].push((named, target));
    }
    for ((source, place), mut edits) in project.sources.iter().zip(&places).zip(edits) {
        let mut bytes = read(&source.path)?;
        let byte_order_mark = bytes.len().saturating_sub(source.text.len());
        let folder = place.with_file_name("");
        edits.sort_by_key(|(named, _)| Reverse(named.span));
        // A YAML alias uses one path many times.
        edits.dedup_by_key(|(named, _)| named.span);
        for (NamedPath { span, relative, .. }, target) in edits {
            let stays = place.starts_with("specs") && target == Path::new("specs").join(relative);
            if !stays {
                // A JSON string is a YAML one, inside brackets too.
                let path = with_slashes(&relative_to(&folder, &target));
                let path = serde_json::to_vec(if path.is_empty() { "." } else { &path })?;
                bytes.splice(
                    byte_order_mark + span.start..byte_order_mark + span.end,
                    path,
                );
            }
        }
        files.insert(with_slashes(place), bytes);
    }
    Ok(files)
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// In a folder, only files that are named as YAML are specs.
fn own_spec(relative: &str) -> PathBuf {
    let suffix = if is_spec(Path::new(relative)) {
        ""
    } else {
        ".yaml"
    };
    format!("specs/{relative}{suffix}").into()
}

/// An import of specs that the project has by another path brings in nothing, and nor does a spec's
/// import of itself.
fn import_target(moved: PathBuf, places: &[PathBuf], spec: &Path) -> PathBuf {
    match places.iter().any(|it| it.starts_with(&moved)) {
        true => moved,
        false => spec.to_owned(),
    }
}

/// Where files go in the copy.
struct Layout {
    /// The specs folder, as seen from the nearest folder that holds every named path.
    specs_from_top: PathBuf,
}

impl Layout {
    fn new(project: &Project, specs: &Path) -> anyhow::Result<Self> {
        let levels_up = |named: &NamedPath| {
            let parts = Path::new(&named.relative).components();
            parts.take_while(|it| *it == Component::ParentDir).count()
        };
        let levels = project.named_paths.iter().map(levels_up).max().unwrap_or(0);
        let mut folder = specs.canonicalize()?;
        if folder.is_file() {
            folder.pop();
        }
        // On Windows both a drive and a root come before the first name.
        let names: Vec<_> = folder.ancestors().filter_map(Path::file_name).collect();
        // A path may climb past the root, where `..` leads nowhere.
        let missing = std::iter::repeat_n("up".as_ref(), levels.saturating_sub(names.len()));
        let nearest = names.iter().take(levels).rev().copied();
        Ok(Self {
            specs_from_top: missing.chain(nearest).collect(),
        })
    }

    fn external(&self, relative: &str) -> PathBuf {
        normalize(
            &Path::new("external")
                .join(&self.specs_from_top)
                .join(relative),
        )
    }

    /// A `file:` stays beside the specs, unless it would be taken for one.
    fn content(&self, named: &NamedPath) -> PathBuf {
        let relative = Path::new(&named.relative);
        match relative.starts_with("..") || is_spec(relative) {
            true => self.external(&named.relative),
            false => Path::new("specs").join(relative),
        }
    }
}
