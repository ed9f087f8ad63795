//! JSON-RPC requests and MCP's two handshakes, on either transport.

use std::fmt;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use reqwest::header::HeaderMap;
use serde_json::{Value, json};

use super::address::Address;
use super::http::Http;
use super::mirrored;
use super::stdio::Stdio;

/// The last revision that has `initialize`.
const WITH_INITIALIZE: &str = "2025-11-25";
const WITH_DISCOVER: &str = "2026-07-28";

/// Every revision of MCP that the client speaks, the oldest first.
pub const REVISIONS: [&str; 5] = [
    "2024-11-05",
    "2025-03-26",
    "2025-06-18",
    WITH_INITIALIZE,
    WITH_DISCOVER,
];

const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;

/// How long a server has to end its session, or to exit.
const CLOSE_TIMEOUT: Duration = Duration::from_secs(3);

/// The server closed the connection without answering.
#[derive(Debug)]
struct Closed;

impl fmt::Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the server closed the connection without answering")
    }
}

/// The server answered a request with this JSON-RPC error.
#[derive(Debug)]
pub struct Refused(pub Value);

impl Refused {
    pub fn is_unknown_method(&self) -> bool {
        self.0["code"] == METHOD_NOT_FOUND
    }

    pub fn is_invalid_params(&self) -> bool {
        self.0["code"] == INVALID_PARAMS
    }

    pub fn message(&self) -> &str {
        self.0["message"].as_str().unwrap_or_default()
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
    /// Connects on `revision`, and returns the server's greeting too.
    ///
    /// With no revision it tries `initialize` first: a server that only knows `server/discover`
    /// answers with an error, while older servers may crash on a method that they do not know, or
    /// never answer.
    pub async fn connect(address: &Address, revision: Option<&str>) -> Result<(Self, Value)> {
        let mut client = Self::open(address)?;
        let greeting = match revision {
            Some(WITH_DISCOVER) => client.discover().await?,
            Some(asked) => {
                let greeting = client.initialize(asked).await?;
                let spoken = &greeting["protocolVersion"];
                ensure!(spoken == asked, "the server speaks {spoken}, not {asked}");
                greeting
            }
            None => match client.initialize(WITH_INITIALIZE).await {
                Ok(greeting) => greeting,
                Err(error) if error.is::<Closed>() => return Err(error),
                Err(refusal) => {
                    client.close().await;
                    client = Self::open(address)?;
                    client.discover().await.map_err(|_| refusal)?
                }
            },
        };
        Ok((client, greeting))
    }

    /// The revision in use, unless the server named none.
    pub fn revision(&self) -> Option<&str> {
        self.revision.as_deref()
    }

    fn open(address: &Address) -> Result<Self> {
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

    async fn initialize(&mut self, revision: &str) -> Result<Value> {
        let params = json!({
            "protocolVersion": revision,
            "capabilities": {},
            "clientInfo": client_info(),
        });
        let greeting = self.request("initialize", params).await?;
        self.revision = greeting["protocolVersion"].as_str().map(str::to_owned);
        let initialized = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
        self.send(initialized, HeaderMap::new()).await?;
        Ok(greeting)
    }

    async fn discover(&mut self) -> Result<Value> {
        self.revision = Some(WITH_DISCOVER.to_owned());
        self.meta = Some(json!({
            "io.modelcontextprotocol/protocolVersion": WITH_DISCOVER,
            "io.modelcontextprotocol/clientInfo": client_info(),
            "io.modelcontextprotocol/clientCapabilities": {},
        }));
        self.request("server/discover", json!({})).await
    }

    /// The result, exactly as the server sent it.
    pub async fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        self.exchange(method, params, HeaderMap::new()).await
    }

    /// The same for a call of `tool`, which is an entry of the server's list.
    pub async fn call(&mut self, tool: &Value, arguments: &Value) -> Result<Value> {
        let headers = match self.revision() {
            Some(WITH_DISCOVER) => mirrored::headers(tool, arguments),
            _ => HeaderMap::new(),
        };
        let params = json!({ "name": tool["name"], "arguments": arguments });
        self.exchange("tools/call", params, headers).await
    }

    async fn exchange(
        &mut self,
        method: &str,
        mut params: Value,
        headers: HeaderMap,
    ) -> Result<Value> {
        self.last_id += 1;
        let id = self.last_id;
        if let Some(meta) = &self.meta {
            params["_meta"] = meta.clone();
        }
        let request = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        self.send(request, headers).await?;
        loop {
            let received = match &mut self.transport {
                Transport::Stdio(stdio) => stdio.receive().await?,
                Transport::Http(http) => http.receive().await?,
            };
            let Some(mut message) = received else {
                bail!(Closed);
            };
            ensure!(message.is_object(), "the answer is not a JSON-RPC message");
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
        let answer = json!({ "jsonrpc": "2.0", "id": id, key: value });
        self.send(answer, HeaderMap::new()).await
    }

    async fn send(&mut self, message: Value, headers: HeaderMap) -> Result<()> {
        match &mut self.transport {
            Transport::Stdio(stdio) => stdio.send(&message).await.or_else(|_| bail!(Closed)),
            Transport::Http(http) => http.send(&message, self.revision.as_deref(), headers).await,
        }
    }
}

fn client_info() -> Value {
    json!({ "name": "toolspec", "version": env!("CARGO_PKG_VERSION") })
}
