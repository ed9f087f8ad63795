//! What each revision of the protocol defines, so that a client is sent nothing newer than itself.

use std::borrow::Cow;
use std::collections::BTreeMap;

use rmcp::model::{ContentBlock, ProtocolVersion, ResourceContents};
use serde_json::value::RawValue;

/// A revision of MCP, oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Revision {
    Nov2024,
    /// Adds tool annotations, audio and progress messages, and alone has batches.
    Mar2025,
    /// Adds titles, structured output, resource links and elicitation.
    Jun2025,
    /// Adds icons, and multiple choice and defaults in forms.
    Nov2025,
    /// Drops the handshake, and requests from server to client.
    Jul2026,
}

/// The keys of a tool's definition, each with the revision that brought it.
const TOOL_KEYS: [(&str, Revision); 8] = [
    ("name", Revision::Nov2024),
    ("title", Revision::Jun2025),
    ("description", Revision::Nov2024),
    ("inputSchema", Revision::Nov2024),
    ("outputSchema", Revision::Jun2025),
    ("annotations", Revision::Mar2025),
    ("icons", Revision::Nov2025),
    ("_meta", Revision::Jun2025),
];

impl Revision {
    pub const NEWEST: Self = Self::Jul2026;
    pub const COUNT: usize = Self::NEWEST as usize + 1;

    /// The versions served, in the order of the variants. A later rmcp may know of more.
    pub fn versions() -> &'static [ProtocolVersion] {
        ProtocolVersion::known_up_to(&ProtocolVersion::V_2026_07_28)
    }

    pub fn of(version: Option<&ProtocolVersion>) -> Self {
        match version.map(ProtocolVersion::as_str) {
            Some("2024-11-05") => Self::Nov2024,
            Some("2025-03-26") => Self::Mar2025,
            Some("2025-06-18") => Self::Jun2025,
            // With no version on the request there was a handshake, though a host may hide it.
            Some("2025-11-25") | None => Self::Nov2025,
            Some(_) => Self::NEWEST,
        }
    }

    /// A tool's definition without the keys that came later. The schemas are skipped, not parsed.
    pub fn tool(self, definition: &str) -> Cow<'_, str> {
        if TOOL_KEYS.iter().all(|&(_, since)| since <= self) {
            return Cow::Borrowed(definition);
        }
        let values: BTreeMap<&str, &RawValue> =
            serde_json::from_str(definition).expect("the compiler writes JSON objects");
        let known = TOOL_KEYS.iter().filter(|&&(_, since)| since <= self);
        let members: Vec<_> = known
            .filter_map(|(key, _)| Some(format!("\"{key}\":{}", values.get(key)?)))
            .collect();
        Cow::Owned(format!("{{{}}}", members.join(",")))
    }

    /// A block of content, as another kind where its own came later.
    pub fn block(self, block: ContentBlock) -> ContentBlock {
        match block {
            ContentBlock::Audio(audio) if self < Self::Mar2025 => ContentBlock::resource(
                ResourceContents::blob(audio.data, "attachment:audio")
                    .with_mime_type(audio.mime_type),
            ),
            ContentBlock::ResourceLink(link) if self < Self::Jun2025 => {
                ContentBlock::text(format!("{}: {}", link.name, link.uri))
            }
            block => block,
        }
    }
}
