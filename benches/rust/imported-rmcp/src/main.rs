use rmcp::handler::server::router::tool::ToolRouter;
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::CallToolResult;
use rmcp::transport::io::stdio_pipes;
use rmcp::{ErrorData, ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use schemars::JsonSchema;
use serde::Deserialize;

struct Tools {
    router: ToolRouter<Self>,
}

include!(concat!(env!("IMPORTED"), "/rmcp.rs"));

#[tool_handler(router = self.router)]
impl ServerHandler for Tools {}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn std::error::Error>> {
    let router = Tools::tool_router();
    Tools { router }
        .serve(stdio_pipes())
        .await?
        .waiting()
        .await?;
    Ok(())
}
