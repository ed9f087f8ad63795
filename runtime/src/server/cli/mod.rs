//! Every server's command line.

mod arg;
#[cfg(feature = "clap-4")]
mod embedded;
mod flags;
#[cfg(feature = "http")]
mod http;
mod validate;

use std::error::Error;
use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::process::ExitCode;

use clap::ArgMatches;
use serde_json::{Value, json};
use tracing::level_filters::LevelFilter;

use super::context::Context;
use super::current::Current;
use super::error::ToolError;
use super::outcome::CallResult;
use super::protocol::decode::trim;
use super::revision::Revision;
use super::runtimes::{self, IoThreads};
use super::{Server, log, signal, stdio};
use crate::value;

/// The exit status for a wrong command line, as clap has it.
const USAGE: u8 = 2;

/// A command's exit status, or why it could not do its work.
type Status = Result<ExitCode, Box<dyn Error + Send + Sync>>;

impl Server {
    /// Runs the command line, which has `serve`, `list`, `call`, `prompt`, `read` and `validate`, and
    /// with no arguments serves stdio. Return its status from `main`.
    ///
    /// It brings its own tokio runtimes, on which a handler that blocks holds up no other.
    pub fn run(self) -> ExitCode {
        self.run_with(std::env::args_os().skip(1))
    }

    /// [`run`](Self::run), for a program that has flags of its own: `arguments` are those left over,
    /// without the program's name.
    pub fn run_with(self, arguments: impl IntoIterator<Item: Into<OsString>>) -> ExitCode {
        self.run_command(arguments.into_iter().map(Into::into).collect())
    }

    /// Not generic, or the whole server would be compiled again in the caller's crate.
    fn run_command(self, arguments: Vec<OsString>) -> ExitCode {
        let program = std::env::args_os().next().unwrap_or_default();
        let arguments = std::iter::once(program).chain(arguments);
        let matches = match flags::command(&self).try_get_matches_from(arguments) {
            Ok(matches) => matches,
            Err(error) => {
                let _ = error.print();
                return ExitCode::from(if error.use_stderr() { USAGE } else { 0 });
            }
        };
        run_matches(self, &matches)
    }
}

fn run_matches(server: Server, matches: &ArgMatches) -> ExitCode {
    let (name, matches) = matches.subcommand().unwrap_or(("serve", matches));
    run_subcommand(server, name, matches)
}

fn run_subcommand(server: Server, name: &str, matches: &ArgMatches) -> ExitCode {
    match prepare(server, matches) {
        Ok(server) => execute(name, matches, Current::fixed(server)),
        Err(status) => status,
    }
}

/// Starts the log, and applies the flags to the server.
fn prepare(server: Server, matches: &ArgMatches) -> Result<Server, ExitCode> {
    let usual = match serves_http(matches) {
        true => LevelFilter::INFO,
        false => LevelFilter::WARN,
    };
    log::init(matches.get_one("log").copied().unwrap_or(usual));
    flags::configure(server, matches).map_err(|error| complain(&*error, ExitCode::from(USAGE)))
}

fn serves_http(matches: &ArgMatches) -> bool {
    matches.try_contains_id("http").unwrap_or(false)
}

fn execute(name: &str, matches: &ArgMatches, server: Current) -> ExitCode {
    let makes_calls = matches!(name, "serve" | "call" | "prompt" | "read");
    if makes_calls && let Err(error) = server.get().check_env() {
        return complain(&error, ExitCode::from(USAGE));
    }
    #[cfg(feature = "otel")]
    let traces = makes_calls.then(|| server.get().export_traces());
    if name == "serve" {
        server.get().0.env.warn_of_short_secrets();
    }
    let threads = match serves_http(matches) {
        true => IoThreads::EveryCore,
        false => IoThreads::One,
    };
    let max_calls = server.get().0.limits.calls;
    let command = || async {
        match name {
            "list" => list(&server.get()),
            "call" => call(&server.get(), matches).await,
            "prompt" => prompt(&server.get(), matches).await,
            "read" => read(&server.get(), matches).await,
            "validate" => validate::run(&server.get(), matches.get_one("file")).await,
            _ => serve(server, matches).await,
        }
    };
    let ended = runtimes::block_on(threads, max_calls, command);
    #[cfg(feature = "otel")]
    drop(traces);
    log::flush();
    match ended {
        Ok(Ok(status)) => status,
        Ok(Err(error)) => complain(&*error, ExitCode::FAILURE),
        Err(error) => complain(&error, ExitCode::FAILURE),
    }
}

async fn serve_stdio(server: Current) -> Status {
    if io::stdin().is_terminal() {
        eprintln!("Waiting for an MCP client on stdin. To try a tool by hand, see --help.");
    }
    stdio::serve(server).await?;
    Ok(ExitCode::SUCCESS)
}

#[cfg(feature = "http")]
async fn serve(server: Current, matches: &ArgMatches) -> Status {
    http::spawn_metrics(&server, matches).await?;
    if !serves_http(matches) {
        return serve_stdio(server).await;
    }
    match http::serve(server, matches).await {
        Ok(()) => Ok(ExitCode::SUCCESS),
        Err(error) if error.kind() == io::ErrorKind::InvalidInput => {
            Ok(complain(&error, ExitCode::from(USAGE)))
        }
        Err(error) => Err(error.into()),
    }
}

