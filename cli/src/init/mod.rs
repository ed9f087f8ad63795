//! `toolspec init`: a crate that builds, runs and tests as it stands.

mod package;
mod source;
mod specs;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anstream::eprintln;
use anyhow::{Context, bail};
use minijinja::{Environment, context};
use serde_json::json;
use toolspec_codegen::emit;
use toolspec_codegen::emit::Plan;
use toolspec_codegen::model::Model;

use self::package::Package;
use self::source::Source;
use crate::copy_specs::Files;
use crate::{Outcome, Usage, editor_schema, import, report};

/// Where editors find the schema of the spec format.
const EDITOR_SCHEMA: &str = "toolspec.schema.json";

/// Start a crate that serves tools
#[derive(clap::Args)]
#[command(after_help = "Example:\n  toolspec init search-server --from tools.json")]
pub struct Args {
    /// The folder to make; the crate is named after it
    dir: PathBuf,
    /// Specs to copy (a folder or one file), or what to import: an OpenAPI document, or a .json file of tool definitions
    #[arg(long, value_name = "SPECS")]
    from: Option<PathBuf>,
    /// Depend on toolspec in this checkout [default: where this command came from]
    #[arg(long, value_name = "CHECKOUT", conflicts_with = "git")]
    path: Option<PathBuf>,
    /// Depend on toolspec in this git repository
    #[arg(long, value_name = "URL")]
    git: Option<String>,
    /// The name of the service, and the start of its variables' names [default: api]
    #[arg(long, requires = "from", help_heading = "OpenAPI")]
    name: Option<String>,
    #[command(flatten)]
    openapi: import::openapi::Options,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let package = Package::named_after(&args.dir)?;
    let source = match (&args.path, &args.git) {
        (Some(path), _) => Source::path(path)?,
        (_, Some(url)) => Source::git(url),
        (None, None) => Source::own()?,
    };
    let (mut files, project, outcome) = specs::gather(args, &package)?;
    let names_paths = !project.named_paths.is_empty();
    let Some(mut model) = report::model(project)? else {
        return Ok(Outcome::Findings);
    };
    files.extend(crate_files(&model, &package, &source, args.from.is_none())?);
    write(&args.dir, files)?;
    // What is generated holds the paths of those files, and they have moved.
    if names_paths {
        let moved = report::model(report::load(&args.dir.join("specs"))?)?;
        model = moved.context("the copied specs do not compile")?;
    }
    for file in Plan::new(&args.dir.join("generated"), &emit::all(&model)).apply(None)? {
        report::warn(&file.to_string());
    }
    keep_out_of_workspace(&args.dir)?;

    let (dir, tools) = (args.dir.display(), report::contents(&model));
    let handlers = match model.has_handlers() {
        true => "Its handlers are in src/main.rs.",
        false => "It needs no handlers.",
    };
    eprintln!("Made {} with {tools}. {handlers}", package.name);
    eprintln!("Next: cd {dir} && cargo run -- list");
    Ok(outcome)
}

fn crate_files(
    model: &Model,
    package: &Package,
    source: &Source,
    is_sample: bool,
) -> anyhow::Result<Files> {
    let needed = emit::rust::features(model);
    let uses_schema = needed.contains(&"schema");
    let uses_scopes = model.callables().any(|tool| !tool.scopes.is_empty());
    let features = [
        (needed.contains(&"command-bindings"), "\"command-bindings\""),
        (true, "\"http\""),
        (needed.contains(&"http-bindings"), "\"http-bindings\""),
        (uses_scopes, "\"oauth\""),
        (uses_schema, "\"schema\""),
    ];
    let features: Vec<&str> = features
        .into_iter()
        .filter(|it| it.0)
        .map(|it| it.1)
        .collect();
    let values = context! {
        package => package.name.as_str(),
        runtime => source.runtime.as_str(),
        codegen => source.codegen.as_str(),
        core_patch => &source.core_patch,
        features => features.join(", "),
        uses_schema,
        is_sample,
        recursion_limit => emit::rust::recursion_limit(model),
        stubs => emit::rust::stubs(model),
    };
    let render = |template: &str| Environment::new().render_str(template, &values);
    let editor_settings = json!({
        "yaml.schemas": { format!("./{EDITOR_SCHEMA}"): ["specs/**/*.yaml", "specs/**/*.yml"] },
    });
    let files = [
        (
            "Cargo.toml",
            render(include_str!("templates/Cargo.toml.jinja"))?,
        ),
        (
            "src/main.rs",
            render(include_str!("templates/main.rs.jinja"))?,
        ),
        (
            "tests/server.rs",
            render(include_str!("templates/server.rs.jinja"))?,
        ),
        (
            "build.rs",
            "fn main() {\n    toolspec_codegen::build()\n}\n".to_owned(),
        ),
        (".gitignore", "/target\n".to_owned()),
        // Git on Windows would otherwise change the line ends, which gofmt and other formatters report.
        (
            ".gitattributes",
            "/generated/** -text linguist-generated\n".to_owned(),
        ),
        (".vscode/settings.json", format!("{editor_settings:#}\n")),
        (EDITOR_SCHEMA, format!("{:#}\n", editor_schema::document())),
    ];
    Ok(files
        .into_iter()
        .map(|(path, text)| (path.to_owned(), text.into_bytes()))
        .collect())
}

/// Writes all of the files or none. A folder's own settings for git and editors are kept.
fn write(dir: &Path, mut files: Files) -> anyhow::Result<()> {
    files.retain(|path, bytes| match fs::read(dir.join(path)) {
        Ok(existing) => existing != *bytes && !path.starts_with('.'),
        Err(_) => true,
    });
    if let Some(taken) = files
        .keys()
        .map(|path| dir.join(path))
        .find(|path| path.exists())
    {
        bail!(Usage(format!(
            "{} exists already, so nothing was written",
            taken.display()
        )));
    }
    for (path, bytes) in files {
        let path = dir.join(path);
        let written = path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::write(&path, bytes));
        written.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

/// Cargo will not build a crate that is inside a workspace's folder and not among its members.
fn keep_out_of_workspace(dir: &Path) -> anyhow::Result<()> {
    let manifest = dir.join("Cargo.toml");
    let mut cargo = Command::new("cargo");
    cargo.args([
        "metadata",
        "--no-deps",
        "--offline",
        "--format-version=1",
        "--manifest-path",
    ]);
    if cargo
        .arg(&manifest)
        .output()
        .is_ok_and(|output| !output.status.success())
    {
        let note = "# Remove this once the crate is among the members of the workspace around it.";
        let text = fs::read_to_string(&manifest)?;
        fs::write(
            &manifest,
            text.replacen(
                "[dependencies]",
                &format!("{note}\n[workspace]\n\n[dependencies]"),
                1,
            ),
        )?;
    }
    Ok(())
}
