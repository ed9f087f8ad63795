//! Every recorded call of `tests/cases/bindings` makes its request and gets its result.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use toolspec_suite::cases;

use super::setup::with_env;
use super::upstream::{Request, Upstream};
use crate::client::{Client, HANDSHAKE, code, piped, toolspec};

#[test]
fn with_no_cargo() {
    let mut server = toolspec(&["serve"]);
    server.arg(cases("bindings/specs"));
    replay(server);
}

#[test]
fn compiled() {
    let mut server = piped(Command::new(env!("CARGO_BIN_EXE_bound-server")), &["--dir"]);
    server.arg(cases("bindings"));
    replay(server);
}

fn replay(server: Command) {
    let upstream = Upstream::start();
    let mut server = with_env(server, "");
    server.envs([("API_URL", &*upstream.url()), ("API_TOKEN", "s3cret-token")]);
    let mut client = Client::of(&mut server, HANDSHAKE, json!({}));
    let calls = fs::read_to_string(cases("bindings/calls.yaml")).unwrap();
    let calls = calls.replace("PORT", &upstream.port.to_string());
    let calls: Vec<Value> = serde_saphyr::from_str_with_options(
        &calls,
        serde_saphyr::options! { strict_booleans: true },
    )
    .unwrap();
    assert!(!calls.is_empty());
    for call in calls {
        answer_with(&upstream, &call["response"]);
        let response = client.call(call["call"].as_str().unwrap(), call["arguments"].clone());
        let (case, result) = (&call["case"], &response["result"]);
        match call.get("request") {
            Some(wanted) => assert_request(&upstream.request(), wanted, case),
            None => assert!(upstream.requests().is_empty(), "{case}"),
        }
        match call.get("error") {
            Some(error) => assert_eq!(code(&response), error, "{case}: {result}"),
            None => assert_eq!(result["isError"], false, "{case}: {result}"),
        }
        let retryable = &result["_meta"]["toolspec/error"]["retryable"];
        let shows = |text: &Value| format!("{result:#}").contains(text.as_str().unwrap());
        let holds = call
            .get("gives")
            .is_none_or(|it| *it == result["structuredContent"])
            && call.get("retryable").is_none_or(|it| it == retryable)
            && call.get("says").is_none_or(shows)
            && !call.get("never").is_some_and(shows);
        assert!(holds, "{case}: {result}");
    }
}

fn answer_with(upstream: &Upstream, response: &Value) {
    let text = |key: &str| response[key].as_str().unwrap_or_default();
    let headers = response["headers"].as_object().into_iter().flatten();
    let headers: Vec<_> = headers
        .map(|(name, it)| format!("{name}: {}", it.as_str().unwrap()))
        .collect();
    let body = match response.get("json") {
        Some(json) => json.to_string(),
        None => {
            text("text").repeat(response["repeat"].as_u64().unwrap_or(1) as usize) + text("then")
        }
    };
    let status = response["status"].as_u64().unwrap_or(200) as u16;
    upstream.answers(
        status,
        &headers.iter().map(String::as_str).collect::<Vec<_>>(),
        body,
    );
}

fn assert_request(request: &Request, wanted: &Value, case: &Value) {
    let sorted = |mut pairs: Vec<(String, String)>| {
        pairs.sort();
        json!(pairs)
    };
    for (key, wanted) in wanted.as_object().unwrap() {
        let pairs = || sorted(serde_json::from_value(wanted.clone()).unwrap());
        match key.as_str() {
            "method" => assert_eq!(*wanted, request.method, "{case}"),
            "path" => assert_eq!(wanted, request.path(), "{case}"),
            "json" => assert_eq!(*wanted, request.json(), "{case}"),
            "query" => assert_eq!(pairs(), sorted(request.query()), "{case}"),
            "form" => assert_eq!(pairs(), sorted(request.form()), "{case}"),
            "headers" => {
                for (name, value) in wanted.as_object().unwrap() {
                    assert_eq!(value.as_str(), request.header(name), "{case}");
                }
            }
            other => panic!("{case} has the unknown key {other}"),
        }
    }
}
