//! OAuth's client credentials: a token that is fetched once, and kept until it expires.

use std::sync::Arc;
use std::time::{Duration, Instant};

use percent_encoding::utf8_percent_encode;
use reqwest::Url;
use reqwest::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, HeaderValue};
use serde_json::Value;
use tokio::sync::Mutex;
use toolspec_core::template::as_text;

use super::client::{self, Client};
use super::headers;
use super::parameters::{self, Pair, RESERVED};
use crate::server::binding::answer::{DETAIL_BYTES, with_start};
use crate::server::error::ToolError;
use crate::server::secret::Secret;

/// A token is replaced this long before it expires, or after nine tenths of a short life.
const MARGIN: Duration = Duration::from_secs(30);

/// A service's `oauth`, with its variables put in.
#[derive(Clone, PartialEq)]
pub struct Credentials {
    pub url: Url,
    pub id: String,
    pub secret: String,
    pub scope: String,
}

pub struct Token {
    /// The value of `Authorization`.
    pub header: HeaderValue,
    credentials: Credentials,
    expires: Option<Instant>,
    _secret: Arc<Secret>,
}

/// A service's latest token. Calls that find none wait for one fetch.
#[derive(Default)]
pub struct Tokens(Mutex<Option<Arc<Token>>>);

impl Tokens {
    pub async fn get(
        &self,
        credentials: &Credentials,
        client: &Client,
        service: &str,
    ) -> Result<Arc<Token>, ToolError> {
        let mut latest = self.0.lock().await;
        if let Some(token) = &*latest
            && token.credentials == *credentials
            && token.expires.is_none_or(|expires| Instant::now() < expires)
        {
            return Ok(Arc::clone(token));
        }
        let token = Box::pin(fetch(credentials, client, service)).await?;
        Ok(Arc::clone(latest.insert(Arc::new(token))))
    }

    /// The service no longer takes `token`, so the next call fetches another.
    pub async fn discard(&self, token: &Arc<Token>) {
        (self.0.lock().await).take_if(|latest| Arc::ptr_eq(latest, token));
    }
}

/// The tool's own request has not been sent, so a failure here can always be tried again.
async fn fetch(
    credentials: &Credentials,
    client: &Client,
    service: &str,
) -> Result<Token, ToolError> {
    let who = format!("The token endpoint of the service `{service}`");
    let failed =
        |what: &str| ToolError::new("upstream_failed", format!("{who} {what}")).retryable();
    let broke = |error| failed(&format!("broke off: {}.", client::cause(error)));

    // RFC 6749 has both encoded first, and has every server take Basic authentication.
    let [id, secret] = [&credentials.id, &credentials.secret]
        .map(|text| utf8_percent_encode(text.trim(), RESERVED).to_string());
    let _encoded = Secret::register(&secret);
    let mut form = vec![Pair::new("grant_type", "client_credentials")];
    form.extend((!credentials.scope.is_empty()).then(|| Pair::new("scope", &credentials.scope)));
    let request = (client.get()?.post(credentials.url.clone()))
        .header(AUTHORIZATION, headers::basic(&id, &secret))
        .header(ACCEPT, "application/json")
        .header(CONTENT_TYPE, "application/x-www-form-urlencoded")
        .body(parameters::encoded(&form, RESERVED, "&"));

    let asked = Instant::now();
    let mut response = request
        .send()
        .await
        .map_err(|error| match error.is_connect() {
            true => client::unreachable(&who, error),
            false => broke(error),
        })?;
    let mut body = Vec::new();
    (client::read_body(&mut response, &mut body, DETAIL_BYTES).await).map_err(broke)?;
    let status = response.status();
    if !status.is_success() {
        let told = with_start(
            &format!("answered {status}."),
            &String::from_utf8_lossy(&body),
        );
        return Err(match status.as_u16() {
            429 => ToolError::new("rate_limited", format!("{who} {told}")).retryable(),
            500.. => failed(&told),
            _ => ToolError::new("upstream_unauthorized", format!("{who} {told}")),
        });
    }

    // The body is not shown, since it may hold a token under another name.
    let answer: Value = serde_json::from_slice(&body).unwrap_or_default();
    let token = answer["access_token"].as_str().unwrap_or_default();
    let header = HeaderValue::try_from(format!("Bearer {token}")).ok();
    let header = header.filter(|_| !token.is_empty());
    let mut header = header.ok_or_else(|| failed("gave no usable `access_token`."))?;
    header.set_sensitive(true);
    let seconds = as_text(&answer["expires_in"]).and_then(|text| text.parse().ok());
    let life = seconds.map(|it: f64| Duration::from_secs(it as u64));
    Ok(Token {
        header,
        credentials: credentials.clone(),
        expires: life.and_then(|life| asked.checked_add(life - MARGIN.min(life / 10))),
        _secret: Secret::register(token),
    })
}
