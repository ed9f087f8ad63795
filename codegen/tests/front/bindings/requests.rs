//! Where a request's arguments go, and how its answer is read.

use serde_json::{Value, json};
use toolspec_codegen::load::Project;

use super::{assert_errors, lowered};
use crate::{model_of, project, source};

fn request(keys: &str) -> Value {
    lowered(keys)["upstream"]["http"].take()
}

fn argument(name: &str) -> Value {
    json!({ "value": { "argument": [name] } })
}

fn parameter(name: &str) -> Value {
    json!({ "name": name, "value": argument(name) })
}

#[test]
fn unnamed_arguments_go_in_the_query_or_the_body_by_the_method() {
    let input = "input: { id: integer, a-b: string }";
    for method in ["GET", "HEAD", "DELETE"] {
        let sent = request(&format!("{input}, http: '{method} /{{id}}'"));
        assert_eq!(
            (&sent["query"], &sent["body"]),
            (&json!([parameter("a-b")]), &Value::Null)
        );
    }
    let posted = lowered(&format!("{input}, http: 'POST /{{id}}'"));
    assert_eq!(
        posted["upstream"]["http"]["body"],
        json!({ "json": { "value": "rest" } })
    );
    assert_eq!(posted["named"], json!(["id"]));
    for encoding in ["form", "multipart"] {
        let http = format!("{{ method: PUT, path: '/{{id}}', encoding: {encoding} }}");
        let sent = request(&format!("{input}, http: {http}"));
        assert_eq!(sent["body"], json!({ encoding: [parameter("a-b")] }));
    }
    for path in ["/{id}/{a-b}", "/{id}/{['a-b']}"] {
        assert_eq!(
            request(&format!("{input}, http: \"POST {path}\""))["body"],
            Value::Null
        );
    }
}

#[test]
fn an_open_inputs_other_keys_follow_its_fields() {
    let binding = lowered("input: { a: string }, openInput: true, http: GET /");
    let query = json!([parameter("a"), { "value": { "value": "rest" } }]);
    assert_eq!(binding["upstream"]["http"]["query"], query);
    assert_eq!(binding["named"], json!(["a"]));
}

#[test]
fn an_argument_that_a_condition_or_the_result_names_is_not_sent() {
    let sent = request(
        "input: { all: boolean, limit: integer }, output: { items: Words },
        http: { method: GET, path: /, query: { state: { if: all, then: any } },
          result: { items: { each: $, limit: '{limit}' } } }",
    );
    assert_eq!(sent["query"].as_array().unwrap().len(), 1);
}

#[test]
fn a_scalar_is_text_as_written_except_in_json() {
    let sent = request(
        "http: { method: POST, path: /, query: { v: 2.10 }, headers: { A: 007, B: null },
          body: { v: 2.10, w: '{{a}}', x: { literal: '{a}' }, literal: 1 } }",
    );
    assert_eq!(sent["query"][0]["value"], json!({ "literal": "2.10" }));
    assert_eq!(sent["headers"][0]["value"], json!({ "literal": "007" }));
    assert_eq!(sent["headers"][1]["value"], json!({ "literal": null }));
    let entries = [
        ("v", json!(2.1)),
        ("w", json!("{a}")),
        ("x", json!("{a}")),
        ("literal", json!(1)),
    ];
    let entries = entries.map(|(key, value)| json!({ "key": [key, { "literal": value }] }));
    assert_eq!(sent["body"]["json"]["object"], json!(entries));
}

#[test]
fn styles_have_openapis_defaults() {
    for (place, keys, style) in [
        ("query", "", Value::Null),
        ("query", "explode: false", json!({ "delimited": "," })),
        (
            "query",
            "style: spaceDelimited",
            json!({ "delimited": " " }),
        ),
        ("query", "style: pipeDelimited", json!({ "delimited": "|" })),
        ("query", "style: pipeDelimited, explode: true", Value::Null),
        ("query", "style: deepObject", json!("deepObject")),
        ("cookies", "style: json", json!("json")),
        ("headers", "", json!({ "delimited": "," })),
        ("headers", "style: simple, explode: true", Value::Null),
    ] {
        let sent = request(&format!(
            "input: {{ a: any }},
            http: {{ method: GET, path: /, {place}: {{ a: {{ value: '{{a}}', {keys} }} }} }}"
        ));
        assert_eq!(sent[place][0]["style"], style, "{place} {keys}");
    }
}

