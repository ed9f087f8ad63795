//! The rules about bindings, services and variables.

use crate::codes;

const QUIET: &str = "lint: { missing-description: allow, unused-variable: allow }";

#[test]
fn credentials_are_told_from_other_values() {
    for (env, service, is_flagged) in [
        ("API_TOKEN: {}", "", true),
        ("KEY: { secret: true, default: abc }", "", true),
        ("KEY: {}", "headers: { X-Api-Key: '{env.KEY}' }", true),
        ("API_TOKEN: {}", "query: { token: '{env.API_TOKEN}' }", true),
        ("", "basic: { user: a, password: b }", true),
        (
            "",
            "oauth: { tokenUrl: /token, clientId: a, clientSecret: b }",
            true,
        ),
        ("TOKEN_URL: {}, SORT_KEY: {}, MAX_TOKENS: {}", "", false),
        (
            "KEY: { secret: true }",
            "basic: { user: '{env.KEY}', password: x }",
            false,
        ),
        (
            "A: {}, B: { secret: true }",
            "headers: { Authorization: '{env.A} {env.B}' }",
            false,
        ),
        (
            "",
            "headers: { Authorization: null, Accept: text/plain }",
            false,
        ),
    ] {
        let found = codes(&format!(
            "{QUIET}\nenv: {{ {env} }}\nservices: {{ api: {{ url: 'https://a.example', {service} }} }}
tools: {{ t: {{ input: {{ page_token: string }}, http: GET / }} }}"
        ));
        assert_eq!(
            found,
            ["exposed-secret"][..is_flagged.into()],
            "{env} {service}"
        );
    }
}

#[test]
fn a_secret_is_given_to_a_program_off_its_command_line() {
    let found = |command| {
        codes(&format!(
            "{QUIET}\nenv: {{ KEY: {{ secret: true }} }}\ntools: {{ t: {{ command: {command} }} }}"
        ))
    };
    assert_eq!(found("[a, '--key={env.KEY}']"), ["exposed-secret"]);
    assert_eq!(
        found("{ run: [a], env: { GH_TOKEN: abc } }"),
        ["exposed-secret"]
    );
    assert_eq!(found("{ run: [a], stdin: '{env.KEY}' }"), [""; 0]);
}

#[test]
fn free_text_is_flagged_only_inside_a_program() {
    for (ty, command, is_flagged) in [
        ("string", "[awk, '/{x}/']", true),
        ("string", "[/bin/sed, 's/{x}/b/']", true),
        ("string", "[sqlite3, a.db, 'select {x} from t']", true),
        ("{ items: string }", "[ssh, host, ls, '{x}']", true),
        ("integer", "[awk, 'NR <= {x}']", false),
        ("{ enum: [a, b] }", "[ssh, host, '{x}']", false),
        (
            "{ type: string, pattern: '^[a-z]+$', examples: [a] }",
            "[awk, '/{x}/']",
            false,
        ),
        (
            "string",
            "[awk, -v, 'x={x}', '$1 == x', 'logs/{x}.log']",
            false,
        ),
        ("string", "[echo, 'say {x}']", false),
    ] {
        let found = codes(&format!(
            "{QUIET}\ntools: {{ t: {{ input: {{ x: {ty} }}, command: {command} }} }}"
        ));
        assert_eq!(
            found,
            ["argument-in-code"][..is_flagged.into()],
            "{ty} {command}"
        );
    }
}

#[test]
fn a_read_only_tool_may_post_but_not_delete() {
    let found = |method| {
        codes(&format!(
            "{QUIET}\nservices: {{ api: {{ url: 'https://a.example' }} }}
tools: {{ t: {{ annotations: {{ readOnlyHint: true }}, http: {method} / }} }}"
        ))
    };
    assert_eq!(found("POST"), [""; 0]);
    assert_eq!(found("DELETE"), ["contradictory-annotations"]);
}

#[test]
fn a_handler_may_read_any_variable_and_each_needs_a_description() {
    let found = codes("env: { A: {} }\ntools: { t: { description: A tool. } }");
    assert_eq!(found, ["missing-description"]);
}

#[test]
fn clients_limits_do_not_apply_to_private_tools() {
    let found = |private| {
        let tools = format!(
            "{{ {}: {{ private: {private} }}, b: {{}} }}",
            "a".repeat(100)
        );
        codes(&format!("{QUIET}\nclients: [openai]\ntools: {tools}"))
    };
    assert_eq!(found(false), ["client-name"]);
    assert_eq!(found(true), [""; 0]);
}
