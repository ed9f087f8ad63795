//! The flags of `serve --http`, and `serve --metrics`.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::time::Duration;
use std::{env, io};

use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::arg::{limit, option, seconds, switch};
use crate::server::current::Current;
use crate::server::http::auth::Credentials;
#[cfg(feature = "oauth")]
use crate::server::http::oauth::OAuth;
use crate::server::http::options::{HttpOptions, SHARED_RATE_LIMIT};
use crate::server::http::service::HttpService;
use crate::server::http::{listener, misconfigured};

/// A secret does not belong on a command line, which other users of the machine can read.
const TOKEN_VARIABLE: &str = "TOOLSPEC_BEARER_TOKEN";
/// Under the 1,024 open files that a process is often allowed.
const MAX_CONNECTIONS: u32 = 1000;

pub fn metrics_flag() -> Arg {
    let help = "Serve Prometheus metrics at /metrics, on a port of their own";
    option("metrics", "ADDRESS", help).value_parser(address)
}

pub fn flags() -> impl Iterator<Item = Arg> {
    let usual = HttpOptions::default();
    let list = |flag: Arg| flag.value_delimiter(',').action(ArgAction::Append);
    let waiver = format!("Listen beyond loopback without {TOKEN_VARIABLE} or OAuth");
    let rate = format!("{SHARED_RATE_LIMIT}; without authentication on loopback, 0");
    let flags = [
        switch("allow-unauthenticated", "").help(waiver),
        list(option(
            "allow-host",
            "NAME,..",
            "Names that clients reach this server by",
        )),
        list(option(
            "allow-origin",
            "ORIGIN,..",
            "Web origins whose pages may call",
        )),
        limit(
            "rate-limit",
            "N",
            "Requests a second for each caller, or 0 for any",
            rate,
        )
        .value_parser(value_parser!(u32)),
        limit(
            "max-connections",
            "N",
            "Connections open at once",
            MAX_CONNECTIONS,
        )
        .value_parser(value_parser!(u32).range(1..=1 << 28)),
        limit(
            "io-timeout",
            "SECONDS",
            "Time for a client to send or to read",
            usual.body_timeout.as_secs(),
        )
        .value_parser(timeout),
        limit(
            "sessions",
            "N",
            "Sessions to keep, for elicitation before 2026-07-28",
            usual.sessions,
        )
        .value_parser(value_parser!(usize)),
        limit(
            "session-timeout",
            "SECONDS",
            "Time that an idle session is kept",
            usual.session_timeout.as_secs(),
        )
        .value_parser(timeout),
        #[cfg(feature = "oauth")]
        option(
            "oauth-issuer",
            "URL",
            "Require access tokens from this authorization server",
        )
        .requires("oauth-resource"),
        #[cfg(feature = "oauth")]
        option(
            "oauth-resource",
            "URL",
            "This server's public URL, such as https://mcp.example.com/mcp",
        )
        .requires("oauth-issuer"),
        #[cfg(feature = "oauth")]
        option(
            "oauth-audience",
            "AUD",
            "The audience of its tokens [default: that URL]",
        )
        .requires("oauth-issuer"),
        #[cfg(feature = "oauth")]
        option(
            "oauth-jwks",
            "URL",
            "The issuer's keys [default: as its metadata says]",
        )
        .requires("oauth-issuer"),
        #[cfg(feature = "oauth")]
        list(option(
            "oauth-initial-scopes",
            "SCOPE,..",
            "What clients ask for at sign-in [default: the least that a tool needs]",
        ))
        .requires("oauth-issuer"),
        #[cfg(feature = "oauth")]
        option(
            "oauth-scope-prefix",
            "PREFIX",
            "What the issuer wants before a tool's scope, such as api://APP/",
        )
        .requires("oauth-issuer"),
        #[cfg(feature = "oauth")]
        switch(
            "oauth-require-at-jwt",
            "Accept only tokens whose typ is at+jwt",
        )
        .requires("oauth-issuer"),
        #[cfg(feature = "oauth")]
        switch("oauth-allow-id-tokens", "Accept ID tokens as access tokens")
            .requires("oauth-issuer")
            .conflicts_with("oauth-require-at-jwt"),
    ];
    let help = format!(
        "Serve Streamable HTTP at /mcp; with {TOKEN_VARIABLE} set, require that token [default: 127.0.0.1:8080]"
    );
    let http = option("http", "ADDRESS", &help)
        .num_args(0..=1)
        .default_missing_value("8080")
        .value_parser(address);
    let flags = flags.into_iter().map(|flag| flag.requires("http"));
    [http]
        .into_iter()
        .chain(flags)
        .map(|flag| flag.help_heading("HTTP"))
}

