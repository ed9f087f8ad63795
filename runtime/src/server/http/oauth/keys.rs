//! The issuer's public keys: fetched on first use, and again when they rotate or grow old.

use std::error::Error;
use std::io;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use http_body_util::{BodyExt, Limited};
use jsonwebtoken::jwk::{AlgorithmParameters, EllipticCurve, Jwk, PublicKeyUse};
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey, Header};
use reqwest::redirect::Policy;
use reqwest::{Client, Url};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::{Mutex, OwnedMutexGuard};
use tokio::time::Instant;

use super::{is_local, secure_url, well_known};

/// How long a key that the issuer has withdrawn may still be trusted.
const MAX_AGE: Duration = Duration::from_secs(300);
/// The least time between fetches, however many tokens name a key that we lack.
const PAUSE: Duration = Duration::from_secs(1);
const TIMEOUT: Duration = Duration::from_secs(5);
const MAX_DOCUMENT_BYTES: usize = 1 << 20;

type Failure = Box<dyn Error + Send + Sync>;

pub struct Keys {
    issuer: String,
    issuer_url: Url,
    jwks_url: Option<Url>,
    client: Client,
    /// Absent until a fetch succeeds. One that fails leaves the last keys in use.
    known: RwLock<Option<Vec<Key>>>,
    /// When the last fetch began. It is locked while one runs.
    fetched: Arc<Mutex<Option<Instant>>>,
}

struct Key {
    jwk: Jwk,
    /// Those that a key of its type and curve can verify.
    algorithms: &'static [Algorithm],
    key: Arc<DecodingKey>,
}

impl Keys {
    pub fn new(issuer: String, issuer_url: Url, jwks_url: Option<Url>) -> io::Result<Self> {
        let mut client = crate::server::tls::client()
            .timeout(TIMEOUT)
            .redirect(Policy::none());
        if is_local(jwks_url.as_ref().unwrap_or(&issuer_url)) {
            client = client.no_proxy();
        }
        let client = client.build().map_err(|error| {
            let cause = error.source().unwrap_or(&error);
            io::Error::other(format!(
                "cannot set up TLS to fetch the issuer's keys: {cause}"
            ))
        })?;
        Ok(Self {
            issuer,
            issuer_url,
            jwks_url,
            client,
            known: RwLock::default(),
            fetched: Arc::default(),
        })
    }

    /// The keys that could have signed a token, or nothing when no keys have ever been fetched.
    pub async fn for_token(self: &Arc<Self>, header: &Header) -> Option<Vec<Arc<DecodingKey>>> {
        let asked = Instant::now();
        let known = self.matching(header);
        let turn = if known.as_ref().is_some_and(|keys| !keys.is_empty()) {
            let free = Arc::clone(&self.fetched).try_lock_owned().ok();
            free.filter(|fetched| fetched.is_some_and(|at| at + MAX_AGE < asked))
        } else {
            Some(Arc::clone(&self.fetched).lock_owned().await)
        };
        let Some(turn) = turn else { return known };
        // A fetch that began while we waited is as good as our own.
        if turn.is_none_or(|at| at < asked) {
            // A task of its own goes on if this caller hangs up, since others may be waiting.
            let _ = tokio::spawn(Arc::clone(self).refresh(turn)).await;
        }
        self.matching(header)
    }

    fn matching(&self, header: &Header) -> Option<Vec<Arc<DecodingKey>>> {
        let known = self.known.read().unwrap_or_else(PoisonError::into_inner);
        let fitting = known.as_ref()?.iter().filter(|key| key.fits(header));
        Some(fitting.map(|key| Arc::clone(&key.key)).collect())
    }

