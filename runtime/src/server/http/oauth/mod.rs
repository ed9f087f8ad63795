//! Acting as an OAuth resource server: JWT access tokens (RFC 9068) and our metadata (RFC 9728).

mod keys;
mod scopes;
mod token;

use std::io;
use std::sync::Arc;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use http::StatusCode;
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, AlgorithmFamily, Header, Validation, decode, decode_header};
use reqwest::Url;
use serde_json::{Value, json};

use self::keys::Keys;
use self::scopes::Scopes;
use self::token::{Accepted, Token};
use super::misconfigured;
use super::origin::is_loopback;
use super::response::Rejection;
use crate::server::Server;
use crate::server::identity::Identity;

const METADATA_PATH: &str = "/.well-known/oauth-protected-resource";

/// How far our clock and the issuer's may differ.
const LEEWAY_SECONDS: u64 = 5;

/// These are all that jsonwebtoken verifies with a public key.
const UNSUPPORTED_ALGORITHM: &str =
    "its alg is not one of RS256, RS384, RS512, PS256, PS384, PS512, ES256, ES384 and EdDSA";

/// The authorization server whose access tokens are accepted.
#[derive(Clone, Debug)]
#[must_use]
pub struct OAuth {
    issuer: String,
    resource: String,
    pub(crate) audience: Option<String>,
    pub(crate) jwks_url: Option<String>,
    scopes: Scopes,
    accepted: Accepted,
}

impl OAuth {
    /// Accepts tokens whose `iss` is exactly `issuer`, and whose `aud` holds `resource`: the URL that
    /// clients reach the MCP endpoint by. That URL's host is thereby allowed.
    pub fn new(issuer: impl Into<String>, resource: impl Into<String>) -> Self {
        Self {
            issuer: issuer.into(),
            resource: resource.into(),
            audience: None,
            jwks_url: None,
            scopes: Scopes::default(),
            accepted: Accepted::AccessTokens,
        }
    }

    /// The `aud` to require, for an issuer that puts something other than the resource's URL there.
    pub fn audience(mut self, audience: impl Into<String>) -> Self {
        self.audience = Some(audience.into());
        self
    }

    /// Where the issuer's keys are. By default, its metadata says.
    pub fn jwks_url(mut self, url: impl Into<String>) -> Self {
        self.jwks_url = Some(url.into());
        self
    }

    /// The scopes that clients ask for when they sign in, as the issuer spells them. By default,
    /// they are those of the tool that needs the least.
    pub fn initial_scopes(mut self, scopes: impl IntoIterator<Item: Into<String>>) -> Self {
        let scopes = scopes.into_iter().map(Into::<String>::into);
        self.scopes.initial = Some(scopes.filter(|scope| !scope.is_empty()).collect());
        self
    }

    /// What clients must put before a tool's scope when they ask the issuer for it, such as Entra
    /// ID's `api://APP/`. A token may hold the scope with or without it.
    pub fn scope_prefix(mut self, prefix: impl Into<String>) -> Self {
        self.scopes.prefix = prefix.into();
        self
    }

    /// Accepts only tokens whose `typ` is `at+jwt`, as RFC 9068 has it. By default, a token with a
    /// generic `typ` is accepted too, unless its claims show it to be no access token.
    pub fn require_at_jwt(mut self) -> Self {
        self.accepted = Accepted::AtJwtOnly;
        self
    }

    /// Accepts ID tokens too, for an issuer whose access tokens look like them. It takes the place
    /// of [`require_at_jwt`](Self::require_at_jwt).
    pub fn allow_id_tokens(mut self) -> Self {
        self.accepted = Accepted::IdTokensToo;
        self
    }
}

pub struct ResourceServer {
    validation: Validation,
    keys: Arc<Keys>,
    scopes: Scopes,
    accepted: Accepted,
    metadata_url: Url,
    metadata: Value,
}

impl ResourceServer {
    pub fn new(oauth: OAuth) -> io::Result<Self> {
        oauth.scopes.check().map_err(misconfigured)?;
        let url = |text: &str| secure_url(text).map_err(misconfigured);
        let jwks_url = oauth.jwks_url.as_deref().map(url).transpose()?;
        let keys = Keys::new(oauth.issuer.clone(), url(&oauth.issuer)?, jwks_url)?;
        let metadata_url = well_known(&url(&oauth.resource)?, METADATA_PATH);

        let mut validation = Validation::default();
        validation.set_required_spec_claims(&["aud", "exp", "iss"]);
        validation.set_issuer(&[&oauth.issuer]);
        validation.set_audience(&[oauth.audience.as_ref().unwrap_or(&oauth.resource)]);
        validation.validate_nbf = true;
        validation.leeway = LEEWAY_SECONDS;
        // With two providers in the program, jsonwebtoken panics unless one has been chosen.
        let _ = jsonwebtoken::crypto::rust_crypto::DEFAULT_PROVIDER.install_default();

        let metadata = json!({
            "resource": oauth.resource,
            "authorization_servers": [oauth.issuer],
            "bearer_methods_supported": ["header"],
        });
        Ok(Self {
            validation,
            keys: Arc::new(keys),
            scopes: oauth.scopes,
            accepted: oauth.accepted,
            metadata_url,
            metadata,
        })
    }

