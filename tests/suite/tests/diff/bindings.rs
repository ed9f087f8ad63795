//! Bindings, services, variables and private tools.

use crate::{changes, project, summary, tool_changes};

#[test]
fn moving_a_tool_between_a_handler_and_a_binding_breaks_nothing() {
    let (handled, bound) = ("{}", "{ command: [git, status] }");
    assert_eq!(
        summary(&tool_changes(handled, bound)),
        [
            "setting-changed $ timeout 60s was added",
            "setting-changed $ maxResultBytes 100000 was added",
            "binding-changed $ binding `git status` takes the place of its handler",
        ]
    );
    assert!(tool_changes(bound, handled).iter().all(|it| !it.breaking));
    for limit in ["timeout: 5s", "maxResultBytes: 10"] {
        let tight = format!("{{ command: [git, status], {limit} }}");
        for old in [handled, bound] {
            assert!(
                tool_changes(old, &tight).iter().any(|it| it.breaking),
                "{old} {limit}"
            );
        }
    }
}

#[test]
fn callers_see_a_private_tool_as_no_tool() {
    let private = |input| format!("{{ private: true, input: {{ {input} }} }}");
    assert_eq!(
        summary(&tool_changes("{}", &private(""))),
        [
            "!tool-removed $ was removed",
            "setting-changed $ is now private"
        ]
    );
    assert!(tool_changes(&private(""), &private("a: string")).is_empty());
    assert!(
        tool_changes(&private("a: string"), "{}")
            .iter()
            .all(|it| !it.breaking)
    );
}

#[test]
fn changes_behind_a_tool_are_listed_without_their_credentials() {
    let model = |env, header, http| {
        let spec = format!(
            "toolspec: 1\nenv: {{ {env} }}
services: {{ api: {{ url: 'https://a.example', headers: {{ Authorization: {header} }} }} }}
tools: {{ t: {{ http: {http} }} }}"
        );
        project(spec).model.unwrap()
    };
    let old = model(
        "A: { default: x }, B: { secret: true, default: old-key }",
        "old-key",
        "GET /a",
    );
    let new = model(
        "A: {}, B: { secret: true, default: new-key }, C: {}",
        "new-key",
        "{ method: GET, path: /b, query: { key: new-key }, keep: end }",
    );
    assert!(changes(&old, &old).is_empty());
    assert_eq!(
        summary(&changes(&old, &new)),
        [
            "variable-changed $ variable A must now be set before the server starts",
            r#"variable-changed $ default of A "x" was removed"#,
            "variable-changed $ default of B changed",
            "variable-changed $ variable C was added, and must be set before the server starts",
            r#"binding-changed $ in service "api", headers changed"#,
            "binding-changed $ binding changed from `GET /a` to `GET /b`",
            "binding-changed $ in the binding, query, keep changed",
        ]
    );
}
