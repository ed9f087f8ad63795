//! Loads specs for a command, and prints their diagnostics for people, scripts or GitHub.

use std::io::{self, Write};
use std::path::Path;

use clap::builder::styling::AnsiColor;
use serde_json::{Value, json};
use toolspec_codegen::load::lint::Client;
use toolspec_codegen::load::{Diagnostic, Position, Project, Renderer, Severity};
use toolspec_codegen::model::Model;

use crate::Usage;

/// How diagnostics are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With the source lines, as rustc prints them
    Human,
    /// An array of {severity, code, message, file, line, column}
    Json,
    /// Annotations for GitHub Actions
    Github,
}

pub fn load(specs: &Path) -> anyhow::Result<Project> {
    load_for(specs, &[])
}

/// Holds the tools to the limits of `clients` too.
pub fn load_for(specs: &Path, clients: &[Client]) -> anyhow::Result<Project> {
    match specs.metadata() {
        Ok(_) => Ok(Project::load_for(specs, clients)),
        Err(error) => {
            Err(Usage(format!("cannot find specs at {}: {error}", specs.display())).into())
        }
    }
}

/// The project's model, or `None` once its errors are printed. Warnings are left to `check`.
pub fn model(mut project: Project) -> anyhow::Result<Option<Model>> {
    project
        .diagnostics
        .retain(|it| it.severity == Severity::Error);
    print(&project, Format::Human)?;
    Ok(project.model.filter(|_| project.diagnostics.is_empty()))
}

/// Prints for people to stderr, and for programs to stdout.
pub fn print(project: &Project, format: Format) -> io::Result<()> {
    let renderer = Renderer::new(&project.sources).colored();
    let place = |diagnostic: &Diagnostic| {
        let file = project.sources[diagnostic.span.file]
            .path
            .display()
            .to_string();
        (file, renderer.position(diagnostic.span))
    };
    let mut diagnostics = project.diagnostics.iter();
    match format {
        Format::Human => {
            diagnostics.try_for_each(|it| writeln!(anstream::stderr(), "{}\n", renderer.render(it)))
        }
        Format::Json => {
            let list: Value = diagnostics.map(|it| as_json(it, place(it))).collect();
            writeln!(io::stdout(), "{list:#}")
        }
        Format::Github => diagnostics.try_for_each(|it| {
            let line = annotation(severity(it), it.code, &with_help(it), Some(place(it)));
            writeln!(io::stdout(), "{line}")
        }),
    }
}

/// Prints a warning that has no place in a spec.
pub fn warn(message: &str) {
    let style = AnsiColor::Yellow.on_default().bold();
    anstream::eprintln!("{style}warning{style:#}: {message}");
}

fn severity(diagnostic: &Diagnostic) -> &'static str {
    match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}

/// The message and its help together, for formats that have only one text.
fn with_help(diagnostic: &Diagnostic) -> String {
    match &diagnostic.help {
        Some(help) => format!("{}\nhelp: {help}", diagnostic.message),
        None => diagnostic.message.clone(),
    }
}

fn as_json(
    diagnostic: &Diagnostic,
    (file, Position { line, column }): (String, Position),
) -> Value {
    json!({
        "severity": severity(diagnostic),
        "code": diagnostic.code,
        "message": with_help(diagnostic),
        "file": file,
        "line": line,
        "column": column,
    })
}

/// A workflow command. Its escapes keep a spec's text from starting another.
pub fn annotation(
    severity: &str,
    code: &str,
    message: &str,
    place: Option<(String, Position)>,
) -> String {
    let escape = |text: &str| {
        text.replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A")
    };
    let place = place.map_or(String::new(), |(file, Position { line, column })| {
        let file = escape(&file).replace(':', "%3A").replace(',', "%2C");
        format!("file={file},line={line},col={column},")
    });
    format!("::{severity} {place}title={code}::{}", escape(message))
}

/// `count` and the noun, which takes an `s` in the plural.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// How many tools a model has, and how many prompts and resources if it has any.
pub fn contents(model: &Model) -> String {
    counted_contents(
        model.tools.len(),
        model.prompts.len(),
        model.resources.len(),
    )
}

/// The same, from the counts.
pub fn counted_contents(tools: usize, prompts: usize, resources: usize) -> String {
    let others = [(prompts, "prompt"), (resources, "resource")];
    let others = others.into_iter().filter(|(count, _)| *count > 0);
    let counts = std::iter::once((tools, "tool")).chain(others);
    Vec::from_iter(counts.map(|(count, noun)| counted(count, noun))).join(", ")
}
