//! What a server lists, beside the specs.

use serde_json::json;

use crate::{Case, lines, script, spec};

#[test]
fn a_schema_that_is_written_differently_is_no_finding() {
    let spec = spec(
        "t: { description: Ours., input: { n: { type: integer, minimum: 1 }, \
         s: { enum: [a, b], nullable: true, optional: true } } }",
    );
    let schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Arguments",
        "type": "object",
        "definitions": { "S": { "type": "string", "enum": ["b", "a"] } },
        "properties": {
            "s": { "anyOf": [{ "$ref": "#/definitions/S" }, { "type": "null" }], "default": null },
            "n": { "type": "integer", "exclusiveMinimum": 0, "description": "Theirs." },
        },
        "required": ["n"],
        "additionalProperties": false,
    });
    let tool = json!({ "name": "t", "inputSchema": schema, "outputSchema": { "type": "object" } });
    let (ran, findings) = Case::new(&spec, &json!({ "tools": [tool] })).verify(&[]);
    assert_eq!((ran.code, findings), (Some(0), Vec::new()));
}

#[test]
fn what_cannot_break_a_call_is_a_warning() {
    let tool = |pattern, default| {
        let fields = format!(
            "s: {{ type: string, pattern: '{pattern}' }}, n: {{ type: integer, default: {default} }}"
        );
        format!("t: {{ input: {{ {fields} }} }}, hidden: {{ private: true }}")
    };
    let theirs = script(&spec(&tool("^(a|b)$", 2).replace("private: true", "")));
    let (ran, findings) = Case::new(&spec(&tool("^(b|a)$", 1)), &theirs).verify(&[]);
    assert_eq!(
        lines(&findings),
        [
            "schema-undecided t",
            "default-differs t",
            "tool-extra hidden"
        ]
    );
    assert_eq!(ran.code, Some(0));
}

#[test]
fn a_missing_tool_and_a_missing_or_malformed_schema_are_findings() {
    let spec = spec("gone: {}, bare: {}, untyped: { output: { a: string } }, odd: {}");
    let closed = &script(&spec)["checks"]["gone"];
    let tools = json!([
        { "name": "bare" },
        { "name": "untyped", "inputSchema": closed },
        { "name": "odd", "inputSchema": 7 },
        "no tool at all",
    ]);
    let (ran, findings) = Case::new(&spec, &json!({ "tools": tools })).verify(&[]);
    let expected = [
        "tool-missing gone",
        "schema-differs bare",
        "schema-differs untyped",
        "schema-differs odd",
    ];
    assert_eq!(
        (ran.code, lines(&findings)),
        (Some(1), expected.map(String::from).into())
    );
}

#[test]
fn prompts_and_resources_are_compared() {
    let spec = "
toolspec: 1
prompts:
  same: { input: { n: integer } }
  changed: { input: { a: string, b: string } }
  gone: {}
resources:
  guide: { uri: 'docs://guide', mimeType: text/markdown }
  page: { uri: 'docs://page', mimeType: text/markdown }
  file: { uri: 'files://root/{+path}', input: { path: string } }
  lost: { uri: 'docs://lost' }
";
    let script = json!({
        "prompts": [
            { "name": "same", "arguments": [{ "name": "n", "required": true }] },
            { "name": "changed", "arguments": [{ "name": "a" }, { "name": "b", "required": true }] },
            { "name": "new" },
        ],
        "resources": [
            { "name": "Guide", "uri": "docs://guide", "mimeType": "text/markdown; charset=utf-8" },
            { "name": "page", "uri": "docs://page", "mimeType": "text/html" },
            { "name": "an instance", "uri": "files://root/a/b" },
            { "name": "new", "uri": "docs://new" },
        ],
        "resourceTemplates": [{ "name": "files", "uriTemplate": "files://root/{rest*}" }],
    });
    let (_, findings) = Case::new(spec, &script).verify(&[]);
    let expected = [
        "schema-differs changed",
        "prompt-missing gone",
        "schema-differs page",
        "resource-missing lost",
        "prompt-extra new",
        "resource-extra docs://new",
    ];
    assert_eq!(lines(&findings), expected);
    assert_eq!(findings[0]["kind"], "prompt");
    assert_eq!(
        findings[0]["message"],
        r#"the argument "a" is optional, and required in the spec"#
    );
}
