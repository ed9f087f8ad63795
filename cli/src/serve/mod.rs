//! `toolspec serve`, `list`, `call` and the rest of a server's own commands, run straight from specs.

mod mock;
mod reload;
mod server;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use toolspec::Server;

use self::server::Handlers;
use crate::report;
use crate::watch::Changes;

/// One of the server's commands. The runtime defines them, so they have a compiled server's flags.
pub struct Subcommand {
    name: String,
    matches: ArgMatches,
}

impl clap::Subcommand for Subcommand {
    fn augment_subcommands(command: Command) -> Command {
        command.subcommands(Server::subcommands().map(with_spec_arguments))
    }

    fn augment_subcommands_for_update(command: Command) -> Command {
        Self::augment_subcommands(command)
    }

    fn has_subcommand(name: &str) -> bool {
        Server::subcommands().any(|command| command.get_name() == name)
    }
}

impl clap::FromArgMatches for Subcommand {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let missing = || clap::Error::new(ErrorKind::MissingSubcommand);
        let (name, matches) = matches.subcommand().ok_or_else(missing)?;
        Ok(Self {
            name: name.to_owned(),
            matches: matches.clone(),
        })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}

fn with_spec_arguments(command: Command) -> Command {
    let specs = Arg::new("specs")
        .value_name("SPECS")
        .value_parser(value_parser!(PathBuf))
        .default_value("specs")
        .help("A folder of specs, or one file");
    let switch = |name, help| {
        Arg::new(name)
            .long(name)
            .help(help)
            .action(ArgAction::SetTrue)
    };
    let mock = switch(
        "mock",
        "Answer from the examples, or with a value that fits the output",
    );
    let watch = switch("watch", "Reload when a spec changes, and tell clients");
    let (arguments, example) = match command.get_name() {
        "serve" => (vec![specs, mock, watch], "toolspec serve --mock --watch"),
        "list" => (vec![specs, mock], "toolspec list --read-only"),
        "call" => (
            vec![specs.long("specs"), mock.conflicts_with("dry-run")],
            r#"toolspec call --mock greet '{"name": "Ada"}'"#,
        ),
        "prompt" => (
            vec![specs.long("specs"), mock],
            r#"toolspec prompt triage '{"project": "web"}'"#,
        ),
        "read" => (
            vec![specs.long("specs"), mock],
            "toolspec read docs://triage",
        ),
        _ => (
            vec![specs.long("specs"), mock],
            "toolspec validate calls.jsonl",
        ),
    };
    let arguments = arguments.into_iter().map(|it| it.help_heading(None));
    command
        .args(arguments)
        .after_help(format!("Example:\n  {example}"))
}

pub fn run(Subcommand { name, matches }: &Subcommand) -> anyhow::Result<ExitCode> {
    let specs: &PathBuf = matches.get_one("specs").expect("it has a default");
    let handlers = match matches.get_flag("mock") {
        true => Handlers::Mock,
        false => Handlers::Bindings,
    };
    let watches = name == "serve" && matches.get_flag("watch");
    let mut changes = watches.then(|| Changes::from_now(specs));
    let project = report::load(specs)?;
    changes.iter_mut().for_each(|it| it.follow(&project));
    let Some(model) = report::model(project)? else {
        return Ok(ExitCode::FAILURE);
    };
    let server = server::from_model(&model, specs, handlers)?;
    drop(model);
    let Some(changes) = changes else {
        return Ok(server.run_subcommand(name, matches));
    };
    let reloads = reload::servers(changes, specs.clone(), handlers);
    Ok(server.serve_reloading(matches, reloads))
}
