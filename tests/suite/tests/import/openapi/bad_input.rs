//! Files that are no documents, and documents with parts that cannot be read.

use serde_json::json;

use super::setup::{Api, folder};

#[test]
fn a_file_that_cannot_be_imported_is_told_why_and_where() {
    let aliases: String = (1..30)
        .map(|at| format!("a{at}: &a{at} [*a{0}, *a{0}, *a{0}]\n", at - 1))
        .collect();
    for (text, says) in [
        ("{\"openapi\": \"3.0.0\",\n \"paths\": {\"/a\": ", "line 2"),
        (
            "openapi: 3.0.0\npaths:\n  /a: { get: { summary: \"Cut",
            "line 3",
        ),
        ("openapi: 3.0.0\ninfo: { title: Cut }", "no map of `paths`"),
        (
            "paths: { /a: { get: {} } }",
            "no `openapi` or `swagger` version",
        ),
        ("asyncapi: 2.0.0", "no `openapi` or `swagger`"),
        ("<html></html>", "no `openapi` or `swagger`"),
        ("", "no `openapi` or `swagger`"),
        ("openapi: 4.0.0\npaths: {}", "\"4.0.0\""),
        ("swaggerVersion: '1.2'\napis: []", "\"1.2\""),
        ("openapi: 3.1.0\npaths: {}", "no operations"),
        (
            "openapi: 3.1.0\npaths: { /a: { get: 1 } }",
            "GET /a: it is not a map",
        ),
        (&format!("openapi: 3.1.0\na0: &a0 x\n{aliases}"), "line"),
        (
            &format!("{{\"paths\": {}", "[".repeat(100_000)),
            "recursion limit",
        ),
    ] {
        let api = Api::in_folder(folder(&[("doc.yaml", text)]), &["doc.yaml"]);
        let stderr = &api.ran.stderr;
        assert!(
            api.ran.code == Some(1) && stderr.contains("doc.yaml") && stderr.contains(says),
            "{says}: {stderr}"
        );
        assert!(!api.folder.path().join("specs").exists());
    }
}

#[test]
fn wrong_flags_are_wrong_usage_and_a_password_is_not_repeated() {
    for url in [
        "example.com",
        "ftp://example.com",
        "https://example.com?a=1",
        "https://me:hunter2@example.com",
    ] {
        let api = Api::attempt("paths: { /a: { get: {} } }", &["--base-url", url]);
        assert_eq!(api.ran.code, Some(2), "{url}");
        assert!(api.ran.stderr.contains("--base-url") && !api.ran.stderr.contains("hunter2"));
    }
    let tools = folder(&[("tools.json", r#"[{"name": "a"}]"#)]);
    let api = Api::in_folder(tools, &["tools.json", "--strict-outputs"]);
    assert_eq!(api.ran.code, Some(2));
    api.assert_warns(&["only for OpenAPI"]);
}

#[test]
fn a_broken_part_costs_that_part_alone() {
    let api = Api::import(
        "paths:
  /a:
    post:
      parameters:
        - $ref: '#/components/parameters/missing'
        - $ref: '#/components/parameters/loop'
        - { in: query }
        - { name: a b, in: header }
        - { name: kept, in: query, style: odd, schema: { type: string, pattern: '(' } }
      requestBody:
        content:
          application/json:
            schema:
              properties:
                missing: { $ref: '#/components/schemas/Missing' }
                cyclic: { $ref: '#/components/schemas/Cyclic' }
                word: string
                sound: { type: integer }
      responses: { 200: { $ref: '#/components/responses/missing' } }
    put: { requestBody: { $ref: '#/components/requestBodies/missing' } }
components:
  parameters: { loop: { $ref: '#/components/parameters/loop' } }
  schemas: { Cyclic: { allOf: [$ref: '#/components/schemas/Cyclic'] } }",
    );
    for warning in [
        ["post.parameters.0", "points at nothing"],
        ["post.parameters.1", "leads back to itself"],
        ["post.parameters.2", "no `name`"],
        ["post.parameters.3", "cannot be the name of a header"],
        ["post.parameters.4", "ignored the style"],
        ["post.parameters.4", "dropped a `pattern`"],
        ["properties.missing", "`any`"],
        ["properties.word", "`any`"],
        ["Cyclic", "`any`"],
        ["post.responses.200", "left out the output"],
        ["put.requestBody", "any JSON"],
    ] {
        api.assert_warns(&warning);
    }
    let body = json!({ "missing": [1], "cyclic": {}, "word": 1, "sound": 1 });
    assert_eq!(api.request("post_a", body.clone()).json(), body);
    assert!(!api.accepts("post_a", json!({ "kept": "", "sound": "1" })));
    assert_eq!(
        api.request("put_a", json!({ "body": [1] })).json(),
        json!([1])
    );
}

#[test]
fn an_operation_that_cannot_be_expressed_never_stops_the_others() {
    let api = Api::attempt(
        "paths:
  /sound: { get: {} }
  /lost: { $ref: '#/nowhere' }
  /a/../b: { get: {} }
  /form: { post: { requestBody: { content: { multipart/form-data: { schema: { type: array } } } } } }",
        &[],
    );
    assert_eq!(api.ran.code, Some(1));
    assert_eq!(api.names("tools"), ["get_sound"]);
    api.assert_warns(&["skipped /lost", "points at nothing"]);
    api.assert_warns(&["skipped GET /a/../b", ".."]);
    api.assert_warns(&["skipped POST /form", "not an object"]);
}

#[test]
fn a_type_past_a_limit_of_the_compiler_becomes_any() {
    let alias = |at: usize| {
        format!(
            "\n    A{at}: {{ $ref: '#/components/schemas/A{}' }}",
            at + 1
        )
    };
    let api = Api::import(&format!(
        "paths: {{ /a: {{ get: {{ parameters: [{{ name: a, in: query, schema: {{ $ref: '#/components/schemas/A0' }} }}] }} }} }}
components:
  schemas:
    A200: {{ type: string }}{}",
        (0..200).map(alias).collect::<String>()
    ));
    api.assert_warns(&["made the type `any`"]);
    assert_eq!(
        api.request("get_a", json!({ "a": "x" })).target,
        "/api/a?a=x"
    );
}
