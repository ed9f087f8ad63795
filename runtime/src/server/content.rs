//! Text, images, audio and resources.

use base64::prelude::{BASE64_STANDARD, Engine};
use rmcp::model::{ContentBlock, Resource, ResourceContents};
use serde::{Serialize, Serializer};

/// A list of blocks for the model: what a tool with no `output` returns.
///
/// It serialises as a result's `content` array.
///
/// ```
/// use toolspec::Content;
///
/// let png = [0x89, b'P', b'N', b'G'];
/// let content = Content::text("Requests by hour:").and(Content::image(png, "image/png"));
/// assert_eq!(serde_json::json!(content)[1]["data"], "iVBORw==");
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Content(pub(super) Vec<ContentBlock>);

impl Content {
    /// Text.
    pub fn text(text: impl Into<String>) -> Self {
        Self(vec![ContentBlock::text(text)])
    }

    /// An image, from its bytes.
    pub fn image(bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        let data = BASE64_STANDARD.encode(bytes);
        Self(vec![ContentBlock::image(data, mime_type)])
    }

    /// Audio, from its bytes.
    pub fn audio(bytes: impl AsRef<[u8]>, mime_type: impl Into<String>) -> Self {
        let data = BASE64_STANDARD.encode(bytes);
        Self(vec![ContentBlock::audio(data, mime_type)])
    }

    /// The text of the resource at `uri`.
    pub fn resource(
        uri: impl Into<String>,
        text: impl Into<String>,
        mime_type: impl Into<String>,
    ) -> Self {
        let contents = ResourceContents::text(text, uri).with_mime_type(mime_type);
        Self(vec![ContentBlock::resource(contents)])
    }

    /// The bytes of the resource at `uri`.
    pub fn binary_resource(
        uri: impl Into<String>,
        bytes: impl AsRef<[u8]>,
        mime_type: impl Into<String>,
    ) -> Self {
        let contents = ResourceContents::blob(BASE64_STANDARD.encode(bytes), uri);
        Self(vec![ContentBlock::resource(
            contents.with_mime_type(mime_type),
        )])
    }

    /// A link to a resource that the client can read for itself.
    pub fn link(uri: impl Into<String>, name: impl Into<String>) -> Self {
        Self(vec![ContentBlock::resource_link(Resource::new(uri, name))])
    }

    /// These blocks, then those of `more`.
    #[must_use]
    pub fn and(mut self, more: impl Into<Self>) -> Self {
        self.0.append(&mut more.into().0);
        self
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::text(text)
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

impl<T: Into<Content>> FromIterator<T> for Content {
    fn from_iter<I: IntoIterator<Item = T>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), Self::and)
    }
}

impl Serialize for Content {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}
