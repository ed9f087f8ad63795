//! A resource or a resource template as a value.

use std::fmt;
use std::sync::Arc;

use rmcp::model::{ContentBlock, ResourceContents};
use serde::Deserialize;
use toolspec_core::content::{ResourceData, Source};
use toolspec_core::uri_template::UriTemplate;

use crate::server::completion::Completers;
use crate::server::content::Content;
use crate::server::method::Method;
use crate::server::reply::{Output, Reply};
use crate::server::sources;
use crate::server::tool::Tool;

/// A resource or a resource template, and what reads it.
///
/// Compiled resources come from [`Server::resources`](crate::Server::resources).
#[derive(Clone)]
pub struct Resource {
    /// What the pipeline runs. Its definition is the entry in one of the two listings.
    pub(in crate::server) tool: Tool,
    pub(in crate::server) completers: Completers,
    pub(super) uri: UriTemplate,
    mime_type: Option<String>,
    /// Absent when a handler or a binding gives the content.
    #[cfg_attr(not(feature = "clap-4"), expect(dead_code))]
    content: Option<Arc<Source>>,
}

/// What the server itself needs of a definition.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    #[serde(alias = "uriTemplate")]
    uri: UriTemplate,
    mime_type: Option<String>,
}

impl Resource {
    /// Fails when the definition of `tool` has no URI.
    pub(in crate::server) fn of(tool: Tool, data: ResourceData) -> serde_json::Result<Self> {
        let Listed { uri, mime_type } = serde_json::from_str(tool.definition())?;
        let content = data.content.map(Arc::new);
        let mut tool = tool
            .edit(|tool| (tool.method, tool.read_only) = (Method::ReadResource, !data.may_write));
        #[cfg(feature = "bindings")]
        if let Some(bound) = tool.0.binding.clone() {
            tool = tool.answered_by(bound);
        }
        if let Some(source) = content.clone() {
            let named = Arc::<[String]>::from(data.named);
            let is_typed = tool.0.output.is_some();
            tool = sources::answering(tool, move |arguments, cx| {
                let (source, named) = (Arc::clone(&source), Arc::clone(&named));
                async move {
                    let content = sources::content(&source, &arguments, &named, &cx).await?;
                    let content = content.unwrap_or_default();
                    Ok(match content.0.first().and_then(ContentBlock::as_text) {
                        Some(block) if is_typed => Output::json_text(block.text.clone()),
                        _ => content.into(),
                    })
                }
            });
        }
        Ok(Self {
            tool,
            completers: Completers::new(data.completions),
            uri,
            mime_type,
            content,
        })
    }

    /// Its name in the spec and in its listing.
    pub fn name(&self) -> &'static str {
        self.tool.name()
    }

    /// Its entry in `resources/list` or `resources/templates/list`, as compact JSON.
    pub fn definition(&self) -> &str {
        self.tool.definition()
    }

    /// Whether its URI has variables.
    pub fn is_template(&self) -> bool {
        !self.uri.is_exact()
    }

    /// The key of the listing that has it.
    pub(in crate::server) fn listing(&self) -> &'static str {
        listing(self.is_template())
    }

    /// A tool that checks what a read would, and then does nothing.
    pub(super) fn subscription(&self) -> Tool {
        let tool = (self.tool).serving(Method::Subscribe, Arc::clone(&self.tool.0.start));
        sources::answering(tool, |_, _| async { Ok(Content::default().into()) })
    }

    /// Whether it is certain to give what `other` gives.
    #[cfg(feature = "clap-4")]
    pub(super) fn has_content_of(&self, other: &Self) -> bool {
        self.content.is_some()
            && self.content == other.content
            && self.definition() == other.definition()
    }

    /// The reply as the contents of `uri`. Among several blocks, a resource keeps its own URI.
    pub(super) fn contents(&self, uri: &str, reply: Reply) -> Vec<ResourceContents> {
        let declared = self.mime_type.as_deref();
        let text = |text: String, own: Option<&str>| {
            let usual = match reply.is_typed {
                true => "application/json",
                false => "text/plain",
            };
            ResourceContents::text(text, uri).with_mime_type(declared.or(own).unwrap_or(usual))
        };
        let blob = |data: String, own: Option<&str>| {
            let mime_type = declared.or(own).unwrap_or("application/octet-stream");
            ResourceContents::blob(data, uri).with_mime_type(mime_type)
        };
        let is_alone = reply.content.0.len() == 1;
        let contents = |block| match block {
            ContentBlock::Text(it) => Some(text(it.text, None)),
            ContentBlock::Image(it) => Some(blob(it.data, Some(&it.mime_type))),
            ContentBlock::Audio(it) => Some(blob(it.data, Some(&it.mime_type))),
            ContentBlock::ResourceLink(it) => Some(text(it.uri, Some("text/uri-list"))),
            ContentBlock::Resource(it) => Some(match it.resource {
                ResourceContents::TextResourceContents {
                    text: own,
                    mime_type,
                    ..
                } if is_alone => text(own, mime_type.as_deref()),
                ResourceContents::BlobResourceContents {
                    blob: data,
                    mime_type,
                    ..
                } if is_alone => blob(data, mime_type.as_deref()),
                other => other,
            }),
            _ => None,
        };
        let mut contents = Vec::from_iter(reply.content.0.into_iter().filter_map(contents));
        // A client could take an empty list for a resource that is missing.
        if contents.is_empty() {
            contents.push(text(String::new(), None));
        }
        contents
    }
}

/// The key under which MCP lists the templates, or the other resources.
pub(in crate::server) fn listing(templates: bool) -> &'static str {
    match templates {
        true => "resourceTemplates",
        false => "resources",
    }
}

impl fmt::Debug for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resource")
            .field("name", &self.name())
            .field("uri", &self.uri.to_string())
            .finish_non_exhaustive()
    }
}
