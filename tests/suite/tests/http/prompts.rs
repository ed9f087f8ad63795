//! Prompts and resources over HTTP: their scopes, their headers and their subscriptions.

use std::process::Command;

use jsonwebtoken::Algorithm;
use serde_json::json;

use crate::client::{LEGACY, MODERN, Request, Running, initialize, request, rpc};
use crate::issuer::{Issuer, Key, RESOURCE};
use crate::scopes::{challenge, supported};
use crate::sessions::open;

fn library(flags: &[&str]) -> Running {
    let mut command = Command::new(env!("CARGO_BIN_EXE_prompts-server"));
    command
        .args(["library", "serve", "--http", "0"])
        .args(flags);
    Running::start(command.env_remove("TOOLSPEC_BEARER_TOKEN"))
}

fn read(uri: &str) -> Request {
    rpc(MODERN, "resources/read", json!({ "uri": uri })).header("mcp-name", uri)
}

#[test]
fn every_way_to_a_resource_asks_for_its_scopes() {
    let key = Key::new("a", Algorithm::EdDSA, 1);
    let issuer = Issuer::start(&[&key]);
    let server = library(&["--oauth-issuer", &issuer.url, "--oauth-resource", RESOURCE]);
    assert_eq!(supported(&server), json!(["staff"]));
    let uri = "ledger://all";
    assert_eq!(challenge(&server, &read(uri)), "401 staff");

    let owner = json!({ "type": "ref/resource", "uri": "ledger://{part}" });
    for request in [
        read(uri),
        rpc(MODERN, "prompts/get", json!({ "name": "audit" })),
        rpc(
            MODERN,
            "prompts/get",
            json!({ "name": "show", "arguments": { "uri": uri } }),
        ),
        rpc(
            MODERN,
            "completion/complete",
            json!({ "ref": owner, "argument": { "name": "part", "value": "" } }),
        ),
        rpc(
            MODERN,
            "subscriptions/listen",
            json!({ "notifications": { "resourceSubscriptions": [uri] } }),
        ),
        rpc(LEGACY, "resources/subscribe", json!({ "uri": uri })),
    ] {
        for (scope, expected) in [("other", "403 staff"), ("staff", "200")] {
            let token = key.sign(&issuer.claims(&json!({ "scope": scope })));
            assert_eq!(
                challenge(&server, &request.clone().bearer(&token)),
                expected
            );
        }
    }
}

#[test]
fn the_name_header_must_repeat_the_name_or_the_uri() {
    let server = library(&[]);
    let get = rpc(MODERN, "prompts/get", json!({ "name": "audit" }));
    for request in [get, read("books://newest")] {
        assert_eq!(server.send(&request).status, 200);
        assert_eq!(
            server.send(&request.clone().without("mcp-name")).status,
            400
        );
        assert_eq!(
            server.send(&request.header("mcp-name", "other")).status,
            400
        );
    }
}

#[test]
fn a_handshake_client_can_subscribe_only_within_a_session() {
    let subscribe = rpc(
        LEGACY,
        "resources/subscribe",
        json!({ "uri": "books://newest" }),
    );
    let offered = |server: &Running| {
        server.send(&initialize(LEGACY)).result()["capabilities"]["resources"].take()
    };

    let server = library(&[]);
    assert_eq!(offered(&server), json!({}));
    let refused = server.send(&subscribe).message();
    assert!(
        refused["error"]["message"]
            .as_str()
            .unwrap()
            .contains("--sessions")
    );

    let server = library(&["--sessions", "2"]);
    assert_eq!(offered(&server), json!({ "subscribe": true }));
    let session = open(&server).unwrap();
    assert_eq!(
        server
            .send(&subscribe.header("mcp-session-id", &session))
            .result(),
        json!({})
    );
    assert_eq!(
        server
            .send(&request("GET /mcp").header("mcp-session-id", &session))
            .status,
        200
    );
}
