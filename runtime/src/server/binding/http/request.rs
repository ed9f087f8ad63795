//! The request that a call makes, and the redirects that it follows.

use std::fmt::Write;
use std::sync::Arc;

use bytes::Bytes;
use reqwest::header::{
    ACCEPT, AUTHORIZATION, CONTENT_LENGTH, CONTENT_TYPE, HeaderMap, HeaderValue, LOCATION,
};
use reqwest::{Method, StatusCode, Url};
use toolspec_core::binding::Http;
use toolspec_core::template::Scope;

use super::client::{self, Client};
use super::parameters::{self, RESERVED};
use super::response::Response;
use super::service::{Resolved, Service};
use super::token::Credentials;
use super::{body, headers, path};
use crate::server::binding::answer::{DETAIL_BYTES, MAX_BYTES, after_sending};
use crate::server::binding::refuse::refused;
use crate::server::error::ToolError;
use crate::server::secret::mask;
use crate::server::telemetry::operation::Operation;
use crate::server::telemetry::upstream::{Upstream, UpstreamRecord};

const MAX_REDIRECTS: usize = 10;
/// The longest URL that the `http` crate sends.
const MAX_URL_BYTES: usize = u16::MAX as usize - 1;

pub struct Request<'a> {
    service: &'a Service,
    oauth: Option<Credentials>,
    method: Method,
    url: Url,
    headers: HeaderMap,
    body: Option<Bytes>,
    /// Whether it can be made again when it may have reached the service.
    pub is_idempotent: bool,
}

impl<'a> Request<'a> {
    pub fn new(http: &Http, resolved: Resolved<'a>, scope: &Scope<'_>) -> Result<Self, ToolError> {
        let Resolved {
            service,
            mut url,
            mut headers,
            query,
            cookies,
            oauth,
        } = resolved;
        let inherited = &service.spec;

        let path = path::expand(&http.path, scope)?;
        url.set_path(&format!("{}{path}", url.path().trim_end_matches('/')));
        let is_inherited = |key: &str| parameters::names(&inherited.query, key);
        let query = parameters::pairs(&http.query, scope, query, is_inherited).map_err(refused)?;
        if !query.is_empty() {
            url.set_query(Some(&parameters::encoded(&query, RESERVED, "&")));
        }
        if url.as_str().len() > MAX_URL_BYTES {
            let why = format!("make a URL that is over the limit of {MAX_URL_BYTES} bytes");
            return Err(ToolError::invalid_argument("$", why));
        }

        headers::set(&mut headers, &http.headers, &inherited.headers, scope)?;
        let is_inherited = |key: &str| parameters::names(&inherited.cookies, key);
        let cookies = parameters::pairs(&http.cookies, scope, cookies, is_inherited);
        headers::add_cookies(&mut headers, &cookies.map_err(refused)?);

        let method = Method::from_bytes(http.method.as_bytes())?;
        let body = http
            .body
            .as_ref()
            .map_or(Ok(None), |it| body::encode(it, scope))?;
        match &body {
            Some((usual, _)) => {
                let written = headers.get(CONTENT_TYPE).and_then(|it| it.to_str().ok());
                // Whatever its media type, a multipart body cannot be read without its boundary.
                let media_type = match (written, usual.split_once("; boundary=")) {
                    (Some(written), Some((_, boundary))) => {
                        format!("{written}; boundary={boundary}")
                    }
                    (written, _) => written.unwrap_or(usual).to_owned(),
                };
                headers.insert(CONTENT_TYPE, HeaderValue::try_from(media_type)?);
            }
            // Some servers refuse these methods with no length.
            None if matches!(method, Method::POST | Method::PUT | Method::PATCH) => {
                headers.insert(CONTENT_LENGTH, 0.into());
            }
            None => {}
        }
        Ok(Self {
            service,
            // A header that is written out wins, as it does over `basic`.
            oauth: oauth.filter(|_| !headers.contains_key(AUTHORIZATION)),
            method,
            url,
            headers,
            body: body.map(|(_, bytes)| bytes.into()),
            is_idempotent: false,
        })
    }

    /// Asks for JSON, unless the spec asks for something else.
    pub fn accept_json(&mut self) {
        let json = HeaderValue::from_static("application/json");
        self.headers.entry(ACCEPT).or_insert(json);
    }

    /// As it would be sent, with no token and no Basic credentials.
    pub fn describe(&self) -> String {
        let mut text = format!("{} {}\n", self.method, self.url);
        for (name, value) in &self.headers {
            let value = match value.is_sensitive() {
                true => "Basic ***".into(),
                false => String::from_utf8_lossy(value.as_bytes()),
            };
            let _ = writeln!(text, "{name}: {value}");
        }
        if self.oauth.is_some() {
            let _ = writeln!(text, "{AUTHORIZATION}: Bearer ***");
        }
        let body = self.body.as_deref().unwrap_or_default();
        format!("{text}\n{}", String::from_utf8_lossy(body))
    }

