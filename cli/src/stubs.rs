//! `toolspec stubs`.

use std::io::{self, Write};
use std::path::PathBuf;

use toolspec_codegen::emit;

use crate::{Outcome, report};

/// Print handler methods to paste
#[derive(clap::Args)]
#[command(after_help = "Example:\n  toolspec stubs | grep -A 7 'fn web_search'")]
pub struct Args {
    /// A folder of specs, or one file
    #[arg(default_value = "specs")]
    specs: PathBuf,
}

pub fn run(args: &Args) -> anyhow::Result<Outcome> {
    let Some(model) = report::model(report::load(&args.specs)?)? else {
        return Ok(Outcome::Findings);
    };
    if !model.has_handlers() {
        anstream::eprintln!("These specs need no handlers.");
    }
    io::stdout().write_all(emit::rust::stubs(&model).as_bytes())?;
    Ok(Outcome::Fine)
}