#[cfg(not(feature = "http"))]
async fn serve(server: Current, matches: &ArgMatches) -> Status {
    if !serves_http(matches) && !matches.try_contains_id("metrics").unwrap_or(false) {
        return serve_stdio(server).await;
    }
    let missing = io::Error::other(
        "this server was built without HTTP: in Cargo.toml, add \"http\" to the features of toolspec",
    );
    Ok(complain(&missing, ExitCode::from(USAGE)))
}

fn list(server: &Server) -> Status {
    let tools = value::parse(server.0.catalog.listing(Revision::NEWEST))?;
    let mut listing = json!({ "tools": tools });
    let prompts = (server.prompts().iter()).map(|it| ("prompts", it.definition()));
    let resources = (server.resources().iter()).map(|it| (it.listing(), it.definition()));
    for (key, definition) in prompts.chain(resources) {
        let definition = value::parse(definition)?;
        match &mut listing[key] {
            Value::Array(listed) => listed.push(definition),
            absent => *absent = Value::Array(vec![definition]),
        }
    }
    print(io::stdout(), &listing)?;
    Ok(ExitCode::SUCCESS)
}

fn operand<'a>(matches: &'a ArgMatches, id: &str) -> &'a str {
    matches.get_one::<String>(id).map_or("", String::as_str)
}

fn arguments(matches: &ArgMatches) -> io::Result<Vec<u8>> {
    let mut arguments = Vec::new();
    match matches.get_one::<OsString>("json") {
        Some(json) if json == "-" => drop(io::stdin().read_to_end(&mut arguments)?),
        Some(json) => arguments.extend_from_slice(json.as_encoded_bytes()),
        None => {}
    }
    Ok(match trim(&arguments) {
        b"" | b"null" => b"{}".to_vec(),
        json => json.to_vec(),
    })
}

/// Runs `call` in a context that a signal cancels.
async fn until_stopped<F: Future>(call: impl FnOnce(Context) -> F) -> io::Result<F::Output> {
    let cx = Context::default();
    let stopped = cx.interrupt_after(signal::stop_requested()?, ToolError::cancelled);
    Ok(tokio::select! {
        output = call(cx.clone()) => output,
        never = stopped => never,
    })
}

async fn prompt(server: &Server, matches: &ArgMatches) -> Status {
    let (name, arguments) = (operand(matches, "name"), arguments(matches)?);
    let stdout = stdio::streams::divert_stdout()?;
    let outcome = until_stopped(|cx| server.dispatch_prompt(name, arguments, cx)).await?;
    let reply = outcome.result.map_err(|error| error.message().to_owned())?;
    print(stdout, &json!({ "messages": reply.into_messages() }))?;
    Ok(ExitCode::SUCCESS)
}

async fn read(server: &Server, matches: &ArgMatches) -> Status {
    let stdout = stdio::streams::divert_stdout()?;
    let contents = until_stopped(|cx| server.contents(operand(matches, "uri"), cx)).await?;
    let contents = contents.map_err(|error| error.message().to_owned())?;
    print(stdout, &json!({ "contents": contents }))?;
    Ok(ExitCode::SUCCESS)
}

async fn call(server: &Server, matches: &ArgMatches) -> Status {
    let (tool, arguments) = (operand(matches, "tool"), arguments(matches)?);
    #[cfg(feature = "bindings")]
    if matches.get_flag("dry-run") {
        let shown = server.dry_run(tool, arguments);
        let shown = shown.map_err(|error| error.masked().message().to_owned())?;
        writeln!(io::stdout(), "{}", shown.trim_end())?;
        return Ok(ExitCode::SUCCESS);
    }

    let stdout = stdio::streams::divert_stdout()?;
    let outcome = until_stopped(|cx| server.dispatch(tool, arguments, cx)).await?;
    let succeeded = outcome.result.is_ok();
    // The newest revision whose results have nothing in them that is only for a client.
    match outcome.into_result(Revision::Nov2025, &server.0.info) {
        Ok(result @ CallResult::Complete { .. }) => {
            print(stdout, &value::parse(&result.to_json())?)?;
            Ok(status(succeeded))
        }
        Ok(_) => Err("the call needs a client to go on".into()),
        Err(error) => Err(error.message.into()),
    }
}

fn status(succeeded: bool) -> ExitCode {
    if succeeded {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

fn print(mut stdout: impl Write, value: &Value) -> io::Result<()> {
    let mut text = serde_json::to_vec_pretty(value)?;
    text.push(b'\n');
    stdout.write_all(&text)
}

/// Says what went wrong, unless it is only that the reader has seen enough, as `head` does.
fn complain(error: &(dyn Error + 'static), status: ExitCode) -> ExitCode {
    let kind = error.downcast_ref().map(io::Error::kind);
    if kind != Some(io::ErrorKind::BrokenPipe) {
        eprintln!("error: {error}");
    }
    status
}
