//! `toolspec serve` on a spec that a test writes, with an upstream of its own.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::upstream::{Request, Upstream};
use crate::client::{Client, HANDSHAKE, code, text, toolspec};

pub const SECRET: &str = "s3cret/+ \"tökén\"=";

const ENV: &str = "toolspec: 1
env:
  URL: { description: Where the API is. }
  SECRET: { description: A secret., secret: true }
  UNSET: { description: Nothing., optional: true }
";
const SERVICE: &str = "services: { api: { url: '{env.URL}' } }\n";

/// A folder with `specs/`. The spec gets the variables `URL`, `SECRET` and `UNSET`, and a service
/// unless it has its own.
pub fn project(spec: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let service = if spec.contains("services:") {
        ""
    } else {
        SERVICE
    };
    fs::create_dir(folder.path().join("specs")).unwrap();
    fs::write(
        folder.path().join("specs/a.yaml"),
        [ENV, service, spec].concat(),
    )
    .unwrap();
    folder
}

/// Sets the variables of a [`project`], and keeps requests from any proxy of the machine's.
pub fn with_env(mut command: Command, url: &str) -> Command {
    command.envs([
        ("URL", url),
        ("SECRET", SECRET),
        ("NO_PROXY", "*"),
        ("no_proxy", "*"),
    ]);
    command
}

pub struct Served {
    pub client: Client,
    pub upstream: Upstream,
    pub folder: TempDir,
}

impl Served {
    pub fn start(spec: &str) -> Self {
        Self::start_with(spec, |_, _| {})
    }

    pub fn start_with(spec: &str, adjust: impl FnOnce(&mut Command, &Upstream)) -> Self {
        let (folder, upstream) = (project(spec), Upstream::start());
        let mut command = with_env(toolspec(&["check"]), &upstream.url());
        let checked = command.current_dir(&folder).output().unwrap();
        assert!(
            checked.status.success(),
            "{}",
            String::from_utf8_lossy(&[checked.stdout, checked.stderr].concat())
        );
        let mut command = with_env(toolspec(&["serve"]), &upstream.url());
        adjust(command.arg(folder.path().join("specs")), &upstream);
        Self {
            client: Client::of(&mut command, HANDSHAKE, json!({})),
            upstream,
            folder,
        }
    }

    /// The result of a call that succeeds.
    #[track_caller]
    pub fn result(&mut self, tool: &str, arguments: Value) -> Value {
        let mut response = self.client.call(tool, arguments);
        assert_eq!(response["result"]["isError"], false, "{response}");
        response["result"].take()
    }

    #[track_caller]
    pub fn output(&mut self, tool: &str, arguments: Value) -> Value {
        self.result(tool, arguments)["structuredContent"].take()
    }

    #[track_caller]
    pub fn text(&mut self, tool: &str, arguments: Value) -> String {
        let result = self.result(tool, arguments);
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }

    /// The one request that a call makes.
    #[track_caller]
    pub fn request(&mut self, tool: &str, arguments: Value) -> Request {
        self.result(tool, arguments);
        self.upstream.request()
    }

    /// Asserts that a call fails with `wanted`, saying `says`, and gives the error's `_meta`.
    #[track_caller]
    pub fn fails(&mut self, tool: &str, arguments: Value, wanted: &str, says: &str) -> Value {
        let mut response = self.client.call(tool, arguments);
        assert_eq!(code(&response), wanted, "{response}");
        assert!(text(&response).contains(says), "{response}");
        response["result"]["_meta"]["toolspec/error"].take()
    }

    /// Asserts that a call is refused at `path`, and sends nothing.
    #[track_caller]
    pub fn refuses(&mut self, tool: &str, arguments: Value, path: &str) {
        let response = self.client.call(tool, arguments);
        assert_eq!(code(&response), "invalid_arguments", "{response}");
        assert_eq!(
            response["result"]["_meta"]["toolspec/issues"][0]["path"],
            path
        );
        assert!(self.upstream.requests().is_empty());
    }
}
