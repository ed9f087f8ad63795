//! A server on Streamable HTTP, which answers each request with JSON or with a stream of events.

use std::collections::HashMap;
use std::time::Duration;
use std::{fmt, io};

use anyhow::{Context, Result, bail};
use futures_util::StreamExt;
use http_body_util::combinators::BoxBody;
use http_body_util::{BodyExt, Limited};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderName, HeaderValue, RETRY_AFTER};
use reqwest::redirect::Policy;
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode, Url};
use serde_json::Value;
use sse_stream::SseStream;

use super::MAX_ANSWER;

const SESSION: HeaderName = HeaderName::from_static("mcp-session-id");
const MAX_REDIRECTS: usize = 10;

type Body = BoxBody<bytes::Bytes, io::Error>;

pub struct Http {
    client: Client,
    url: Url,
    /// The user's headers, then those of the session and the revision.
    headers: HeaderMap,
    /// What is still to be read of the answer to the last request.
    answer: Option<Answer>,
    /// Where to resume a stream that ends early, and how long to wait first.
    last_event: Option<String>,
    retry: Duration,
}

/// The server answered with an HTTP status that is no success.
#[derive(Debug)]
pub struct Status {
    pub code: StatusCode,
    body: String,
    /// How long the server asked the client to wait, if it was busy.
    pub retry_after: Option<Duration>,
}

impl Status {
    /// The JSON-RPC error in the body, if there is one.
    pub fn error(&self) -> Option<Value> {
        let mut message: Value = serde_json::from_str(&self.body).ok()?;
        let error = message.get_mut("error")?.take();
        error["code"].is_i64().then_some(error)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start: String = self.body.chars().take(200).collect();
        write!(f, "the server answered {}: {start:?}", self.code)
    }
}

enum Answer {
    Json(Body),
    Events(SseStream<Body>),
}

impl Http {
    pub fn new(url: &Url, headers: &HashMap<HeaderName, HeaderValue>) -> Result<Self> {
        // It fails only when a provider is installed already.
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum key exchange, but builds anywhere"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let origin = url.origin();
        // Other redirects would lose the body, or show the user's headers to another host.
        let redirects = Policy::custom(move |attempt| {
            let is_safe =
                matches!(attempt.status().as_u16(), 307 | 308) && attempt.url().origin() == origin;
            match is_safe && attempt.previous().len() <= MAX_REDIRECTS {
                true => attempt.follow(),
                false => attempt.stop(),
            }
        });
        // A server may close an idle connection just as it is used again.
        let client = Client::builder().pool_max_idle_per_host(0);
        Ok(Self {
            client: client.redirect(redirects).build()?,
            url: url.clone(),
            headers: headers.clone().into_iter().collect(),
            answer: None,
            last_event: None,
            retry: Duration::from_secs(1),
        })
    }

    pub async fn send(
        &mut self,
        message: &Value,
        revision: Option<&str>,
        headers: HeaderMap,
    ) -> Result<()> {
        if let Some(revision) = revision {
            self.headers
                .insert("mcp-protocol-version", revision.parse()?);
        }
        let mut request = self.request(Method::POST).headers(headers).json(message);
        let method = message["method"].as_str();
        if let Some(method) = method {
            request = request.header("mcp-method", method);
        }
        let response = fetch(request).await?;
        if let Some(session) = response.headers().get(SESSION) {
            self.headers.insert(SESSION, session.clone());
        }
        if method.is_some() && message.get("id").is_some() {
            (self.answer, self.last_event) = (Some(Answer::of(response)), None);
        }
        Ok(())
    }

    /// The next message of the answer, or `None` at its end.
    pub async fn receive(&mut self) -> Result<Option<Value>> {
        while let Some(answer) = self.answer.take() {
            let mut events = match answer {
                Answer::Events(events) => events,
                Answer::Json(body) => {
                    let message = serde_json::from_slice(&body.collect().await?.to_bytes());
                    return message.map(Some).context("the answer is not JSON");
                }
            };
            if let Some(event) = events.next().await.transpose()? {
                self.answer = Some(Answer::Events(events));
                self.last_event = event.id.or(self.last_event.take());
                self.retry = event.retry.map_or(self.retry, Duration::from_millis);
                if let Ok(message @ Value::Object(_)) =
                    serde_json::from_str(&event.data.unwrap_or_default())
                {
                    return Ok(Some(message));
                }
            } else if let Some(id) = &self.last_event {
                tokio::time::sleep(self.retry).await;
                let resume = self.request(Method::GET).header("last-event-id", id);
                self.answer = Some(Answer::of(fetch(resume).await?));
            }
        }
        Ok(None)
    }

    pub async fn end_session(self, timeout: Duration) {
        if self.headers.contains_key(SESSION) {
            // A server may refuse, and then ends the session by itself.
            let _ = self.request(Method::DELETE).timeout(timeout).send().await;
        }
    }

    fn request(&self, method: Method) -> RequestBuilder {
        let request = self.client.request(method, self.url.clone());
        let request = request.header(ACCEPT, "application/json, text/event-stream");
        request.headers(self.headers.clone())
    }
}

impl Answer {
    fn of(response: Response) -> Self {
        let media_type = response.headers().get(CONTENT_TYPE);
        match media_type.is_some_and(|it| it.as_bytes().starts_with(b"text/event-stream")) {
            true => Self::Events(SseStream::new(body(response))),
            false => Self::Json(body(response)),
        }
    }
}

fn body(response: Response) -> Body {
    let limited = Limited::new(reqwest::Body::from(response), MAX_ANSWER);
    limited.map_err(io::Error::other).boxed()
}

/// The response, if it is a success. Errors leave out the URL, whose query may hold a secret.
async fn fetch(request: RequestBuilder) -> Result<Response> {
    let response = request.send().await.map_err(reqwest::Error::without_url)?;
    match response.status() {
        status if status.is_success() => Ok(response),
        StatusCode::UNAUTHORIZED => {
            bail!("the server wants authorization: pass `--header 'Authorization: Bearer TOKEN'`")
        }
        code => {
            let seconds = response.headers().get(RETRY_AFTER);
            let seconds = seconds.and_then(|it| it.to_str().ok()?.parse().ok());
            let is_limited = code == StatusCode::TOO_MANY_REQUESTS;
            let bytes = body(response).collect().await?.to_bytes();
            bail!(Status {
                code,
                body: String::from_utf8_lossy(&bytes).into_owned(),
                retry_after: seconds.or(is_limited.then_some(1)).map(Duration::from_secs),
            })
        }
    }
}
