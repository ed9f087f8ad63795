//! What bindings are lowered to, and which of them are refused.

mod commands;
mod requests;
mod scripts;

use serde_json::Value;
use toolspec_codegen::load::{Project, Renderer};
use toolspec_core::binding::Binding;

use crate::{errors, model_of, project, rendered, repository};

/// A project with one service, a few variables and the tool `t`, whose keys are given.
fn tool(keys: &str) -> Project {
    project(&format!(
        "env:
  TOKEN: {{ secret: true }}
  TENANT: {{ optional: true }}
  PYTHON: {{ default: /usr/bin/python3 }}
services: {{ api: {{ url: 'https://example.com' }} }}
types:
  Words: {{ type: array, items: string }}
  Shape:
    oneOf:
      - properties: {{ kind: {{ const: dot }} }}
      - properties: {{ kind: {{ const: line }}, length: number }}
tools:
  t: {{ {keys} }}"
    ))
}

#[track_caller]
fn binding(keys: &str) -> Binding {
    model_of(tool(keys)).tools.remove(0).binding.unwrap().value
}

/// The same, as the runtime is given it.
#[track_caller]
fn lowered(keys: &str) -> Value {
    serde_json::to_value(binding(keys)).unwrap()
}

#[track_caller]
fn assert_errors(keys: &str, expected: &[&str]) {
    let project = tool(keys);
    assert_eq!(errors(&project), expected, "{keys}\n{}", rendered(&project));
}

#[test]
fn each_broken_line_gets_its_code_and_no_other_does() {
    let project = Project::load(&repository().join("tests/cases/broken-bindings"));
    let lines = (1..).zip(project.sources[0].text.lines());
    let marked = lines.filter_map(|(line, text)| Some((line, text.split_once("# error: ")?.1)));
    let renderer = Renderer::new(&project.sources);
    let found = project.diagnostics.iter();
    let found: Vec<_> = found
        .map(|it| (renderer.position(it.span).line, it.code))
        .collect();
    assert_eq!(found, marked.collect::<Vec<_>>());
    assert_eq!(found.len(), 5);
}

#[test]
fn a_mistake_is_shown_at_its_placeholder_however_the_text_is_written() {
    for text in [
        "é {bad}",
        "'it''s {{ {bad}'",
        r#""\u00e9\n{env.A} {bad}""#,
        "|\n        é\n        {bad}",
        ">-\r\n        a\r\n        b {bad}\r",
    ] {
        let project = project(&format!(
            "env: {{ A: }}\ntools:\n  t:\n    command:\n      - echo\n      - {text}\n"
        ));
        let span = project.diagnostics[0].span;
        assert_eq!(
            &project.sources[0].text[span.start..span.end],
            "{bad}",
            "{text}"
        );
    }
}

#[test]
fn limits_come_from_the_tool_then_the_server_then_the_binding() {
    let limits = |server: &str| {
        let model = model_of(project(&format!(
            "server: {{ {server} }}
tools:
  handled: {{}}
  bound: {{ command: [ls] }}
  own: {{ command: [ls], timeout: 2s, maxResultBytes: 5 }}"
        )));
        let tools = model.tools.iter();
        let limits = tools.map(|it| (it.timeout.map(|it| it.as_secs()), it.max_result_bytes));
        limits.collect::<Vec<_>>()
    };
    let own = (Some(2), Some(5));
    assert_eq!(limits(""), [(None, None), (Some(60), Some(100_000)), own]);
    assert_eq!(
        limits("maxResultBytes: 9"),
        [(None, Some(9)), (Some(60), Some(9)), own]
    );
}

#[test]
fn a_call_may_be_repeated_by_its_method_or_its_annotations() {
    for (keys, expected) in [
        ("http: GET /", true),
        ("http: PUT /", true),
        ("http: POST /", false),
        ("http: PATCH /", false),
        ("http: POST /, annotations: { readOnlyHint: true }", true),
        ("command: [ls]", false),
        ("command: [ls], annotations: { idempotentHint: true }", true),
    ] {
        assert_eq!(binding(keys).idempotent, expected, "{keys}");
    }
}

