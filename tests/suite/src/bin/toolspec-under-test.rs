//! The `toolspec` command again: Cargo builds only a package's own binaries for its tests.

fn main() -> std::process::ExitCode {
    toolspec_cli::main()
}
