//! Changes to prompts and resources.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;
use toolspec_cli::diff::{Extent, compare};
use toolspec_suite::{Run, checkout, cli};

use crate::project;

/// Each change but those to generated names, as its code and name. `!` marks one that breaks.
fn changes(section: &str, versions: [&str; 2]) -> Vec<String> {
    let [old, new] = versions.map(|entries| {
        let project = project(format!(
            "toolspec: 1\ntools: {{ a: {{}} }}\n{section}: {{ {entries} }}"
        ));
        let errors = format!("{entries}: {:?}", project.diagnostics);
        project.model.expect(&errors)
    });
    let changes = compare(&old, &new, Extent::Specs).into_iter();
    let lines = changes.map(|it| {
        assert_eq!(it.kind, section.strip_suffix('s'), "{it:?}");
        let mark = if it.breaking { "!" } else { "" };
        format!("{mark}{} {}", json!(it.code).as_str().unwrap(), it.tool)
    });
    let mut lines = Vec::from_iter(lines.filter(|it| !it.starts_with("renamed")));
    lines.dedup();
    lines
}

#[test]
fn a_prompt_breaks_as_a_tool_does() {
    for (old, new, expected) in [
        ("a: {}", "a: {}", &[][..]),
        ("a: {}", "b: {}", &["!prompt-removed a", "prompt-added b"]),
        ("a: {}", "a: { input: { x: string } }", &["!field-added a"]),
        ("a: {}", "a: { scopes: [staff] }", &["!scope-added a"]),
        (
            "a: { input: { x: string } }",
            "a: { input: { y: { type: string, renamedFrom: x } } }",
            &["field-renamed a"],
        ),
        (
            "a: { messages: [user: One.] }",
            "a: { messages: [user: Two.] }",
            &["text-changed a"],
        ),
    ] {
        assert_eq!(changes("prompts", [old, new]), expected, "{old} to {new}");
    }
}

#[test]
fn arguments_are_compared_as_the_text_that_is_sent() {
    for (old, new, breaks) in [
        ("integer", "string", false),
        ("boolean", "{ type: string, optional: true }", false),
        ("{ enum: [1, 2] }", "string", false),
        ("string", "integer", true),
        ("integer", "{ type: string, maxLength: 1 }", true),
        ("{ type: integer, optional: true }", "string", true),
        ("{ type: string, optional: true }", "string", true),
    ] {
        let versions = [old, new].map(|ty| format!("a: {{ input: {{ x: {ty} }} }}"));
        let found = changes("prompts", versions.each_ref().map(String::as_str));
        assert!(!found.is_empty(), "{old} to {new}");
        let is_breaking = found.iter().any(|it| it.starts_with('!'));
        assert_eq!(is_breaking, breaks, "{old} to {new}: {found:?}");
    }
}

#[test]
fn a_resource_is_known_by_its_uri() {
    let by_id = "a: { uri: 'x://{id}', input: { id: integer } }";
    let fixed = "a: { uri: 'x://a', text: One. }";
    for (old, new, expected) in [
        (fixed, fixed, &[][..]),
        (
            fixed,
            "b: { uri: 'x://a', text: One. }",
            &["text-changed a"],
        ),
        (
            fixed,
            "a: { uri: 'x://a', text: Two. }",
            &["text-changed a"],
        ),
        (
            fixed,
            "a: { uri: 'x://b', text: One. }",
            &["!uri-changed a"],
        ),
        (
            fixed,
            "b: { uri: 'x://b' }",
            &["!resource-removed a", "resource-added b"],
        ),
        (
            "a: { uri: 'x://a', mimeType: text/csv }",
            "a: { uri: 'x://a', mimeType: text/html }",
            &["!setting-changed a"],
        ),
        (
            "a: { uri: 'x://a', output: { n: integer } }",
            "a: { uri: 'x://a', output: { n: number } }",
            &["!output-widened a"],
        ),
        (
            by_id,
            "a: { uri: 'x://{number}', input: { number: integer } }",
            &["uri-changed a"],
        ),
        (
            by_id,
            "a: { uri: 'x://{n}', input: { n: { type: integer, minimum: 1 } } }",
            &["uri-changed a", "!input-narrowed a"],
        ),
        (
            by_id,
            "a: { uri: 'x://{+id}', input: { id: integer } }",
            &["uri-changed a"],
        ),
        (
            "a: { uri: 'x://{+id}', input: { id: string } }",
            "a: { uri: 'x://{id}', input: { id: string } }",
            &["!uri-changed a"],
        ),
        (
            by_id,
            "a: { uri: 'x://{id}{?q}', input: { id: integer, q: { type: string, default: a } } }",
            &["uri-changed a", "field-added a"],
        ),
        (
            "a: { uri: 'x://a{?p}', input: { p: string } }",
            "a: { uri: 'x://a/{p}', input: { p: string } }",
            &["!uri-changed a"],
        ),
    ] {
        assert_eq!(changes("resources", [old, new]), expected, "{old} to {new}");
    }
}

#[test]
fn variables_that_change_places_or_a_binding_that_may_write_break() {
    let with = |uri| format!("a: {{ uri: '{uri}', input: {{ p: string, q: string }} }}");
    let swapped = changes("resources", [&with("x://{p}/{q}"), &with("x://{q}/{p}")]);
    assert_eq!(swapped, ["!uri-changed a"]);

    let bound = ["a: { uri: 'x:a' }", "a: { uri: 'x:a', command: [date] }"];
    assert!(changes("resources", bound).contains(&"!not-read-only a".to_owned()));
}

#[test]
fn a_template_that_now_comes_first_takes_uris_from_another() {
    let any = "any: { uri: 'x://{+p}', input: { p: string } }";
    let docs = "docs: { uri: 'x://docs/{p}', input: { p: string } }";
    let apart = "apart: { uri: 'y://{p}', input: { p: string } }";
    for (old, new, expected) in [
        ([docs, any], [docs, any], &[][..]),
        ([docs, any], [any, docs], &["!meaning-changed docs"]),
        ([docs, apart], [apart, docs], &[]),
        (
            [any, ""],
            [docs, any],
            &["!meaning-changed any", "resource-added docs"],
        ),
        ([docs, ""], [docs, any], &["resource-added any"]),
    ] {
        let [old, new] = [old, new].map(|it| it.join(", "));
        assert_eq!(changes("resources", [&old, &new]), expected, "{new}");
    }
}

#[test]
fn a_saved_listing_is_compared_in_what_it_lists() {
    let folder = TempDir::new().unwrap();
    let specs = checkout().join("tests/suite/specs/library");
    let listed = cli().arg("list").arg(&specs).succeed().stdout;
    let diff = |listing: &Value| {
        let saved = folder.path().join("saved.json");
        fs::write(&saved, listing.to_string()).unwrap();
        cli().arg("diff").args([&saved, &specs]).run().stdout
    };
    let mut listing: Value = listed.parse().unwrap();
    assert_eq!(diff(&listing), "0 changes, 0 breaking\n");

    listing["prompts"][0]["name"] = "suggest".into();
    let found = diff(&json!({ "prompts": listing["prompts"] }));
    let expected = "Breaking:\n  prompt suggest: was removed [prompt-removed]\n\n\
        Compatible:\n  prompt recommend: was added [prompt-added]\n\n2 changes, 1 breaking\n";
    assert_eq!(found, expected);
}
