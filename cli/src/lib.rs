//! The `toolspec` command. Its interface is the command line; this library exists for its tests.

#![forbid(unsafe_code)]

mod build;
mod check;
mod copy_specs;
mod cost;
mod editor_schema;
mod explain;
mod init;
mod json_schema;
mod live;
mod package;
mod package_name;
mod paths;
mod report;
mod serve;
mod stubs;
mod tool_list;
mod verify;
mod watch;

pub mod diff;
pub mod import;

use std::process::ExitCode;
use std::{fmt, io};

use anstream::eprintln;
use clap::{CommandFactory, Parser};
use toolspec_codegen::load::with_large_stack;

/// Compile MCP tools from YAML specs.
#[derive(Parser)]
#[command(name = "toolspec", version)]
#[command(
    after_help = "Example:\n  toolspec init my-server && cd my-server && cargo run -- list

Exit status: 0 fine, 1 findings, 2 wrong usage."
)]
enum Command {
    Init(init::Args),
    Check(check::Args),
    Build(build::Args),
    #[command(flatten)]
    Server(serve::Subcommand),
    Import(import::command::Args),
    Package(package::Args),
    Stubs(stubs::Args),
    Diff(diff::Args),
    Verify(verify::Args),
    /// Print the JSON Schema of the spec format, for editors
    #[command(after_help = "Example:\n  toolspec schema > toolspec.schema.json")]
    Schema,
    Explain(explain::Args),
    /// Print a script that completes this command in a shell
    #[command(after_help = "Example:\n  source <(toolspec completions bash)")]
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
}

/// How a command that ran to its end went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Fine,
    /// The command found problems, and has printed them.
    Findings,
}

/// An error in how the command was called, and not in what it was given to read.
#[derive(Debug)]
struct Usage(String);

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// The context of an error that left `verify` with no server to test.
#[derive(Debug)]
struct Unreachable(String);

impl fmt::Display for Unreachable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot reach {}", self.0)
    }
}

/// Runs the command with the process's arguments.
pub fn main() -> ExitCode {
    match with_large_stack(|| run(Command::parse())) {
        Ok(status) => status,
        Err(error) if is_closed_pipe(&error) => ExitCode::from(1),
        Err(error) => {
            let style = clap::builder::styling::AnsiColor::Red.on_default().bold();
            eprintln!("{style}error{style:#}: {error:#}");
            let never_ran = error.is::<Usage>() || error.is::<Unreachable>();
            ExitCode::from(if never_ran { 2 } else { 1 })
        }
    }
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    let outcome = match command {
        Command::Server(command) => return serve::run(&command),
        Command::Init(args) => init::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Build(args) => build::run(&args),
        Command::Import(args) => import::command::run(&args),
        Command::Package(args) => package::run(&args),
        Command::Stubs(args) => stubs::run(&args),
        Command::Diff(args) => diff::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Schema => {
            let text = format!("{:#}\n", editor_schema::document());
            io::Write::write_all(&mut io::stdout(), text.as_bytes())?;
            Ok(Outcome::Fine)
        }
        Command::Explain(args) => explain::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "toolspec", &mut script);
            io::Write::write_all(&mut io::stdout(), &script)?;
            Ok(Outcome::Fine)
        }
    };
    Ok(match outcome? {
        Outcome::Fine => ExitCode::SUCCESS,
        Outcome::Findings => ExitCode::from(1),
    })
}

/// Whether the reader of the output has exited, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .downcast_ref::<io::Error>()
        .is_some_and(|it| it.kind() == io::ErrorKind::BrokenPipe)
}
