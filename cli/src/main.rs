fn main() -> std::process::ExitCode {
    toolspec_cli::main()
}
