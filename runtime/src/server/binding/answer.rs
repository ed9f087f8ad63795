//! What an upstream gave back, whether it is a service or a program.

use std::borrow::Cow;

use crate::server::content::Content;
use crate::server::error::ToolError;
use crate::server::result_limit::{end, start};
use crate::server::secret::mask;

/// The most that is held of a response or of standard output.
pub const MAX_BYTES: usize = 16 << 20;
/// The most that is held of text which only an error shows. It is much more than is shown, so that
/// a secret is whole when it is masked.
pub const DETAIL_BYTES: usize = 64 << 10;
/// The most of an upstream's own text that an error shows.
const SHOWN_BYTES: usize = 2000;

/// A response, or the output of a program that has ended.
pub trait Answer: Send {
    /// Its HTTP status or exit status.
    fn status(&self) -> Option<i32>;

    /// A sentence with its status.
    fn summary(&self) -> String;

    /// The usual error for its status, if that is one of failure.
    fn error(&self) -> Option<ToolError>;

    /// Its body or standard output, with any secret still in it.
    fn text(&self) -> Cow<'_, str>;

    /// The same as content for a model, masked.
    fn content(&self) -> Content;

    /// The same as a resource, masked. It stays empty if it is, and keeps its media type.
    fn resource(&self) -> Content;

    /// The value of one of its headers.
    fn header(&self, _name: &str) -> Option<String> {
        None
    }

    /// The URL of its link with this relation, or one parameter of that URL.
    fn link(&self, _relation: &str, _parameter: Option<&str>) -> Option<String> {
        None
    }
}

/// `summary`, and below it the start of an upstream's `text`.
pub fn with_start(summary: &str, text: &str) -> String {
    let text = mask(text.trim());
    let shown = start(&text, SHOWN_BYTES);
    let more = if shown.len() < text.len() { "…" } else { "" };
    format!("{summary}\n{shown}{more}").trim_end().to_owned()
}

/// `summary`, and below it the end of an upstream's `text`.
#[cfg_attr(not(feature = "command-bindings"), allow(dead_code))]
pub fn with_end(summary: &str, text: &str) -> String {
    let text = mask(text.trim());
    let shown = end(&text, SHOWN_BYTES);
    let more = if shown.len() < text.len() { "…" } else { "" };
    format!("{summary}\n{more}{shown}").trim_end().to_owned()
}

/// `error`, for a call that may have reached the upstream.
pub fn after_sending(error: ToolError, is_idempotent: bool) -> ToolError {
    match is_idempotent {
        true => error.retryable(),
        false => error.and("The work may have been done, so check before trying again."),
    }
}
