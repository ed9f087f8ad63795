//! Prompts and resources.

use serde_json::{Value, json};
use toolspec_codegen::emit::{prompt_definition, resource_definition};
use toolspec_suite::{Run, checkout, cli};

use crate::import;

fn template(uri: &str) -> Value {
    json!({ "resourceTemplates": [{ "name": "r", "uriTemplate": uri }] })
}

#[test]
fn they_are_written_as_a_person_would() {
    let imported = import(&json!({
        "prompts": [
            { "name": "bare", "description": null, "arguments": [] },
            { "name": "Code review", "description": "Review {code}.", "arguments": [
                { "name": "code", "required": true },
                { "name": "type", "title": "Kind", "description": "What to look for." },
            ] },
        ],
        "resources": [{ "name": "guide.md", "uri": "docs://guide", "mimeType": "text/markdown" }],
        "resourceTemplates": [{ "name": "page", "uriTemplate": "wiki://{+path}{?rev}" }],
    }));
    let expected = r#"toolspec: 1

prompts:
  bare: {}

  Code review:
    description: Review {code}.
    input:
      code: string
      type:
        type: string
        optional: true
        title: Kind
        description: What to look for.

resources:
  guide.md:
    uri: docs://guide
    mimeType: text/markdown

  page:
    uri: wiki://{+path}{?rev}
    input:
      path: string
      rev:
        type: string
        optional: true
"#;
    assert_eq!(imported.yaml, expected);
    assert_eq!(imported.warnings, [""; 0]);
}

#[test]
fn a_server_of_the_import_lists_what_the_original_did() {
    let library = checkout().join("tests/suite/specs/library");
    let listed = cli().arg("list").arg(library).succeed().stdout;
    let listing: Value = listed.parse().unwrap();
    let model = import(&listing).model;
    let prompts = model.prompts.iter().map(|it| prompt_definition(&model, it));
    assert_eq!(prompts.collect::<Value>(), listing["prompts"]);
    let resources = ["resources", "resourceTemplates"].map(|key| listing[key].as_array().unwrap());
    assert!(
        (model.resources.iter().map(resource_definition))
            .eq(resources.into_iter().flatten().cloned())
    );
}

#[test]
fn other_forms_of_a_uri_are_rewritten() {
    for (listed, written) in [
        ("x://{path*}", "x://{+path}"),
        ("x://{repo}/files{/path*}", "x://{repo}/files/{+path}"),
        ("x://a{/b,c}{.ext}", "x://a/{b}/{c}.{ext}"),
        ("x://a{?b}{&c,d}", "x://a{?b,c,d}"),
        ("x://my café/{a}", "x://my%20caf%C3%A9/{a}"),
    ] {
        let imported = import(&template(listed));
        assert_eq!(imported.model.resources[0].uri.value.to_string(), written);
        assert_eq!(imported.warnings.len(), 1, "{:?}", imported.warnings);
    }
    let fixed = import(&json!({ "resources": [{ "name": "r", "uri": "x://{a}" }] }));
    assert!(fixed.yaml.contains("uri: x://%7Ba%7D"), "{}", fixed.yaml);
}

#[test]
fn an_odd_detail_is_dropped_and_an_odd_entry_is_skipped() {
    let imported = import(&json!({
        "tools": [{ "name": "same" }],
        "prompts": [
            { "name": "same", "icons": "none", "messages": [{ "user": "Smuggled." }] },
            { "name": "same" },
            { "description": "It has no name." },
            { "name": "twice", "arguments": [{ "name": "a" }, { "name": "a" }] },
            { "name": "two\nlines" },
        ],
        "resources": [
            { "name": "README", "uri": "x://1", "mimeType": "markdown", "size": 5, "description": "Kept." },
            { "name": "README", "uri": "x://2", "command": ["date"], "annotations": { "priority": 7 } },
            { "uri": "x://3" },
            { "name": "again", "uri": "x://3" },
            { "name": "relative", "uri": "notes/a" },
        ],
        "resourceTemplates": [{ "name": "prefix", "uriTemplate": "x://{a:3}" }],
    }));
    let model = &imported.model;
    assert_eq!(
        Vec::from_iter(model.callables().map(|it| it.name.as_str())),
        ["same", "same", "README", "README 2", "resource"]
    );
    assert!(model.prompts[0].has_handler() && model.resources.iter().all(|it| it.has_handler()));
    assert_eq!(model.resources[0].tool.docs.text(), Some("Kept."));
    insta::assert_snapshot!(
        [imported.warnings, imported.skipped_primitives]
            .concat()
            .join("\n")
    );
}

#[test]
fn a_list_of_data_is_left_out_and_the_rest_is_kept() {
    let file = |number| json!({ "name": "file", "uri": format!("file:///{number}") });
    let mut listing = template("file:///{+path}");
    listing["resources"] = (0..1001).map(file).collect();
    let imported = import(&listing);
    assert_eq!(imported.model.resources.len(), 1);
    assert!(imported.skipped_primitives[0].starts_with("skipped 1001 resources"));
}
