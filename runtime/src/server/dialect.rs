//! Serves the tools as one client wants them.

use serde_json::Value;
use toolspec_core::dialect::{Client, Published};

use super::Server;
use super::tool::{Definition, Tool};
use crate::value;

impl Server {
    /// Lists the tools in the dialect of `client`, and logs what that client will still not take.
    pub(super) fn in_dialect(self, client: Client) -> Self {
        let parse = |tool: &Tool| value::parse(tool.definition()).expect("definitions are JSON");
        let definitions: Vec<Value> = self.tools().iter().map(parse).collect();
        let published = client.publish(&self.0.info.name, &definitions);
        for breach in published.iter().flat_map(|tool| &tool.breaches) {
            tracing::warn!(target: "toolspec", "{breach}");
        }
        let relisted = |(tool, published): (&Tool, Published)| {
            let definition = Definition::new(published.definition.to_string());
            tool.clone().edit(|tool| tool.definition = definition)
        };
        let tools = self.tools().iter().zip(published).map(relisted).collect();
        self.edit(|server| server.catalog = server.catalog.relisted(tools))
            .edit_pipeline(|pipeline| pipeline.null_is_absent = client.sends_null_for_absent())
    }
}
