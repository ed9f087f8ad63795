//! The files that an import reads and writes.

use std::fs;

use serde_json::{Value, json};
use toolspec_suite::{Run, cases};

use super::setup::{Api, folder, texts, toolspec};

fn library() -> String {
    fs::read_to_string(cases("openapi").join("library.yaml")).unwrap()
}

#[test]
fn the_specs_have_a_file_for_each_tag_and_each_type_once() {
    let api = Api::import(&library());
    let files: String = api
        .files()
        .iter()
        .map(|(name, text)| format!("# {name}\n{text}\n"))
        .collect();
    insta::assert_snapshot!(format!("{}{}\n{files}", api.ran.stderr, api.ran.stdout));
    toolspec(&api.folder, &["check"]).succeed();
}

#[test]
fn a_document_gives_the_same_bytes_however_it_was_saved() {
    let expected = Api::import(&library()).files();
    let json: Value = serde_saphyr::from_str(&library()).unwrap();
    for text in [library(), format!("{json:#}"), json.to_string()] {
        let from_windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(
            Api::in_folder(folder(&[("doc", &from_windows)]), &["doc"]).files(),
            expected
        );
        let piped = folder(&[]);
        assert_eq!(
            toolspec(&piped, &["import", "-"]).run_on(text).code,
            Some(0)
        );
        assert_eq!(texts(&piped.path().join("specs")), expected);
    }
}

#[test]
fn nothing_is_written_if_one_file_exists_unless_forced() {
    let mine = "toolspec: 1\n";
    let folder = folder(&[
        ("doc.yaml", &library()),
        ("specs/loans.yaml", mine),
        ("specs/old.yaml", mine),
    ]);
    let api = Api::in_folder(folder, &["doc.yaml"]);
    assert_eq!(api.ran.code, Some(1));
    api.assert_warns(&["loans.yaml exists already"]);
    assert_eq!(Vec::from_iter(api.files().into_values()), [mine; 2]);

    let api = Api::in_folder(api.folder, &["doc.yaml", "--force"]);
    assert!(api.files()["loans.yaml"].contains("tools:") && api.files()["old.yaml"] == mine);
    api.assert_warns(&["stay: old.yaml"]);
}

#[test]
fn a_second_api_joins_the_specs_that_are_there() {
    let other = "openapi: 3.1.0\npaths: { /carts: { get: {} } }";
    let folder = folder(&[("doc.yaml", &library()), ("shop.yaml", other)]);
    for arguments in [
        "import doc.yaml",
        "import shop.yaml --name shop --out specs/shop",
        "import doc.yaml --force",
        "check",
    ] {
        let ran = toolspec(&folder, &Vec::from_iter(arguments.split(' '))).run();
        assert_eq!(ran.code, Some(0), "{arguments}: {ran:?}");
    }
    let settings = fs::read_to_string(folder.path().join("specs/api.yaml")).unwrap();
    assert!(settings.contains("\nserver:") && settings.contains("\ngenerate:"));
}

#[test]
fn an_import_from_inside_the_specs_sets_only_the_levels_that_are_not_set() {
    let folder = folder(&[
        (
            "shop.json",
            r#"{"openapi": "3.1.0", "paths": {"/carts": {"get": {}}}}"#,
        ),
        (
            "specs/own.yaml",
            "toolspec: 1\nserver: { name: own }\nlint: { unknown-format: deny }",
        ),
    ]);
    let specs = folder.path().join("specs");
    let import = ["import", "../shop.json", "--name", "shop", "--out", "shop"];
    assert_eq!(toolspec(&specs, &import).run().code, Some(0));
    assert_eq!(toolspec(&folder, &["check"]).run().code, Some(0));
    let settings = fs::read_to_string(specs.join("shop/shop.yaml")).unwrap();
    assert!(settings.contains("default-in-prose") && !settings.contains("unknown-format"));
}

