//! What a model is told of bad arguments, and what repair makes of them.

use std::fmt::Write;

use serde_json::json;
use toolspec_codegen::load::{Project, SourceFile};
use toolspec_core::{Shape, Side, check, repair};

const SPEC: &str = r#"
toolspec: 1
types:
  Shape:
    oneOf:
      - properties: { kind: { const: circle }, radius: { type: number, description: In metres. } }
      - properties: { kind: { const: round_box }, sideLength: number }
  Person:
    properties: { name: string, email: { type: string, optional: true } }
  Tree:
    anyOf:
      - properties: { left: Tree, size: { type: integer, optional: true } }
      - properties: { left: Tree, name: string }
      - integer
tools:
  draw:
    input:
      keyword: { type: string, minLength: 2, description: What to look for. }
      limit: { type: integer, minimum: 1, maximum: 50, default: 10 }
      level: { enum: [debug, info, warn, 1], optional: true }
      sort: { enum: [name, -name, NAME], optional: true }
      pin: { type: string, pattern: '^\d{4}$', optional: true }
      due: { type: string, format: date, optional: true, nullable: true }
      flag: { type: boolean, optional: true }
      tags: { type: array, items: string, uniqueItems: true, maxItems: 3, optional: true }
      point: { type: array, prefixItems: [number, number], optional: true }
      labels: { type: object, additionalProperties: integer, propertyNames: { type: string, maxLength: 3 }, optional: true }
      shape: { type: Shape, optional: true }
      to: { anyOf: [string, { type: array, items: string, minItems: 1 }], optional: true }
      step: { oneOf: [{ type: integer, multipleOf: 2 }, { type: integer, multipleOf: 3 }], optional: true }
      either: { anyOf: [integer, { enum: ["5", auto] }, boolean], optional: true }
      tree: { type: Tree, optional: true }
      owner: { type: Person, optional: true, nullable: true }
      reviewer: { anyOf: [string, Person], optional: true }
"#;

fn with_shape(test: impl FnOnce(&Shape<'_>)) {
    let (path, relative) = ("draw.yaml".into(), "draw.yaml".into());
    let project = Project::from_sources(vec![SourceFile {
        path,
        relative,
        text: SPEC.into(),
    }]);
    let model = project.model.unwrap();
    model.shape(&model.tools[0].input).with(|shape| test(shape));
}

#[test]
fn messages() {
    let calls = [
        r#"{"limit": 999, "keywrod": "mcp"}"#,
        r#"{"keyword": "m", "limit": "10", "flag": "true", "colour": 1}"#,
        r#"{"keyword": null, "limit": null, "level": "WARN", "due": 5}"#,
        r#"{"keyword": "ok", "pin": "12\n\u202e", "due": "31/01/2026", "limit": 1.5}"#,
        r#"{"keyword": "ok", "tags": ["a", 1, "a", "b"], "point": [1], "labels": {"a b c": 1}}"#,
        r#"{"keyword": "ok", "tags": "[\"a\"]", "shape": {"kind": "cirlce"}}"#,
        r#"{"keyword": "ok", "shape": {"kind": "circle", "sideLength": 1}}"#,
        r#"{"keyword": "ok", "shape": {}, "to": 7, "step": 6}"#,
        r#"{"keyword": "ok", "shape": "circle", "to": [], "step": 5}"#,
        r#"{"keyword": "ok", "tree": {"name": "a", "left": {"left": 1, "name": 2}}}"#,
        r#"{"keyword": "ok", "owner": "ada", "reviewer": 7, "labels": 1}"#,
        r#"["keyword"]"#,
        r#"{"keyword": "ok", "tags": ["a",]}"#,
    ];
    let mut text = String::new();
    with_shape(|shape| {
        for call in calls {
            let refusal = check(shape, call.as_bytes(), Side::Input).unwrap_err();
            let codes: Vec<&str> = refusal.issues().iter().map(|it| it.code()).collect();
            writeln!(text, "{call}\n{refusal}\n{codes:?}\n").unwrap();
        }
    });
    insta::assert_snapshot!(text);
}

#[test]
fn a_refusal_is_small_whatever_was_sent() {
    let long = |n: usize| format!("{n}{}", "\u{1}界".repeat(5000));
    let keys: serde_json::Map<_, _> = (0..500).map(|n| (long(n), long(n).into())).collect();
    let calls = [
        (
            json!({ "keyword": "ok", "tags": vec![1; 5000] }),
            5002,
            Some(20),
        ),
        (json!({ "keyword": "ok", "labels": keys }), 1000, None),
        (keys.into(), 501, None),
    ];
    with_shape(|shape| {
        for (call, problems, listed) in calls {
            let refusal = check(shape, call.to_string().as_bytes(), Side::Input).unwrap_err();
            let (text, issues) = (refusal.to_string(), refusal.issues().len());
            assert!(text.len() < 3800 && !text.contains('\u{1}'), "{text}");
            assert_eq!(issues + refusal.omitted(), problems);
            assert_eq!(text.lines().count(), issues + 1);
            assert!(issues > 0 && listed.is_none_or(|listed| listed == issues));
        }
    });
}

#[test]
fn repairs() {
    let calls = [
        r#"{"keyword": "10", "to": "[\"a\"]", "either": "5", "due": null, "sort": "NAME"}"#,
        r#"{"Keyword": "ok", "limit": " 7 ", "flag": "false", "callId": 1}"#,
        r#"{"keyword": "ok", "limit": null, "due": "", "pin": "", "to": ""}"#,
        r#"{"keyword": "ok", "level": "1", "sort": "-Name", "either": "6"}"#,
        r#"{"keyword": "ok", "sort": "Name", "limti": 1, "flag": "yes"}"#,
        r#"{"KEYWORD": "ok", "Keyword": "ok", "limit": "0x10"}"#,
        r#"{"keyword": "ok", "shape": "{\"Kind\": \"roundBox\", \"side_length\": \"2\"}"}"#,
        r#"{"keyword": "ok", "tree": {"left": "{\"left\": \"1\"}", "size": "2"}, "labels": {"a": "1"}}"#,
        r#""{\"keyword\": \"ok\", \"callId\": 1}""#,
    ];
    let mut text = String::new();
    with_shape(|shape| {
        for call in calls {
            writeln!(text, "{call}").unwrap();
            let Some((json, repairs)) = repair(shape, call.as_bytes(), &["callId", "keyword"])
            else {
                writeln!(text, "untouched\n").unwrap();
                continue;
            };
            repairs
                .iter()
                .for_each(|repair| writeln!(text, "- {repair}").unwrap());
            assert_eq!(check(shape, &json, Side::Input), Ok(()));
            writeln!(text, "{}\n", String::from_utf8(json).unwrap()).unwrap();
        }
    });
    insta::assert_snapshot!(text);
}

#[test]
fn repair_gives_up_on_a_union_that_would_take_for_ever() {
    let tree = format!("{}\"x\"{}", r#"{"left": "#.repeat(100), "}".repeat(100));
    let call = format!(r#"{{"keyword": "ok", "tree": {tree}}}"#);
    with_shape(|shape| assert_eq!(repair(shape, call.as_bytes(), &[]), None));
}
