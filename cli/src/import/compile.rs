//! The compiler's verdict on what an import has printed.

use anyhow::{Result, anyhow};
use toolspec_codegen::load::{Project, SourceFile};
use toolspec_codegen::model::Model;

/// The model of the printed spec. It fails on a limit of the compiler, such as a rule's depth.
pub fn compile(yaml: &str) -> Result<Model> {
    let project = Project::from_sources(vec![SourceFile {
        path: "tools.yaml".into(),
        relative: "tools.yaml".to_owned(),
        text: yaml.to_owned(),
    }]);
    project.model.ok_or_else(|| {
        let errors = project.diagnostics.iter().filter(|it| it.is_error());
        let messages: Vec<&str> = errors.map(|it| it.message.as_str()).collect();
        anyhow!("the spec would not compile: {}", messages.join("; "))
    })
}
