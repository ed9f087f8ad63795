//! Sessions, for what the handshake revisions cannot do without them.

use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::client::{LEGACY, MODERN, Running, call, initialize, post, request, rpc, serve};

pub fn open(server: &Running) -> Option<String> {
    let session = server
        .send(&initialize(LEGACY))
        .header("mcp-session-id")?
        .to_owned();
    tell(
        server,
        &session,
        json!({"method": "notifications/initialized"}),
    );
    Some(session)
}

fn tell(server: &Running, session: &str, mut message: Value) {
    message["jsonrpc"] = json!("2.0");
    let request = post(message.to_string()).header("mcp-session-id", session);
    assert_eq!(server.send(&request).status, 202);
}

#[test]
fn a_handshake_client_is_asked_only_within_a_session() {
    let server = serve(&["--sessions", "1"]);
    let interview = call(LEGACY, "interview", json!({}));
    assert_eq!(server.send(&interview).failure(), "elicitation_unsupported");

    let session = open(&server).unwrap();
    let mut stream = server.send(&interview.header("mcp-session-id", &session));
    for content in [json!({"name": "test"}), json!({"agreed": true})] {
        let question = stream.message();
        assert_eq!(question["method"], "elicitation/create");
        tell(
            &server,
            &session,
            json!({"id": question["id"], "result": {"action": "accept", "content": content}}),
        );
    }
    assert_eq!(stream.text(), "test, 30, true");
}

#[test]
fn a_modern_client_is_asked_with_no_session_and_by_any_replica() {
    let can_ask = json!({"io.modelcontextprotocol/clientCapabilities": {"elicitation": {}}});
    let mut params = json!({"name": "interview", "_meta": can_ask});
    for (key, content) in [
        ("contact", json!({"name": "test"})),
        ("consent", json!({"agreed": true})),
    ] {
        let result = serve(&[])
            .send(&rpc(MODERN, "tools/call", params.clone()))
            .result();
        assert_eq!(result["inputRequests"][key]["method"], "elicitation/create");
        params["inputResponses"] = json!({key: {"action": "accept", "content": content}});
        params["requestState"] = result["requestState"].clone();
    }
    assert_eq!(
        serve(&[]).send(&rpc(MODERN, "tools/call", params)).text(),
        "test, 30, true"
    );
}

#[test]
fn a_notification_cancels_a_call_in_its_session() {
    let server = serve(&["--sessions", "1"]);
    let session = open(&server).unwrap();
    let hold = call(LEGACY, "hold", json!({"by": "watching"})).header("mcp-session-id", &session);
    let _stream = server.send(&hold);
    server.events(1);
    tell(
        &server,
        &session,
        json!({"method": "notifications/cancelled", "params": {"requestId": 7}}),
    );
    assert_eq!(server.events(2), "held, saw cancellation");
}

#[test]
fn sessions_are_bounded() {
    let server = serve(&["--sessions", "2"]);
    let [first, second, third] = [(); 3].map(|()| open(&server));
    assert!(second.is_some() && third.is_none());

    let end = request("DELETE /mcp").header("mcp-session-id", &first.unwrap());
    assert_eq!(server.send(&end).status, 202);
    assert_eq!(server.send(&end).status, 404);
    assert!(open(&server).is_some());
}

#[test]
fn an_idle_session_expires() {
    let server = serve(&["--sessions", "1", "--session-timeout", "1"]);
    let session = open(&server).unwrap();
    let replaced = (0..600).any(|_| {
        sleep(Duration::from_millis(100));
        server
            .send(&initialize(LEGACY))
            .header("mcp-session-id")
            .is_some()
    });
    assert!(replaced);
    assert_eq!(
        server
            .send(&rpc(LEGACY, "ping", json!({})).header("mcp-session-id", &session))
            .status,
        404
    );
}
