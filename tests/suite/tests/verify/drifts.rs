//! Each kind of keyword is dropped or shifted in a server's checks, its listing or its output.

use serde_json::{Value, json};

use crate::{Case, READS, lines, script, spec, when};

/// A type, one that accepts more, and a value that only the second accepts.
type Drift = (&'static str, &'static str, &'static str);

#[rustfmt::skip]
const DROPPED: &[Drift] = &[
    ("string", "any", "1"),
    ("boolean", "any", "1"),
    ("{ type: integer, minimum: 3 }", "integer", "2"),
    ("{ type: integer, maximum: 3 }", "integer", "4"),
    ("{ type: number, exclusiveMinimum: 0 }", "number", "0"),
    ("{ type: number, exclusiveMaximum: 0.5 }", "number", "0.5"),
    ("{ type: integer, multipleOf: 5 }", "integer", "6"),
    ("{ type: string, minLength: 2 }", "string", r#""a""#),
    ("{ type: string, maxLength: 2 }", "string", r#""abc""#),
    ("{ type: string, pattern: '^[a-z]+$' }", "string", r#""1""#),
    ("{ type: string, format: date }", "string", r#""a""#),
    ("{ enum: [a, b] }", "string", r#""c""#),
    ("{ const: a }", "string", r#""c""#),
    ("{ type: array, items: string }", "{ type: array, items: any }", "[1]"),
    ("{ type: array, items: string, minItems: 1 }", "{ type: array, items: string }", "[]"),
    ("{ type: array, items: integer, maxItems: 1 }", "{ type: array, items: integer }", "[1, 2]"),
    ("{ type: array, items: integer, uniqueItems: true }", "{ type: array, items: integer }", "[1, 1]"),
    ("{ type: array, prefixItems: [integer, string] }", "{ type: array, items: any }", "[1, 1]"),
    ("{ properties: { a: string } }", "{ properties: { a: { type: string, optional: true } } }", "{}"),
    ("{ properties: { a: any }, additionalProperties: false }", "{ properties: { a: any }, additionalProperties: true }", r#"{"a": 1, "b": 1}"#),
    ("{ additionalProperties: integer }", "{ additionalProperties: true }", r#"{"a": ""}"#),
    ("{ additionalProperties: true, minProperties: 1 }", "{ additionalProperties: true }", "{}"),
    ("{ additionalProperties: true, maxProperties: 1 }", "{ additionalProperties: true }", r#"{"a": 1, "b": 1}"#),
    ("{ additionalProperties: true, propertyNames: { maxLength: 1 } }", "{ additionalProperties: true }", r#"{"ab": 1}"#),
    ("{ anyOf: [string, boolean] }", "any", "1"),
    ("{ type: integer, schema: { not: { const: 7 } } }", "integer", "7"),
];

/// These are planted in both directions.
#[rustfmt::skip]
const SHIFTED: &[Drift] = &[
    ("integer", "number", "1.5"),
    ("string", "{ type: string, nullable: true }", "null"),
    ("{ type: integer, minimum: 3 }", "{ type: integer, minimum: 2 }", "2"),
    ("{ type: integer, maximum: 3 }", "{ type: integer, maximum: 4 }", "4"),
    ("{ type: number, exclusiveMinimum: 0 }", "{ type: number, minimum: 0 }", "0"),
    ("{ type: number, exclusiveMaximum: 0.5 }", "{ type: number, exclusiveMaximum: 0.6 }", "0.5"),
    ("{ type: integer, multipleOf: 10 }", "{ type: integer, multipleOf: 5 }", "5"),
    ("{ type: string, minLength: 3 }", "{ type: string, minLength: 2 }", r#""ab""#),
    ("{ type: string, maxLength: 2 }", "{ type: string, maxLength: 3 }", r#""abc""#),
    ("{ type: string, pattern: '^[a-z]+$' }", "{ type: string, pattern: '[a-z]+$' }", r#""!a""#),
    ("{ type: string, pattern: '^[a-z]{3}$' }", "{ type: string, pattern: '^[a-z]{2,3}$' }", r#""ab""#),
    ("{ type: string, pattern: '^[a-z]{3}$' }", "{ type: string, pattern: '^[a-z]{3,4}$' }", r#""abcd""#),
    ("{ type: string, pattern: '^[a-z]+$' }", "{ type: string, pattern: '^[a-zA-Z]+$' }", r#""A""#),
    ("{ type: string, pattern: '^[a-z]+$' }", "{ type: string, pattern: '^[a-z0-9]+$' }", r#""1""#),
    ("{ type: string, format: uri }", "{ type: string, format: uri-reference }", r#""a""#),
    ("{ enum: [a, b] }", "{ enum: [a, b, A] }", r#""A""#),
    ("{ enum: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, s] }", "{ enum: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, A, s] }", r#""A""#),
    ("{ enum: [1, 2] }", "{ enum: [1, 2, 3] }", "3"),
    ("{ type: array, items: integer, minItems: 2 }", "{ type: array, items: integer, minItems: 1 }", "[1]"),
    ("{ type: array, items: integer, maxItems: 1 }", "{ type: array, items: integer, maxItems: 2 }", "[1, 2]"),
    ("{ additionalProperties: true, minProperties: 2 }", "{ additionalProperties: true, minProperties: 1 }", r#"{"a": 1}"#),
    ("{ additionalProperties: true, maxProperties: 1 }", "{ additionalProperties: true, maxProperties: 2 }", r#"{"a": 1, "b": 1}"#),
    ("{ anyOf: [string, boolean] }", "{ anyOf: [string, boolean, integer] }", "1"),
    ("{ oneOf: [{ type: integer, maximum: 5 }, { type: integer, minimum: 5 }] }", "{ anyOf: [{ type: integer, maximum: 5 }, { type: integer, minimum: 5 }] }", "5"),
];

/// The spec's type, the server's, and whether the server's accepts more.
fn planted() -> impl Iterator<Item = (&'static str, &'static str, bool)> {
    let looser = DROPPED.iter().chain(SHIFTED).map(|it| (it.0, it.1, true));
    looser.chain(SHIFTED.iter().map(|it| (it.1, it.0, false)))
}

/// A spec with the type in an optional array of objects, beside a field that does not drift.
fn with_type(side: &str, ty: &str) -> String {
    let rows = format!("{{ type: array, optional: true, items: {{ properties: {{ x: {ty} }} }} }}");
    spec(&format!(
        "t: {{ {READS}, {side}: {{ id: integer, rows: {rows} }} }}"
    ))
}

fn accepts(schema: &Value, value: &Value) -> bool {
    let options = jsonschema::options().should_validate_formats(true);
    options.build(schema).unwrap().is_valid(value)
}

/// Gives what is wrong unless the run failed with findings of `code` alone, whose calls pass `test`.
fn miss(spec: &str, script: &Value, code: &str, test: impl Fn(&Value) -> bool) -> Option<String> {
    let (ran, findings) = Case::new(spec, script).verify(&[]);
    let is_right = |it: &Value| it["code"] == code && test(&it["arguments"]);
    let is_found = ran.code == Some(1) && !findings.is_empty() && findings.iter().all(is_right);
    (!is_found).then(|| format!("{spec}{}\n{:?}\n", script["checks"], lines(&findings)))
}

#[test]
fn a_server_with_no_drift_has_no_finding() {
    let types = DROPPED.iter().chain(SHIFTED).flat_map(|it| [it.0, it.1]);
    let tools = types
        .enumerate()
        .map(|(at, ty)| format!("t{at}: {{ {READS}, input: {{ x: {ty} }} }}"));
    let spec = spec(&Vec::from_iter(tools).join(", "));
    let (ran, findings) = Case::new(&spec, &script(&spec)).verify(&[]);
    assert_eq!((ran.code, findings), (Some(0), Vec::new()));
    assert!(ran.stderr.contains("calls to 100 tools"), "{ran:?}");
}

#[test]
fn every_drift_in_the_checks_is_found() {
    let misses = planted()
        .enumerate()
        .filter_map(|(index, (ours, theirs, is_looser))| {
            let spec = with_type("input", ours);
            let mut script = script(&spec);
            let published = script["checks"]["t"].take();
            script["checks"] = crate::script(&with_type("input", theirs))["checks"].take();
            script["refusal"] = ["error", "issues"][index % 2].into();
            let code = if is_looser {
                "accepted-invalid"
            } else {
                "refused-valid"
            };
            miss(&spec, &script, code, |call| {
                accepts(&published, call) != is_looser
                    && accepts(&script["checks"]["t"], call) == is_looser
            })
        });
    assert_eq!(String::from_iter(misses), "");
}

#[test]
fn every_drift_in_a_listed_input_is_found() {
    let misses = planted().filter_map(|(ours, theirs, is_looser)| {
        let spec = with_type("input", ours);
        let mut script = script(&spec);
        script["tools"] = crate::script(&with_type("input", theirs))["tools"].take();
        miss(&spec, &script, "schema-differs", |call| {
            accepts(&script["checks"]["t"], call) != is_looser
                && accepts(&script["tools"][0]["inputSchema"], call) == is_looser
        })
    });
    assert_eq!(String::from_iter(misses), "");
}

#[test]
fn every_drift_in_a_listed_output_is_found() {
    let misses = planted().filter_map(|(ours, theirs, _)| {
        let mut script = script(&with_type("output", theirs));
        let result = json!({ "structuredContent": { "id": 1 } });
        script["results"] = json!({ "t": [when(json!(true), result)] });
        miss(
            &with_type("output", ours),
            &script,
            "schema-differs",
            Value::is_null,
        )
    });
    assert_eq!(String::from_iter(misses), "");
}

#[test]
fn every_drift_in_a_result_is_found() {
    let misses = DROPPED
        .iter()
        .chain(SHIFTED)
        .filter_map(|(ours, _, value)| {
            let spec = with_type("output", ours);
            let (mut script, value) = (script(&spec), value.parse::<Value>().unwrap());
            let result = json!({ "structuredContent": { "id": 1, "rows": [{ "x": value }] } });
            script["results"] = json!({ "t": [when(json!(true), result)] });
            miss(&spec, &script, "output-invalid", |call| *call == json!({}))
        });
    assert_eq!(String::from_iter(misses), "");
}

#[test]
fn a_bound_too_large_for_the_vectors_is_tested() {
    let spec = with_type("input", "{ type: string, maxLength: 10000 }");
    let mut script = script(&spec);
    script["checks"] = crate::script(&with_type("input", "string"))["checks"].take();
    let is_just_over = |call: &Value| call["rows"][0]["x"].as_str().unwrap().len() == 10_001;
    assert_eq!(miss(&spec, &script, "accepted-invalid", is_just_over), None);
}

#[test]
fn a_type_that_many_tools_share_is_tested_in_each() {
    let tools = (0..12).map(|at| format!("t{at}: {{ {READS}, input: {{ page: Page }} }}"));
    let spec = spec(&Vec::from_iter(tools).join(", "))
        + "types: { Page: { properties: { size: { type: integer, maximum: 9 } } } }";
    let mut script = script(&spec);
    script["checks"]["t11"] = crate::script(&spec.replace("9 }", "10 }"))["checks"]["t11"].take();
    let (_, findings) = Case::new(&spec, &script).verify(&[]);
    assert_eq!(
        lines(&findings),
        [r#"accepted-invalid t11 {"page":{"size":10}}"#]
    );
}

#[test]
fn an_example_gets_calls_past_an_id_that_is_not_found() {
    let input = "input: { id: string, depth: { type: integer, maximum: 3, optional: true } }";
    let bare = spec(&format!("t: {{ {READS}, {input} }}"));
    let mut script = script(&bare);
    script["checks"]["t"]["properties"]["depth"] = json!({ "type": "integer" });
    let other_id = json!({ "properties": { "id": { "not": { "const": "T-1" } } } });
    script["results"] = json!({ "t": [when(other_id, json!({ "isError": true }))] });

    let (ran, findings) = Case::new(&bare, &script).verify(&[]);
    assert_eq!((ran.code, findings), (Some(0), Vec::new()));
    assert!(
        ran.stderr
            .contains("an example that works:\n  t: every valid call failed\n"),
        "{ran:?}"
    );

    let spec = spec(&format!(
        "t: {{ {READS}, {input}, examples: [{{ input: {{ id: T-1 }} }}] }}"
    ));
    let (_, findings) = Case::new(&spec, &script).verify(&[]);
    assert_eq!(
        lines(&findings),
        [r#"accepted-invalid t {"id":"T-1","depth":4}"#]
    );
}

#[test]
fn a_call_is_shrunk_to_the_keys_that_show_the_finding() {
    let fields =
        ["a", "b", "c", "d"].map(|it| format!("{it}: {{ type: boolean, optional: true }}"));
    let spec = spec(&format!(
        "t: {{ {READS}, input: {{ {} }} }}",
        fields.join(", ")
    ));
    let mut script = script(&spec);
    script["checks"]["t"]["not"] = json!({ "required": ["b", "d"] });
    let (_, findings) = Case::new(&spec, &script).verify(&[]);
    assert_eq!(lines(&findings), [r#"refused-valid t {"b":true,"d":true}"#]);
}

#[test]
fn a_server_that_refuses_everything_has_one_finding() {
    let spec = with_type("input", "string");
    let mut script = script(&spec);
    script["checks"]["t"] = json!(false);
    let (_, findings) = Case::new(&spec, &script).verify(&[]);
    assert_eq!(lines(&findings), [r#"refused-valid t {"id":1}"#]);
}

#[test]
fn a_tools_own_failures_and_its_repairs_are_counted_and_are_no_findings() {
    let spec = with_type("input", "string");
    let own_issue = json!({ "toolspec/issues": [{ "path": "$.id", "code": "invalid" }] });
    let repairs = json!({ "toolspec/repairs": [{ "path": "$.id", "code": "type" }] });
    for (result, counted) in [
        (json!({ "isError": true }), "valid calls failed"),
        (
            json!({ "isError": true, "_meta": own_issue }),
            "valid calls failed",
        ),
        (
            json!({ "resultType": "input_required" }),
            "valid calls failed",
        ),
        (
            json!({ "content": [], "_meta": repairs }),
            "The server repaired",
        ),
    ] {
        let mut script = script(&spec);
        script["checks"].take();
        script["results"] = json!({ "t": [when(json!(true), result)] });
        let (ran, findings) = Case::new(&spec, &script).verify(&[]);
        assert_eq!((ran.code, findings), (Some(0), Vec::new()));
        assert!(ran.stderr.contains(counted), "{ran:?}");
    }
}

#[test]
fn a_tool_that_always_fails_is_named_with_its_error_and_is_a_finding_if_asked() {
    let spec = with_type("input", "string");
    let (mut script, error) = (script(&spec), json!({ "code": "upstream_invalid" }));
    let content = json!([{ "type": "text", "text": "No\nnames." }]);
    let result =
        json!({ "isError": true, "content": content, "_meta": { "toolspec/error": error } });
    let (ran, findings) = Case::new(&spec, &script).verify(&["--require-success"]);
    assert_eq!((ran.code, findings), (Some(0), Vec::new()));

    script["results"] = json!({ "t": [when(json!(true), result)] });
    let case = Case::new(&spec, &script);
    let line = "t: every valid call failed, the first with: upstream_invalid: No names.\n";
    assert!(case.verify(&[]).0.stderr.contains(line));
    let (ran, findings) = case.verify(&["--require-success"]);
    assert_eq!(
        (ran.code, lines(&findings)),
        (Some(1), vec!["no-success t".to_owned()])
    );
    assert!(
        findings[0]["repeat"]
            .as_str()
            .unwrap()
            .contains("--require-success")
    );
}

#[test]
fn a_result_needs_structured_content_when_the_spec_has_an_output() {
    let spec = with_type("output", "string");
    let (_, findings) = Case::new(&spec, &script(&spec)).verify(&[]);
    assert_eq!(lines(&findings), ["output-invalid t {}"]);
}
