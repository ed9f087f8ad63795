//! Tests of the front end: from the text of specs to the model, or to what the author is told.

mod bindings;
mod cases;
mod files;
mod fuzz;
mod imports;
mod limits;
mod manual;
mod meaning;
mod mistakes;
mod outline;

use std::path::{Path, PathBuf};

use toolspec_codegen::load::{Project, Renderer, SourceFile};
use toolspec_codegen::model::Model;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn rendered(project: &Project) -> String {
    let renderer = Renderer::new(&project.sources);
    let all: Vec<_> = project
        .diagnostics
        .iter()
        .map(|it| renderer.render(it))
        .collect();
    all.join("\n\n")
}

#[track_caller]
fn model_of(project: Project) -> Model {
    let shown = rendered(&project);
    project.model.unwrap_or_else(|| panic!("{shown}"))
}

fn source(relative: &str, text: &str) -> SourceFile {
    SourceFile {
        path: relative.into(),
        relative: relative.to_owned(),
        text: text.to_owned(),
    }
}

/// The project of one file, whose first line goes without saying.
fn project(body: &str) -> Project {
    Project::from_sources(vec![source("spec.yaml", &format!("toolspec: 1\n{body}"))])
}

/// The codes of the errors. Lints and other warnings are left out.
fn errors(project: &Project) -> Vec<&'static str> {
    let errors = project.diagnostics.iter().filter(|it| it.is_error());
    errors.map(|it| it.code).collect()
}
