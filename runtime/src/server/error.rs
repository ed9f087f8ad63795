//! Why a call failed, and how much of that the client is told.

use std::borrow::Cow;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use rmcp::ErrorData;
use serde_json::{Value, json};

use super::names::UnknownTool;
use super::secret::{mask, mask_value};
use crate::refusal::{Issue, Refusal};
use crate::spec_type::SpecType;
use crate::value;

const NOT_IMPLEMENTED: &str = "This tool is not implemented.";

/// A failed call: a result with `isError: true`, which the model reads.
///
/// The client sees a message only when it was written for the client, with [`new`](Self::new) or
/// [`invalid_argument`](Self::invalid_argument). `?` takes any other error too, but sends the client
/// nothing except an id, under which the log has the error's text.
///
/// ```
/// use toolspec::ToolError;
///
/// fn read(path: &str) -> Result<String, ToolError> {
///     if path.contains("..") {
///         return Err(ToolError::new("forbidden", "Paths may not contain `..`."));
///     }
///     Ok(std::fs::read_to_string(path)?)
/// }
///
/// assert_eq!(read("../key").unwrap_err().code(), "forbidden");
/// assert_eq!(read("missing").unwrap_err().code(), "internal");
/// ```
// It has no `Display`, which is what lets every type that has one convert into it.
#[derive(Clone, Debug)]
pub struct ToolError(Box<Inner>);

#[derive(Clone, Debug)]
struct Inner {
    code: Cow<'static, str>,
    message: String,
    retryable: bool,
    data: Option<Value>,
    kind: Kind,
}

/// What an error holds beside its code and message.
#[derive(Clone, Debug)]
pub(super) enum Kind {
    Plain,
    /// The arguments were refused.
    Refused(Refusal),
    /// The cause is for the log alone.
    Internal {
        id: String,
        cause: String,
        /// Set by the first call that ends with it. A handler may pass it on from a nested call.
        is_logged: Arc<AtomicBool>,
    },
    /// MCP prescribes a JSON-RPC error for it.
    Protocol(ErrorData),
    /// The client is to ask the user, and call again. It has MCP's `InputRequiredResult`, but for `_meta`.
    InputRequired(Value),
}

impl ToolError {
    /// An error for the client: `code` for programs, such as `not_found`, and `message` for the model.
    pub fn new(code: impl Into<Cow<'static, str>>, message: impl Into<String>) -> Self {
        Self(Box::new(Inner {
            code: code.into(),
            message: message.into(),
            retryable: false,
            data: None,
            kind: Kind::Plain,
        }))
    }

    /// Refuses the argument at `path`, a JSONPath such as `$.until`, as the spec's checks would.
    pub fn invalid_argument(path: &str, message: impl fmt::Display) -> Self {
        Self::refused(Refusal::at(path, "invalid", message))
    }

    /// Refuses the arguments for the reasons given.
    pub fn refused(refusal: Refusal) -> Self {
        Self::new("invalid_arguments", refusal.to_string()).with_kind(Kind::Refused(refusal))
    }

    /// Says that JSON from elsewhere, such as another service's answer, does not fit its type. The
    /// client is told each path and what was wrong there, as it is by a binding. That quotes the
    /// values, so `?` alone gives `internal`.
    ///
    /// ```
    /// use toolspec::{SpecType, ToolError};
    ///
    /// fn output<T: SpecType>(answer: &[u8]) -> Result<T, ToolError> {
    ///     T::from_lenient_json(answer).map_err(ToolError::upstream_invalid)
    /// }
    /// ```
    pub fn upstream_invalid(refusal: Refusal) -> Self {
        let message = format!(
            "The request succeeded, so do not repeat it, but its answer does not fit the tool's \
             output:\n{refusal}"
        );
        Self::new("upstream_invalid", message)
    }

    /// The answer of a handler that is yet to be written.
    pub fn not_implemented() -> Self {
        Self::new("not_implemented", NOT_IMPLEMENTED)
    }

    /// Tells the client that the same call may succeed later.
    #[must_use]
    pub fn retryable(mut self) -> Self {
        self.0.retryable = true;
        self
    }

    /// Gives the model `message` in place of the one that it had, such as a declared error's
    /// description.
    #[must_use]
    pub fn with_message(mut self, message: impl Into<String>) -> Self {
        // An internal error's message has the id under which the log explains it.
        if !matches!(self.kind(), Kind::Internal { .. }) {
            self.0.message = message.into();
        }
        self
    }

    /// Gives programs `data` beside the code, in the result's `_meta["toolspec/error"]`.
    #[must_use]
    pub fn with_data(mut self, data: Value) -> Self {
        self.0.data = Some(data);
        self
    }