#[test]
fn a_path_keeps_its_operators() {
    let sent = request("input: { a: Words }, http: 'GET /{+a}{.a*}{;a}'");
    let value = |expansion| json!({ "placeholder": { "argument": ["a"] }, "expansion": expansion });
    let mut exploded = value("label");
    exploded["explode"] = true.into();
    let values = [value("segments"), exploded, value("matrix")].map(|it| json!({ "value": it }));
    assert_eq!(sent["path"].as_array().unwrap()[1..], values);
}

#[test]
fn a_service_is_the_bindings_or_else_its_files_and_lends_its_failure() {
    let services = "toolspec: 1
services:
  a: { url: 'https://a.example', failure: { if: $.a } }
  b: { url: 'https://b.example' }";
    let tools = "toolspec: 1
service: a
tools:
  inherits: { http: GET / }
  replaces: { http: { method: GET, path: /, failure: { unless: $.own } } }
  names: { http: { service: b, method: GET, path: / } }";
    let sources = vec![source("a.yaml", tools), source("b.yaml", services)];
    let model = model_of(Project::from_sources(sources));
    let found = model.bindings().map(|binding| {
        let binding = json!(binding.value);
        json!([
            binding["upstream"]["http"]["service"],
            binding["response"]["failure"]
        ])
    });
    let expected = json!([
        ["a", { "path": [{ "name": "a" }] }],
        ["a", { "path": [{ "name": "own" }], "unless": true }],
        ["b", null],
    ]);
    assert_eq!(found.collect::<Value>(), expected);
}

#[test]
fn a_header_is_converted_to_the_type_of_its_field() {
    let binding = lowered(
        "output: { a: integer, b: boolean, c: string, d: { properties: { e: number } } },
        http: { method: GET, path: /, result: { a: { header: A }, b: { header: B },
          c: { link: next }, d: { e: { link: next, param: page } } } }",
    );
    let link = json!({ "link": { "rel": "next", "param": "page", "scalar": "number" } });
    let fields = json!([
        ["a", { "header": { "name": "A", "scalar": "number" } }],
        ["b", { "header": { "name": "B", "scalar": "boolean" } }],
        ["c", { "link": { "rel": "next" } }],
        ["d", { "object": [["e", link]] }],
    ]);
    assert_eq!(binding["response"]["result"]["object"], fields);
}

#[test]
fn an_output_may_have_fields_named_like_the_parts_of_a_result() {
    for field in ["header", "link", "value", "items", "result"] {
        let result = format!("result: {{ {field}: $.a }}");
        assert_errors(
            &format!("output: {{ {field}: any }}, command: {{ run: [ls], {result} }}"),
            &[],
        );
    }
}

#[test]
fn declared_errors_are_copied_and_count_among_the_tools() {
    let model = model_of(project(
        "errors:
  gone: { description: It is gone., data: { id: integer, why: { type: string, optional: true } } }
  busy: { description: Wait., retryable: true }
services: { api: { url: 'https://example.com', failure: { if: $.code, message: $.code } } }
tools:
  t: { input: { id: integer }, http: { method: GET, path: /, errors: { 404: gone, 40001: busy } } }",
    ));
    let tool = &model.tools[0];
    assert_eq!(tool.errors.len(), 2);
    let expected = json!([
        { "trigger": 404, "code": "gone", "message": "It is gone.", "data": ["id", "why"] },
        { "trigger": "40001", "code": "busy", "message": "Wait.", "retryable": true },
    ]);
    assert_eq!(
        json!(tool.binding.as_ref().unwrap().value.response.errors),
        expected
    );
}
