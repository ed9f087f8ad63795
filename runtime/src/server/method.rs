//! The MCP methods that take the steps of a call.

use tracing::{Span, info_span};

/// What a client asks for with a call.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Method {
    #[default]
    CallTool,
    GetPrompt,
    ReadResource,
    Subscribe,
    Complete,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::CallTool => "tools/call",
            Self::GetPrompt => "prompts/get",
            Self::ReadResource => "resources/read",
            Self::Subscribe => "resources/subscribe",
            Self::Complete => "completion/complete",
        }
    }

    /// What messages call the thing that is asked for.
    pub fn noun(self) -> &'static str {
        match self {
            Self::CallTool => "tool",
            Self::GetPrompt => "prompt",
            Self::ReadResource | Self::Subscribe => "resource",
            Self::Complete => "completion",
        }
    }

    /// Whether MCP carries every argument as text.
    pub fn takes_text(self) -> bool {
        matches!(self, Self::GetPrompt | Self::ReadResource | Self::Subscribe)
    }

    /// A span's name must be a literal.
    pub fn span(self, name: Option<&str>) -> Span {
        match self {
            Self::CallTool => info_span!(target: "toolspec", "tools/call", tool = name),
            Self::GetPrompt => info_span!(target: "toolspec", "prompts/get", name),
            Self::ReadResource => info_span!(target: "toolspec", "resources/read", name),
            Self::Subscribe => info_span!(target: "toolspec", "resources/subscribe", name),
            Self::Complete => info_span!(target: "toolspec", "completion/complete", name),
        }
    }
}
