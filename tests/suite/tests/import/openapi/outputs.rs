//! Responses, and upstreams that break what their documents say of them.

use serde_json::{Value, json};

use super::setup::Api;

fn with_responses(responses: &str, flags: &[&str]) -> Api {
    Api::with_flags(
        &format!(
            "paths: {{ /a: {{ get: {{ operationId: get, responses: {{ {responses} }} }} }} }}"
        ),
        flags,
    )
}

fn json_response(status: &str, schema: &str) -> String {
    format!("{status}: {{ content: {{ application/json: {{ schema: {schema} }} }} }}")
}

const TICKET: &str = "{ required: [id], additionalProperties: false, properties: {
    id: { type: integer, minimum: 1 },
    state: { enum: [open, closed] },
    level: { type: integer, enum: [1, 2] },
    due: { type: string, format: date, pattern: '^2', maxLength: 10 },
    tags: { type: array, items: { type: string }, minItems: 1, uniqueItems: true },
    extra: { type: object, additionalProperties: false },
    size: { oneOf: [{ type: integer }, { type: number }], not: { enum: [0] } } } }";

#[test]
fn an_answer_that_breaks_its_schema_is_refused_only_by_strict_outputs() {
    let response = json_response("200", TICKET);
    let (lenient, strict) = (
        with_responses(&response, &[]),
        with_responses(&response, &["--strict-outputs"]),
    );
    let fitting = json!({ "id": 1, "state": "open", "size": 0.5 });
    assert_eq!(strict.output("get", fitting.clone()), fitting);
    for answer in [
        json!({}),
        json!({ "id": null }),
        json!({ "id": 0 }),
        json!({ "id": 1, "state": "merged" }),
        json!({ "id": 1, "level": 3 }),
        json!({ "id": 1, "due": "whenever you like" }),
        json!({ "id": 1, "tags": ["a", "a"] }),
        json!({ "id": 1, "extra": { "kept": true } }),
        json!({ "id": 1, "size": 0 }),
    ] {
        assert_eq!(lenient.output("get", answer.clone()), answer);
        assert!(strict.output("get", answer.clone()).is_null(), "{answer}");
    }
    assert_eq!(
        lenient.output("get", json!({ "id": 1, "new": 2 })),
        json!({ "id": 1 })
    );
    assert!(lenient.output("get", json!({ "id": "one" })).is_null());
}

#[test]
fn a_list_is_items_and_a_scalar_is_value() {
    for (schema, answer, output) in [
        (
            "{ type: array, items: { type: integer } }",
            json!([1]),
            json!({ "items": [1] }),
        ),
        ("{ type: array }", Value::Null, json!({ "items": null })),
        ("{ type: integer }", json!(3), json!({ "value": 3 })),
        (
            "{ type: object, nullable: true }",
            Value::Null,
            json!({ "value": null }),
        ),
        (
            "{ additionalProperties: { type: integer } }",
            json!({ "a": 1 }),
            json!({ "a": 1 }),
        ),
    ] {
        assert_eq!(
            with_responses(&json_response("200", schema), &[]).output("get", answer),
            output
        );
    }
}

#[test]
fn with_no_json_schema_there_is_no_output() {
    for responses in [
        "204: { description: Done. }",
        "200: { content: { application/json: {} } }",
        "200: { content: { text/plain: { schema: { type: string } } } }",
        "200: { content: { '*/*': { schema: { type: string } } } }",
        &json_response("200", "{}"),
        &json_response("200", "{ type: string, format: binary }"),
        &format!("302: {{}}, {}", json_response("default", TICKET)),
        &format!("200: {{}}, {}", json_response("404", TICKET)),
    ] {
        let tools = with_responses(responses, &[]).section("tools");
        assert_eq!(tools["get"].get("output"), None, "{responses}");
    }
}

#[test]
fn every_successful_status_fits_the_output() {
    let object = |status, field| {
        json_response(
            status,
            &format!("{{ properties: {{ {field}: {{ type: integer }} }} }}"),
        )
    };
    let api = with_responses(
        &format!("{}, {}", object("200", "done"), object("2XX", "job")),
        &[],
    );
    for answer in [json!({ "done": 1 }), json!({ "job": 2 })] {
        assert_eq!(api.output("get", answer.clone()), answer);
    }
    let api = with_responses(
        &format!("{}, 204: {{}}", json_response("200", "{ type: array }")),
        &[],
    );
    assert_eq!(api.output("get", json!([1])), json!({ "items": [1] }));
    assert_eq!(api.output("get", Value::Null), json!({ "items": null }));
    assert!(api.output("get", json!({ "error": "busy" })).is_null());
    api.upstream.answers(204, &[], "");
    assert_eq!(
        api.call("get", json!({}))["structuredContent"],
        json!({ "items": [] })
    );
}

#[test]
fn json_is_asked_for_by_the_name_that_the_document_gives_it() {
    for json in ["application/json", "application/vnd.api+json"] {
        let api = Api::import(&format!(
            "swagger: '2.0'
produces: [application/xml, {json}]
paths: {{ /a: {{ get: {{ responses: {{ 200: {{ schema: {{ type: object }} }} }} }} }} }}"
        ));
        assert_eq!(api.request("get_a", json!({})).header("accept"), Some(json));
    }
}