    /// Begins its record, and adds the headers of the trace unless the spec writes its own.
    pub fn record(&mut self, call: &Arc<Operation>) -> UpstreamRecord {
        let address = self.url.host_str().zip(self.url.port_or_known_default());
        let upstream = Upstream::Service {
            name: self.service.name(),
            method: self.method.as_str(),
            address: address.filter(|(host, _)| mask(self.url.as_str()).contains(host)),
        };
        let record = UpstreamRecord::start(call, upstream);
        if !self.headers.contains_key("traceparent") {
            for (name, value) in record.trace_headers() {
                if let Ok(value) = HeaderValue::try_from(value) {
                    self.headers.entry(name).or_insert(value);
                }
            }
        }
        record
    }

    pub async fn send(mut self, client: &Client) -> Result<Response, ToolError> {
        let (service, mut token) = (self.service, None);
        if let Some(credentials) = &self.oauth {
            let fetched = service
                .tokens
                .get(credentials, client, service.name())
                .await?;
            self.headers.insert(AUTHORIZATION, fetched.header.clone());
            token = Some(fetched);
        }
        let mut response = self.exchange(client).await?;
        if let Some(token) = &token
            && response.status == StatusCode::UNAUTHORIZED
        {
            service.tokens.discard(token).await;
        }
        response.token = token;
        Ok(response)
    }

    async fn exchange(&mut self, client: &Client) -> Result<Response, ToolError> {
        let mut redirects = 0;
        loop {
            let mut request = (client.get()?.request(self.method.clone(), self.url.clone()))
                .headers(self.headers.clone());
            if let Some(body) = &self.body {
                request = request.body(body.clone());
            }
            let response = request.send().await.map_err(|error| match redirects {
                0 if error.is_connect() => client::unreachable(&self.who(), error),
                _ => self.broken(error),
            })?;
            let Some(location) = location(&response) else {
                return self.read(response, None).await;
            };
            let reason = if location.origin() != self.url.origin() {
                "it leaves the service"
            } else if redirects == MAX_REDIRECTS {
                "ten others came before it"
            } else if !self.redirect(response.status(), &location) {
                "it could change what the request does"
            } else {
                redirects += 1;
                continue;
            };
            let note = format!("Its redirect to {location} was not followed, since {reason}.");
            return self.read(response, Some(note)).await;
        }
    }

    /// Becomes the request that `status` asks for, and says whether there is one.
    fn redirect(&mut self, status: StatusCode, location: &Url) -> bool {
        let only_reads = matches!(self.method, Method::GET | Method::HEAD);
        match status.as_u16() {
            301 | 302 if only_reads => {}
            307 | 308 => {}
            303 => {
                if !only_reads {
                    self.method = Method::GET;
                }
                self.body = None;
                self.headers.remove(CONTENT_TYPE);
                self.headers.remove(CONTENT_LENGTH);
            }
            _ => return false,
        }
        self.url.set_path(location.path());
        self.url.set_query(location.query());
        true
    }

    async fn read(
        &self,
        mut response: reqwest::Response,
        note: Option<String>,
    ) -> Result<Response, ToolError> {
        let (status, mut body) = (response.status(), Vec::new());
        if status.is_success() {
            let too_large = |size: String| ToolError::result_too_large(&size, MAX_BYTES);
            match response.content_length().unwrap_or(0) {
                length if length > MAX_BYTES as u64 => {
                    return Err(too_large(format!("{length} bytes")));
                }
                length => body.reserve_exact(length as usize),
            }
            let is_whole = client::read_body(&mut response, &mut body, MAX_BYTES).await;
            if !is_whole.map_err(|error| self.broken(error))? {
                return Err(too_large(format!("over {MAX_BYTES} bytes")));
            }
        } else {
            // The status tells of the failure, however much of the body arrives.
            let _ = client::read_body(&mut response, &mut body, DETAIL_BYTES).await;
        }
        Ok(Response {
            who: self.who(),
            url: response.url().clone(),
            status,
            headers: std::mem::take(response.headers_mut()),
            body,
            note,
            is_idempotent: self.is_idempotent,
            token: None,
        })
    }

    fn who(&self) -> String {
        format!("The service `{}`", self.service.name())
    }

    fn broken(&self, error: reqwest::Error) -> ToolError {
        let message = format!("{} broke off: {}.", self.who(), client::cause(error));
        after_sending(
            ToolError::new("upstream_failed", message),
            self.is_idempotent,
        )
    }
}

/// Where a redirect leads.
fn location(response: &reqwest::Response) -> Option<Url> {
    let header = response.headers().get(LOCATION);
    let header = header.filter(|_| matches!(response.status().as_u16(), 301..=303 | 307 | 308))?;
    response
        .url()
        .join(&String::from_utf8_lossy(header.as_bytes()))
        .ok()
}
