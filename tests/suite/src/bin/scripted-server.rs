//! A server over stdio for `toolspec verify` to test, with no toolspec in it: `scripted-server FILE`.
//!
//! The file is JSON with MCP's lists, and these keys:
//!
//! | Key | Holds |
//! |---|---|
//! | `checks` | by tool, the schema that its arguments are held to, if any |
//! | `refusal` | how they are refused: `error` for -32602, `issues`, or else as a plain `isError` |
//! | `results` | by tool, `[{"when": SCHEMA, "then": RESULT}]`; a result may also be one of the faults in [`main`] |
//! | `once` | whether it refuses to start a second time |
//!
//! Beside the file, `calls` gets each call and `pids` each process id.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::{env, process, thread};

use serde_json::{Value, json};

fn main() -> io::Result<()> {
    let file = env::args().nth(1).expect("a file");
    let script: Value = serde_json::from_slice(&fs::read(&file)?)?;
    let [calls, pids] = ["calls", "pids"].map(|name| Path::new(&file).with_file_name(name));
    if script["once"] == true && pids.exists() {
        return Ok(());
    }
    append(&pids, process::id().into())?;
    for line in io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let (Some(id), Some(method)) = (request.get("id"), request["method"].as_str()) else {
            continue;
        };
        let (key, value) = match method {
            "initialize" => ("result", greeting()),
            "tools/call" => {
                append(&calls, request["params"].clone())?;
                call(&script, &request["params"])
            }
            _ => ("result", lists(&script)),
        };
        match value.as_str() {
            Some("hang") => loop {
                thread::park();
            },
            Some("exit") => process::exit(3),
            Some("noise") => println!("\u{1b}[2J{{\"jsonrpc\":"),
            _ => println!("{}", json!({ "jsonrpc": "2.0", "id": id, key: value })),
        }
    }
    Ok(())
}

fn append(path: &Path, line: Value) -> io::Result<()> {
    let mut file = File::options().create(true).append(true).open(path)?;
    file.write_all(format!("{line}\n").as_bytes())
}

fn greeting() -> Value {
    json!({
        "protocolVersion": "2025-11-25",
        "capabilities": { "tools": {}, "prompts": {}, "resources": {} },
    })
}

fn lists(script: &Value) -> Value {
    let list = |key| (key, script.get(key).cloned().unwrap_or(json!([])));
    let keys = ["tools", "prompts", "resources", "resourceTemplates"];
    keys.into_iter().map(list).collect()
}

fn call(script: &Value, params: &Value) -> (&'static str, Value) {
    let (name, arguments) = (params["name"].as_str().unwrap(), &params["arguments"]);
    let checks = script["checks"].get(name).map(validator);
    if let Some(Err(error)) = checks.as_ref().map(|it| it.validate(arguments)) {
        let mut result = json!({ "isError": true, "content": [] });
        if script["refusal"] == "error" {
            return (
                "error",
                json!({ "code": -32602, "message": error.to_string() }),
            );
        } else if script["refusal"] == "issues" {
            let (path, code) = (error.instance_path().to_string(), error.kind().keyword());
            let issue = json!({ "path": path, "code": code, "message": error.to_string() });
            result["_meta"] = json!({ "toolspec/issues": [issue] });
        }
        return ("result", result);
    }
    let mut rules = script["results"][name].as_array().into_iter().flatten();
    let rule = rules.find(|it| validator(&it["when"]).is_valid(arguments));
    let plain = json!({ "content": [] });
    ("result", rule.map_or(plain, |it| it["then"].clone()))
}

fn validator(schema: &Value) -> jsonschema::Validator {
    let options = jsonschema::options().should_validate_formats(true);
    options.build(schema).unwrap()
}
