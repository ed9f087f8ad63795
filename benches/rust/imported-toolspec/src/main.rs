mod tools {
    toolspec::include_tools!();
}

struct Handlers;

include!(concat!(env!("IMPORTED"), "/stubs.rs"));

fn main() -> std::process::ExitCode {
    tools::server(Handlers).run()
}
