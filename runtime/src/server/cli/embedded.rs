//! The server's commands inside another program's clap command line.

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, thread};

use clap::{ArgMatches, Command};

use super::{complain, execute, flags, prepare, run_matches, run_subcommand};
use crate::server::Server;
use crate::server::current::Current;
use crate::server::limits::Limits;
use crate::server::names::intern;

impl Server {
    /// The command line of [`run`](Self::run), for a program to add its own flags and subcommands to.
    /// It needs no server, so those flags can decide how the server is made. It has the name of the
    /// program's file, and no version until one is set.
    ///
    /// ```no_run
    /// # fn server(_: Option<&String>) -> Server { unimplemented!() }
    /// use clap::Arg;
    /// use toolspec::Server;
    ///
    /// fn main() -> std::process::ExitCode {
    ///     let matches = Server::command()
    ///         .version("1.0.0")
    ///         .arg(Arg::new("folder").long("folder").global(true))
    ///         .get_matches();
    ///     server(matches.get_one("folder")).run_matches(&matches)
    /// }
    /// ```
    ///
    /// For flags that derive `clap::Args`, use `Flags::augment_args(Server::command())` and
    /// `Flags::from_arg_matches(&matches)`.
    pub fn command() -> Command {
        let program = PathBuf::from(env::args_os().next().unwrap_or_default());
        let name = program.file_stem().unwrap_or_default().to_string_lossy();
        flags::named_command(intern(&name), Limits::DEFAULT)
    }

    /// Does what a [`command`](Self::command) was asked to, as [`run`](Self::run) would. With no
    /// subcommand it serves stdio.
    ///
    /// # Panics
    ///
    /// When `matches` are of another command line, or of a subcommand that the program added.
    pub fn run_matches(self, matches: &ArgMatches) -> ExitCode {
        if let Some(name) = matches.subcommand_name() {
            let is_ours = flags::subcommands().iter().any(|it| it.get_name() == name);
            assert!(is_ours, "the program must run its own subcommand `{name}`");
        }
        run_matches(self, matches)
    }

    /// The commands of [`run`](Self::run) with all their flags, for a program that reads its
    /// command line before it has a server. It may add arguments of its own to them.
    pub fn subcommands() -> impl Iterator<Item = Command> {
        let subcommands = flags::subcommands().into_iter();
        subcommands.map(|command| command.args(flags::options(Limits::DEFAULT)))
    }

    /// Runs one of the [`subcommands`](Self::subcommands), as [`run`](Self::run) would.
    pub fn run_subcommand(self, name: &str, matches: &ArgMatches) -> ExitCode {
        run_subcommand(self, name, matches)
    }

    /// Runs the subcommand `serve`. Each server that `reloads` gives takes the place of the last,
    /// under the same flags, and clients are told that the tools have changed.
    ///
    /// `reloads` is read on a thread of its own, and may block.
    pub fn serve_reloading(
        self,
        matches: &ArgMatches,
        reloads: impl Iterator<Item = Self> + Send + 'static,
    ) -> ExitCode {
        let (current, reloader) = match prepare(self, matches) {
            Ok(server) => Current::reloadable(server),
            Err(status) => return status,
        };
        let flags = matches.clone();
        let reloading = thread::Builder::new().spawn(move || {
            for server in reloads {
                let configured = flags::configure(server, &flags);
                match configured.and_then(|server| Ok(server.check_env().map(|()| server)?)) {
                    Ok(server) => reloader.replace(server),
                    Err(error) => {
                        tracing::error!(target: "toolspec", "the last tools stay: {error}")
                    }
                }
            }
        });
        match reloading {
            Ok(_) => execute("serve", matches, current),
            Err(error) => complain(&error, ExitCode::FAILURE),
        }
    }
}
