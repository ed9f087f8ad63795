//! Sends one request, and reads its response within the limit.

use std::error::Error;
use std::sync::OnceLock;
use std::time::Duration;

use reqwest::redirect::Policy;

use crate::server::error::ToolError;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A server's pool of connections. It is made by the first request, since that reads the system's roots.
#[derive(Default)]
pub struct Client(OnceLock<Result<reqwest::Client, String>>);

impl Client {
    pub(super) fn get(&self) -> Result<&reqwest::Client, ToolError> {
        let client = self.0.get_or_init(|| {
            let builder = crate::server::tls::client()
                .user_agent(concat!("toolspec/", env!("CARGO_PKG_VERSION")))
                .connect_timeout(CONNECT_TIMEOUT)
                .redirect(Policy::none())
                .retry(reqwest::retry::never());
            builder.build().map_err(cause)
        });
        let unusable = |cause| ToolError::internal(format!("cannot set up TLS: {cause}"));
        client.as_ref().map_err(unusable)
    }
}

/// The innermost cause, which is the one that people can act on. The URL may be secret.
pub fn cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    causes.last().map(ToString::to_string).unwrap_or_default()
}

/// The error for a request that never left.
pub fn unreachable(who: &str, error: reqwest::Error) -> ToolError {
    let message = format!(
        "{who} cannot be reached, so nothing was sent: {}.",
        cause(error)
    );
    ToolError::new("upstream_unreachable", message).retryable()
}

/// Adds the decompressed body to `bytes`, and says whether it ended within `limit`.
pub async fn read_body(
    response: &mut reqwest::Response,
    bytes: &mut Vec<u8>,
    limit: usize,
) -> reqwest::Result<bool> {
    while let Some(chunk) = response.chunk().await? {
        let room = limit - bytes.len();
        bytes.extend_from_slice(&chunk[..chunk.len().min(room)]);
        if chunk.len() > room {
            return Ok(false);
        }
    }
    Ok(true)
}
