//! What the transport carries, on every revision.

use std::process::Command;

use serde_json::{Value, json};

use crate::client::{LEGACY, MODERN, Request, call, initialize, post, request, rpc, serve};

#[test]
fn the_handshake_leaves_no_session() {
    let server = serve(&[]);
    let response = server.send(&initialize(LEGACY));
    assert_eq!(response.header("mcp-session-id"), None);
    assert_eq!(response.result()["protocolVersion"], LEGACY);

    let initialized = post(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
    assert_eq!(server.send(&initialized).status, 202);
    assert_eq!(server.send(&request("GET /mcp")).status, 405);
}

#[test]
fn a_client_that_accepts_anything_need_not_name_the_types() {
    let server = serve(&[]);
    let accept = call(LEGACY, "accept", json!({"value": 1}));
    for request in [accept.clone(), accept.through_rmcp()] {
        let status = |request: &Request| server.send(request).status;
        assert_eq!(status(&request.clone().header("accept", "*/*")), 200);
        assert_eq!(status(&request.clone().without("accept")), 200);
        assert_eq!(status(&request.header("accept", "text/html")), 406);
    }
}

#[test]
fn the_listing_is_the_one_that_was_generated() {
    let fixture = env!("CARGO_BIN_EXE_fixture-server");
    let listed = Command::new(fixture).arg("list").output().unwrap().stdout;
    let listed: Value = serde_json::from_slice(&listed).unwrap();
    assert_eq!(listed["tools"][1]["annotations"]["category"], "tests");
    let server = serve(&[]);
    for version in [LEGACY, MODERN] {
        let result = server.send(&rpc(version, "tools/list", json!({}))).result();
        assert_eq!(result["tools"], listed["tools"]);
        let paged = rpc(version, "tools/list", json!({"cursor": "2"}));
        assert_eq!(server.send(&paged).message()["error"]["code"], -32602);
    }
}

#[test]
fn the_shortcut_answers_as_rmcp_does() {
    let server = serve(&[]);
    let can_ask = json!({"io.modelcontextprotocol/clientCapabilities": {"elicitation": {}}});
    let mut requests = vec![
        call(LEGACY, "media", json!({})).without("mcp-protocol-version"),
        rpc(
            MODERN,
            "tools/call",
            json!({"name": "interview", "_meta": can_ask}),
        ),
        rpc(
            MODERN,
            "tools/call",
            json!({"name": "interview", "requestState": "forged"}),
        ),
    ];
    for version in ["2024-11-05", "2025-03-26", "2025-06-18", LEGACY, MODERN] {
        requests.extend([
            call(version, "media", json!({})),
            call(version, "accept", json!({"valeu": 1})),
            call(version, "accept", json!([1])),
            call(version, "fail", json!({"by": "deliberate"})),
            call(version, "interview", json!({})),
            call(version, "acept", json!({})),
            rpc(
                version,
                "tools/call",
                json!({"name": "whoami", "_meta": {"traceparent": "00-1"}}),
            ),
        ]);
    }
    for request in requests {
        let [short, long] = [request.clone(), request.through_rmcp()].map(|request| {
            let mut response = server.send(&request);
            (response.status, response.message())
        });
        assert_eq!(short.1["id"], 7);
        assert_eq!(short, long);
    }
}

#[test]
fn headers_must_agree_with_the_body() {
    let server = serve(&[]);
    let accept = call(MODERN, "accept", json!({"value": 1}));
    let echo = call(MODERN, "echo", json!({"text": "one"}));
    for request in [
        accept.clone().header("mcp-name", "echo"),
        accept
            .clone()
            .header("mcp-name", "accept\r\nmcp-name: echo"),
        accept.clone().without("mcp-name"),
        accept.clone().header("mcp-method", "tools/list"),
        accept.clone().header("mcp-protocol-version", LEGACY),
        accept.clone().without("mcp-protocol-version"),
        echo.clone(),
        echo.clone().header("mcp-param-text", "two"),
    ] {
        let mut response = server.send(&request);
        assert_eq!(
            (response.status, &response.message()["error"]["code"]),
            (400, &json!(-32020))
        );
        assert!(server.logged("refused").contains("status=400"));
    }
    let echoed = server.send(&echo.header("mcp-param-text", "one")).result();
    assert_eq!(echoed["structuredContent"], json!({"text": "one"}));

    assert_eq!(
        server
            .send(&accept.clone().header("content-type", "text/plain"))
            .status,
        415
    );
    assert_eq!(
        server.send(&accept.header("accept", "text/html")).status,
        406
    );
    assert_eq!(
        server
            .send(&call("1999-01-01", "accept", json!({"value": 1})))
            .status,
        400
    );
}

#[test]
fn progress_turns_the_answer_into_a_stream() {
    let server = serve(&[]);
    for version in [LEGACY, MODERN] {
        let params = json!({"name": "count", "arguments": {"steps": [1, 2]}, "_meta": {"progressToken": "p"}});
        let mut response = server.send(&rpc(version, "tools/call", params));
        assert_eq!(response.message()["params"]["progress"], 1.0);
        assert_eq!(response.message()["params"]["progress"], 2.0);
        assert_eq!(response.text(), "counted");
    }
}

#[test]
fn hanging_up_cancels_the_call_and_it_is_still_logged() {
    let hold = call(MODERN, "hold", json!({"by": "watching"}));
    for request in [hold.clone(), hold.through_rmcp()] {
        let server = serve(&[]);
        let connection = request.start(server.address);
        assert_eq!(server.events(1), "held");
        drop(connection);
        assert_eq!(server.events(2), "held, saw cancellation");
        assert!(
            server
                .logged(r#"tool="hold""#)
                .contains(r#"outcome="cancelled""#)
        );
    }
}

#[test]
fn calls_are_logged_without_their_arguments() {
    let server = serve(&[]);
    server.send(&call(LEGACY, "accept", json!({"value": "private"})).through_rmcp());
    let line = server.logged("");
    assert!(
        line.contains(r#"tool="accept""#) && line.contains(r#"outcome="ok""#),
        "{line}"
    );
    assert!(!line.contains("private"), "{line}");
}