    /// What [`with_data`](Self::with_data) gave it.
    pub fn data(&self) -> Option<&Value> {
        self.0.data.as_ref()
    }

    /// The code in the result's `_meta["toolspec/error"]`.
    pub fn code(&self) -> &str {
        &self.0.code
    }

    /// What the client is told.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Whether the same call may succeed later.
    pub fn is_retryable(&self) -> bool {
        self.0.retryable
    }

    /// What was wrong with the arguments, if they were refused.
    pub fn issues(&self) -> &[Issue] {
        match self.kind() {
            Kind::Refused(refusal) => refusal.issues(),
            _ => &[],
        }
    }

    /// What lets a program tell errors apart without matching their text.
    pub(super) fn summary(&self) -> Value {
        let mut summary = json!({ "code": self.code(), "retryable": self.is_retryable() });
        if let Some(data) = self.data() {
            summary["data"] = data.clone();
        }
        summary
    }

    pub(super) fn kind(&self) -> &Kind {
        &self.0.kind
    }

    pub(super) fn with_kind(mut self, kind: Kind) -> Self {
        self.0.kind = kind;
        self
    }

    /// Puts the tool's name before a refusal, so that a handler need not give it.
    pub(super) fn of_tool(mut self, tool: &str) -> Self {
        if let Kind::Refused(refusal) = self.kind() {
            self.0.message = format!("Invalid arguments for {tool}:\n{refusal}");
        }
        self
    }

    /// Has [`not_implemented`](Self::not_implemented) name a prompt or a resource as what it is.
    pub(super) fn of_kind(mut self, noun: &str) -> Self {
        if self.message() == NOT_IMPLEMENTED {
            self.0.message = NOT_IMPLEMENTED.replace("tool", noun);
        }
        self
    }

    /// Without any secret in what the client is told.
    pub(super) fn masked(mut self) -> Self {
        if let Cow::Owned(message) = mask(&self.0.message) {
            self.0.message = message;
            // The issues repeat the message.
            if let Kind::Refused(_) = self.kind() {
                self.0.kind = Kind::Plain;
            }
        }
        self.0.data = self.0.data.take().map(mask_value);
        self
    }

    /// With one more sentence for the client.
    #[cfg(feature = "bindings")]
    pub(super) fn and(mut self, sentence: &str) -> Self {
        self.0.message = format!("{}\n{sentence}", self.0.message);
        self
    }

    pub(super) fn internal(cause: String) -> Self {
        // Each `RandomState` has new keys, so ids differ within a process and between replicas.
        let id = format!("{:016x}", RandomState::new().hash_one(()));
        let message = format!("Internal error. The server's log has the details under id {id}.");
        Self::new("internal", message).with_kind(Kind::Internal {
            id,
            cause: mask(&cause).into_owned(),
            is_logged: Arc::default(),
        })
    }

    pub(super) fn unknown_tool(unknown: &UnknownTool) -> Self {
        let error = ErrorData::invalid_params(unknown.to_string(), None);
        Self::new("unknown_tool", unknown.to_string()).with_kind(Kind::Protocol(error))
    }

    pub(super) fn timeout(limit: Duration) -> Self {
        Self::new("timeout", format!("The call timed out after {limit:?}."))
    }

    pub(super) fn result_too_large(size: &str, limit: usize) -> Self {
        let message = format!(
            "The work was done, but its result has {size}, and the limit is {limit}. \
             Do not repeat a change. To read less, ask for fewer items or a narrower range."
        );
        Self::new("result_too_large", message)
    }

    pub(super) fn cancelled() -> Self {
        Self::new("cancelled", "The call was cancelled.")
    }

    pub(super) fn overloaded() -> Self {
        Self::new("overloaded", "The server has too many unanswered requests.").retryable()
    }

    pub(super) fn shutting_down() -> Self {
        Self::new("shutting_down", "The server is shutting down.").retryable()
    }
}

/// A declared error with its `data`. Data that breaks its spec is an internal error, as an output is.
pub fn with_declared_data(error: ToolError, data: &impl SpecType) -> ToolError {
    match data.to_json() {
        Ok(json) => error.with_data(value::parse(&json).expect("checked data is JSON")),
        Err(refusal) => {
            let code = error.code();
            ToolError::internal(format!("the data of {code} breaks its spec: {refusal}"))
        }
    }
}

impl<E: fmt::Display + fmt::Debug> From<E> for ToolError {
    fn from(error: E) -> Self {
        // `Display` seldom shows an error's sources, and `Debug` seldom shows its message.
        let (message, details) = (error.to_string(), format!("{error:?}"));
        Self::internal(if details == format!("{message:?}") {
            message
        } else if details.contains(&message) {
            details
        } else {
            format!("{message} ({details})")
        })
    }
}
