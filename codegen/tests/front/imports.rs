//! `imports`.

use toolspec_codegen::emit;
use toolspec_codegen::load::Project;

use crate::files::write;
use crate::{errors, model_of, rendered};

/// The project in `specs/`, among files that all start with `toolspec: 1`.
fn load(files: &[(&str, &str)]) -> Project {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        write(folder.path(), path, format!("toolspec: 1\n{text}"));
    }
    Project::load(&folder.path().join("specs"))
}

#[test]
fn only_the_types_and_errors_that_are_used_come_in() {
    let project = load(&[
        (
            "specs/a.yaml",
            "imports: [../shared, ../shared/errors.yaml, b.yaml]
lint: { missing-description: allow }
tools: { t: { input: [Page, { own: Own }], errors: gone } }",
        ),
        ("specs/b.yaml", "types: { Own: string }"),
        (
            "shared/errors.yaml",
            "errors: { gone: { description: Gone., data: { id: Id } }, idle: { description: Idle. } }",
        ),
        (
            "shared/more/types.yml",
            "imports: [../../base.yaml, ../../specs]
server: { name: other }
tools: { t: { nonsense: 1 } }
types: { Page: { properties: { after: Id } }, Unused: Missing }",
        ),
        ("base.yaml", "imports: shared\ntypes: { Id: integer }"),
    ]);
    assert_eq!(rendered(&project), "");
    let model = model_of(project);
    let declared = model.definitions.iter().filter_map(|it| it.declared_name());
    assert_eq!(Vec::from_iter(declared), ["Own", "Page", "Id"]);
    assert_eq!(
        Vec::from_iter(model.errors.iter().map(|it| &it.code)),
        ["gone"]
    );
    assert_eq!((model.tools.len(), &*model.server.name), (1, "tools"));
}

#[test]
fn a_path_that_cannot_be_followed_is_one_error_at_its_place() {
    for (path, code, words) in [
        (
            "../gone.yaml",
            "unreadable-file",
            "relative to its spec's folder",
        ),
        ("https://example.com/a.yaml", "invalid-value", "is a URL"),
        ("/srv/types.yaml", "invalid-value", "absolute"),
        (r"..\shared\a.yaml", "invalid-value", "backslash"),
        ("../notes", "no-specs", "there are no specs in `../notes`"),
    ] {
        let spec = format!("imports: ['{path}']\ntools: {{ t: {{ input: Page, errors: gone }} }}");
        let project = load(&[("specs/a.yaml", &spec), ("notes/a.md", "")]);
        let shown = rendered(&project);
        assert_eq!(errors(&project), [code], "{shown}");
        assert!(
            shown.contains("a.yaml:2:11") && shown.contains(words),
            "{shown}"
        );
    }
}

#[test]
fn a_mistake_is_shown_in_the_imported_file() {
    let project = load(&[
        (
            "specs/a.yaml",
            "imports: ../b.yaml\ntypes: { Own: Prioity, Twice: string, Used: Bad }",
        ),
        (
            "b.yaml",
            "types: { Priority: string, Twice: string, Bad: { type: string, minimum: 1 } }",
        ),
    ]);
    let shown = rendered(&project);
    assert_eq!(
        errors(&project),
        ["unknown-type", "duplicate-definition", "wrong-constraint"]
    );
    assert!(
        shown.contains("did you mean `Priority`") && shown.contains("b.yaml:2:"),
        "{shown}"
    );
}

#[test]
fn what_is_generated_does_not_depend_on_how_an_import_was_saved() {
    let generated = |shared: &str| {
        let folder = tempfile::tempdir().unwrap();
        write(
            folder.path(),
            "specs/a.yaml",
            "toolspec: 1\nimports: ../b.yaml\ntypes: { A: B }",
        );
        write(folder.path(), "b.yaml", shared);
        emit::all(&model_of(Project::load(&folder.path().join("specs"))))
    };
    let clean = generated("toolspec: 1\ntypes: { B: string }\n");
    assert!(clean["external.json"].contains("../b.yaml"));
    assert_eq!(
        clean,
        generated("\u{feff}toolspec: 1\r\ntypes: { B: string }\r\n")
    );
}

#[test]
fn an_imported_errors_data_needs_no_descriptions() {
    let project = load(&[
        (
            "specs/a.yaml",
            "imports: ../b.yaml\ntools: { t: { description: Run., errors: gone } }",
        ),
        (
            "b.yaml",
            "errors: { gone: { description: Gone., data: { id: integer } } }",
        ),
    ]);
    assert_eq!(rendered(&project), "");
}
