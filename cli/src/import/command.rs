//! `toolspec import`.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use reqwest::Url;
use serde_json::{Map, Value, json};
use toolspec_codegen::load::{Project, is_spec, printable};
use toolspec_codegen::model::naming::snake;

use super::listing::{self, Listing};
use super::report::{Files, Report};
use super::warnings::Warnings;
use super::{Options, openapi, other_specs};
use crate::live::{self, Address, http_url, seconds};
use crate::report::warn;
use crate::{Outcome, tool_list};

/// Write specs from an OpenAPI document, a list of tools, or a running server
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("source").required(true))]
#[command(after_help = "Examples:
  toolspec import openapi.yaml --include issues
  toolspec import tools.json
  toolspec import -- npx my-server
  toolspec import --url https://example.com/mcp --header \"Authorization: Bearer $TOKEN\"")]
pub struct Args {
    /// An OpenAPI document, a `tools/list` result, or function definitions; `-` is standard input
    #[arg(group = "source")]
    file: Option<PathBuf>,
    /// An MCP server's Streamable HTTP endpoint
    #[arg(long, group = "source", value_parser = http_url)]
    url: Option<Url>,
    /// A command that serves MCP over stdio
    #[arg(last = true, group = "source")]
    command: Vec<OsString>,
    /// The folder to write to
    #[arg(long, value_name = "DIR", default_value = "specs")]
    out: PathBuf,
    /// The name of the server and of its file; for OpenAPI also of the service and the variables
    #[arg(long)]
    name: Option<String>,
    /// Refuse unknown keys in inputs, unless their schema asks for them
    #[arg(long)]
    close: bool,
    /// Overwrite spec files that exist
    #[arg(long)]
    force: bool,
    /// A header for every request to the URL; may be repeated
    #[arg(long, value_name = "NAME: VALUE", conflicts_with_all = ["file", "command"])]
    header: Vec<String>,
    /// Leave out a running server's prompts and resources
    #[arg(long, conflicts_with = "file")]
    tools_only: bool,
    /// How long a server has to give its lists
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    #[command(flatten)]
    openapi: openapi::Options,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let (files, report) = match &args.file {
        Some(file) => {
            from_file(file, args).with_context(|| format!("cannot import {}", file.display()))?
        }
        None => from_server(args)?,
    };
    write(&args.out, &files, args.force)?;
    let outcome = report.print()?;
    match &Vec::from_iter(files.keys())[..] {
        [only] => writeln!(io::stdout(), "Wrote {}.", args.out.join(only).display())?,
        all => writeln!(
            io::stdout(),
            "Wrote {} files in {}.",
            all.len(),
            args.out.display()
        )?,
    }
    warn_of_other_specs(&args.out, &files, args.force);
    Ok(outcome)
}

fn from_file(file: &Path, args: &Args) -> Result<(Files, Report)> {
    ensure!(
        file.exists() || file.to_str().is_none_or(|it| http_url(it).is_err()),
        "this is a URL: download an OpenAPI document first, or give an MCP endpoint with `--url`"
    );
    let text = tool_list::read(file)?;
    let (document, is_json) = (openapi::parse(&text)?, openapi::is_json(&text));
    drop(text);
    if openapi::is_document(&document) {
        let name = args.name.as_deref();
        let own = format!("{}.yaml", snake(name.unwrap_or(openapi::DEFAULT_NAME)));
        // One that cannot be read is left for `check` to report.
        let read = |path: PathBuf| openapi::parse(&tool_list::read(&path).ok()?).ok();
        let others = other_specs::find(&args.out, &own).into_iter();
        let others = Vec::from_iter(others.filter_map(read));
        let adjust = |header: &mut _| other_specs::remove_taken(header, &others);
        return openapi::import(document, file, name, &args.openapi, adjust);
    }
    ensure!(
        is_json,
        "this is not JSON, and as YAML it is no OpenAPI document: it has no `openapi` or `swagger` \
         at the top"
    );
    let mut warnings = Warnings::default();
    let listing = listing::find(&document, &mut warnings)?;
    args.openapi.refuse()?;
    from_listing(listing, Map::new(), &warnings, args)
}

fn from_server(args: &Args) -> Result<(Files, Report)> {
    args.openapi.refuse()?;
    let address = Address::new(args.url.as_ref(), &args.header, &args.command)?;
    let answer = live::ask(&address, args.tools_only, args.timeout)
        .with_context(|| format!("cannot import from {address}"))?;
    let mut warnings = Warnings::default();
    if answer.repeats_a_page {
        warnings.add("nextCursor", live::REPEATED_PAGE);
    }
    let listing = listing::find(&answer.lists.into(), &mut warnings)?;
    let (files, mut report) = from_listing(listing, answer.server, &warnings, args)?;
    report.skipped.extend(answer.failures);
    Ok((files, report))
}

fn from_listing(
    listing: Listing,
    mut server: Map<String, Value>,
    warnings: &Warnings,
    args: &Args,
) -> Result<(Files, Report)> {
    server.extend(args.name.iter().map(|it| ("name".to_owned(), json!(it))));
    let stem = args
        .file
        .as_deref()
        .filter(|it| it.as_os_str() != "-")
        .and_then(Path::file_stem)
        .map(|it| it.to_string_lossy());
    let name = server
        .get("name")
        .and_then(|it| it.as_str())
        .or(stem.as_deref());
    let name = snake(name.unwrap_or("tools"));
    let file = format!("{name}.yaml");
    let mut options = Options {
        close: args.close,
        ..Options::default()
    };
    if !server.is_empty() {
        options.header.insert("server".to_owned(), server.into());
    }
    // Specs that are there already have chosen their packages, and only one file may name each.
    let may_be_spec = |path: PathBuf| is_spec(&path) || path.is_dir();
    if !entries(&args.out).any(|it| it != file && may_be_spec(args.out.join(it))) {
        let generate = super::generate(&name);
        options.header.insert("generate".to_owned(), generate);
    }
    Ok(super::import(listing, &options, warnings)?.into_file(file))
}

/// Unless `force` is set, nothing is written if one of the files exists.
fn write(folder: &Path, files: &Files, force: bool) -> Result<()> {
    let mut paths = files.keys().map(|name| folder.join(name));
    if let Some(path) = paths.find(|it| !force && it.symlink_metadata().is_ok()) {
        bail!("{} exists already; `--force` overwrites it", path.display());
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    files.iter().try_for_each(|(name, text)| {
        let path = folder.join(name);
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))
    })
}

/// The new files compile by themselves, so the folder is compiled only if it holds more.
fn warn_of_other_specs(folder: &Path, files: &Files, is_forced: bool) {
    let mut others = Vec::from_iter(entries(folder).filter(|it| !files.contains_key(it)));
    let root = other_specs::root(folder);
    if (root != folder || !others.is_empty()) && Project::load(root).has_errors() {
        warn(&format!(
            "what was written is sound, but the specs in {0} together are not: see `toolspec check {0}`",
            root.display()
        ));
    }
    // An earlier import that chose more operations has left their files, which would be served too.
    others.retain(|it| is_spec(Path::new(it)));
    if is_forced && files.len() > 1 && !others.is_empty() {
        others.sort();
        warn(&format!(
            "these specs were there before, and stay: {}",
            printable(&others.join(", "))
        ));
    }
}

/// The names in a folder, which may not exist.
fn entries(folder: &Path) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|it| it.file_name().to_string_lossy().into())
}
