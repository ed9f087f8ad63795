//! The specs of `tests/cases/bindings`, compiled. They need no handler.

mod tools {
    toolspec::include_tools!("bindings");
}

fn main() -> std::process::ExitCode {
    tools::server(()).run()
}