#[test]
fn an_import_that_clashes_with_the_specs_above_it_says_so() {
    let folder = folder(&[("doc.yaml", &library())]);
    toolspec(&folder, &["import", "doc.yaml"]).run();
    let ran = toolspec(&folder, &["import", "doc.yaml", "--out", "specs/again"]).run();
    assert!(
        ran.stderr.contains("the specs in specs together are not"),
        "{ran:?}"
    );
}

#[test]
fn a_tag_never_names_a_file_outside_the_folder_or_another_file() {
    let api = Api::import(
        "paths:
  /a: { get: { tags: [../../up] }, put: { tags: [API] }, post: { tags: [.hidden] } }
  /{id}: { get: {} }",
    );
    let names = [
        "api.yaml",
        "api_2.yaml",
        "hidden.yaml",
        "root.yaml",
        "up.yaml",
    ];
    assert_eq!(Vec::from_iter(api.files().into_keys()), names);
}

#[test]
fn references_lead_to_files_in_the_documents_folder_and_nowhere_else() {
    let listener = toolspec_suite::upstream::Upstream::start();
    let document = format!(
        "openapi: 3.1.0
paths: {{ /pets: {{ $ref: paths/pets.yaml }} }}
components:
  schemas:
    Age: {{ type: integer }}
    Remote: {{ $ref: '{}/pet.json' }}
    Outside: {{ $ref: ../private.yaml }}",
        listener.url()
    );
    let pet = json!({
        "properties": {
            "name": { "$ref": "#/$defs/Name" },
            "parent": { "$ref": "pet%20type.json" },
            "age": { "$ref": "doc.yaml#/components/schemas/Age" },
            "remote": { "$ref": "doc.yaml#/components/schemas/Remote" },
            "outside": { "$ref": "doc.yaml#/components/schemas/Outside" },
            "missing": { "$ref": "missing.yaml" },
        },
        "$defs": { "Name": { "type": "string" } },
    });
    let folder = folder(&[
        ("api/doc.yaml", &document),
        (
            "api/paths/pets.yaml",
            "post: { requestBody: { content: { application/json: { schema: { $ref: ../pet type.json } } } } }",
        ),
        ("api/pet type.json", &pet.to_string()),
        ("private.yaml", "description: Not for the specs."),
    ]);
    let api = Api::in_folder(folder, &["api/doc.yaml"]);
    assert_eq!(
        api.names("types"),
        ["Age", "Name", "Outside", "PetType", "Remote"]
    );
    assert!(api.accepts(
        "post_pets",
        json!({ "parent": { "name": "a", "age": 1 }, "remote": 1 })
    ));
    assert!(!api.accepts("post_pets", json!({ "parent": { "age": "1" } })));
    api.assert_warns(&["schemas.Remote", "never fetched"]);
    api.assert_warns(&["schemas.Outside", "the document's folder"]);
    api.assert_warns(&["pet type.json.properties.missing", "cannot be read"]);
    assert!(listener.requests().is_empty());
    assert!(
        !api.files()
            .values()
            .any(|it| it.contains("Not for the specs"))
    );
}

#[test]
fn a_documents_text_stays_text() {
    let odd = "{env.API_TOKEN} ]( \"q\" 'a': #b\n- c";
    let document = json!({
        "openapi": "3.0.0",
        "info": { "title": odd },
        "paths": { "/a?fixed={{env.API_URL}}x": { "get": {
            "operationId": "odd",
            "description": format!("{odd} [a link](https://example.com/a_(b)), x[0](y)"),
            "parameters": [{ "name": odd, "in": "query", "schema": { "enum": [odd, "no"] } }],
        } } },
    });
    let api = Api::in_folder(
        folder(&[("doc.json", &document.to_string())]),
        &["doc.json"],
    );
    assert_eq!(
        api.section("tools")["odd"]["description"],
        format!("{odd} a link, x[0](y)")
    );
    let query = api
        .request("odd", json!({ "env_api_token_q_a_b_c": odd }))
        .query();
    assert_eq!(
        query,
        [
            ("fixed".into(), "{{env.API_URL}}x".into()),
            (odd.into(), odd.into())
        ]
    );
}
