//! The examples of `docs/prompts.md`, which `build.rs` gathers.

use std::sync::Arc;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream, Lines};
use toolspec::{Identity, Server, ServerInfo};

use crate::client::{HANDSHAKE, initialize};

mod tools {
    toolspec::include_tools!("prompts_page");
}
mod library {
    toolspec::include_tools!("library");
}

include!(concat!(env!("OUT_DIR"), "/prompts_page.rs"));

fn notes(count: usize) -> Server {
    let notes = (0..count).map(|at| (format!("n{at}"), format!("Note {at}.")));
    tools::server(Notes(Mutex::new(notes.collect())))
}

/// A client of a server in this process.
struct Peer(DuplexStream, Lines<BufReader<DuplexStream>>);

impl Peer {
    async fn of(server: Server) -> Self {
        let ((input, requests), (output, answers)) =
            (tokio::io::duplex(4096), tokio::io::duplex(4096));
        tokio::spawn(async move { server.serve_streams(input, output).await });
        let mut peer = Self(requests, BufReader::new(answers).lines());
        peer.request(
            "initialize",
            initialize(HANDSHAKE, json!({}))["params"].take(),
        )
        .await;
        peer
    }

    async fn request(&mut self, method: &str, params: Value) -> Value {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        self.0
            .write_all(format!("{request}\n").as_bytes())
            .await
            .unwrap();
        self.receive().await
    }

    async fn receive(&mut self) -> Value {
        serde_json::from_str(&self.1.next_line().await.unwrap().unwrap()).unwrap()
    }
}

fn completing(value: &str) -> Value {
    let owner = json!({ "type": "ref/resource", "uri": "notes://{name}" });
    json!({ "ref": owner, "argument": { "name": "name", "value": value } })
}

#[tokio::test]
async fn handlers_answer_in_a_server_that_took_them_from_another() {
    let (first, cx) = (notes(1), Context::default());
    let server = Server::new(ServerInfo::new("other", "1"), []).unwrap();
    let server =
        (server.with_prompts(first.prompts().to_vec())).with_resources(first.resources().to_vec());

    let messages = server
        .get_prompt("review", json!({ "name": "n0" }), &cx)
        .await;
    assert_eq!(
        json!(messages.unwrap())[1]["content"]["resource"]["text"],
        "Note 0."
    );
    assert_eq!(
        server
            .read_resource("notes://n0", &cx)
            .await
            .unwrap()
            .text(),
        "Note 0."
    );
    assert_eq!(
        server
            .read_resource("notes://n1", &cx)
            .await
            .unwrap_err()
            .code(),
        "not_found"
    );
}

#[tokio::test]
async fn at_most_a_hundred_suggestions_are_sent() {
    let mut peer = Peer::of(notes(150)).await;
    let all = &peer.request("completion/complete", completing("N")).await["result"]["completion"];
    assert_eq!(all["values"].as_array().unwrap().len(), 100);
    assert_eq!(
        (&all["total"], &all["hasMore"]),
        (&json!(150), &json!(true))
    );
    let one = &peer.request("completion/complete", completing("n99")).await["result"]["completion"];
    assert_eq!(
        one,
        &json!({ "values": ["n99"], "total": 1, "hasMore": false })
    );
}

#[tokio::test]
async fn a_handler_tells_the_subscribers_on_another_connection() {
    let server = notes(0);
    let mut peer = Peer::of(server.clone()).await;
    peer.request("resources/subscribe", json!({ "uri": "notes://b" }))
        .await;
    assert_eq!(server.subscribed_uris(), ["notes://b"]);
    for name in ["a", "b"] {
        server
            .call("save_note", json!({ "name": name, "text": "" }))
            .await
            .unwrap();
    }
    assert_eq!(peer.receive().await["params"]["uri"], "notes://b");
}

#[tokio::test]
async fn a_hook_sees_every_request_and_may_refuse_it() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let notebook = Arc::clone(&seen);
    let server = notes(1).hook(move |call| {
        notebook
            .lock()
            .unwrap()
            .push(format!("{} {}", call.method(), call.tool()));
        async move {
            match call.method() {
                "resources/subscribe" => Err(ToolError::new("forbidden", "No.")),
                _ => call.run().await,
            }
        }
    });
    let mut peer = Peer::of(server.clone()).await;
    peer.request(
        "prompts/get",
        json!({ "name": "review", "arguments": { "name": "n0" } }),
    )
    .await;
    peer.request("completion/complete", completing("")).await;
    let refused = peer
        .request("resources/subscribe", json!({ "uri": "notes://n0" }))
        .await;
    assert_eq!(refused["error"]["data"]["code"], "forbidden");
    assert!(server.subscribed_uris().is_empty());
    assert_eq!(
        *seen.lock().unwrap(),
        [
            "prompts/get review",
            "resources/read note",
            "completion/complete note",
            "resources/subscribe note"
        ]
    );
}

#[tokio::test]
async fn embedding_a_resource_needs_its_scopes() {
    let server = library::server(());
    for (scopes, code) in [(["staff"], None), (["other"], Some("insufficient_scope"))] {
        let cx = Context::default().with_identity(Identity::new("reader").with_scopes(scopes));
        let got = server.get_prompt("audit", json!({}), &cx).await;
        assert_eq!(got.as_ref().err().map(ToolError::code), code);
    }
}