#[test]
fn an_optional_value_may_stand_where_nothing_else_is_lost_with_it() {
    let input = "input: { a: { type: string, optional: true }, b: { type: string, default: x },
        range: { optional: true, properties: { from: integer, to: integer } } }";
    for (template, is_accepted) in [
        ("'a:{a} {a} {env.TENANT}'", true),
        ("'{range.from}..{range.to}'", true),
        ("{ if: a, then: '{a}-{b}' }", true),
        ("{ join: '', parts: ['{a}', '-{b}'] }", true),
        ("'{a}-{b}'", false),
        ("'{a}-{range.to}-{range.from}'", false),
        ("{ if: b, then: '{a}-{b}' }", false),
    ] {
        let keys = format!("{input}, http: {{ method: GET, path: /, query: {{ q: {template} }} }}");
        assert_errors(
            &keys,
            if is_accepted {
                &[]
            } else {
                &["invalid-placeholder"]
            },
        );
    }
}

#[test]
fn a_field_of_a_union_is_optional_unless_every_member_has_it() {
    assert_errors("input: Shape, http: 'GET /{kind}'", &[]);
    assert_errors(
        "input: Shape, http: 'GET /{length}'",
        &["invalid-placeholder"],
    );
    assert_errors(
        "input: Shape, command: [draw, '{length}']",
        &["unbound-field"],
    );
}

#[test]
fn one_mistake_makes_one_error() {
    for (keys, code) in [
        (
            "input: { a: string }, command: [ls, '{b}']",
            "unknown-placeholder",
        ),
        (
            "input: { a: string }, command: [ls, {a}]",
            "invalid-placeholder",
        ),
        (
            "input: { a: string }, http: { method: GET, path: {a} }",
            "invalid-placeholder",
        ),
        (
            "input: { a: string }, command: { run: [ls], stdn: '{a}' }",
            "unknown-key",
        ),
        ("input: { a: Missing }, http: 'GET /{a.b}'", "unknown-type"),
        ("input: Missing, command: [ls, '{a}']", "unknown-type"),
        (
            "input: { a: { type: integer, default: x } }, http: 'GET /{a}'",
            "invalid-default",
        ),
        (
            "output: Missing, command: { run: [ls], result: { a: $ } }",
            "unknown-type",
        ),
        (
            "command: { run: [ls], errors: { 1: missing } }",
            "unknown-error",
        ),
    ] {
        assert_errors(keys, &[code]);
    }
}

#[test]
fn thousands_of_placeholders_are_checked() {
    let names = || (0..5000).map(|at| format!("field_{at}"));
    let fields: Vec<_> = names().map(|it| format!("{it}: string")).collect();
    let keys = |prefix| {
        let text: String = names().map(|it| format!("{{{prefix}{it}}}")).collect();
        format!(
            "input: {{ {} }}, command: [echo, \"\\t{text}\"]",
            fields.join(", ")
        )
    };
    assert_eq!(errors(&tool(&keys(""))).len(), 0);
    assert_eq!(errors(&tool(&keys("x"))).len(), 5000);
}

#[test]
fn a_variable_is_not_written_as_in_a_shell() {
    let keys = |value| {
        format!(
            "input: {{ x: string }}, http: {{ method: GET, path: /a, headers: {{ A: {value} }} }}"
        )
    };
    assert_errors(&keys("'Bearer ${env.TOKEN}'"), &["invalid-placeholder"]);
    assert_errors(&keys("'${x}'"), &[]);
    assert_errors(&keys("{ join: '', parts: [$, '{env.TOKEN}'] }"), &[]);
}

#[test]
fn braces_in_graphql_are_pointed_to_literal() {
    let project = tool("http: { method: POST, path: /a, body: { query: 'query { me }' } }");
    assert!(rendered(&project).contains("{ literal: .. }"));
}
