//! Tests of the lints: from the text of specs to what the author is told.

mod bindings;
mod clients;
mod levels;
mod patterns;
mod prompts;
mod prose;
mod rules;

use toolspec_codegen::load::{Project, Renderer, SourceFile};

/// Compiles one spec, given without its first line.
fn project(spec: &str) -> Project {
    Project::from_sources(vec![SourceFile {
        path: "specs/tools.yaml".into(),
        relative: "tools.yaml".to_owned(),
        text: format!("toolspec: 1\n{spec}"),
    }])
}

/// The codes of all that is reported, in the order of their positions.
fn codes(spec: &str) -> Vec<&'static str> {
    project(spec).diagnostics.iter().map(|it| it.code).collect()
}

fn rendered(project: &Project) -> String {
    let renderer = Renderer::new(&project.sources);
    let all = project.diagnostics.iter().map(|it| renderer.render(it));
    all.collect::<Vec<_>>().join("\n\n")
}
