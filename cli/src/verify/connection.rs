//! Makes calls with a limit on time, and connects again after one that got no answer.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use reqwest::StatusCode;
use serde_json::Value;
use tokio::time::{sleep, timeout};

use super::finding::excerpt;
use crate::live::{Address, Client, Refused, Status};

/// The least wait before a call is sent again to a busy server.
const MIN_RETRY_DELAY: Duration = Duration::from_millis(100);

/// A result has at least one of these.
const RESULT_KEYS: [&str; 4] = ["content", "structuredContent", "isError", "resultType"];

/// What a server said to a call.
pub enum Reply {
    Result(Value),
    /// JSON-RPC error -32602, with its message.
    InvalidParams(String),
    /// Another JSON-RPC error, or an HTTP status that refuses this one request.
    OtherError,
}

#[derive(Clone, Copy)]
pub struct Timeouts {
    pub connect: Duration,
    pub call: Duration,
}

pub struct Connection<'a> {
    address: &'a Address,
    revision: Option<&'a str>,
    timeouts: Timeouts,
    /// It is absent after a call that got no answer.
    client: Option<Client>,
}

impl<'a> Connection<'a> {
    pub fn new(
        client: Client,
        address: &'a Address,
        revision: Option<&'a str>,
        timeouts: Timeouts,
    ) -> Self {
        Self {
            address,
            revision,
            timeouts,
            client: Some(client),
        }
    }

    /// Connects again, if the last call ended the connection.
    pub async fn restore(&mut self) -> Result<()> {
        if self.client.is_none() {
            let limit = self.timeouts.connect;
            let connected = timeout(limit, Client::connect(self.address, self.revision)).await;
            let late = |_| anyhow!("no answer came within {limit:?}");
            self.client = Some(connected.map_err(late)??.0);
        }
        Ok(())
    }

    /// Calls a listed tool. An error says why there was no answer, and ends the connection.
    pub async fn call(&mut self, tool: &Value, arguments: &Value) -> Result<Reply> {
        let client = self.client.as_mut().context("the connection has ended")?;
        let limit = self.timeouts.call;
        let late = |_| anyhow!("no answer came within {limit:?}; `--timeout` allows longer");
        let reply = timeout(limit, call(client, tool, arguments)).await;
        let reply = reply.map_err(late).flatten();
        if reply.is_err() {
            self.close().await;
        }
        reply
    }

    /// Ends the session, or stops the server.
    pub async fn close(&mut self) {
        if let Some(client) = self.client.take() {
            client.close().await;
        }
    }
}

async fn call(client: &mut Client, tool: &Value, arguments: &Value) -> Result<Reply> {
    loop {
        let error = match client.call(tool, arguments).await {
            Ok(result) if RESULT_KEYS.iter().any(|key| result.get(key).is_some()) => {
                return Ok(Reply::Result(result));
            }
            Ok(other) => bail!(
                "the answer is no tool result: {}",
                excerpt(&other.to_string())
            ),
            Err(error) => error,
        };
        let Some(status) = error.downcast_ref::<Status>() else {
            return error.downcast().map(refusal);
        };
        match (status.code, status.retry_after, status.error()) {
            // With these two the server has not run the call, so even one that writes can be sent again.
            (StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE, Some(delay), _) => {
                sleep(delay.max(MIN_RETRY_DELAY)).await;
            }
            // The session is gone.
            (StatusCode::NOT_FOUND, ..) => return Err(error),
            (_, _, Some(error)) => return Ok(refusal(Refused(error))),
            (code, ..) if code.is_client_error() => return Ok(Reply::OtherError),
            _ => return Err(error),
        }
    }
}

fn refusal(error: Refused) -> Reply {
    match error.is_invalid_params() {
        true => Reply::InvalidParams(excerpt(error.message())),
        false => Reply::OtherError,
    }
}
