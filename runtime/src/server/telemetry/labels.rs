//! The values that series and spans are named by. None is a caller's text.

use std::borrow::Cow;

use rmcp::model::ErrorCode;

use crate::server::method::Method;

/// OpenTelemetry's value for one that is not among those known.
pub const OTHER: &str = "_OTHER";

const METHODS: [&str; 15] = [
    "tools/call",
    "tools/list",
    "initialize",
    "ping",
    "server/discover",
    "prompts/get",
    "prompts/list",
    "resources/read",
    "resources/list",
    "resources/templates/list",
    "resources/subscribe",
    "resources/unsubscribe",
    "completion/complete",
    "subscriptions/listen",
    "logging/setLevel",
];

/// A method, and the tool, prompt or resource of this server that it is for.
#[derive(Clone, Copy, Default)]
pub struct Target {
    pub method: &'static str,
    pub tool: Option<&'static str>,
    pub prompt: Option<&'static str>,
    pub resource: Option<&'static str>,
}

impl Target {
    /// The method that a client has named, if MCP has it.
    pub fn of_request(method: &str) -> Self {
        let known = METHODS.into_iter().find(|known| *known == method);
        Self {
            method: known.unwrap_or(OTHER),
            ..Self::default()
        }
    }

    pub fn of_call(method: Method, name: Option<&'static str>) -> Self {
        let mut target = Self {
            method: method.name(),
            ..Self::default()
        };
        match method {
            Method::CallTool => target.tool = name,
            Method::GetPrompt => target.prompt = name,
            Method::ReadResource | Method::Subscribe => target.resource = name,
            Method::Complete => {}
        }
        target
    }
}

/// How an operation failed, in the classes of OpenTelemetry's conventions for MCP.
#[derive(Clone, Copy)]
pub enum ErrorType {
    /// A result with `isError`.
    Tool,
    JsonRpc(ErrorCode),
    /// It got no answer.
    Cancelled,
}

impl ErrorType {
    pub fn name(self) -> Cow<'static, str> {
        match self {
            Self::Tool => "tool_error".into(),
            Self::JsonRpc(code) => code.0.to_string().into(),
            Self::Cancelled => "cancelled".into(),
        }
    }
}
