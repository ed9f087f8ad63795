//! The rules, on prompts and resources.

use crate::{codes, project, rendered};

const QUIET: &str = "lint: { missing-description: allow }";

#[test]
fn a_missing_description_is_named_by_its_kind() {
    let found = rendered(&project(
        "prompts: { triage: {} }\nresources: { guide: { uri: 'docs://guide' } }",
    ));
    for message in [
        "the prompt `triage` has no description",
        "the resource `guide` has no description",
    ] {
        assert!(found.contains(message), "{found}");
    }
}

#[test]
fn hidden_text_is_found_in_all_that_a_client_is_sent() {
    for spec in [
        "prompts: { p: { description: TEXT } }",
        "prompts: { TEXT: {} }",
        "prompts: { p: { messages: [user: TEXT] } }",
        "prompts: { p: { input: { a: boolean }, messages: [user: { if: a, then: TEXT }] } }",
        "resources: { r: { uri: 'a:b', title: TEXT } }",
        "resources: { r: { uri: 'a:b', text: TEXT } }",
        "resources: { r: { uri: 'a:b', text: { key: TEXT } } }",
    ] {
        let with = |text| codes(&format!("{QUIET}\n{}", spec.replace("TEXT", text)));
        assert_eq!(with(r#""a\u200Bb""#), ["hidden-text"], "{spec}");
        assert_eq!(with("ab"), [""; 0], "{spec}");
    }
}

#[test]
fn the_prose_of_an_argument_is_held_to_its_type() {
    let field = "{ type: string, description: 'The state. One of: open, closed, merged.' }";
    for spec in [
        format!("prompts: {{ p: {{ input: {{ state: {field} }} }} }}"),
        format!("resources: {{ r: {{ uri: 'a:{{state}}', input: {{ state: {field} }} }} }}"),
    ] {
        assert_eq!(codes(&format!("{QUIET}\n{spec}")), ["enum-in-prose"]);
    }
}

#[test]
fn a_name_need_not_be_a_tools_and_a_binding_is_linted_as_a_tools_is() {
    assert_eq!(
        codes(&format!("{QUIET}\nprompts: {{ Code Review: {{}} }}")),
        [""; 0]
    );
    let resource = r#"{ uri: 'a:{n}', input: { n: string }, command: [jq, '.["{n}"]'] }"#;
    assert_eq!(
        codes(&format!("{QUIET}\nresources: {{ r: {resource} }}")),
        ["argument-in-code"]
    );
}

#[test]
fn a_template_is_shadowed_only_when_no_uri_reaches_it() {
    for (first, second, is_shadowed) in [
        ("x://{+a}", "x://y/{a}", true),
        ("x://{a}", "x://{a}.md", true),
        ("x://{+a}", "x://y{?a}", true),
        ("x://{a}", "x://y/{a}", false),
        ("x://{a}", "x://{+a}", false),
        ("x://{a}.md", "x://{a}", false),
        ("x://y/{a}", "x://{+a}", false),
    ] {
        let resource = |uri| format!("{{ uri: '{uri}', input: {{ a: string }} }}");
        let (one, two) = (resource(first), resource(second));
        let found = codes(&format!("{QUIET}\nresources: {{ one: {one}, two: {two} }}"));
        let expected = &["shadowed-resource"][..is_shadowed.into()];
        assert_eq!(found, expected, "{first} {second}");
    }
}
