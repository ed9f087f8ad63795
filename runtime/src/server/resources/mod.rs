//! Reading resources, and subscribing to them.

pub(super) mod catalog;
pub(crate) mod resource;

use rmcp::model::{ContentBlock, ResourceContents};
use serde_json::Value;

use self::catalog::not_found;
use self::resource::Resource;
use super::Server;
use super::content::Content;
use super::context::Context;
use super::error::{Kind, ToolError};
use super::method::Method;
use super::reply::Reply;

impl Server {
    /// The resources and resource templates, in the order that they are listed.
    pub fn resources(&self) -> &[Resource] {
        self.0.resources.all()
    }

    /// Offers these resources too. Each takes the place of any that has its URI.
    #[must_use]
    pub fn with_resources(self, resources: impl IntoIterator<Item = Resource>) -> Self {
        resources.into_iter().fold(self, |server, resource| {
            (server.with_needs_of(&resource.tool)).edit(|server| server.resources.add(resource))
        })
    }

    /// Reads a resource in this process, with the hooks, checks and timeout that a client meets.
    ///
    /// # Errors
    ///
    /// Whatever a client would get as an error. A missing resource has the code `not_found`.
    pub async fn read_resource(&self, uri: &str, cx: &Context) -> Result<Reply, ToolError> {
        let (_, reply) = (self.dispatch_uri(Method::ReadResource, uri, cx.child())).await?;
        Ok(reply)
    }

    /// Tells the clients that have subscribed to `uri`, or to `uri` with a query, that it has
    /// changed. It does not wait for them, and any thread may call it on any clone of the server.
    pub fn resource_changed(&self, uri: &str) {
        self.0.subscribers.tell(uri);
    }

    /// The URIs that clients have subscribed to, for a program that looks for changes itself.
    pub fn subscribed_uris(&self) -> Vec<String> {
        self.0.subscribers.uris()
    }

    /// The contents of `uri`, as a client is sent them.
    pub(super) async fn contents(
        &self,
        uri: &str,
        cx: Context,
    ) -> Result<Vec<ResourceContents>, ToolError> {
        let (resource, reply) = self.dispatch_uri(Method::ReadResource, uri, cx).await?;
        Ok(resource.contents(uri, reply))
    }

    /// Fails unless the caller could read `uri`, as far as that is known without reading it.
    pub(super) async fn admit_subscription(&self, uri: &str, cx: Context) -> Result<(), ToolError> {
        let admitted = self.dispatch_uri(Method::Subscribe, uri, cx).await;
        admitted.map(drop)
    }

    async fn dispatch_uri(
        &self,
        method: Method,
        uri: &str,
        cx: Context,
    ) -> Result<(&Resource, Reply), ToolError> {
        let found = self.0.resources.find(uri);
        let (resource, variables) = found.map_err(|error| self.refuse(method, error, &cx))?;
        let tool = match method {
            Method::Subscribe => resource.subscription(),
            _ => resource.tool.clone(),
        };
        let arguments = Value::Object(variables).to_string();
        match self.run_tool(&tool, arguments.into(), cx).await.result {
            Ok(reply) => Ok((resource, reply)),
            Err(error) if matches!(error.kind(), Kind::Refused(_)) => {
                Err(not_found(error.message()))
            }
            Err(error) => Err(error),
        }
    }
}

impl Context {
    /// Reads a resource of this server as the same caller, and gives it as embedded content for a
    /// prompt's message or a tool's result.
    ///
    /// # Errors
    ///
    /// As for [`Server::read_resource`], and those of [`call`](Self::call) that are `internal`.
    pub async fn resource(&self, uri: &str) -> Result<Content, ToolError> {
        let server = self.server_for_nesting("a resource")?;
        let contents = server.contents(uri, self.nested()).await?.into_iter();
        Ok(Content(contents.map(ContentBlock::resource).collect()))
    }

    /// [`Server::resource_changed`], for the server that is making this call.
    pub fn resource_changed(&self, uri: &str) {
        if let Some(server) = self.server() {
            server.resource_changed(uri);
        }
    }
}
