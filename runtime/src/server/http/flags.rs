//! The flags of `serve --http`.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::{env, io};

use clap::{Arg, ArgAction, ArgMatches, value_parser};

use super::{HttpOptions, misconfigured};
use crate::Server;
use crate::server::cli::command::{limit, option, seconds, switch};

/// A secret does not belong on a command line, which other users of the machine can read.
pub const TOKEN_VARIABLE: &str = "TOOLSPEC_BEARER_TOKEN";

pub fn all() -> impl Iterator<Item = Arg> {
    let usual = HttpOptions::default();
    let list = |flag: Arg| flag.value_delimiter(',').action(ArgAction::Append);
    let waiver = format!("Listen beyond loopback without {TOKEN_VARIABLE} or OAuth");
    let rate = format!(
        "{}; without authentication on loopback, 0",
        super::options::SHARED_RATE_LIMIT
    );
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
            usual.max_connections,
        )
        .value_parser(value_parser!(usize)),
        limit(
            "io-timeout",
            "SECONDS",
            "Time for a client to send or to read",
            usual.io_timeout.as_secs(),
        )
        .value_parser(seconds),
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
        .value_parser(seconds),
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

/// Serves as the flags and the environment say.
pub async fn serve(server: Server, matches: &ArgMatches) -> io::Result<()> {
    let address = *matches.get_one("http").expect("the flag has a default");
    server.serve_http(address, options(matches)?).await
}

fn options(matches: &ArgMatches) -> io::Result<HttpOptions> {
    let list = |name| {
        matches
            .get_many::<String>(name)
            .into_iter()
            .flatten()
            .map(|item| item.trim())
    };
    let mut options = HttpOptions::default();
    options = list("allow-host").fold(options, HttpOptions::allow_host);
    options = list("allow-origin").fold(options, HttpOptions::allow_origin);
    options.allow_unauthenticated = matches.get_flag("allow-unauthenticated");
    options = with(options, matches, "rate-limit", HttpOptions::rate_limit);
    options = with(
        options,
        matches,
        "max-connections",
        HttpOptions::max_connections,
    );
    options = with(options, matches, "io-timeout", HttpOptions::io_timeout);
    options = with(options, matches, "sessions", HttpOptions::sessions);
    options = with(
        options,
        matches,
        "session-timeout",
        HttpOptions::session_timeout,
    );
    if options.io_timeout.is_zero() || options.session_timeout.is_zero() {
        return Err(misconfigured("a timeout must be more than 0"));
    }
    if let Some(token) = env::var_os(TOKEN_VARIABLE) {
        options = options.bearer_token(token.to_string_lossy());
    }

    #[cfg(feature = "oauth")]
    if let Some(issuer) = matches.get_one::<String>("oauth-issuer")
        && let Some(resource) = matches.get_one::<String>("oauth-resource")
    {
        use super::OAuth;

        if options.credentials.is_some() {
            return Err(misconfigured(format!(
                "use either {TOKEN_VARIABLE} or --oauth-issuer, not both"
            )));
        }
        let mut oauth = OAuth::new(issuer, resource);
        oauth = with::<_, String>(oauth, matches, "oauth-audience", OAuth::audience);
        oauth = with::<_, String>(oauth, matches, "oauth-jwks", OAuth::jwks_url);
        options = options.oauth(oauth);
    }
    Ok(options)
}

/// Applies a flag to a builder, if it was given.
fn with<B, T: Clone + Send + Sync + 'static>(
    builder: B,
    matches: &ArgMatches,
    name: &str,
    set: fn(B, T) -> B,
) -> B {
    match matches.get_one::<T>(name) {
        Some(value) => set(builder, value.clone()),
        None => builder,
    }
}

/// A port alone is on loopback. Of a name's addresses, IPv4 sorts first.
fn address(text: &str) -> Result<SocketAddr, &'static str> {
    if let Ok(port) = text.strip_prefix(':').unwrap_or(text).parse() {
        return Ok(SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port));
    }
    let found = text.to_socket_addrs().ok().and_then(Iterator::min);
    found.ok_or("expected PORT or HOST:PORT, such as 127.0.0.1:8080")
}
