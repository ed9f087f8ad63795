use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use toolspec_codegen::load::{Project, SourceFile, keys};

use super::document;

/// The text as an editor's YAML 1.2 parser types it.
fn parsed(text: &str) -> Value {
    let options = serde_saphyr::options! { strict_booleans: true };
    serde_saphyr::from_str_with_options(text, options).unwrap()
}

/// The specs that are committed, and those in the manual.
fn specs_in(folder: &Path, found: &mut Vec<SourceFile>) {
    for path in folder.read_dir().unwrap().map(|it| it.unwrap().path()) {
        let name = path.file_name().unwrap().to_string_lossy();
        if name == "specs" || name.ends_with(".yaml") {
            let project = Project::load(&path);
            found.extend(project.model.map_or_else(Vec::new, |_| project.sources));
        } else if path.is_dir()
            && !name.starts_with('.')
            && !["target", "node_modules"].contains(&&*name)
        {
            specs_in(&path, found);
        } else if name == "language.md" || name == "bindings.md" {
            let page = fs::read_to_string(&path).unwrap();
            found.extend(page.split("```yaml\n").skip(1).map(|rest| SourceFile {
                path: path.clone(),
                relative: String::new(),
                text: rest.split("```").next().unwrap().to_owned(),
            }));
        }
    }
}

#[test]
fn every_valid_spec_in_the_repository_is_accepted() {
    let validator = jsonschema::validator_for(&document()).unwrap();
    let mut specs = Vec::new();
    specs_in(
        Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap(),
        &mut specs,
    );
    assert!(specs.len() > 15);
    for spec in specs {
        if let Err(error) = validator.validate(&parsed(&spec.text)) {
            panic!(
                "{} at {}: {error}",
                spec.path.display(),
                error.instance_path()
            );
        }
    }
}

#[test]
fn a_misspelt_or_misplaced_key_is_flagged() {
    let validator = jsonschema::validator_for(&document()).unwrap();
    for (good, bad, spec) in [
        ("tools", "tool", "KEY: {}"),
        ("timeout", "timout", "tools: { a: { KEY: 1s } }"),
        (
            "minLength",
            "minLenght",
            "tools: { a: { input: { b: { type: string, KEY: 1 } } } }",
        ),
        (
            "x-own",
            "own",
            "tools: { a: { input: [A, { b: { items: { type: any, KEY: 1 } } }] } }",
        ),
        (
            "nullable",
            "optional",
            "types: { A: { type: string, KEY: yes } }",
        ),
        (
            "query",
            "qery",
            "tools: { a: { http: { method: GET, path: /, KEY: {} } } }",
        ),
        (
            "parts",
            "part",
            "tools: { a: { command: [b, { join: '', KEY: [c] }] } }",
        ),
        ("secret", "secrt", "env: { A: { KEY: true } }"),
        ("missing-description", "missing", "lint: { KEY: allow }"),
    ] {
        let accepts = |key| {
            validator.is_valid(&parsed(&format!(
                "toolspec: 1\n{}",
                spec.replace("KEY", key)
            )))
        };
        assert_eq!((accepts(good), accepts(bad)), (true, false), "{spec}");
    }
}

#[test]
fn a_key_is_described_and_its_value_is_checked() {
    let document = document();
    let timeout = "/properties/tools/anyOf/0/additionalProperties/anyOf/0/properties/timeout";
    assert_eq!(
        document.pointer(timeout).unwrap()["description"],
        keys::TOOL.get("timeout").unwrap().description
    );
    let validator = jsonschema::validator_for(&document).unwrap();
    for (tool, accepted) in [
        (json!(null), true),
        (json!({ "scopes": "a", "title": null }), true),
        (json!({ "scopes": [["a"]] }), false),
        (json!({ "annotations": { "own": 1 } }), true),
        (json!({ "annotations": { "readOnlyHint": 1 } }), false),
        (json!({ "icons": [{ "src": "a", "theme": "dark" }] }), true),
        (json!({ "icons": [{ "src": "a", "theme": "dim" }] }), false),
        (json!({ "icons": [{ "theme": "dark" }] }), false),
    ] {
        let spec = json!({ "toolspec": 1, "tools": { "a": tool } });
        assert_eq!(validator.is_valid(&spec), accepted, "{spec}");
    }
}
