//! The commands and their flags.

use std::env;
use std::error::Error;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use tracing::level_filters::LevelFilter;

use toolspec_core::dialect::Client;

use super::arg::{limit, option, seconds, switch};
use crate::server::Server;
use crate::server::limits::Limits;
use crate::server::names::intern;

/// Secrets for `requestState`, separated by commas.
const STATE_KEY_VARIABLE: &str = "TOOLSPEC_STATE_KEY";

/// The command line of a compiled server, where a flag may come before its subcommand too.
pub fn command(server: &Server) -> Command {
    let info = &server.0.info;
    let command = named_command(intern(&info.name), server.0.limits);
    let command = command.version(intern(&info.version));
    match &info.title {
        Some(title) => command.about(title.clone()),
        None => command,
    }
}

/// The part of [`command`] that needs no server.
pub fn named_command(name: &'static str, limits: Limits) -> Command {
    Command::new(name)
        .about("An MCP server")
        .args(options(limits).map(|option| option.global(true)))
        .subcommands(subcommands())
}

/// The subcommands, without the [`options`] that they share.
pub fn subcommands() -> [Command; 6] {
    let arguments = Arg::new("json")
        .value_name("JSON")
        .value_parser(value_parser!(OsString))
        .help("The arguments, or - to read them from stdin [default: {}]");
    let call = Command::new("call")
        .about("Make one call and print its result")
        .arg(Arg::new("tool").value_name("TOOL").required(true))
        .arg(arguments.clone());
    #[cfg(feature = "bindings")]
    let call = call.arg(switch(
        "dry-run",
        "Print a binding's request or command line, and send nothing",
    ));
    let prompt = Command::new("prompt")
        .about("Get one prompt and print its messages")
        .arg(Arg::new("name").value_name("NAME").required(true))
        .arg(arguments);
    let read = Command::new("read")
        .about("Read one resource and print its contents")
        .arg(Arg::new("uri").value_name("URI").required(true));
    let validate = Command::new("validate")
        .about(r#"Check JSON Lines of {"name", "arguments"}, and run no handler"#)
        .arg(
            Arg::new("file")
                .value_name("FILE")
                .value_parser(value_parser!(PathBuf))
                .help("The calls [default: stdin]"),
        );
    let list =
        Command::new("list").about("Print the definitions of the tools, prompts and resources");
    [serve(), list, call, prompt, read, validate]
}

fn serve() -> Command {
    let serve =
        Command::new("serve").about("Serve MCP over stdio (the default), or with --http over HTTP");
    #[cfg(feature = "http")]
    let http = std::iter::once(super::http::metrics_flag()).chain(super::http::flags());
    #[cfg(not(feature = "http"))]
    let http = {
        let help = "Serve Streamable HTTP (needs toolspec's `http` feature)";
        let metrics = "Serve Prometheus metrics (needs toolspec's `http` feature)";
        [
            option("metrics", "ADDRESS", metrics),
            option("http", "ADDRESS", help).num_args(0..=1),
        ]
    };
    serve.args(http)
}

/// The defaults shown are the server's own, which its program may have set.
pub fn options(limits: Limits) -> impl Iterator<Item = Arg> {
    let positive = || RangedU64ValueParser::<usize>::new().range(1..);
    let levels = PossibleValuesParser::new(["off", "error", "warn", "info", "debug", "trace"]);
    [
        switch("repair", "Repair arguments that a client has mangled"),
        option(
            "client",
            "NAME",
            "Publish the tools in this client's dialect",
        )
        .value_parser(Client::ALL.map(Client::name)),
        option("tools", "NAME,..", "Offer only these tools")
            .value_delimiter(',')
            .action(ArgAction::Append),
        switch("read-only", "Offer only the tools annotated readOnlyHint"),
        option(
            "log",
            "LEVEL",
            "What to log to stderr [default: warn; over HTTP, info]",
        )
        .ignore_case(true)
        .value_parser(levels.try_map(|level| level.parse::<LevelFilter>())),
        limit("max-calls", "N", "Handlers that run at once", limits.calls).value_parser(positive()),
        limit(
            "max-message-bytes",
            "N",
            "The largest message read",
            limits.message_bytes,
        )
        .value_parser(positive()),
        limit(
            "grace",
            "SECONDS",
            "Time for calls to finish at shutdown",
            limits.grace.as_secs_f64(),
        )
        .value_parser(seconds),
        #[cfg(feature = "bindings")]
        option("dir", "FOLDER", "Where bound programs run").value_parser(value_parser!(PathBuf)),
    ]
    .into_iter()
}

/// The server, as the flags and the environment change it.
pub fn configure(mut server: Server, matches: &ArgMatches) -> Result<Server, Box<dyn Error>> {
    let had_anything = !server.tools().is_empty() || !server.resources().is_empty();
    if matches.get_flag("repair") {
        server = server.repair(true);
    }
    if let Some(names) = matches.get_many::<String>("tools") {
        server = server.only(
            names
                .map(|name| name.trim())
                .filter(|name| !name.is_empty()),
        )?;
    }
    if matches.get_flag("read-only") {
        server = server.read_only();
    }
    let has_nothing =
        server.tools().is_empty() && server.prompts().is_empty() && server.resources().is_empty();
    if had_anything && has_nothing {
        return Err("--tools or --read-only leaves no tool to offer".into());
    }
    if let Some(&calls) = matches.get_one("max-calls") {
        server = server.max_calls(calls);
    }
    if let Some(&bytes) = matches.get_one("max-message-bytes") {
        server = server.max_message_bytes(bytes);
    }
    if let Some(&grace) = matches.get_one("grace") {
        server = server.grace(grace);
    }
    #[cfg(feature = "bindings")]
    if let Some(dir) = matches.get_one::<PathBuf>("dir") {
        if !dir.is_dir() {
            return Err(format!("--dir: {} is not a folder", dir.display()).into());
        }
        server = server.dir(dir);
    }
    if let Some(keys) = env::var_os(STATE_KEY_VARIABLE) {
        let keys = keys.as_encoded_bytes().split(|&byte| byte == b',');
        server = (server.state_keys(keys.map(<[u8]>::trim_ascii)))
            .map_err(|error| format!("{STATE_KEY_VARIABLE}: {error}"))?;
    }
    let client = matches.get_one::<String>("client");
    Ok(match client.and_then(|name| Client::named(name)) {
        Some(client) => server.in_dialect(client),
        None => server,
    })
}
