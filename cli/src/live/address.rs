//! Where a server is, from the arguments of a command.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fmt;
use std::time::Duration;

use reqwest::Url;
use reqwest::header::{HeaderName, HeaderValue};

use crate::Usage;

/// Where a server is.
pub enum Address {
    /// A program that speaks MCP over stdio, and its arguments.
    Command(Vec<OsString>),
    /// A Streamable HTTP endpoint, and headers for every request.
    Http(Url, HashMap<HeaderName, HeaderValue>),
}

impl Address {
    /// The URL with its `NAME: VALUE` headers, or else the command.
    pub fn new(url: Option<&Url>, headers: &[String], command: &[OsString]) -> Result<Self, Usage> {
        let headers = headers.iter().map(|it| header(it));
        Ok(match url {
            Some(url) => Self::Http(url.clone(), headers.collect::<Result<_, _>>()?),
            None => Self::Command(command.to_vec()),
        })
    }
}

/// Leaves out the parts that may hold a secret.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command(words) => write!(f, "`{}`", words[0].display()),
            Self::Http(url, _) => write!(f, "{}{}", url.origin().ascii_serialization(), url.path()),
        }
    }
}

/// Not left to clap, whose errors repeat the argument, and so the secret in it.
fn header(text: &str) -> Result<(HeaderName, HeaderValue), Usage> {
    let parsed = text.split_once(':').and_then(|(name, value)| {
        let mut value = HeaderValue::try_from(value.trim()).ok()?;
        value.set_sensitive(true);
        Some((HeaderName::try_from(name.trim()).ok()?, value))
    });
    parsed.ok_or_else(|| Usage("a `--header` is written `NAME: VALUE`, on one line".to_owned()))
}

pub fn http_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text)
        .ok()
        .filter(|it| ["http", "https"].contains(&it.scheme()));
    url.ok_or("expected a URL that starts with http:// or https://")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    let seconds = seconds.filter(|it| (0.001..=86_400.0).contains(it));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds, up to a day's")
}
