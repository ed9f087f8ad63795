//! `toolspec package`: an MCP Bundle, and the entry that the MCP registry takes for it.

mod archive;
mod manifest;
mod program;
mod registry;
mod scripts;

use std::fs;
use std::path::PathBuf;

use anstream::eprintln;
use anyhow::{Context, Result};
use toolspec_codegen::load::printable;
use toolspec_codegen::model::{Model, Variable};

use self::archive::Archive;
use self::program::Program;
use crate::report::{self, warn};
use crate::{Outcome, copy_specs, paths};

/// Write an MCP Bundle (.mcpb) that people install with no Rust, and a server.json for the MCP registry
#[derive(clap::Args)]
#[command(after_help = "Examples:
  toolspec package --out dist
  toolspec package --out dist --server target/release/my-server")]
pub struct Args {
    /// A folder of specs, or one file
    #[arg(default_value = "specs")]
    specs: PathBuf,
    /// The folder to write to
    #[arg(long, value_name = "DIR", default_value = "dist")]
    out: PathBuf,
    /// A server compiled from the specs, to pack in place of the specs and this program
    #[arg(long, value_name = "PATH")]
    server: Option<PathBuf>,
    /// A file or folder that a bound program needs; may be repeated
    #[arg(long, value_name = "PATH")]
    include: Vec<PathBuf>,
    /// What the server is for [default: the first line of its instructions]
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// Who made the server [default: its name]
    #[arg(long, value_name = "NAME")]
    author: Option<String>,
    #[command(flatten)]
    registry: registry::Options,
}

/// What the manifest and the registry's entry both say of a server.
struct Identity {
    /// Safe in a file name, in a URL and in the registry.
    name: String,
    version: String,
    description: String,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let project = report::load(&args.specs)?;
    let specs = match args.server.is_none() && !project.has_errors() {
        true => copy_specs::files(&project, &args.specs)?,
        false => copy_specs::Files::new(),
    };
    let Some(model) = report::model(project)? else {
        return Ok(Outcome::Findings);
    };
    let identity = Identity::new(&model, args.description.as_deref());
    let program = Program::new(args.server.as_deref(), &identity.name)?;
    let root = paths::around_specs(&args.specs);
    let scripts = scripts::find(&model, &root, &args.include, &args.out)?;
    if args.server.is_none() && model.has_handlers() {
        warn(
            "some of the specs need a handler, which this bundle lacks; pack a compiled server with `--server`",
        );
    }

    let arguments = program.arguments(!scripts.is_empty());
    let author = args.author.as_deref().unwrap_or(&model.server.name);
    let manifest = manifest::new(&model, &identity, author, &program, arguments);
    let mut archive = Archive::default();
    archive.add_bytes("manifest.json", format!("{manifest:#}\n").as_bytes())?;
    archive.add_program(&program.entry_point, &program.bytes)?;
    for (name, bytes) in &specs {
        archive.add_bytes(name, bytes)?;
    }
    for (name, path) in scripts.iter().filter(|(it, _)| !specs.contains_key(*it)) {
        archive.add_file(name, path)?;
        eprintln!("Packed {}", printable(name));
    }
    let bundle = archive.finish()?;

    let (version, suffix) = (plain(&identity.version), program.file_suffix());
    let file = format!("{}-{version}{suffix}.mcpb", identity.name);
    let out = &args.out;
    let mut entry = registry::entry(&model, &identity, &args.registry, &file, &bundle);
    registry::keep_other_systems(&mut entry, out);
    let entry = format!("{entry:#}\n").into_bytes();
    fs::create_dir_all(out).with_context(|| format!("cannot create {}", out.display()))?;
    for (name, bytes) in [(&*file, bundle), (registry::FILE, entry)] {
        let path = out.join(name);
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        eprintln!("Wrote {}", path.display());
    }
    args.registry.warn_of_mistakes();
    if semver::Version::parse(&identity.version).is_err() {
        let version = printable(&identity.version);
        warn(&format!(
            "hosts and the registry expect `server.version` to be such as 1.2.0, and it is {version}"
        ));
    }
    Ok(Outcome::Fine)
}

impl Identity {
    fn new(model: &Model, description: Option<&str>) -> Self {
        let server = &model.server;
        let instructions = server.instructions.as_ref();
        let first_line = instructions.and_then(|it| it.value.trim().lines().next());
        let mut given = [description, first_line, server.title.as_deref()].into_iter();
        let description = given.find_map(|it| it.map(str::trim).filter(|it| !it.is_empty()));
        let name = match plain(&server.name) {
            name if name.is_empty() => "tools".to_owned(),
            name => name,
        };
        Self {
            description: description.map_or_else(|| format!("The {name} server."), str::to_owned),
            version: server.version.clone(),
            name,
        }
    }
}

/// `text` in the characters that the registry allows in a name, and short enough for a file's.
fn plain(text: &str) -> String {
    const LONGEST: usize = 80;

    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && !"._".contains(c));
    let mut plain = Vec::from_iter(words.filter(|it| !it.is_empty())).join("-");
    plain.truncate(LONGEST);
    plain.trim_matches(['.', '-']).to_owned()
}

/// Whether a user has to give a value.
fn is_required(variable: &Variable) -> bool {
    !variable.optional && variable.default.is_none()
}

/// The default to show a user. The server applies its own when it is given nothing, so one that is
/// secret, or that a host would expand as `${HOME}`, is left to the server.
fn shown_default(variable: &Variable) -> Option<&str> {
    let default = variable.default.as_deref();
    default.filter(|it| !variable.secret && !it.contains('$'))
}
