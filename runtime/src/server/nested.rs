//! Calls that a handler makes to the tools of its own server.

use serde::Serialize;

use super::Server;
use super::content::Content;
use super::context::Context;
use super::error::ToolError;
use super::reply::Reply;
use crate::spec_type::SpecType;

/// Tools that call each other without end are stopped here.
const MAX_NESTING: usize = 32;

impl Context {
    /// Calls another tool of this server. The generated `calls` module has a typed function for each.
    ///
    /// The call has this one's caller, and ends when this one does. It meets scopes, hooks and
    /// checks, takes no turn of [`max_calls`](crate::Server::max_calls), and reaches private tools
    /// and those that flags hide.
    ///
    /// # Errors
    ///
    /// Whatever the tool gives. An unknown name, a context that no server made and calls nested more
    /// than 32 deep are faults of the program, so they are `internal`.
    pub async fn call(&self, tool: &str, arguments: impl Serialize) -> Result<Reply, ToolError> {
        self.call_json(tool, serde_json::to_vec(&arguments)?).await
    }

    async fn call_json(&self, name: &str, arguments: Vec<u8>) -> Result<Reply, ToolError> {
        let server = self.server_for_nesting(name)?;
        let tool = server.0.catalog.listed_or_not(name);
        let tool = tool.ok_or_else(|| fault(name, "the server has no such tool"))?;
        let call = server.0.pipeline.call(Ok(tool), arguments, self.nested());
        Box::pin(call).await.result
    }

    /// The server in which this call can make another, to `callee`.
    pub(super) fn server_for_nesting(&self, callee: &str) -> Result<&Server, ToolError> {
        if self.nesting() >= MAX_NESTING {
            return Err(fault(callee, "tools call each other without end"));
        }
        (self.server()).ok_or_else(|| fault(callee, "this context belongs to no server"))
    }
}

fn fault(callee: &str, cause: &str) -> ToolError {
    ToolError::internal(format!("cannot call {callee}: {cause}"))
}

/// The body of a generated function in `calls`, for a tool with an `output`.
pub async fn call_typed<A: SpecType, O: SpecType>(
    cx: &Context,
    tool: &str,
    arguments: &A,
) -> Result<O, ToolError> {
    Ok(cx.call(tool, arguments).await?.output()?)
}

/// The same, for a tool with none.
pub async fn call_for_content<A: SpecType>(
    cx: &Context,
    tool: &str,
    arguments: &A,
) -> Result<Content, ToolError> {
    Ok(cx.call(tool, arguments).await?.content)
}
