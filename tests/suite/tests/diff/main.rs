//! `toolspec diff`.

mod command;
mod meaning;
mod random_edits;

use serde_json::Value;
use toolspec_cli::diff::{Change, Extent, compare};
use toolspec_codegen::model::{Model, Side};
use toolspec_codegen::project::Project;
use toolspec_codegen::source::SourceFile;
use toolspec_codegen::validate::{Arena, Validator};

fn project(text: String) -> Project {
    let (path, relative) = ("a.yaml".into(), "a.yaml".to_owned());
    Project::from_sources(vec![SourceFile {
        path,
        relative,
        text,
    }])
}

fn accepts(model: &Model, tool: &str, arguments: &Value) -> bool {
    let arena = Arena::default();
    let tool = model.tools.iter().find(|it| it.name == tool).unwrap();
    let input = &model[tool.input.definition].ty;
    Validator::new(model, &arena)
        .check(input, arguments, Side::Input)
        .is_ok()
}

/// The changes, once every witness has been tried on both versions.
fn changes(old: &Model, new: &Model) -> Vec<Change> {
    let changes = compare(old, new, Extent::Specs);
    for change in &changes {
        if let Some(witness) = &change.witness {
            assert!(change.breaking, "{change:?}");
            assert!(accepts(old, &change.tool, witness), "{change:?}");
            assert!(!accepts(new, &change.tool, witness), "{change:?}");
        }
    }
    changes
}
