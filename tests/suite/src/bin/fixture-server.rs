//! [`toolspec_suite::fixture`] as a program.

fn main() -> std::process::ExitCode {
    toolspec_suite::fixture::server().run()
}