    pub fn host(&self) -> &str {
        self.metadata_url.host_str().unwrap_or_default()
    }

    pub fn metadata_url(&self) -> &str {
        self.metadata_url.as_str()
    }

    /// Whether `path` is one of the two where clients look for the metadata.
    pub fn has_metadata_at(&self, path: &str) -> bool {
        path == self.metadata_url.path() || path == METADATA_PATH
    }

    pub fn scopes(&self) -> &Scopes {
        &self.scopes
    }

    pub(in crate::server) fn metadata(&self, server: &Server) -> String {
        let scopes = self.scopes.supported(server);
        let mut metadata = self.metadata.clone();
        if !scopes.is_empty() {
            metadata["scopes_supported"] = json!(scopes);
        }
        metadata.to_string()
    }

    /// Who holds the token, or what is wrong with it. The outer error is our own failure to find out.
    pub async fn verify(&self, token: &str) -> Result<Result<Identity, &'static str>, Rejection> {
        let header = match header(token) {
            Ok(header) => header,
            Err(cause) => return Ok(Err(cause)),
        };
        let Some(keys) = self.keys.for_token(&header).await else {
            let message = "the issuer's keys cannot be fetched";
            return Err(Rejection::new(StatusCode::SERVICE_UNAVAILABLE, message).retry_soon());
        };
        let mut validation = self.validation.clone();
        validation.algorithms = vec![header.alg];
        for key in keys {
            match decode(token, &key, &validation) {
                Ok(verified) => {
                    let (typ, claims) = (header.typ, verified.claims);
                    let token = Token { typ, claims };
                    let kind = token.check_kind(self.accepted);
                    return Ok(kind.and_then(|()| token.identity(&self.scopes.prefix)));
                }
                Err(error) if *error.kind() == ErrorKind::InvalidSignature => {}
                Err(error) => return Ok(Err(fault(error.kind()))),
            }
        }
        Ok(Err("no key of the issuer's signed it"))
    }
}

fn header(token: &str) -> Result<Header, &'static str> {
    match decode_header(token) {
        Ok(header) if header.alg.family() == AlgorithmFamily::Hmac => Err(UNSUPPORTED_ALGORITHM),
        Ok(header) => Ok(header),
        Err(_) if has_unknown_algorithm(token) => Err(UNSUPPORTED_ALGORITHM),
        Err(_) => Err("it is not a signed JWT"),
    }
}

/// jsonwebtoken reports an algorithm that it lacks, such as ES512, as it does any bad JSON.
fn has_unknown_algorithm(token: &str) -> bool {
    let header = token.split('.').next().unwrap_or_default();
    let header = BASE64_URL_SAFE_NO_PAD.decode(header).unwrap_or_default();
    let header: Value = serde_json::from_slice(&header).unwrap_or_default();
    let name = header["alg"].as_str();
    name.is_some_and(|name| name != "none" && name.parse::<Algorithm>().is_err())
}

fn fault(error: &ErrorKind) -> &'static str {
    match error {
        ErrorKind::ExpiredSignature => "it has expired",
        ErrorKind::ImmatureSignature => "its time has not begun",
        ErrorKind::InvalidIssuer => "it is from another issuer",
        ErrorKind::InvalidAudience => "it is meant for another audience",
        ErrorKind::MissingRequiredClaim(_) => "it lacks iss, aud or exp",
        _ => "it is malformed",
    }
}

fn secure_url(text: &str) -> Result<Url, String> {
    let url = Url::parse(text).map_err(|error| format!("{text:?} is not a URL: {error}"))?;
    if url.scheme() == "https" || url.scheme() == "http" && is_local(&url) {
        return Ok(url);
    }
    Err(format!(
        "{text:?} must be an https URL, unless it is on loopback"
    ))
}

fn is_local(url: &Url) -> bool {
    url.host_str().is_some_and(is_loopback)
}

/// RFC 8414 and RFC 9728 put the well-known part between the host and the path.
fn well_known(url: &Url, prefix: &str) -> Url {
    let mut url = url.clone();
    url.set_path(&format!("{prefix}{}", url.path().trim_end_matches('/')));
    url
}
