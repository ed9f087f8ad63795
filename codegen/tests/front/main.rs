//! Tests of the front end: from the text of specs to the model, or to what the author is told.

mod cases;

use std::path::{Path, PathBuf};

use toolspec_codegen::model::Model;
use toolspec_codegen::project::Project;
use toolspec_codegen::render::Renderer;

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
