//! The specs that a new crate starts with.

use std::path::Path;

use anyhow::Context;
use minijinja::{Environment, context};
use serde_json::{Map, json};
use toolspec_codegen::load::{Project, SourceFile};
use toolspec_codegen::model::naming::snake;

use super::{Args, EDITOR_SCHEMA, Files, Package};
use crate::copy_specs;
use crate::import::{self, Options, Report, openapi};
use crate::{Outcome, report, tool_list};

/// The specs and the files that they name, what they compile to, and whether a tool was skipped.
pub fn gather(args: &Args, package: &Package) -> anyhow::Result<(Files, Project, Outcome)> {
    if let Some(file) = &args.from
        && let Some((specs, report)) = imported(file, args, package)
            .with_context(|| format!("cannot import {}", file.display()))?
    {
        let (files, project) = written(specs);
        return Ok((files, project, report.print()?));
    }
    args.openapi.refuse()?;
    let (files, project) = match &args.from {
        Some(specs) => copied(specs, &args.dir)?,
        None => written([("greeting.yaml".to_owned(), sample(package)?)]),
    };
    Ok((files, project, Outcome::Fine))
}

fn sample(package: &Package) -> anyhow::Result<String> {
    let values = context! {
        package => package.name.as_str(),
        python_package => package.python_package(),
        go_module => package.go_module(),
        typescript_package => package.typescript_package(),
    };
    Ok(Environment::new().render_str(include_str!("templates/greeting.yaml.jinja"), &values)?)
}

/// The import of an OpenAPI document or a list of tools. Anything else is taken for specs.
fn imported(
    file: &Path,
    args: &Args,
    package: &Package,
) -> anyhow::Result<Option<(import::Files, Report)>> {
    let server = json!({ "name": package.name, "version": "0.1.0" });
    let generate = json!({
        "python": { "package": package.python_package() },
        "go": { "module": package.go_module() },
        "typescript": { "package": package.typescript_package() },
    });
    let header = Map::from_iter([("server".into(), server), ("generate".into(), generate)]);
    let text = tool_list::read(file);
    let parsed = text.as_ref().ok().and_then(|it| openapi::parse(it).ok());
    if let Some(document) = parsed.filter(openapi::is_document) {
        let adjust = |sections: &mut Map<_, _>| sections.extend(header);
        return openapi::import(document, file, args.name.as_deref(), &args.openapi, adjust)
            .map(Some);
    } else if !tool_list::is_tool_list(file) {
        return Ok(None);
    }
    args.openapi.refuse()?;
    let imported = import::from_json(
        &text?,
        Options {
            header,
            ..Options::default()
        },
    )?;
    // The file gives the trait its name, which ends in `Tools` already.
    let stem = snake(&package.name);
    let name = format!("{}.yaml", stem.trim_end_matches("_tools"));
    Ok(Some(imported.into_file(name)))
}

fn copied(specs: &Path, dir: &Path) -> anyhow::Result<(Files, Project)> {
    let project = report::load(specs)?;
    let is_in_place = specs.canonicalize().ok() == dir.join("specs").canonicalize().ok();
    match project.has_errors() || is_in_place {
        true => Ok((Files::new(), project)),
        false => Ok((copy_specs::files(&project, specs)?, project)),
    }
}

/// Compiles specs that `init` made, and starts each with the line that names the editor schema.
fn written(specs: impl IntoIterator<Item = (String, String)>) -> (Files, Project) {
    let sources = specs.into_iter().map(|(relative, text)| SourceFile {
        path: Path::new("specs").join(&relative),
        text: format!("# yaml-language-server: $schema=../{EDITOR_SCHEMA}\n{text}"),
        relative,
    });
    let project = Project::from_sources(sources.collect());
    let file = |it: &SourceFile| {
        (
            format!("specs/{}", it.relative),
            it.text.clone().into_bytes(),
        )
    };
    (project.sources.iter().map(file).collect(), project)
}
