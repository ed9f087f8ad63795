//! Finding out who is calling, and telling them what they lack (RFC 6750).

use std::{fmt, io};

use http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use http::{HeaderMap, HeaderValue, StatusCode};
use subtle::ConstantTimeEq;

use super::misconfigured;
#[cfg(feature = "oauth")]
use super::oauth::{OAuth, ResourceServer};
use super::response::Rejection;
use crate::server::current::Current;
use crate::server::identity::Identity;

/// What callers must show.
#[derive(Clone)]
pub enum Credentials {
    Token(String),
    #[cfg(feature = "oauth")]
    OAuth(OAuth),
}

impl fmt::Debug for Credentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Token(_) => f.write_str("Token(..)"),
            #[cfg(feature = "oauth")]
            Self::OAuth(oauth) => oauth.fmt(f),
        }
    }
}

#[allow(clippy::enum_variant_names, reason = "OAuth is a name")]
pub enum Auth {
    /// Anyone may call. A router around us may still have put an identity in the request.
    Open,
    Token(String),
    #[cfg(feature = "oauth")]
    OAuth(Box<ResourceServer>),
}

impl Auth {
    pub fn new(credentials: Option<Credentials>) -> io::Result<Self> {
        Ok(match credentials {
            None => Self::Open,
            Some(Credentials::Token(token)) => {
                // A secret read from a file often ends in a newline, which no header can carry.
                let token = token.trim();
                if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
                    return Err(misconfigured(
                        "the bearer token must be printable ASCII, with no spaces, and not empty",
                    ));
                }
                Self::Token(token.to_owned())
            }
            #[cfg(feature = "oauth")]
            Some(Credentials::OAuth(oauth)) => Self::OAuth(Box::new(ResourceServer::new(oauth)?)),
        })
    }

    pub async fn identify(
        &self,
        headers: &HeaderMap,
        server: &Current,
    ) -> Result<Option<Identity>, Rejection> {
        let identity = match (self, bearer_token(headers)) {
            (Self::Open, _) => return Ok(None),
            (_, None) => {
                let message = "this server needs the header Authorization: Bearer TOKEN";
                return Err(self.unauthorized(message.into(), None, headers, server));
            }
            (Self::Token(expected), Some(token)) => {
                let matches = bool::from(token.as_bytes().ct_eq(expected.as_bytes()));
                let scopes = server.get().scopes();
                matches
                    .then(|| Identity::new("bearer-token").with_scopes(scopes))
                    .ok_or("it is not this server's")
            }
            #[cfg(feature = "oauth")]
            (Self::OAuth(oauth), Some(token)) => oauth.verify(token).await?,
        };
        identity.map(Some).map_err(|cause| {
            let message = format!("the token is not valid: {cause}");
            self.unauthorized(message, Some("invalid_token"), headers, server)
        })
    }

    #[cfg_attr(not(feature = "oauth"), expect(unused_variables))]
    fn unauthorized(
        &self,
        message: String,
        error: Option<&str>,
        headers: &HeaderMap,
        server: &Current,
    ) -> Rejection {
        let scopes = match self {
            Self::Open | Self::Token(_) => String::new(),
            #[cfg(feature = "oauth")]
            Self::OAuth(oauth) => {
                // The body of a request with no valid token is not read.
                let [method, name] = [super::headers::METHOD, super::headers::NAME]
                    .map(|header| headers.get(header)?.to_str().ok());
                let scopes = oauth.scopes().to_sign_in(&server.get(), method, name);
                scopes.join(" ")
            }
        };
        let scopes = Some(&*scopes).filter(|scopes| !scopes.is_empty());
        let parameters = [("error", error), ("scope", scopes)];
        let parameters = parameters
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)));
        self.challenge(StatusCode::UNAUTHORIZED, message, parameters)
    }

    /// Names every scope that is needed, so that the client can ask for them in one go.
    pub fn insufficient_scope(&self, noun: &str, scopes: &[&str]) -> Rejection {
        let scopes = match self {
            Self::Open | Self::Token(_) => scopes.join(" "),
            #[cfg(feature = "oauth")]
            Self::OAuth(oauth) => oauth.scopes().prefixed(scopes).join(" "),
        };
        let parameters = [("error", "insufficient_scope"), ("scope", &scopes)];
        let message = format!("this {noun} needs the scopes: {scopes}");
        self.challenge(StatusCode::FORBIDDEN, message, parameters)
    }

    fn challenge<'a>(
        &'a self,
        status: StatusCode,
        message: String,
        parameters: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Rejection {
        let first = match self {
            #[cfg(feature = "oauth")]
            Self::OAuth(oauth) => ("resource_metadata", oauth.metadata_url()),
            _ => ("realm", "mcp"),
        };
        let parameters = [first].into_iter().chain(parameters);
        let parameters: Vec<_> = parameters
            .map(|(name, value)| format!("{name}={value:?}"))
            .collect();
        let challenge = HeaderValue::try_from(format!("Bearer {}", parameters.join(", ")));
        Rejection::new(status, message).header(
            WWW_AUTHENTICATE,
            challenge.expect("control characters are escaped"),
        )
    }
}

fn bearer_token(headers: &HeaderMap) -> Option<&str> {
    let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme
        .eq_ignore_ascii_case("bearer")
        .then(|| token.trim_start())
}
