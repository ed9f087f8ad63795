//! A client that can say anything to the fixture server.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde_json::{Value, json};

pub const HANDSHAKE: &str = "2025-11-25";
pub const STATELESS: &str = "2026-07-28";

/// Only so that a server that never answers fails its test.
const PATIENCE: Duration = Duration::from_secs(120);

pub fn command(arguments: &[&str]) -> Command {
    piped(
        Command::new(env!("CARGO_BIN_EXE_fixture-server")),
        arguments,
    )
}

/// The `toolspec` command.
pub fn toolspec(arguments: &[&str]) -> Command {
    piped(toolspec_suite::cli(), arguments)
}

pub fn piped(mut command: Command, arguments: &[&str]) -> Command {
    command.args(arguments);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

/// A process that does not outlive its test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn initialize(revision: &str, capabilities: Value) -> Value {
    let client = json!({ "name": "tests", "version": "0" });
    let params =
        json!({ "protocolVersion": revision, "capabilities": capabilities, "clientInfo": client });
    json!({ "jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params })
}

pub fn call(id: u64, tool: &str, arguments: Value) -> Value {
    let params = json!({ "name": tool, "arguments": arguments });
    json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params })
}

/// The first block of a response's content.
pub fn text(response: &Value) -> &str {
    let text = response["result"]["content"][0]["text"].as_str();
    text.unwrap_or_else(|| panic!("no text in {response}"))
}

/// The code of a response that is a tool error.
pub fn code(response: &Value) -> &str {
    assert_eq!(response["result"]["isError"], true, "{response}");
    response["result"]["_meta"]["toolspec/error"]["code"]
        .as_str()
        .unwrap()
}

pub struct Client {
    pub process: Process,
    /// The answer to `initialize`.
    pub greeting: Value,
    input: Option<ChildStdin>,
    output: Receiver<String>,
    log: JoinHandle<String>,
    log_lines: Receiver<String>,
    /// What goes in the `_meta` of each request.
    meta: Value,
    last_id: u64,
}

impl Client {
    pub fn start(arguments: &[&str]) -> Self {
        Self::speaking(HANDSHAKE, json!({}), arguments)
    }

    pub fn speaking(revision: &str, capabilities: Value, arguments: &[&str]) -> Self {
        Self::of(&mut command(arguments), revision, capabilities)
    }

    pub fn of(server: &mut Command, revision: &str, capabilities: Value) -> Self {
        let mut client = Self::spawn(server);
        if revision == STATELESS {
            client.meta = json!({
                "io.modelcontextprotocol/protocolVersion": revision,
                "io.modelcontextprotocol/clientCapabilities": capabilities,
            });
        } else {
            client.send(&initialize(revision, capabilities));
            client.greeting = client.receive();
            client.notify("notifications/initialized", json!({}));
        }
        client
    }

    /// A client that has said nothing yet.
    pub fn silent(arguments: &[&str]) -> Self {
        Self::spawn(&mut command(arguments))
    }

    fn spawn(server: &mut Command) -> Self {
        let mut child = server.spawn().unwrap();
        let (sender, output) = mpsc::channel();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        thread::spawn(move || {
            stdout
                .lines()
                .try_for_each(|line| sender.send(line.unwrap()))
        });
        let mut stderr = BufReader::new(child.stderr.take().unwrap());
        let (sender, log_lines) = mpsc::channel();
        let log = thread::spawn(move || {
            let (mut log, mut line) = (String::new(), String::new());
            while stderr.read_line(&mut line).unwrap() > 0 {
                log += &line;
                let _ = sender.send(std::mem::take(&mut line));
            }
            log
        });
        Self {
            input: child.stdin.take(),
            process: Process(child),
            greeting: Value::Null,
            output,
            log,
            log_lines,
            meta: json!({}),
            last_id: 1000,
        }
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.input
            .as_mut()
            .unwrap()
            .write_all(bytes.as_ref())
            .unwrap();
    }

    pub fn send(&mut self, message: &Value) {
        self.write(format!("{message}\n"));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    /// Sends a request, and returns its id.
    pub fn begin(&mut self, method: &str, mut params: Value) -> u64 {
        self.last_id += 1;
        for (key, value) in self.meta.as_object().unwrap() {
            params["_meta"][key] = value.clone();
        }
        self.send(
            &json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params }),
        );
        self.last_id
    }

    pub fn begin_call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.begin(
            "tools/call",
            json!({ "name": tool, "arguments": arguments }),
        )
    }

    pub fn receive(&mut self) -> Value {
        self.next().expect("the server closed its output")
    }

    /// The next message, which must answer `id`.
    pub fn answer(&mut self, id: u64) -> Value {
        let response = self.receive();
        assert_eq!(response["id"], id, "{response}");
        response
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        self.answer(id)
    }

    pub fn call(&mut self, tool: &str, arguments: Value) -> Value {
        let id = self.begin_call(tool, arguments);
        self.answer(id)
    }

    /// What handlers have noted, once there are `count` things.
    pub fn events(&mut self, count: usize) -> String {
        text(&self.call("events", json!({ "count": count }))).to_owned()
    }

    /// Waits for a line of the log that holds `text`.
    pub fn await_log(&self, text: &str) {
        let mut lines = std::iter::from_fn(|| self.log_lines.recv_timeout(PATIENCE).ok());
        assert!(
            lines.any(|line| line.contains(text)),
            "{text} was not logged"
        );
    }

    /// Also shows that no other message was waiting.
    pub fn assert_works(&mut self) {
        let response = self.call("echo", json!({ "text": "ok" }));
        assert_eq!(text(&response), r#"{"text":"ok"}"#);
    }

    /// Ends the input, then [waits](Self::wait).
    pub fn finish(mut self) -> (Vec<Value>, String) {
        self.input = None;
        self.wait()
    }

    /// The remaining messages and the log of a server that exits successfully.
    pub fn wait(mut self) -> (Vec<Value>, String) {
        let rest = std::iter::from_fn(|| self.next()).collect();
        let status = self.process.0.wait().unwrap();
        let log = self.log.join().unwrap();
        assert!(status.success(), "{status}: {log}");
        (rest, log)
    }

    fn next(&mut self) -> Option<Value> {
        let line = self.receive_line()?;
        Some(serde_json::from_str(&line).unwrap_or_else(|_| panic!("not JSON: {line}")))
    }

    pub fn receive_line(&mut self) -> Option<String> {
        match self.output.recv_timeout(PATIENCE) {
            Ok(line) => Some(line),
            Err(RecvTimeoutError::Disconnected) => None,
            Err(RecvTimeoutError::Timeout) => panic!("the server says nothing"),
        }
    }
}
