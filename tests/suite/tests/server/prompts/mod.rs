//! Prompts, resources, completions and subscriptions, over stdio and in process.

mod handlers;
mod served;
mod whole;
mod written;

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::client::{Client, piped, toolspec};

/// The server of `specs`, compiled as `name` and with no Cargo.
fn both_ways(name: &str, specs: &Path, revision: &str, flags: &[&str]) -> [Client; 2] {
    let compiled = Command::new(env!("CARGO_BIN_EXE_prompts-server"));
    let loaded = toolspec(&["serve", specs.to_str().unwrap()]);
    [piped(compiled, &[name, "serve"]), loaded]
        .map(|mut server| Client::of(server.args(flags), revision, json!({})))
}

fn get(client: &mut Client, name: &str, arguments: Value) -> Value {
    client.request(
        "prompts/get",
        json!({ "name": name, "arguments": arguments }),
    )
}

fn read(client: &mut Client, uri: &str) -> Value {
    client.request("resources/read", json!({ "uri": uri }))
}
