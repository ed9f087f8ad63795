//! The tools as routes of someone else's rmcp server.

use rmcp::ServerHandler;
use rmcp::handler::server::tool::{ToolCallContext, ToolRoute, ToolRouter};
use rmcp::model::CallToolRequestParams;

use super::Server;
use super::handler::Handler;
use super::reply::Structured;
use super::revision::Revision;

impl Server {
    /// The tools as routes for an rmcp 3 server, to add to its own with `+`.
    ///
    /// Checks, repair, hooks, timeouts and scopes apply as ever. The host decides the rest: the order
    /// and fields of the listing, framing, logging and shutdown.
    pub fn tool_router<S: Send + Sync + 'static>(&self) -> ToolRouter<S> {
        let handler = Handler::new(self.clone(), Structured::Parsed);
        let mut router = ToolRouter::new();
        for tool in self.0.catalog.typed(Revision::NEWEST) {
            let handler = handler.clone();
            let route = ToolRoute::new_dyn(tool.clone(), move |call: ToolCallContext<'_, S>| {
                let mut request = CallToolRequestParams::new(call.name);
                request.arguments = call.arguments;
                request.input_responses = call.input_responses;
                request.request_state = call.request_state;
                let (handler, context) = (handler.clone(), call.request_context);
                Box::pin(async move { handler.call_tool(request, context).await })
            });
            router.add_route(route);
        }
        router
    }
}
