//! Content that the spec writes out, for prompts and resources that have no handler.

use std::sync::Arc;

use futures_util::FutureExt;
use rmcp::model::{ContentBlock, ResourceContents};
use serde_json::{Map, Value};
use toolspec_core::content::Source;
use toolspec_core::template::Scope;

use super::content::Content;
use super::context::Context;
use super::error::ToolError;
use super::reply::Output;
use super::tool::Tool;
use crate::refusal::Refusal;

/// `tool`, with `answer` for its handler. That gets the checked arguments, with their defaults.
pub(super) fn answering<F, Fut>(tool: Tool, answer: F) -> Tool
where
    F: Fn(Map<String, Value>, Context) -> Fut + Send + Sync + 'static,
    Fut: Future<Output = Result<Output, ToolError>> + Send + 'static,
{
    tool.edit(|tool| {
        let input = tool.input.clone();
        tool.start =
            Arc::new(move |arguments, cx| Ok(answer(input.checked(arguments)?, cx).boxed()));
    })
}

/// What `source` gives for these arguments, unless a value that it needs is absent. `named` are those
/// that `{$}` leaves out.
pub(super) async fn content(
    source: &Source,
    arguments: &Map<String, Value>,
    named: &[String],
    cx: &Context,
) -> Result<Option<Content>, ToolError> {
    let server = cx.server().expect("every call is made through a server");
    let scope = Scope {
        arguments,
        named,
        env: server.0.env.values(),
    };
    Ok(match source {
        Source::Text(template) => {
            let text = template.text(&scope).map_err(Refusal::new);
            text.map_err(ToolError::refused)?.map(Content::text)
        }
        Source::Binary { mime_type, data } => Some(Content(vec![binary(data, mime_type)])),
        Source::Resource(uri) => match uri.expand(&scope) {
            Some(uri) => Some(cx.resource(&uri).await?),
            None => None,
        },
    })
}

fn binary(data: &str, mime_type: &str) -> ContentBlock {
    match mime_type.split_once('/') {
        Some(("image", _)) => ContentBlock::image(data, mime_type),
        Some(("audio", _)) => ContentBlock::audio(data, mime_type),
        _ => ContentBlock::resource(
            ResourceContents::blob(data, "attachment:file").with_mime_type(mime_type),
        ),
    }
}
