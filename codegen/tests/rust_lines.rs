//! Generated Rust has lines that a person can read.

use std::path::Path;

use serde_json::json;
use toolspec_codegen::emit;
use toolspec_codegen::load::{Project, SourceFile};

/// rustfmt's default.
const MAX_COLUMNS: usize = 100;

fn assert_short_lines(project: &Project) {
    let model = project.model.as_ref();
    let model = model.unwrap_or_else(|| panic!("{:?}", project.diagnostics));
    let mut files = emit::Artifacts::new();
    emit::rust::emit(model, &mut files);
    assert!(files["rust/wire.rs"].contains("object!"));
    for (path, text) in files {
        for line in text.lines() {
            assert!(line.chars().count() <= MAX_COLUMNS, "{path}: {line}");
        }
    }
}

#[test]
fn the_specs_of_this_repository_give_short_lines() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    for specs in [
        "specs",
        #[cfg(feature = "schema")]
        "tests/cases/awkward/specs",
        #[cfg(feature = "schema")]
        "tests/cases/types/specs",
        "tests/cases/basics/specs",
        "tests/cases/bindings/specs",
    ] {
        assert_short_lines(&Project::load(&root.join(specs)));
    }
}

#[test]
fn long_text_patterns_and_lists_give_short_lines() {
    let prose = "Some \"quoted\" words, and more of them. ".repeat(12);
    let names = || (0..40).map(|index| format!("name_{index}"));
    let fields: serde_json::Value = names().map(|name| (name, "string")).collect();
    let spec = json!({
        "toolspec": 1,
        "server": { "instructions": prose },
        "types": {
            "Wide": { "description": prose, "properties": fields },
            "Choice": { "description": "没有空格的描述，".repeat(30), "enum": names().collect::<Vec<_>>() },
            "Row": { "type": "array", "prefixItems": vec!["integer"; 40] },
        },
        "tools": { "long": {
            "description": prose,
            "input": {
                "text": { "type": "string", "description": prose, "default": prose },
                "word": { "type": "string", "description": prose, "pattern": r"^\p{L}+$" },
                "nested": { "type": "array", "items": { "properties": { "wide": "Wide" } } },
                "choice": "Choice",
                "row": "Row",
            },
        } },
    });
    assert_short_lines(&Project::from_sources(vec![SourceFile {
        path: "long.yaml".into(),
        relative: "long.yaml".to_owned(),
        text: spec.to_string(),
    }]));
}
