//! An MCP server for operations work: it searches logs and runs allow-listed programs.
//!
//! The tools are declared in `specs/`. By the time a handler runs, its arguments have met every
//! bound written there and their defaults are filled in, so the code checks only what a spec cannot
//! know: which files exist, and which programs the operator allows.

mod exec;
mod logs;
mod tools {
    toolspec::include_tools!();
}

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use exec::AllowList;
use logs::LogFolder;

const SAMPLE_LOGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/sample-logs");

/// What the handlers share. It implements one trait for each spec file that has tools.
struct Ops {
    logs: LogFolder,
    allowed: AllowList,
}

impl Ops {
    fn from_env() -> Result<Self, String> {
        let path = PathBuf::from(env::var_os("OPS_LOG_DIR").unwrap_or(SAMPLE_LOGS.into()));
        let logs = LogFolder::open(&path)
            .map_err(|error| format!("OPS_LOG_DIR: cannot open {path:?}: {error}"))?;
        let allowed = match env::var("OPS_ALLOW") {
            Ok(programs) => AllowList::parse(&programs),
            Err(env::VarError::NotPresent) => AllowList::default(),
            Err(error) => return Err(format!("OPS_ALLOW: {error}")),
        };
        Ok(Self { logs, allowed })
    }
}

fn main() -> ExitCode {
    match Ops::from_env() {
        Ok(ops) => {
            let folder = ops.logs.clone();
            let server = tools::server(ops);
            logs::watch(folder, server.clone());
            server.run()
        }
        Err(message) => {
            eprintln!("error: {message}");
            ExitCode::from(2)
        }
    }
}
