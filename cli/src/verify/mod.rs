//! `toolspec verify`: tests a running server, written in anything, against the specs.
//!
//! ```text
//! server → listing → schemas ───────────────────────┬→ summary → print
//!          probes → calls → connection → judge ─────┘
//! ```

mod args;
mod calls;
mod connection;
mod finding;
mod judge;
mod listing;
mod print;
mod probes;
mod progress;
mod repeat;
mod run;
mod schemas;
mod summary;

use std::io;
use std::path::Path;
use std::pin::pin;

use anyhow::{Context, Error, Result, anyhow};
use toolspec_codegen::load::{SourceFile, printable};
use toolspec_codegen::model::{Model, Primitive};

pub use self::args::Args;
use self::connection::Connection;
use self::finding::{Code, Finding};
use self::listing::Listing;
use self::run::Run;
use self::summary::Summary;
use crate::live::{self, Address};
use crate::{Outcome, Unreachable, import, report, tool_list};

pub fn run(args: &Args) -> Result<Outcome> {
    let address = Address::new(args.url.as_ref(), &args.header, &args.command)?;
    let Some((model, sources)) = load(&args.specs)? else {
        return Ok(Outcome::Findings);
    };
    args.check_names(&model)?;
    let summary = live::runtime()?.block_on(verify(args, &model, &address))?;
    print::print(&summary, args, &model, &sources)?;
    Ok(match summary.findings.iter().any(|it| it.code.is_error()) {
        true => Outcome::Findings,
        false => Outcome::Fine,
    })
}

/// The model and its files, or `None` once its errors are printed.
fn load(specs: &Path) -> Result<Option<(Model, Vec<SourceFile>)>> {
    if tool_list::is_tool_list(specs) {
        let model = import::model_from_json(&tool_list::read(specs)?);
        let model = model.with_context(|| format!("in {}", specs.display()))?;
        return Ok(Some((model, Vec::new())));
    }
    let project = report::load(specs)?;
    let sources = project.sources.clone();
    Ok(report::model(project)?.map(|model| (model, sources)))
}

async fn verify(args: &Args, model: &Model, address: &Address) -> Result<Summary> {
    let (revision, timeouts) = (args.revision.as_deref(), args.timeouts());
    // The server has a process group of its own, so a signal that ended this process would leave it running.
    let mut interruption = pin!(interruption()?);
    let connected = tokio::select! {
        connected = live::connect_and_list(address, revision, false, timeouts.connect) => connected,
        error = &mut interruption => Err(error),
    };
    let (client, answer) = connected.with_context(|| Unreachable(address.to_string()))?;
    let repeated = answer.repeats_a_page.then_some(live::REPEATED_PAGE);
    for warning in answer.failures.iter().map(String::as_str).chain(repeated) {
        report::warn(&printable(warning));
    }

    let lists = answer.lists.into();
    let listing = Listing::new(&lists, client.revision());
    let mut run = Run::new(args, model, &listing);
    run.summary.revision = client.revision().map(str::to_owned);
    let mut connection = Connection::new(client, address, revision, timeouts);
    let ended = tokio::select! {
        ended = run.call_tools(&mut connection) => ended,
        error = &mut interruption => Err(error),
    };
    connection.close().await;

    let mut summary = run.summary;
    if let Err(error) = ended {
        let mut message = format!("the run stopped early: {error:#}");
        if let tools @ [_, ..] = &summary.not_called()[..] {
            message += &format!("; not called: {}", tools.join(", "));
        }
        let finding = Finding::new(Code::Unfinished, Primitive::Tool, "", message);
        summary.findings.push(finding);
    }
    Ok(summary)
}

/// Ends when this process is asked to stop.
#[cfg(unix)]
fn interruption() -> io::Result<impl Future<Output = Error>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
        anyhow!("it was interrupted")
    })
}

#[cfg(windows)]
fn interruption() -> io::Result<impl Future<Output = Error>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
        anyhow!("it was interrupted")
    })
}
