//! rmcp's macros, over `stdio_pipes` on one thread. With `--one-tool`, only `web_search`.

use bench_peers::{Found, Search, Update, Updated};
use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::transport::io::stdio_pipes;
use rmcp::{ServerHandler, ServiceExt, tool, tool_handler, tool_router};

struct Tools {
    router: ToolRouter<Self>,
}

#[tool_router(router = search)]
impl Tools {
    /// Search the web, and return the titles of the pages found.
    #[tool]
    fn web_search(&self, Parameters(args): Parameters<Search>) -> Json<Found> {
        Json(bench_peers::web_search(args))
    }
}

#[tool_router(router = tickets)]
impl Tools {
    /// Change several of a project's tickets at once.
    #[tool]
    fn update_tickets(&self, Parameters(args): Parameters<Update>) -> Json<Updated> {
        Json(bench_peers::update_tickets(args))
    }
}

#[tool_handler(router = self.router)]
impl ServerHandler for Tools {}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut router = Tools::search();
    if !std::env::args().any(|argument| argument == "--one-tool") {
        router += Tools::tickets();
    }
    Tools { router }
        .serve(stdio_pipes())
        .await?
        .waiting()
        .await?;
    Ok(())
}
