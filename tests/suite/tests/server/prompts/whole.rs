//! The exchanges of `tests/cases/whole`.

use serde_json::{Value, json};
use toolspec_suite::cases;

use super::both_ways;
use crate::client::HANDSHAKE;

/// Objects may have more keys than are expected, and lists are whole.
fn has(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (_, Value::Object(members)) => members.iter().all(|(key, it)| has(&found[key], it)),
        (Value::Array(found), Value::Array(items)) => {
            found.len() == items.len() && found.iter().zip(items).all(|(a, b)| has(a, b))
        }
        _ => found == expected,
    }
}

#[test]
fn every_exchange_gets_its_result() {
    let text = std::fs::read_to_string(cases("whole/exchanges.yaml")).unwrap();
    let exchanges: Vec<Value> = serde_saphyr::from_str(&text).unwrap();
    for mut client in both_ways("whole", &cases("whole/specs"), HANDSHAKE, &[]) {
        for exchange in &exchanges {
            let params = exchange.get("params").cloned().unwrap_or(json!({}));
            let answer = client.request(exchange["method"].as_str().unwrap(), params);
            let expected = match exchange.get("error") {
                Some(code) => json!({ "error": { "code": code } }),
                None => json!({ "result": exchange["result"] }),
            };
            assert!(has(&answer, &expected), "{exchange}\n{answer}");
        }
    }
}
