//! Old names, deprecated names and declared errors, as a client and an operator meet them.

use serde_json::{Value, json};
use toolspec_suite::{Run, cases};

use self::tools::{NoSuchTicketData, errors};
use crate::client::{Client, HANDSHAKE, code, text, toolspec};

mod tools {
    toolspec::include_tools!("outdated");
}

fn serve(flags: &[&str]) -> Client {
    let mut serve = toolspec(&["serve", "--mock"]);
    serve.arg(cases("outdated/specs")).args(flags);
    Client::of(&mut serve, HANDSHAKE, json!({}))
}

fn repairs(response: &Value) -> Vec<String> {
    let repairs = response["result"]["_meta"]["toolspec/repairs"].as_array();
    let line = |it: &Value| format!("{} {}", it["code"], it["path"]).replace('"', "");
    repairs.into_iter().flatten().map(line).collect()
}

#[test]
fn old_names_work_unlisted_and_outdated_ones_are_logged() {
    let mut client = serve(&[]);
    let listing = client.request("tools/list", json!({})).to_string();
    for old in ["search", "forward", "zone", "query", "renamedFrom"] {
        assert!(!listing.contains(old), "{old}");
    }

    let answer = client.call("search", json!({ "number": 1, "page": 2 }));
    assert_eq!(text(&answer), "A mock result of find.");
    assert_eq!(repairs(&answer), ["renamed $", "renamed $.number"]);
    client.await_log(r#"deprecated tool="find" field="page""#);
    client.await_log(r#"tool="find" path="$.number" code="renamed""#);

    client.call("route", json!({ "region": "eu" }));
    client.await_log(r#"deprecated tool="route""#);

    let both = client.call("find", json!({ "id": 1, "number": 1 }));
    assert_eq!(code(&both), "invalid_arguments");
    assert!(
        text(&both).contains(r#"$.number: is an old name of "id""#),
        "{both}"
    );
}

#[test]
fn repair_and_old_names_work_together() {
    let arguments = json!({ "number": "1", "where": r#"{"query": "a"}"# });
    let answer = serve(&["--repair"]).call("find", arguments);
    assert_eq!(text(&answer), "A mock result of find.");
    let expected = [
        "renamed $.number",
        "renamed $.where",
        "unquoted $.id",
        "unquoted $.filter",
        "renamed $.filter.query",
    ];
    assert_eq!(repairs(&answer), expected);
}

#[test]
fn a_tool_is_chosen_by_its_current_name_and_takes_its_old_ones_along() {
    let mut client = serve(&["--tools", "find"]);
    assert_eq!(
        text(&client.call("search", json!({}))),
        "A mock result of find."
    );
    assert_eq!(
        client.call("forward", json!({ "zone": "eu" }))["error"]["code"],
        -32602
    );

    let mut list = toolspec(&["list", "--tools", "search"]);
    let refused = list.arg(cases("outdated/specs")).run();
    assert!(
        refused.stderr.contains(r#"did you mean "find""#),
        "{refused:?}"
    );
}

#[test]
fn a_constructor_gives_what_the_spec_declares() {
    let missing = errors::no_such_ticket(NoSuchTicketData::new(7));
    assert_eq!(
        (missing.code(), missing.message(), missing.is_retryable()),
        ("no_such_ticket", "There is no such ticket.", false)
    );
    assert_eq!(missing.data(), Some(&json!({ "id": 7, "nearest": [] })));
    assert_eq!(missing.with_message("Try 8.").message(), "Try 8.");

    assert!(errors::busy(tools::Later::new(3).into()).is_retryable());
    assert_eq!(
        (errors::r#match().code(), errors::tool().data()),
        ("parse_args", None)
    );

    let invalid = errors::no_such_ticket(NoSuchTicketData::new(0)).with_message("Try 1.");
    assert_eq!((invalid.code(), invalid.data()), ("internal", None));
    assert!(invalid.message().starts_with("Internal error."));
}
