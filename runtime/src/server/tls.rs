//! TLS for the requests that a server makes itself.

/// A client that trusts the system's roots, and honours the usual proxy variables.
#[cfg(any(feature = "http-bindings", feature = "oauth"))]
pub(super) fn client() -> reqwest::ClientBuilder {
    install_provider();
    reqwest::Client::builder()
}

/// Chooses rustls's cryptography, without which reqwest can make no client.
pub(super) fn install_provider() {
    // This fails when the program has chosen a provider, which then serves us too.
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but builds in a fraction of the time"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
}