/// Serves as the flags and the environment say. A mistake in them is `InvalidInput`.
pub async fn serve(server: Current, matches: &ArgMatches) -> io::Result<()> {
    let address: SocketAddr = *matches.get_one("http").expect("the flag has a default");
    let mut options = options(matches)?;
    if !address.ip().to_canonical().is_loopback() {
        if options.credentials.is_none() && !matches.get_flag("allow-unauthenticated") {
            return Err(misconfigured(format!(
                "{address} is beyond loopback, where anyone could call these tools: set \
                 {TOKEN_VARIABLE}, use --oauth-issuer, or pass --allow-unauthenticated"
            )));
        }
        options.rate_limit.get_or_insert(SHARED_RATE_LIMIT);
    }
    let limits = listener::Limits {
        connections: *matches
            .get_one("max-connections")
            .unwrap_or(&MAX_CONNECTIONS),
        io_timeout: options.body_timeout,
        grace: server.get().0.limits.grace,
    };
    listener::serve(address, HttpService::new(server, options)?, limits).await
}

/// Starts to serve the metrics, if the flags ask for them.
pub async fn spawn_metrics(server: &Current, matches: &ArgMatches) -> io::Result<()> {
    match matches.try_get_one::<SocketAddr>("metrics") {
        Ok(Some(&address)) => {
            listener::spawn_metrics(address, server.get().metrics_service()).await
        }
        _ => Ok(()),
    }
}

fn options(matches: &ArgMatches) -> io::Result<HttpOptions> {
    let list = |name| {
        let items = matches.get_many::<String>(name).into_iter().flatten();
        items.map(|item| item.trim().to_owned()).collect()
    };
    let usual = HttpOptions::default();
    Ok(HttpOptions {
        credentials: credentials(matches)?,
        hosts: list("allow-host"),
        origins: list("allow-origin"),
        rate_limit: matches.get_one("rate-limit").copied(),
        body_timeout: *matches.get_one("io-timeout").unwrap_or(&usual.body_timeout),
        sessions: *matches.get_one("sessions").unwrap_or(&usual.sessions),
        session_timeout: *matches
            .get_one("session-timeout")
            .unwrap_or(&usual.session_timeout),
    })
}

#[cfg_attr(not(feature = "oauth"), expect(unused_variables))]
fn credentials(matches: &ArgMatches) -> io::Result<Option<Credentials>> {
    let token = env::var_os(TOKEN_VARIABLE);
    #[cfg(feature = "oauth")]
    if let Some(issuer) = matches.get_one::<String>("oauth-issuer")
        && let Some(resource) = matches.get_one::<String>("oauth-resource")
    {
        if token.is_some() {
            return Err(misconfigured(format!(
                "use either {TOKEN_VARIABLE} or --oauth-issuer, not both"
            )));
        }
        let oauth = oauth(OAuth::new(issuer, resource), matches);
        return Ok(Some(Credentials::OAuth(oauth)));
    }
    Ok(token.map(|token| Credentials::Token(token.to_string_lossy().into())))
}

#[cfg(feature = "oauth")]
fn oauth(mut oauth: OAuth, matches: &ArgMatches) -> OAuth {
    oauth.audience = matches.get_one("oauth-audience").cloned();
    oauth.jwks_url = matches.get_one("oauth-jwks").cloned();
    if let Some(scopes) = matches.get_many::<String>("oauth-initial-scopes") {
        oauth = oauth.initial_scopes(scopes.map(|scope| scope.trim()));
    }
    if let Some(prefix) = matches.get_one::<String>("oauth-scope-prefix") {
        oauth = oauth.scope_prefix(prefix);
    }
    if matches.get_flag("oauth-require-at-jwt") {
        oauth = oauth.require_at_jwt();
    }
    if matches.get_flag("oauth-allow-id-tokens") {
        oauth = oauth.allow_id_tokens();
    }
    oauth
}

fn timeout(text: &str) -> Result<Duration, &'static str> {
    let timeout = Some(seconds(text)?).filter(|timeout| !timeout.is_zero());
    timeout.ok_or("a timeout must be more than 0")
}

/// A port alone is on loopback. Of a name's addresses, IPv4 sorts first.
fn address(text: &str) -> Result<SocketAddr, &'static str> {
    if let Ok(port) = text.strip_prefix(':').unwrap_or(text).parse() {
        return Ok(SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port));
    }
    let found = text.to_socket_addrs().ok().and_then(Iterator::min);
    found.ok_or("expected PORT or HOST:PORT, such as 127.0.0.1:8080")
}
