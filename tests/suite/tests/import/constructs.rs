//! What each habit of the schema generators becomes. The tools are in `constructs.json`.

use serde_json::{Value, json};
use toolspec_cli::import::Options;

use crate::meaning::{assert_kept, judge, published};
use crate::{as_field, import};

fn tools() -> Vec<Value> {
    serde_json::from_str(include_str!("constructs.json")).unwrap()
}

fn refusal(schema: Value) -> String {
    let tools = json!([{ "name": "t", "inputSchema": as_field(&schema) }]);
    format!(
        "{:#}",
        import::model_from_json(&tools.to_string()).unwrap_err()
    )
}

#[test]
fn the_spec_reads_well_and_means_the_same() {
    let imported = import(&json!(tools()));
    let report = format!("{}\n\n{}", imported.warnings.join("\n"), imported.summary);
    insta::assert_snapshot!("spec", format!("{}\n{report}", imported.yaml));
    assert_kept(&tools(), &imported.model, 200);
}

#[test]
fn close_spares_outputs_and_objects_that_ask_for_other_keys() {
    let point = json!({ "$ref": "#/$defs/Point" });
    let schema = json!({
        "properties": {
            "point": point,
            "free": { "type": "object" },
            "loose": { "type": "object", "properties": { "x": true }, "additionalProperties": true },
        },
        "$defs": { "Point": { "type": "object", "properties": { "x": true } } },
    });
    let tools =
        json!([{ "name": "t", "inputSchema": schema, "outputSchema": schema }, { "name": "bare" }]);
    let options = Options {
        close: true,
        ..Options::default()
    };
    let tools = published(
        &import::from_json(&tools.to_string(), options)
            .unwrap()
            .model,
    );
    let (input, output) = (
        judge(&tools[0]["inputSchema"]),
        judge(&tools[0]["outputSchema"]),
    );
    for (value, accepted) in [
        (json!({ "other": 1 }), false),
        (json!({ "point": { "other": 1 } }), false),
        (
            json!({ "free": { "other": 1 }, "loose": { "other": 1 } }),
            true,
        ),
    ] {
        assert_eq!(input.is_valid(&value), accepted, "{value}");
        assert!(output.is_valid(&value), "{value}");
    }
    assert!(!judge(&tools[1]["inputSchema"]).is_valid(&json!({ "other": 1 })));
}

#[test]
fn malformed_keywords_are_dropped_with_a_warning() {
    let imported = import(&json!([{
        "name": "t",
        "annotations": { "readOnlyHint": "maybe", "title": "T" },
        "icons": [{ "src": "file:///icon.png" }],
        "outputSchema": { "type": "array" },
        "inputSchema": { "properties": {
            "a": { "type": "int", "required": true },
            "b": { "type": "string", "pattern": "(?P<x>a)", "maxLength": -1, "nullable": true },
            "c": { "type": "number", "minimum": 0, "exclusiveMinimum": true, "example": 1 },
            "d": "string",
        } },
    }]));
    insta::assert_snapshot!(
        "malformed",
        format!("{}\n{}", imported.yaml, imported.warnings.join("\n"))
    );
}

#[test]
fn references_that_cannot_be_followed_are_errors() {
    for (schema, cause) in [
        (
            json!({ "$ref": "https://example.com/other.json" }),
            "remote document",
        ),
        (json!({ "$ref": "other.json#/a" }), "remote document"),
        (json!({ "$ref": "#/$defs/Missing" }), "points at nothing"),
        (
            json!({ "anyOf": [{ "$ref": "#" }, true] }),
            "defined as itself",
        ),
    ] {
        let error = refusal(schema);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn definitions_that_each_use_the_next_twice_stay_small() {
    let mut definitions = json!({ "d30": { "type": "object" } });
    for at in 0..30 {
        let next = json!({ "$ref": format!("#/$defs/d{}", at + 1) });
        let narrowed = json!({ "allOf": [next, { "required": ["a"] }] });
        definitions[format!("d{at}")] =
            json!({ "type": "object", "properties": { "a": narrowed, "b": narrowed, "c": next } });
    }
    let imported = import(
        &json!([{ "name": "t", "inputSchema": { "$ref": "#/$defs/d0", "$defs": definitions } }]),
    );
    assert!(imported.yaml.len() < 100_000, "{}", imported.yaml.len());
}

#[test]
fn nesting_deeper_than_a_spec_allows_is_named() {
    let nest = |inner, _| json!({ "type": "object", "properties": { "inner": inner } });
    let schema = (0..50).fold(json!({ "type": "string" }), nest);
    let imported = import(&json!([{ "name": "t", "inputSchema": schema }]));
    assert_eq!(imported.summary.typed_tools, 1);
}

#[test]
fn a_union_that_an_unevaluated_keyword_holds_on_to_is_merged_only_so_often() {
    let members = json!([{ "type": "object", "properties": { "a": true } }, { "type": "null" }]);
    let schema = json!({ "allOf": [{ "anyOf": members, "unevaluatedProperties": false }] });
    let tools = [json!({ "name": "t", "inputSchema": as_field(&schema) })];
    assert_kept(&tools, &import(&json!(tools)).model, 100);
}

#[test]
fn a_recursive_input_is_one_type_however_often_it_is_published_and_imported() {
    let leaf = json!({ "type": "object", "properties": { "a": true } });
    let part = json!({ "anyOf": [{ "$ref": "#" }, leaf] });
    let schema = json!({ "type": "object", "properties": { "part": part } });
    let first = import(&json!([{ "name": "t", "inputSchema": schema }]));
    assert_eq!(import(&json!(published(&first.model))).yaml, first.yaml);
}
