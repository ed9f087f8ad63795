//! The server's commands inside another program's clap command line.

use std::process::ExitCode;
use std::thread;

use clap::{ArgMatches, Command};

use super::{complain, execute, flags, prepare};
use crate::server::Server;
use crate::server::current::Current;
use crate::server::limits::Limits;

impl Server {
    /// The commands of [`run`](Self::run) with all their flags, for a program that reads its
    /// command line before it has a server. It may add arguments of its own to them.
    pub fn subcommands() -> impl Iterator<Item = Command> {
        let subcommands = flags::subcommands().into_iter();
        subcommands.map(|command| command.args(flags::options(Limits::DEFAULT)))
    }

    /// Runs one of the [`subcommands`](Self::subcommands), as [`run`](Self::run) would.
    pub fn run_subcommand(self, name: &str, matches: &ArgMatches) -> ExitCode {
        match prepare(self, matches) {
            Ok(server) => execute(name, matches, Current::fixed(server)),
            Err(status) => status,
        }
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
