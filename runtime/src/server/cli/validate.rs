//! `validate`: recorded calls, checked against today's spec.

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;
use tokio::io::AsyncRead;
use toolspec_core::Repair;
use toolspec_core::split::members;

use super::{Status, status};
use crate::refusal::Refusal;
use crate::server::Server;
use crate::server::stdio::lines::{Line, Lines};

pub async fn run(server: &Server, file: Option<&PathBuf>) -> Status {
    let input: Box<dyn AsyncRead + Send + Unpin> = match file.filter(|path| path.as_os_str() != "-")
    {
        Some(path) => Box::new(
            tokio::fs::File::open(path)
                .await
                .map_err(|error| format!("cannot read {}: {error}", path.display()))?,
        ),
        None => Box::new(tokio::io::stdin()),
    };
    let mut lines = Lines::new(input, server.0.limits);
    let mut all_valid = true;
    while let Some(line) = lines.next().await? {
        let mut repairs = Vec::new();
        let verdict = match line {
            Line::Whole { text, .. } => check(server, text, &mut repairs),
            Line::Refused { cause, .. } => Err(invalid_call(&cause)),
        };
        all_valid &= verdict.is_ok();
        let verdict = match verdict {
            Ok(arguments) => format!(r#""ok":true,"arguments":{arguments}"#),
            Err(refusal) => format!(r#""ok":false,"issues":{}"#, json!(refusal.issues())),
        };
        match &*repairs {
            [] => writeln!(io::stdout(), "{{{verdict}}}")?,
            repairs => writeln!(
                io::stdout(),
                r#"{{{verdict},"repairs":{}}}"#,
                json!(repairs)
            )?,
        }
    }
    Ok(status(all_valid))
}

/// The arguments that the handler would get.
fn check(server: &Server, line: &[u8], repairs: &mut Vec<Repair>) -> Result<String, Refusal> {
    let line = str::from_utf8(line)
        .map_err(|error| invalid_call(&format!("the line is not UTF-8: {error}")))?;
    let [name, arguments] = members(line, ["name", "arguments"])
        .map_err(|error| invalid_call(&format!("the line cannot be read as JSON: {error}")))?
        .ok_or_else(|| invalid_call("the line is not a JSON object"))?;
    let name: String = name
        .and_then(|name| serde_json::from_str(name).ok())
        .ok_or_else(|| invalid_call(r#"the call needs a "name" that is a string"#))?;
    let tool = (server.0.catalog.find(&name))
        .map_err(|unknown| Refusal::at("$", "unknown_tool", unknown))?;
    let mut arguments = match arguments {
        None | Some("null") => b"{}".to_vec(),
        Some(json) => json.into(),
    };
    let normalized = server.0.pipeline.normalize(tool, &mut arguments);
    *repairs = normalized.repairs;
    (normalized.refusal.map(Refusal::new))
        .map_or_else(|| (tool.0.validate)(&tool.0.input, &arguments), Err)
}

fn invalid_call(message: &str) -> Refusal {
    Refusal::at("$", "invalid_call", message)
}
