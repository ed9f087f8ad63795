//! Renames, and declared errors.

use toolspec_cli::diff::{Code, Extent, compare};
use toolspec_codegen::model::Model;

use crate::{changes, project, summary};

fn model(spec: &str) -> Model {
    let project = project(format!("{{ toolspec: 1, {spec} }}"));
    (project.model).unwrap_or_else(|| panic!("{spec}: {:?}", project.diagnostics))
}

/// The changes, without those to names in generated code.
fn diff(old: &str, new: &str) -> Vec<String> {
    let mut changes = changes(&model(old), &model(new));
    changes.retain(|it| it.code != Code::Renamed);
    summary(&changes)
}

fn input(fields: &str) -> String {
    format!("tools: {{ t: {{ input: {{ {fields} }} }} }}")
}

fn renamed(path: &str, name: &str) -> String {
    format!("field-renamed {path} was renamed to \"{name}\", and the old name still works")
}

#[test]
fn a_tool_keeps_its_callers_until_its_old_name_is_dropped() {
    let versions =
        ["a: {}", "b: { renamedFrom: a }", "b: {}"].map(|it| format!("tools: {{ {it} }}"));
    assert_eq!(
        diff(&versions[0], &versions[1]),
        [r#"tool-renamed $ was renamed to "b", and the old name still works"#]
    );
    assert_eq!(
        diff(&versions[1], &versions[2]),
        [r#"!old-name-removed $ old name "a" was removed"#]
    );
    assert_eq!(
        diff(&versions[2], &versions[1]),
        [r#"old-name-added $ old name "a" was added"#]
    );
    // A listing has no old names, so it cannot show that one was dropped.
    assert!(
        compare(
            &model(&versions[1]),
            &model(&versions[2]),
            Extent::Published
        )
        .is_empty()
    );
}

#[test]
fn a_field_is_renamed_at_any_depth_with_its_defaults_and_tags() {
    let shape = |list: &str, kind: &str, size: &str, from: [&str; 3]| {
        let [list_from, kind_from, size_from] = from;
        input(&format!(
            "{list}: {{ default: [{{ {kind}: a, {size}: 1 }}], {list_from} items: {{ oneOf: [
                {{ properties: {{ {kind}: {{ {kind_from} const: a }}, {size}: {{ {size_from} type: integer }} }} }},
                {{ properties: {{ {kind}: {{ {kind_from} const: b }}, n: string }} }} ] }} }}"
        ))
    };
    let old = shape("xs", "type", "n", [""; 3]);
    let new = shape(
        "list",
        "kind",
        "size",
        ["renamedFrom: xs,", "renamedFrom: type,", "renamedFrom: n,"],
    );
    let expected = [
        renamed("$.xs", "list"),
        renamed("$.xs[*].type", "kind"),
        renamed("$.xs[*].n", "size"),
    ];
    assert_eq!(diff(&old, &new), expected);
}

#[test]
fn a_rename_hides_no_other_change() {
    let new = input("id: { type: integer, maximum: 5, renamedFrom: n }");
    let found = changes(&model(&input("n: integer")), &model(&new));
    assert_eq!(
        summary(&found),
        [
            renamed("$.n", "id"),
            "!input-narrowed $.n maximum 5 was added".into()
        ]
    );
    assert!(found[1].witness.as_ref().unwrap()["n"].as_i64() > Some(5));

    let merged = diff(
        &input("id: integer, n: integer"),
        &input("id: { type: integer, renamedFrom: n }"),
    );
    assert!(
        merged.contains(&"!field-removed $.n required field was removed".into()),
        "{merged:?}"
    );

    let reused = input("id: { type: integer, maximum: 5 }, n: { type: string, optional: true }");
    assert_eq!(
        diff(&new, &reused)[0],
        r#"!old-name-removed $.id old name "n" was removed"#
    );
}

#[test]
fn tools_with_different_old_names_can_come_to_share_a_type() {
    let old = "tools: { a: { input: { x: string } }, b: { input: { y: string } }, c: { input: { id: string } } }";
    let new = "types: { T: { properties: { id: { type: string, renamedFrom: [x, y] } } } },
        tools: { a: { input: T }, b: { input: T }, c: { input: T } }";
    let found = diff(old, new);
    assert!(
        found.contains(&renamed("$.y", "id")) && found.iter().all(|it| !it.starts_with('!')),
        "{found:?}"
    );
}

#[test]
fn an_old_name_does_nothing_for_the_readers_of_an_output() {
    let spec = |field| {
        format!(
            "types: {{ T: {{ properties: {{ {field} }} }} }}, tools: {{ t: {{ input: T, output: T }} }}"
        )
    };
    let found = changes(
        &model(&spec("n: integer")),
        &model(&spec("id: { type: integer, renamedFrom: n }")),
    );
    let breaking = found.iter().filter(|it| it.breaking);
    assert_eq!(
        Vec::from_iter(breaking.map(|it| (it.side, &*it.path))),
        [(Some("output"), "$.n")]
    );
}

#[test]
fn an_errors_data_is_compared_as_an_output_is() {
    let spec = |error: &str, listed: &str| {
        format!(
            "errors: {{ e: {{ description: No., {error} }} }}, tools: {{ t: {{ errors: [{listed}] }} }}"
        )
    };
    let old = spec("data: { id: integer }", "e");
    for (error, listed, expected) in [
        (
            "data: { id: integer }",
            "",
            r#"!error-removed $ error "e" was removed"#,
        ),
        (
            "",
            "e",
            r#"!output-removed $ in the error "e", data was removed"#,
        ),
        (
            "data: { id: string }",
            "e",
            r#"!output-widened $.id in the error "e", type changed from integer to string"#,
        ),
        (
            "data: { id: integer, at: string }",
            "e",
            r#"field-added $.at in the error "e", required field was added"#,
        ),
        (
            "data: { id: integer }, retryable: true",
            "e",
            r#"setting-changed $ in the error "e", retryable changed from false to true"#,
        ),
    ] {
        assert_eq!(diff(&old, &spec(error, listed)), [expected]);
    }
    assert_eq!(
        diff(&spec("", ""), &old),
        [r#"error-added $ error "e" was added"#]
    );
}
