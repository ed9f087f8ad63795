//! From bytes to checked arguments. With `--no-pattern`, every check but the pattern.

use toolspec::{SpecType, serde_json};

#[path = "../../../worker.rs"]
mod worker;

mod tools {
    toolspec::include_tools!();
}

fn parse<T: SpecType>(count: usize, json: &[u8]) -> Option<String> {
    let value = worker::repeat(count, json, |json| T::from_json(json).ok())?;
    serde_json::to_string(&value).ok()
}

fn main() {
    let pattern = !std::env::args().any(|argument| argument == "--no-pattern");
    worker::serve(|tool, count, json| match tool {
        "web_search" => parse::<tools::WebSearchArgs>(count, json),
        _ if pattern => parse::<tools::Update>(count, json),
        _ => parse::<tools::UpdateWithoutPattern>(count, json),
    });
}
