//! Prompts and resources under `toolspec serve`: reloaded, mocked, and bound to an API.

use serde_json::{Value, json};
use toolspec_suite::Scratch;

use super::{get, read};
use crate::client::{Client, HANDSHAKE, STATELESS, toolspec};

const SPEC: &str = "toolspec: 1
prompts:
  ask: {}
resources:
  notes: { uri: 'a://notes', file: ../notes.txt }
  fixed: { uri: 'a://fixed', text: Fixed. }
  count: { uri: 'a://count', output: { n: { const: 4 } } }
";

fn serve(name: &str, revision: &str, flag: &str) -> (Scratch, Client) {
    let scratch = Scratch::empty(name);
    scratch.write("specs/a.yaml", SPEC);
    scratch.write("notes.txt", "one");
    let mut serve = toolspec(&["serve", flag]);
    let client = Client::of(serve.current_dir(&scratch.root), revision, json!({}));
    (scratch, client)
}

/// The next `count` notifications, as `method uri`, in order of name.
fn notifications(client: &mut Client, count: usize) -> Vec<String> {
    let brief = |it: Value| {
        let method = it["method"].as_str().unwrap().replace("notifications/", "");
        method + it["params"]["uri"].as_str().map_or("", |uri| &uri[3..])
    };
    let mut all = Vec::from_iter((0..count).map(|_| brief(client.receive())));
    all.sort();
    all
}

#[test]
fn subscribers_hear_of_the_content_that_an_edit_changed() {
    let (scratch, mut client) = serve("prompts-watch", HANDSHAKE, "--watch");
    for uri in ["a://fixed", "a://notes"] {
        assert_eq!(
            client.request("resources/subscribe", json!({ "uri": uri }))["result"],
            json!({})
        );
    }
    scratch.write("notes.txt", "\u{feff}two\r\n");
    assert_eq!(notifications(&mut client, 1), ["resources/updated/notes"]);
    assert_eq!(
        read(&mut client, "a://notes")["result"]["contents"][0]["text"],
        "two\n"
    );

    client.request("resources/unsubscribe", json!({ "uri": "a://fixed" }));
    scratch.write(
        "specs/a.yaml",
        SPEC.replace("Fixed", "Moved").replace("ask:", "tell:"),
    );
    assert_eq!(notifications(&mut client, 1), ["prompts/list_changed"]);
    assert_eq!(client.finish().0, [] as [Value; 0]);
}

#[test]
fn a_listener_is_told_which_uris_it_will_hear_of() {
    let (scratch, mut client) = serve("prompts-listen", STATELESS, "--watch");
    let wanted = json!({ "resourceSubscriptions": ["a://missing", "a://notes"], "resourcesListChanged": true });
    let id = client.begin("subscriptions/listen", json!({ "notifications": wanted }));
    let accepted = &client.receive()["params"]["notifications"];
    assert_eq!(accepted["resourceSubscriptions"], json!(["a://notes"]));

    scratch.write("specs/a.yaml", SPEC.replace("a://notes", "a://moved"));
    assert_eq!(
        notifications(&mut client, 2),
        ["resources/list_changed", "resources/updated/notes"]
    );

    client.notify("notifications/cancelled", json!({ "requestId": id }));
    let (rest, log) = client.finish();
    assert!(rest.is_empty() && !log.contains("ERROR"), "{rest:?} {log}");
}

#[test]
fn only_a_mock_answers_in_place_of_a_handler() {
    let (_scratch, mut client) = serve("prompts-mock", HANDSHAKE, "--mock");
    let message = &get(&mut client, "ask", json!({}))["result"]["messages"][0];
    assert_eq!(message["content"]["text"], "A mock result of ask.");
    for (uri, text) in [("a://count", r#"{"n":4}"#), ("a://notes", "one")] {
        assert_eq!(
            read(&mut client, uri)["result"]["contents"][0]["text"],
            text
        );
    }

    let (_scratch, mut client) = serve("prompts-unhandled", HANDSHAKE, "--repair");
    for answer in [
        get(&mut client, "ask", json!({})),
        read(&mut client, "a://count"),
    ] {
        assert_eq!(answer["error"]["code"], -32603);
        assert_eq!(answer["error"]["data"]["code"], "not_implemented");
        assert!(!answer["error"]["message"].to_string().contains("tool"));
    }
}

#[test]
fn a_resource_is_what_its_api_answers() {
    let api = tokio::runtime::Runtime::new().unwrap();
    let listener = api
        .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
        .unwrap();
    let address = listener.local_addr().unwrap();
    let routes = axum::Router::new()
        .route(
            "/a%20b",
            axum::routing::get(([("content-type", "text/csv")], "1,2")),
        )
        .route("/empty", axum::routing::get(()));
    api.spawn(axum::serve(listener, routes).into_future());

    let scratch = Scratch::empty("prompts-http");
    scratch.write(
        "specs/a.yaml",
        format!(
            "toolspec: 1
services: {{ api: {{ url: 'http://{address}' }} }}
resources:
  page: {{ uri: 'a://{{name}}', input: {{ name: string }}, http: 'GET /{{name}}' }}
  report: {{ uri: 'b://report', http: POST /report }}"
        ),
    );
    let mut serve = toolspec(&["serve", "--read-only"]);
    let mut client = Client::of(serve.current_dir(&scratch.root), HANDSHAKE, json!({}));
    for (uri, mime_type, text) in [
        ("a://a%20b", "text/csv", "1,2"),
        ("a://empty", "text/plain", ""),
    ] {
        let expected = json!([{ "uri": uri, "mimeType": mime_type, "text": text }]);
        assert_eq!(read(&mut client, uri)["result"]["contents"], expected);
    }
    assert_eq!(read(&mut client, "a://missing")["error"]["code"], -32002);
    assert_eq!(
        client.request("resources/list", json!({}))["result"]["resources"],
        json!([])
    );
}
