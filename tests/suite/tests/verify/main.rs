//! `toolspec verify`.

mod command;
mod drifts;
mod faults;
mod listing;
mod own_servers;

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;
use toolspec_codegen::emit::tool_definition;
use toolspec_codegen::load::{Project, SourceFile};
use toolspec_suite::{Ran, Run, cli};

const SERVER: &str = env!("CARGO_BIN_EXE_scripted-server");

const READS: &str = "annotations: { readOnlyHint: true }";

/// A spec with these entries under `tools`.
fn spec(tools: &str) -> String {
    format!("toolspec: 1\ntools: {{ {tools} }}\n")
}

/// The script of a server that keeps `spec`, unless it has outputs.
fn script(spec: &str) -> Value {
    let project = Project::from_sources(vec![SourceFile {
        path: "a.yaml".into(),
        relative: "a.yaml".to_owned(),
        text: spec.to_owned(),
    }]);
    let model = project
        .model
        .unwrap_or_else(|| panic!("{spec}: {:?}", project.diagnostics));
    let tools = Vec::from_iter(model.public_tools().map(|it| tool_definition(&model, it)));
    let checks = tools
        .iter()
        .map(|it| (it["name"].as_str().unwrap(), it["inputSchema"].clone()));
    json!({ "checks": checks.collect::<Value>(), "tools": tools, "refusal": "error" })
}

/// A rule of a script's `results`, for the calls that `schema` accepts.
fn when(schema: Value, result: Value) -> Value {
    json!({ "when": schema, "then": result })
}

/// A folder with `specs/a.yaml` and a server's script.
struct Case(TempDir);

impl Case {
    fn new(spec: &str, script: &Value) -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("specs")).unwrap();
        fs::write(folder.path().join("specs/a.yaml"), spec).unwrap();
        fs::write(folder.path().join("script.json"), script.to_string()).unwrap();
        Self(folder)
    }

    fn command(&self, flags: &[&str]) -> Command {
        let mut command = cli();
        command.current_dir(&self.0).arg("verify").args(flags);
        command.args(["--", SERVER, "script.json"]);
        command
    }

    /// With `--format json`.
    fn verify(&self, flags: &[&str]) -> (Ran, Vec<Value>) {
        let ran = self.command(&[flags, &["--format", "json"]].concat()).run();
        let findings = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
        (ran, findings)
    }

    /// The lines of a file that the server wrote.
    fn log(&self, name: &str) -> Vec<Value> {
        let text = fs::read_to_string(self.0.path().join(name)).unwrap_or_default();
        text.lines().flat_map(serde_json::from_str).collect()
    }
}

/// `CODE TOOL` for each finding, with its arguments if it has any.
fn lines(findings: &[Value]) -> Vec<String> {
    let line = |it: &Value| {
        let [code, tool] = ["code", "tool"].map(|key| it[key].as_str().unwrap());
        let arguments = it.get("arguments").map(Value::to_string);
        format!("{code} {tool} {}", arguments.unwrap_or_default())
            .trim()
            .to_owned()
    };
    findings.iter().map(line).collect()
}
