//! From bytes to arguments with serde, and no checks.

use bench_peers::{Search, Update};
use serde::Serialize;
use serde::de::DeserializeOwned;

#[path = "../../../worker.rs"]
mod worker;

fn parse<T: DeserializeOwned + Serialize>(count: usize, json: &[u8]) -> Option<String> {
    // Faster than `from_slice`, which checks each string for UTF-8 by itself.
    let value: T = worker::repeat(count, json, |json| {
        serde_json::from_str(str::from_utf8(json).ok()?).ok()
    })?;
    serde_json::to_string(&value).ok()
}

fn main() {
    worker::serve(|tool, count, json| match tool {
        "web_search" => parse::<Search>(count, json),
        _ => parse::<Update>(count, json),
    });
}
