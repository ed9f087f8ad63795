//! From bytes to arguments through a `Value`, checked against a file of schemas by tool name.

use std::collections::HashMap;
use std::error::Error;

use bench_peers::{Search, Update};
use jsonschema::{Validator, validator_for};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

#[path = "../../../worker.rs"]
mod worker;

fn parse<T: DeserializeOwned + Serialize>(
    schema: &Validator,
    count: usize,
    json: &[u8],
) -> Option<String> {
    let value: T = worker::repeat(count, json, |json| {
        let value: Value = serde_json::from_str(str::from_utf8(json).ok()?).ok()?;
        schema
            .is_valid(&value)
            .then(|| serde_json::from_value(value).ok())?
    })?;
    serde_json::to_string(&value).ok()
}

fn main() -> Result<(), Box<dyn Error>> {
    let file = std::env::args_os()
        .nth(1)
        .ok_or("usage: jsonschema-checks SCHEMAS")?;
    let schemas: HashMap<String, Value> = serde_json::from_slice(&std::fs::read(file)?)?;
    let search = validator_for(&schemas["web_search"])?;
    let update = validator_for(&schemas["update_tickets"])?;
    worker::serve(|tool, count, json| match tool {
        "web_search" => parse::<Search>(&search, count, json),
        _ => parse::<Update>(&update, count, json),
    });
    Ok(())
}
