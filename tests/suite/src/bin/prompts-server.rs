//! Compiled servers of prompts and resources that need no handler. The first argument names one.

use std::process::ExitCode;

mod library {
    toolspec::include_tools!("library");
}
mod whole {
    toolspec::include_tools!("whole");
}

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let server = match arguments.next().as_deref() {
        Some("whole") => whole::server(()),
        _ => library::server(()),
    };
    server.run_with(arguments)
}
