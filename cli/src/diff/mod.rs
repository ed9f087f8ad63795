//! `toolspec diff`: what changed between two versions of the tools, and whom that breaks.
//!
//! A change is safe when all that one side sends is taken by the other: old arguments by the new
//! server, and new results by old readers. `graph` proves that, or finds the mismatches, and `witness`
//! looks for a call that shows each. `reading` finds the values that are accepted but read as
//! something else. `old_names` finds the fields that were renamed, which are compared as old callers
//! name them. `errors`, `headers`, `settings`, `bindings` and `notes` list what changed besides.
//! `primitives` does all that for prompts and resources. `accept` passes the breaks that a team has agreed to.

mod accept;
mod bindings;
mod bounds;
mod change;
mod choice;
mod errors;
mod git;
mod graph;
mod headers;
mod layout;
mod member_index;
mod members;
mod notes;
mod old_names;
mod overlap;
mod pair;
mod primitives;
mod reading;
mod resources;
mod rust_types;
mod schema_parts;
mod settings;
mod structure;
mod tools;
mod unchanged;
mod unions;
pub(crate) mod values;
mod version;
mod walk;
mod witness;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toolspec_codegen::load::{FileSystem, Project};
use toolspec_codegen::model::Model;

use self::accept::{AcceptFile, Reviewed};
pub use self::change::{Change, Code};
pub use self::tools::Extent;
use crate::tool_list::{self, is_tool_list};
use crate::{Outcome, Usage, import, report};

/// List what changed between two versions, and fail if a change breaks callers
#[derive(clap::Args)]
#[command(
    override_usage = "toolspec diff [OPTIONS] <OLD> <NEW>\n       toolspec diff [OPTIONS] --against <GIT_REF> [SPECS]",
    after_help = "Example:\n  toolspec diff --against origin/main"
)]
pub(crate) struct Args {
    /// Each a folder of specs, one spec file or a tools.json
    #[arg(value_name = "OLD NEW | SPECS")]
    versions: Vec<PathBuf>,
    /// Compare SPECS, `specs` by default, with what it was at this commit, branch or tag
    #[arg(long, value_name = "GIT_REF")]
    against: Option<String>,
    /// How to print the changes
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Pass the breaking changes that this file lists
    #[arg(long, value_name = "FILE")]
    accept: Option<PathBuf>,
    /// Write the breaking changes to this file, keeping the reasons that it has, and pass them
    #[arg(long, value_name = "FILE", conflicts_with = "accept")]
    write_accept: Option<PathBuf>,
    /// The reason for each change that is new to that file
    #[arg(long, value_name = "TEXT", requires = "write_accept", value_parser = accept::reason)]
    reason: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Under headings, the breaking ones first
    Human,
    /// An array of {breaking, code, kind?, tool, side?, path, message, witness?, accepted?}
    Json,
}

pub(crate) fn run(args: &Args) -> Result<Outcome> {
    let (old, new) = match (args.against.as_deref(), &args.versions[..]) {
        (None, [old, new]) => (load(old)?, load(new)?),
        (Some(revision), specs @ ([] | [_])) => {
            let specs = specs.first().map_or(Path::new("specs"), PathBuf::as_path);
            let new = load(specs)?;
            (load_at(revision, specs)?, new)
        }
        _ => return Err(Usage("give OLD and NEW, or --against GIT_REF [SPECS]".to_owned()).into()),
    };
    let (Some(mut old), Some(mut new)) = (old, new) else {
        return Ok(Outcome::Findings);
    };
    // Two single files are versions of one file, so their names must not count as a renamed trait.
    if let ([own], [other]) = (&mut old.groups[..], &new.groups[..])
        && args.versions.iter().any(|path| path.is_file())
    {
        own.ident.clone_from(&other.ident);
    }
    if let [old_path, new_path] = &args.versions[..] {
        match [old_path, new_path].map(|path| is_tool_list(path)) {
            [true, false] => keep_listed_kinds(&mut new, &old),
            [false, true] => keep_listed_kinds(&mut old, &new),
            _ => {}
        }
    }
    let is_published = args.versions.iter().any(|path| is_tool_list(path));
    let changes = compare(
        &old,
        &new,
        if is_published {
            Extent::Published
        } else {
            Extent::Specs
        },
    );
    let accepted = match (&args.accept, &args.write_accept) {
        (Some(path), _) => AcceptFile::read(path)?,
        (_, Some(path)) => AcceptFile::write(path, &changes, args.reason.as_deref())?,
        _ => AcceptFile::default(),
    };
    let changes = accepted.review(&changes);
    let text = match args.format {
        Format::Human => layout::text(&changes),
        Format::Json => serde_json::to_string_pretty(&changes)? + "\n",
    };
    io::stdout().write_all(text.as_bytes())?;
    Ok(if changes.iter().any(Reviewed::fails) {
        Outcome::Findings
    } else {
        Outcome::Fine
    })
}

/// Every change from `old` to `new`: to the server and its tools, then to its prompts and resources.
pub fn compare(old: &Model, new: &Model, extent: Extent) -> Vec<Change> {
    let mut changes = tools::compare(old, new, extent);
    changes.extend(primitives::compare([old, new], extent));
    changes
}

/// A file may hold only some of a server's lists, and says nothing of the others.
fn keep_listed_kinds(model: &mut Model, listed: &Model) {
    model.tools.retain(|_| !listed.tools.is_empty());
    model.prompts.retain(|_| !listed.prompts.is_empty());
    model.resources.retain(|_| !listed.resources.is_empty());
}

/// The model at `path`, or `None` once its errors are printed.
fn load(path: &Path) -> Result<Option<Model>> {
    if !is_tool_list(path) {
        return report::model(report::load(path)?);
    }
    listed_tools(path, &tool_list::read(path)?)
}

/// The same, as it was at a git revision.
fn load_at(revision: &str, path: &Path) -> Result<Option<Model>> {
    let files = git::Revision::of(revision, path)?;
    let shown = |path: &Path| PathBuf::from(format!("{revision}:{}", path.display()));
    if is_tool_list(path) {
        let text = files.open(path).and_then(io::read_to_string);
        let text = text.with_context(|| format!("cannot read {}", shown(path).display()))?;
        return listed_tools(&shown(path), &text);
    }
    let mut project = Project::load_from(&files, path);
    for source in &mut project.sources {
        source.path = shown(&source.path);
    }
    report::model(project)
}

fn listed_tools(path: &Path, text: &str) -> Result<Option<Model>> {
    import::model_from_json(text)
        .map(Some)
        .with_context(|| format!("in {}", path.display()))
}
