//! `toolspec check`.

use std::io::{self, Write};
use std::path::PathBuf;

use anstream::eprintln;
use toolspec_codegen::load::lint::Client;
use toolspec_codegen::load::{Project, Severity};

use crate::report::{self, Format, counted};
use crate::watch::Changes;
use crate::{Outcome, cost};

/// Report the specs' errors and lints, and write nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  toolspec check --deny-warnings --format github")]
pub struct Args {
    /// A folder of specs, or one file
    #[arg(default_value = "specs")]
    specs: PathBuf,
    /// How to print what is found
    #[arg(long, value_enum, default_value = "human")]
    format: Format,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Check against this client's limits, beside those under `clients:`
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = Client::ALL.map(Client::name))]
    client: Vec<String>,
    /// Print the tokens that each tool takes in the model's context
    #[arg(long, conflicts_with = "format")]
    cost: bool,
    /// Check again whenever a spec changes
    #[arg(long)]
    watch: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let clients = args.client.iter().filter_map(|name| Client::named(name));
    let clients: Vec<Client> = clients.collect();
    let mut changes = args.watch.then(|| Changes::from_now(&args.specs));
    loop {
        let project = report::load_for(&args.specs, &clients)?;
        let Some(changes) = &mut changes else {
            return check(&project, args);
        };
        changes.follow(&project);
        check(&project, args)?;
        changes.wait();
        eprintln!("\nThe specs changed.\n");
    }
}

fn check(project: &Project, args: &Args) -> anyhow::Result<Outcome> {
    report::print(project, args.format)?;
    if let Some(model) = project.model.as_ref().filter(|_| args.cost) {
        io::stdout().write_all(cost::report(model).as_bytes())?;
    }
    let errors = project
        .diagnostics
        .iter()
        .filter(|it| it.severity == Severity::Error)
        .count();
    let warnings = project.diagnostics.len() - errors;
    if args.format == Format::Human {
        let tools = project
            .model
            .as_ref()
            .map(|it| format!("{}: ", report::contents(it)));
        let (errors, warnings) = (counted(errors, "error"), counted(warnings, "warning"));
        eprintln!("{}{errors}, {warnings}", tools.unwrap_or_default());
    }
    let fails = errors > 0 || (args.deny_warnings && warnings > 0);
    Ok(if fails {
        Outcome::Findings
    } else {
        Outcome::Fine
    })
}
