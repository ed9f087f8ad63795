//! The recorded calls of `tests/cases`.

use std::fs;
use std::path::Path;

use serde_json::Value;
use toolspec_core::Number;

/// A call, and its right result.
#[derive(Clone, Debug)]
pub struct Call {
    pub name: String,
    pub arguments: Value,
    /// What the handler gets, or the sorted paths of the problems.
    pub expected: Result<Value, Vec<String>>,
    /// The paths of the old names that are replaced, where the file records them.
    pub renamed: Option<Vec<Value>>,
}

/// Reads a `calls.jsonl` or a `repairs.jsonl`.
pub fn calls(file: &Path) -> Vec<Call> {
    let call = |line: &str| {
        let mut line: Value = serde_json::from_str(line).unwrap();
        Call {
            name: line["name"].as_str().unwrap().to_owned(),
            arguments: line["arguments"].take(),
            renamed: line["renamed"].as_array().cloned(),
            expected: match line["ok"] == true {
                true => Ok(line["gets"].take()),
                false => Err(serde_json::from_value(line["paths"].take()).unwrap()),
            },
        }
    };
    fs::read_to_string(file)
        .unwrap()
        .lines()
        .map(call)
        .collect()
}

/// Equality as JSON Schema has it, in which `1` is `1.0`.
pub fn same_json(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => Number::from(left) == Number::from(right),
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(l, r)| same_json(l, r))
        }
        (Value::Object(left), Value::Object(right)) => {
            let has = |(key, value)| right.get(key).is_some_and(|other| same_json(value, other));
            left.len() == right.len() && left.iter().all(has)
        }
        _ => left == right,
    }
}
