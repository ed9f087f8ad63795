//! JSON-RPC requests and MCP's two handshakes, on either transport.

use std::fmt;
use std::time::Duration;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::Address;
use super::http::Http;
use super::stdio::Stdio;

/// The last revision that has `initialize`.
const WITH_INITIALIZE: &str = "2025-11-25";
const WITH_DISCOVER: &str = "2026-07-28";

const METHOD_NOT_FOUND: i32 = -32601;

/// How long a server has to end its session, or to exit.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);

/// The server closed the connection without answering.
#[derive(Debug)]
pub struct Closed;

impl fmt::Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the server closed the connection without answering")
    }
}

/// The server answered a request with this JSON-RPC error.
#[derive(Debug)]
pub struct Refused(Value);

impl Refused {
    pub fn is_unknown_method(&self) -> bool {
        self.0["code"] == METHOD_NOT_FOUND
    }
}

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the server answered with an error: {}", self.0)
    }
}

enum Transport {
    Stdio(Stdio),
    Http(Box<Http>),
}

/// One connection to a server.
pub struct Client {
    transport: Transport,
    last_id: u64,
    /// The revision in use, once there is one.
    revision: Option<String>,
    /// What every request carries in `_meta` when there is no `initialize`.
    meta: Option<Value>,
}

impl Client {
    pub fn open(address: &Address) -> Result<Self> {
        let transport = match address {
            Address::Command(words) => Transport::Stdio(Stdio::start(words)?),
            Address::Http(url, headers) => Transport::Http(Box::new(Http::new(url, headers)?)),
        };
        Ok(Self {
            transport,
            last_id: 0,
            revision: None,
            meta: None,
        })
    }

    pub async fn initialize(&mut self) -> Result<Value> {
        let params = json!({
            "protocolVersion": WITH_INITIALIZE,
            "capabilities": {},
            "clientInfo": client_info(),
        });
        let greeting = self.request("initialize", params).await?;
        self.revision = greeting["protocolVersion"].as_str().map(str::to_owned);
        self.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }))
            .await?;
        Ok(greeting)
    }

    pub async fn discover(&mut self) -> Result<Value> {
        self.revision = Some(WITH_DISCOVER.to_owned());
        self.meta = Some(json!({
            "io.modelcontextprotocol/protocolVersion": WITH_DISCOVER,
            "io.modelcontextprotocol/clientInfo": client_info(),
            "io.modelcontextprotocol/clientCapabilities": {},
        }));
        self.request("server/discover", json!({})).await
    }

    /// The result, exactly as the server sent it.
    pub async fn request(&mut self, method: &str, mut params: Value) -> Result<Value> {
        self.last_id += 1;
        let id = self.last_id;
        if let Some(meta) = &self.meta {
            params["_meta"] = meta.clone();
        }
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }))
            .await?;
        loop {
            let received = match &mut self.transport {
                Transport::Stdio(stdio) => stdio.receive().await?,
                Transport::Http(http) => http.receive().await?,
            };
            let Some(mut message) = received else {
                bail!(Closed);
            };
            let is_ours = message["id"] == id || message["id"] == id.to_string().as_str();
            if message.get("method").is_some() {
                self.answer(&message).await?;
            } else if !message["error"].is_null() && (is_ours || message["id"].is_null()) {
                bail!(Refused(message["error"].take()));
            } else if is_ours {
                return Ok(message["result"].take());
            }
        }
    }

    /// Ends the session, or stops the server.
    pub async fn close(self) {
        match self.transport {
            Transport::Stdio(stdio) => stdio.stop(CLOSE_TIMEOUT).await,
            Transport::Http(http) => http.end_session(CLOSE_TIMEOUT).await,
        }
    }

    /// A server may wait for the answer to a request of its own.
    async fn answer(&mut self, request: &Value) -> Result<()> {
        let Some(id) = request.get("id") else {
            return Ok(());
        };
        let (key, value) = match request["method"] == "ping" {
            true => ("result", json!({})),
            false => (
                "error",
                json!({ "code": METHOD_NOT_FOUND, "message": "Method not found" }),
            ),
        };
        self.send(json!({ "jsonrpc": "2.0", "id": id, key: value }))
            .await
    }

    async fn send(&mut self, message: Value) -> Result<()> {
        match &mut self.transport {
            Transport::Stdio(stdio) => stdio.send(&message).await.or_else(|_| bail!(Closed)),
            Transport::Http(http) => http.send(&message, self.revision.as_deref()).await,
        }
    }
}

fn client_info() -> Value {
    json!({ "name": "toolspec", "version": env!("CARGO_PKG_VERSION") })
}
