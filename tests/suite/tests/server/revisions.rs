//! Each revision gets the fields that it defines, and no others.

use serde_json::{Value, json};

use crate::client::{Client, HANDSHAKE, STATELESS, call, initialize, text};

fn keys(object: &Value) -> String {
    let mut keys: Vec<_> = object.as_object().unwrap().keys().cloned().collect();
    keys.sort();
    keys.join(" ")
}

#[test]
fn a_listing_has_the_fields_of_its_revision() {
    let newest = "_meta annotations description icons inputSchema name outputSchema title";
    for (revision, listing, tool) in [
        ("2024-11-05", "tools", "description inputSchema name"),
        (
            "2025-03-26",
            "tools",
            "annotations description inputSchema name",
        ),
        (
            "2025-06-18",
            "tools",
            "_meta annotations description inputSchema name outputSchema title",
        ),
        (HANDSHAKE, "tools", newest),
        (STATELESS, "_meta cacheScope resultType tools ttlMs", newest),
    ] {
        let mut client = Client::speaking(revision, json!({}), &[]);
        let result = client.request("tools/list", json!({}))["result"].take();
        assert_eq!(
            (&*keys(&result), &*keys(&result["tools"][0])),
            (listing, tool)
        );
        let names = result["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| &tool["name"]);
        assert_eq!(
            names.take(3).collect::<Vec<_>>(),
            ["echo", "accept", "hold"]
        );
        assert_eq!(client.request("tools/list", json!({}))["result"], result);
        assert_eq!(
            client.request("tools/list", json!({ "cursor": "2" }))["error"]["code"],
            -32602
        );
    }
}

#[test]
fn a_result_has_the_fields_and_the_kinds_of_content_of_its_revision() {
    let every_kind = "text image audio resource resource resource_link";
    for (revision, fields, kinds) in [
        (
            "2024-11-05",
            "content isError",
            "text image resource resource resource text",
        ),
        (
            "2025-03-26",
            "content isError",
            "text image audio resource resource text",
        ),
        (
            "2025-06-18",
            "content isError structuredContent",
            every_kind,
        ),
        (
            STATELESS,
            "_meta content isError resultType structuredContent",
            every_kind,
        ),
    ] {
        let result =
            Client::speaking(revision, json!({}), &[]).call("media", json!({}))["result"].take();
        let blocks = result["content"].as_array().unwrap().iter();
        let sent: Vec<_> = blocks
            .map(|block| block["type"].as_str().unwrap())
            .collect();
        assert_eq!((&*keys(&result), &*sent.join(" ")), (fields, kinds));
    }
}

#[test]
fn progress_had_no_message_at_first() {
    let mut client = Client::speaking("2024-11-05", json!({}), &[]);
    let params =
        json!({ "name": "count", "arguments": { "steps": [1] }, "_meta": { "progressToken": 1 } });
    client.begin("tools/call", params);
    assert_eq!(
        keys(&client.receive()["params"]),
        "progress progressToken total"
    );
}

#[test]
fn the_handshake_settles_on_a_revision() {
    for (asked, agreed, server) in [
        ("2025-03-26", "2025-03-26", "name version"),
        ("2025-06-18", "2025-06-18", "name title version"),
        ("1999-01-01", HANDSHAKE, "name title version"),
    ] {
        let mut client = Client::speaking(asked, json!({}), &[]);
        let result = client.greeting["result"].take();
        assert_eq!(
            (&result["protocolVersion"], &*keys(&result["serverInfo"])),
            (&json!(agreed), server)
        );
        assert_eq!(result["capabilities"], json!({ "tools": {} }));
        assert_eq!(
            result["instructions"],
            "Each tool misbehaves in its own way."
        );
        client.assert_works();
    }
}

#[test]
fn a_handshake_never_settles_on_the_revision_that_has_none() {
    let mut client = Client::silent(&[]);
    client.send(&initialize(STATELESS, json!({})));
    assert_eq!(client.receive()["result"]["protocolVersion"], HANDSHAKE);
}

#[test]
fn a_handshake_does_not_stand_in_for_the_meta_that_discovery_requires() {
    let mut client = Client::speaking(HANDSHAKE, json!({}), &[]);
    let mut meta = json!({ "io.modelcontextprotocol/protocolVersion": HANDSHAKE });
    let refused = client.request("server/discover", json!({ "_meta": meta }));
    assert_eq!(refused["error"]["code"], -32602);

    meta["io.modelcontextprotocol/clientCapabilities"] = json!({});
    let result = client.request("server/discover", json!({ "_meta": meta }))["result"].take();
    assert_eq!(
        result["capabilities"],
        client.greeting["result"]["capabilities"]
    );
    assert_eq!(
        result["instructions"],
        client.greeting["result"]["instructions"]
    );
}

#[test]
fn with_no_handshake_every_request_names_a_revision_and_every_result_the_server() {
    let mut client = Client::speaking(STATELESS, json!({}), &[]);
    let discovered = client.request("server/discover", json!({}));
    let versions = json!([
        "2024-11-05",
        "2025-03-26",
        "2025-06-18",
        HANDSHAKE,
        STATELESS
    ]);
    assert_eq!(discovered["result"]["supportedVersions"], versions);
    let server = json!({ "name": "fixture", "title": "Fixture", "version": "1.2.3" });
    for result in [
        discovered,
        client.call("media", json!({})),
        client.call("echo", json!({})),
    ] {
        assert_eq!(
            result["result"]["_meta"]["io.modelcontextprotocol/serverInfo"],
            server
        );
    }

    let mut request = call(1, "media", json!({}));
    client.send(&request);
    assert_eq!(client.answer(1)["error"]["code"], -32602);
    request["params"]["_meta"] = json!({ "io.modelcontextprotocol/protocolVersion": "2999-01-01" });
    client.send(&request);
    assert_eq!(client.answer(1)["error"]["code"], -32022);
}

#[test]
fn the_revision_without_ping_has_none_first_or_later() {
    let mut client = Client::speaking(STATELESS, json!({}), &[]);
    for _ in 0..2 {
        assert_eq!(client.request("ping", json!({}))["error"]["code"], -32601);
        client.assert_works();
    }
}

#[test]
fn the_one_revision_with_batches_gets_its_answers_together() {
    let mut client = Client::speaking("2025-03-26", json!({}), &[]);
    let cancel = json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": 3 } });
    let ping = json!({ "jsonrpc": "2.0", "id": 2, "method": "ping" });
    let held = call(3, "hold", json!({ "by": "awaiting" }));
    client.send(&json!([
        call(1, "accept", json!({ "value": 1 })),
        ping,
        held,
        cancel,
        "junk"
    ]));
    let mut answers = client.receive().as_array().unwrap().clone();
    answers.sort_by_key(|answer| answer["id"].as_u64());
    assert_eq!(answers.len(), 3);
    assert_eq!(answers[0]["error"]["code"], -32600);
    assert_eq!(
        (text(&answers[1]), &answers[2]["result"]),
        ("accepted", &json!({}))
    );
    client.send(&json!([cancel]));
    client.assert_works();
}
