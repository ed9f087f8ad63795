//! What each revision of the protocol defines, so that a client is sent nothing newer than itself.

use std::borrow::Cow;

use rmcp::model::{ContentBlock, ProtocolVersion, ResourceContents};
use serde_json::Value;
use toolspec_core::split::members;

use crate::value;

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
    const ALL: [Self; Self::COUNT] = [
        Self::Nov2024,
        Self::Mar2025,
        Self::Jun2025,
        Self::Nov2025,
        Self::Jul2026,
    ];

    /// The versions served, in the order of the variants. A later rmcp may know of more.
    pub fn versions() -> &'static [ProtocolVersion] {
        ProtocolVersion::known_up_to(&ProtocolVersion::V_2026_07_28)
    }

    /// The revision with this date, if it is served.
    pub fn named(version: &str) -> Option<Self> {
        let index = Self::versions()
            .iter()
            .position(|it| it.as_str() == version);
        index.map(|index| Self::ALL[index])
    }

    pub fn version(self) -> &'static ProtocolVersion {
        &Self::versions()[self as usize]
    }

    /// A tool's definition without the keys that came later. The schemas are skipped, not parsed.
    pub fn tool(self, definition: &str) -> Cow<'_, str> {
        if TOOL_KEYS.iter().all(|&(_, since)| since <= self) {
            return Cow::Borrowed(definition);
        }
        let values = members(definition, TOOL_KEYS.map(|(key, _)| key));
        let values = values
            .ok()
            .flatten()
            .expect("a definition is a JSON object");
        let known: Vec<_> = (TOOL_KEYS.iter().zip(values))
            .filter(|((_, since), _)| *since <= self)
            .filter_map(|((key, _), value)| Some(format!("\"{key}\":{}", value?)))
            .collect();
        Cow::Owned(format!("{{{}}}", known.join(",")))
    }

    /// The definition of a prompt or a resource, without the keys that came later.
    pub fn listed(self, definition: &str) -> Value {
        let strip = |object: &mut Value| {
            let is_later = |key: &str| TOOL_KEYS.iter().any(|it| it.0 == key && it.1 > self);
            if let Value::Object(members) = object {
                members.retain(|key, _| key == "annotations" || !is_later(key));
            }
        };
        let mut listed = value::parse(definition).expect("a definition is JSON");
        strip(&mut listed);
        if let Some(Value::Array(arguments)) = listed.get_mut("arguments") {
            arguments.iter_mut().for_each(strip);
        }
        listed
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
