//! A server to test, and an HTTP client plain enough to send it anything.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

pub const LEGACY: &str = "2025-11-25";
pub const MODERN: &str = "2026-07-28";

/// Only a test that is failing waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The fixture as a process, killed on drop.
pub struct Running {
    pub address: SocketAddr,
    pub process: Child,
    log: Receiver<String>,
}

pub fn command(flags: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fixture-server"));
    command
        .args(["serve", "--http"])
        .args(flags)
        .env_remove("TOOLSPEC_BEARER_TOKEN");
    command.stdin(Stdio::null()).stdout(Stdio::null());
    command
}

pub fn serve(flags: &[&str]) -> Running {
    Running::start(command(&["127.0.0.1:0"]).args(flags))
}

/// What a server says when it refuses to start.
pub fn usage_error(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stderr.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let first = lines.next().unwrap();
        let (sender, log) = mpsc::channel();
        thread::spawn(move || lines.try_for_each(|line| sender.send(line)));
        let mut running = Self::announced(process, &first);
        running.log = log;
        running
    }

    /// A server whose log began with `first`, and is read no further.
    pub fn announced(process: Child, first: &str) -> Self {
        let url = first.split_once("http://").expect(first).1;
        Self {
            address: url.trim_end_matches("/mcp").parse().unwrap(),
            process,
            log: mpsc::channel().1,
        }
    }

    /// The next line of the log that holds `text`.
    pub fn logged(&self, text: &str) -> String {
        let mut lines = std::iter::from_fn(|| self.log.recv_timeout(PATIENCE).ok());
        lines
            .find(|line| line.contains(text))
            .unwrap_or_else(|| panic!("{text} was not logged"))
    }

    pub fn send(&self, request: &Request) -> Response {
        request.send(self.address)
    }

    /// Waits until handlers have noted `count` events, and lists them.
    pub fn events(&self, count: usize) -> String {
        self.send(&call(MODERN, "events", json!({"count": count})))
            .text()
    }

    pub fn assert_healthy(&self) {
        let response = self.send(&call(MODERN, "accept", json!({"value": 1})));
        assert_eq!(response.text(), "accepted");
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

#[derive(Clone)]
pub struct Request {
    line: String,
    headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
}

pub fn request(line: &str) -> Request {
    let empty = Request {
        line: line.into(),
        headers: BTreeMap::new(),
        body: Vec::new(),
    };
    empty
        .header("host", "localhost")
        .header("accept", "application/json, text/event-stream")
}

pub fn post(body: impl Into<Vec<u8>>) -> Request {
    Request {
        body: body.into(),
        ..request("POST /mcp").header("content-type", "application/json")
    }
}

/// A request with id 7, and the headers and `_meta` that its revision calls for.
pub fn rpc(version: &str, method: &str, mut params: Value) -> Request {
    if version == MODERN {
        params["_meta"]["io.modelcontextprotocol/protocolVersion"] = json!(version);
        let capabilities = &mut params["_meta"]["io.modelcontextprotocol/clientCapabilities"];
        *capabilities = capabilities.as_object().cloned().unwrap_or_default().into();
    }
    let message = json!({"jsonrpc": "2.0", "id": 7, "method": method, "params": params});
    let request = post(message.to_string()).header("mcp-protocol-version", version);
    match params["name"].as_str() {
        _ if version != MODERN => request,
        Some(name) => request
            .header("mcp-method", method)
            .header("mcp-name", name),
        None => request.header("mcp-method", method),
    }
}

pub fn call(version: &str, tool: &str, arguments: Value) -> Request {
    rpc(
        version,
        "tools/call",
        json!({"name": tool, "arguments": arguments}),
    )
}

pub fn initialize(version: &str) -> Request {
    let client = json!({"name": "test", "version": "1"});
    let params = json!({"protocolVersion": version, "capabilities": {"elicitation": {}}, "clientInfo": client});
    rpc(version, "initialize", params)
}

pub fn connect(address: SocketAddr) -> BufReader<TcpStream> {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    BufReader::new(stream)
}

impl Request {
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.insert(name.into(), value.into());
        self
    }

    pub fn without(mut self, name: &str) -> Self {
        self.headers.remove(name);
        self
    }

    pub fn bearer(self, token: &str) -> Self {
        self.header("authorization", &format!("Bearer {token}"))
    }

    pub fn at(self, path: &str) -> Self {
        Self {
            line: format!("POST {path}"),
            ..self
        }
    }

    /// The same request, as some HTTP libraries send it.
    pub fn with_charset(self) -> Self {
        self.header("content-type", "application/json; charset=utf-8")
    }

    pub fn head(&self) -> String {
        let mut headers = self.headers.clone();
        if !headers.contains_key("transfer-encoding") {
            headers
                .entry("content-length".into())
                .or_insert(self.body.len().to_string());
        }
        let headers = headers
            .iter()
            .map(|(name, value)| format!("{name}: {value}\r\n"));
        format!(
            "{} HTTP/1.1\r\n{}\r\n",
            self.line,
            String::from_iter(headers)
        )
    }

    /// Sends the request down `connection`, and does not wait.
    pub fn write(&self, mut connection: BufReader<TcpStream>) -> BufReader<TcpStream> {
        connection
            .get_mut()
            .write_all(&[self.head().as_bytes(), &self.body].concat())
            .unwrap();
        connection
    }

    pub fn start(&self, address: SocketAddr) -> BufReader<TcpStream> {
        self.write(connect(address))
    }

    pub fn send(&self, address: SocketAddr) -> Response {
        Response::read(self.start(address))
    }
}

pub struct Response {
    pub status: u16,
    headers: BTreeMap<String, String>,
    pub body: Vec<u8>,
    pub connection: BufReader<TcpStream>,
}

impl Response {
    pub fn read(mut connection: BufReader<TcpStream>) -> Self {
        let mut lines = (&mut connection).lines().map(Result::unwrap);
        let status = lines.next().expect("no response")[9..12].parse().unwrap();
        let headers = lines.map_while(|line| {
            line.split_once(": ")
                .map(|(name, value)| (name.into(), value.into()))
        });
        let headers: BTreeMap<String, String> = headers.collect();
        let mut body = vec![
            0;
            headers
                .get("content-length")
                .map_or(0, |length| length.parse().unwrap())
        ];
        connection.read_exact(&mut body).unwrap();
        Self {
            status,
            headers,
            body,
            connection,
        }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    /// The JSON body, or the next event of a stream. The server never splits an event across chunks.
    pub fn message(&mut self) -> Value {
        if self.header("content-type") != Some("text/event-stream") {
            let body = String::from_utf8_lossy(&self.body);
            return serde_json::from_str(&body)
                .unwrap_or_else(|_| panic!("{}: {body}", self.status));
        }
        let mut lines = (&mut self.connection).lines().map(Result::unwrap);
        let event = lines
            .find(|line| line.starts_with("data: {") || line.starts_with("data: ["))
            .expect("the stream ended");
        serde_json::from_str(&event["data: ".len()..]).unwrap()
    }

    pub fn result(mut self) -> Value {
        let mut message = self.message();
        assert!(message["result"].is_object(), "{}: {message}", self.status);
        message["result"].take()
    }

    pub fn text(self) -> String {
        self.result()["content"][0]["text"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// The `code` of a call that failed.
    pub fn failure(self) -> Value {
        self.result()["_meta"]["toolspec/error"]["code"].take()
    }
}
