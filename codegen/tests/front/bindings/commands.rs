//! The items of a command line.

use serde_json::json;
use toolspec_core::binding::Upstream;

use super::{assert_errors, binding, lowered};

const INPUT: &str = "input: { text: string, words: Words, on: boolean,
    maybe: { type: string, optional: true }, order: { enum: [-a, b] }, sign: { enum: ['', '-'] },
    orders: { type: array, items: { enum: [-a] } }, loose: { enum: [a], open: true } }";

fn keys(items: &str) -> String {
    format!("{INPUT}, command: {{ run: [program, {items}], stdin: '{{$}}' }}")
}

#[test]
fn a_leading_dash_is_allowed_only_where_a_caller_cannot_make_an_option_of_it() {
    for (items, is_allowed) in [
        ("'{text}'", false),
        ("'{words}'", false),
        ("'{loose}'", false),
        ("[--name, '{text}']", false),
        ("'{text}.txt'", false),
        ("'{sign}{text}'", false),
        ("'{env.TOKEN}{text}'", false),
        ("{ join: ' ', parts: ['a:{maybe}', '{text}'] }", false),
        ("{ if: on, then: -- }, '{text}'", false),
        ("[--, '{maybe}'], '{text}'", false),
        ("[--, '{words}'], '{text}'", false),
        ("'{order}'", true),
        ("'{orders}'", true),
        ("'{order}{text}'", true),
        ("'--name={text}'", true),
        ("{ join: ' ', parts: [a, '{text}'] }", true),
        ("{ value: '{text}', dash: true }", true),
        ("--, a, '{words}'", true),
        ("--end-of-options, '{text}'", true),
        ("{ if: on, then: [--, '{text}'] }", true),
    ] {
        let Upstream::Command(command) = binding(&keys(items)).upstream else {
            panic!("{items}");
        };
        let last = command.groups.last().unwrap().arguments.last().unwrap();
        assert_eq!(last.dash, is_allowed, "{items}");
    }
}

#[test]
fn an_optional_bare_placeholder_cannot_come_before_another() {
    for items in [
        "'{maybe}', '{text}'",
        "'{maybe}', -v, '{words}'",
        "'{env.TENANT}', '{text}'",
    ] {
        assert_errors(&keys(items), &["invalid-placeholder"]);
    }
    for items in [
        "'{text}', '{maybe}'",
        "'{maybe}', --, '{words}'",
        "'{maybe}', '--name={text}'",
        "'{maybe}', [--name, '{text}']",
        "[--name, '{maybe}'], '{text}'",
        "'{words}', '{text}'",
    ] {
        assert_errors(&keys(items), &[]);
    }
}

#[test]
fn words_are_taken_as_written() {
    let command = lowered("command: [true, 1.10, null, ~, no, '', { literal: '{{.Names}}' }]");
    let command = &command["upstream"]["command"];
    assert_eq!(command["program"], json!({ "literal": "true" }));
    let groups = command["groups"].as_array().unwrap().iter();
    let words: Vec<_> = groups
        .map(|it| &it["arguments"][0]["value"]["literal"])
        .collect();
    assert_eq!(words, ["1.10", "null", "~", "no", "", "{{.Names}}"]);
}

#[test]
fn conditions_nest_around_a_group() {
    let command = lowered(&keys(
        "{ if: on, then: { if: maybe, then: [-x, '{maybe}:{text}'] } }",
    ));
    let group = &command["upstream"]["command"]["groups"][0];
    assert_eq!(group["conditions"], json!([["on"], ["maybe"]]));
    assert_eq!(group["arguments"].as_array().unwrap().len(), 2);
}

#[test]
fn a_field_with_one_value_need_not_be_used() {
    assert_errors(
        "input: { confirm: { const: true } }, command: [reboot]",
        &[],
    );
    assert_errors(
        "input: { confirm: boolean }, command: [reboot]",
        &["unbound-field"],
    );
}

#[test]
fn an_argument_cannot_choose_what_is_loaded() {
    let keys = |name| {
        format!("input: {{ a: string }}, command: {{ run: [ls], env: {{ {name}: '{{a}}' }} }}")
    };
    for name in [
        "PATH",
        "Path",
        "LD_PRELOAD",
        "DYLD_INSERT_LIBRARIES",
        "BASH_ENV",
        "NODE_OPTIONS",
    ] {
        assert_errors(&keys(name), &["invalid-placeholder"]);
    }
    for name in ["ENV", "FILE_PATH", "LDAP_USER"] {
        assert_errors(&keys(name), &[]);
    }
}