    async fn refresh(self: Arc<Self>, mut fetched: OwnedMutexGuard<Option<Instant>>) {
        if let Some(last) = *fetched {
            tokio::time::sleep_until(last + PAUSE).await;
        }
        *fetched = Some(Instant::now());
        match self.fetch().await {
            Ok(keys) => *self.known.write().unwrap_or_else(PoisonError::into_inner) = Some(keys),
            Err(error) => {
                tracing::error!(target: "toolspec", error, "cannot fetch the issuer's keys")
            }
        }
    }

    async fn fetch(&self) -> Result<Vec<Key>, Failure> {
        let url = match &self.jwks_url {
            Some(url) => url.clone(),
            None => self.discover().await?,
        };
        let set = self.get(url).await?;
        let keys = set["keys"]
            .as_array()
            .ok_or("the document is not a key set")?;
        Ok(keys.iter().filter_map(Key::read).collect())
    }

    /// Looks for the issuer's metadata where RFC 8414 and OpenID Connect place it, in MCP's order.
    async fn discover(&self) -> Result<Url, Failure> {
        const OPENID: &str = "/.well-known/openid-configuration";
        let mut places = vec![
            well_known(&self.issuer_url, "/.well-known/oauth-authorization-server"),
            well_known(&self.issuer_url, OPENID),
            format!("{}{OPENID}", self.issuer.trim_end_matches('/')).parse()?,
        ];
        // The last two are the same for an issuer with no path.
        places.dedup();
        let mut failures = Vec::new();
        for place in places {
            match self.jwks_url_in(place.clone()).await {
                Ok(url) => return Ok(url),
                Err(error) => failures.push(format!("{}: {error}", place.path())),
            }
        }
        Err(failures.join("; ").into())
    }

    async fn jwks_url_in(&self, metadata: Url) -> Result<Url, Failure> {
        let metadata = self.get(metadata).await?;
        if metadata["issuer"] != self.issuer {
            return Err(format!(
                "the issuer calls itself {}, not {:?}",
                metadata["issuer"], self.issuer
            )
            .into());
        }
        let url = metadata["jwks_uri"]
            .as_str()
            .ok_or("the issuer's metadata has no jwks_uri")?;
        Ok(secure_url(url)?)
    }

    async fn get(&self, url: Url) -> Result<Value, Failure> {
        let response = self.client.get(url.clone()).send().await?;
        if !response.status().is_success() {
            return Err(format!("{url} answered {}", response.status()).into());
        }
        let body = Limited::new(reqwest::Body::from(response), MAX_DOCUMENT_BYTES);
        Ok(serde_json::from_slice(&body.collect().await?.to_bytes())?)
    }
}

impl Key {
    /// Passes over keys of kinds that we do not know, keys for encryption, and shared secrets, with
    /// which whoever can read the set could sign.
    fn read(json: &Value) -> Option<Self> {
        let jwk = Jwk::deserialize(json).ok()?;
        let key = Arc::new(DecodingKey::from_jwk(&jwk).ok()?);
        let signs = matches!(
            jwk.common.public_key_use,
            None | Some(PublicKeyUse::Signature)
        );
        let algorithms: &[Algorithm] = match &jwk.algorithm {
            AlgorithmParameters::RSA(_) => AlgorithmFamily::Rsa.algorithms(),
            AlgorithmParameters::EllipticCurve(point) => match point.curve {
                EllipticCurve::P256 => &[Algorithm::ES256],
                EllipticCurve::P384 => &[Algorithm::ES384],
                _ => return None,
            },
            // jsonwebtoken panics on a shorter key.
            AlgorithmParameters::OctetKeyPair(_) if key.try_get_as_bytes().ok()?.len() == 32 => {
                &[Algorithm::EdDSA]
            }
            _ => return None,
        };
        signs.then_some(Self {
            jwk,
            algorithms,
            key,
        })
    }

    fn fits(&self, header: &Header) -> bool {
        let common = &self.jwk.common;
        self.algorithms.contains(&header.alg)
            && common
                .key_algorithm
                .is_none_or(|only| only == header.alg.into())
            && (header.kid.is_none() || header.kid == common.key_id)
    }
}
