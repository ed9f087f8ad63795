//! What a request is aimed at, which HTTP must know before the request runs.

use std::collections::HashSet;

use super::decode::{Operation, Request};
use super::prompts;
use super::resources::Request::{Read, Subscribe};
use crate::server::Server;

impl Request {
    /// What the header `Mcp-Name` repeats, and what messages call it.
    pub fn name(&self) -> Option<(&str, &'static str)> {
        match &self.operation {
            Operation::CallTool(call) => Some((&call.name, "the tool's name")),
            Operation::Prompts(prompts::Request::Get { name, .. }) => {
                Some((name, "the prompt's name"))
            }
            Operation::Resources(Read { uri, .. }) => Some((uri, "the resource's URI")),
            _ => None,
        }
    }

    /// The scopes that its caller must hold, as far as they are known before it runs.
    pub fn scopes(&self, server: &Server) -> Vec<&'static str> {
        let resources = &server.0.resources;
        let mut scopes = match &self.operation {
            Operation::CallTool(call) => {
                (server.0.catalog.get(&call.name)).map_or(Vec::new(), |it| it.0.scopes.clone())
            }
            Operation::Prompts(prompts::Request::Get {
                name, arguments, ..
            }) => (server.find_prompt(name)).map_or(Vec::new(), |it| it.scopes(arguments, server)),
            Operation::Resources(Read { uri, .. } | Subscribe { uri }) => {
                resources.scopes(uri).to_vec()
            }
            Operation::Complete(request) => {
                (request.tool(server)).map_or(Vec::new(), |it| it.0.scopes.clone())
            }
            Operation::Listen(request) => {
                let uris = request.uris().iter();
                uris.flat_map(|uri| resources.scopes(uri))
                    .copied()
                    .collect()
            }
            _ => Vec::new(),
        };
        let mut seen = HashSet::new();
        scopes.retain(|scope| seen.insert(*scope));
        scopes
    }
}
