//! A tool as a value: its definition, shapes, settings and handler.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, ptr};

use futures_util::future::BoxFuture;
use serde_json::{Map, Value};
use toolspec_core::outdated::OutdatedNames;
use toolspec_core::read::{self, StaticShape};
use toolspec_core::{Shape, Side, completed};

#[cfg(feature = "bindings")]
use super::binding::Bound;
use super::context::Context;
use super::env::Variable;
use super::error::ToolError;
use super::identity::Identity;
use super::method::Method;
use super::reply::Output;
use super::result_limit::ResultLimit;
use crate::refusal::Refusal;

/// A tool and its handler. [`Server::new`](crate::Server::new) serves a list of them.
///
/// Compiled tools come from [`Server::tools`](crate::Server::tools). With the feature `loaded`,
/// `Tool::new` makes one from specs that were loaded at run time. Clones are cheap.
#[derive(Clone)]
pub struct Tool(pub(super) Arc<Parts>);

#[derive(Clone)]
pub(super) struct Parts {
    pub name: &'static str,
    /// Prompts and resources are tools to the pipeline, and differ from them in this.
    pub method: Method,
    pub outdated: Option<Arc<OutdatedNames>>,
    /// Set in the copy that a catalog finds under an old name, to that name.
    pub called_as: Option<&'static str>,
    pub definition: Definition,
    pub input: ToolShape,
    pub output: Option<ToolShape>,
    pub timeout: Option<Duration>,
    pub scopes: Vec<&'static str>,
    pub read_only: bool,
    /// Whether only handlers can call it.
    pub is_private: bool,
    pub result_limit: ResultLimit,
    pub needs: Option<Arc<Needs>>,
    /// What `start` follows, if the tool has no handler.
    #[cfg(feature = "bindings")]
    pub binding: Option<Arc<Bound>>,
    /// Checks arguments, and gives the JSON of what the handler would get.
    pub validate: Validate,
    /// Checks arguments, and calls the handler with them. A compiled tool reads them straight into
    /// its own type, so the two steps share a function.
    pub start: Arc<Start>,
}

/// What the tools of one set of specs take along into any server that lists them.
pub(super) struct Needs {
    pub variables: &'static [Variable],
    pub private_tools: Vec<Tool>,
}

impl Needs {
    /// The needs of `tools`, each once.
    pub fn of(tools: &[Tool]) -> impl Iterator<Item = &Self> {
        let mut seen = HashSet::new();
        let needs = tools.iter().filter_map(|tool| tool.0.needs.as_deref());
        needs.filter(move |&needs| seen.insert(ptr::from_ref(needs)))
    }
}

pub(super) type Start = dyn Fn(&[u8], Context) -> Result<Running, Refusal> + Send + Sync;
pub(super) type Validate = fn(&ToolShape, &[u8]) -> Result<String, Refusal>;
pub(super) type Running = BoxFuture<'static, Result<Output, ToolError>>;

/// A tool's entry in `tools/list`.
#[derive(Clone)]
pub(super) struct Definition {
    /// Compact JSON.
    pub json: Cow<'static, str>,
    #[cfg(feature = "http")]
    mirrored: std::sync::OnceLock<Vec<super::mirrored::MirroredField>>,
}

impl Definition {
    pub fn new(json: impl Into<Cow<'static, str>>) -> Self {
        Self {
            json: json.into(),
            #[cfg(feature = "http")]
            mirrored: Default::default(),
        }
    }

    /// The input's fields that are marked `x-mcp-header`.
    #[cfg(feature = "http")]
    pub fn mirrored(&self) -> &[super::mirrored::MirroredField] {
        self.mirrored
            .get_or_init(|| super::mirrored::fields(&self.json))
    }
}

/// The shape of a tool's input or output.
#[derive(Clone)]
pub(super) enum ToolShape {
    Compiled(StaticShape),
    #[cfg(feature = "loaded")]
    Loaded(toolspec_core::table::SharedShape),
}

impl ToolShape {
    pub fn with<R>(&self, f: impl for<'a> FnOnce(&'a Shape<'a>) -> R) -> R {
        match self {
            Self::Compiled(shape) => f(shape),
            #[cfg(feature = "loaded")]
            Self::Loaded(shape) => shape.with(f),
        }
    }

    /// Checks arguments, and gives the JSON that their generated type would write.
    pub fn normalized(&self, arguments: &[u8]) -> Result<String, Refusal> {
        (self.with(|shape| read::normalized(shape, arguments, Side::Input))).map_err(Refusal::new)
    }

    /// Checks arguments, and gives them with their defaults. Numbers stay as the caller wrote them.
    pub fn checked(&self, arguments: &[u8]) -> Result<Map<String, Value>, Refusal> {
        match self.with(|shape| completed(shape, arguments, Side::Input)) {
            Ok(Value::Object(arguments)) => Ok(arguments),
            Ok(_) => unreachable!("the compiler lets only objects be inputs"),
            Err(refusal) => Err(Refusal::new(refusal)),
        }
    }
}

impl Tool {
    /// A tool with no timeout, scopes or other setting.
    pub(super) fn of(
        name: &'static str,
        definition: Definition,
        (input, output): (ToolShape, Option<ToolShape>),
        validate: Validate,
        start: Arc<Start>,
    ) -> Self {
        Self(Arc::new(Parts {
            name,
            method: Method::CallTool,
            outdated: None,
            called_as: None,
            definition,
            input,
            output,
            timeout: None,
            scopes: Vec::new(),
            read_only: false,
            is_private: false,
            result_limit: ResultLimit::NONE,
            needs: None,
            #[cfg(feature = "bindings")]
            binding: None,
            validate,
            start,
        }))
    }

    /// Its name on the wire.
    pub fn name(&self) -> &'static str {
        self.0.name
    }

    /// Its entry in `tools/list`, as compact JSON.
    pub fn definition(&self) -> &str {
        &self.0.definition.json
    }

    /// Whether it is annotated `readOnlyHint: true`.
    pub fn is_read_only(&self) -> bool {
        self.0.read_only
    }

    /// Whether a binding answers it, so that it runs none of the user's code.
    pub(super) fn is_bound(&self) -> bool {
        #[cfg(feature = "bindings")]
        return self.0.binding.is_some();
        #[cfg(not(feature = "bindings"))]
        false
    }

    /// The error of a call that has run for `limit`.
    pub(super) fn timed_out(&self, limit: Duration) -> ToolError {
        #[cfg(feature = "bindings")]
        if let Some(bound) = &self.0.binding {
            return bound.after_sending(ToolError::timeout(limit));
        }
        ToolError::timeout(limit).retryable()
    }

    /// Whether `caller` holds every scope that the tool needs.
    pub(super) fn admits(&self, caller: &Identity) -> bool {
        self.0.scopes.iter().all(|scope| caller.has_scope(scope))
    }

    /// A tool for another `method` on the same thing, which changes nothing and returns content.
    pub(super) fn serving(&self, method: Method, start: Arc<Start>) -> Self {
        self.clone().edit(|tool| {
            (tool.method, tool.start) = (method, start);
            (tool.read_only, tool.output, tool.outdated) = (true, None, None);
            tool.result_limit = ResultLimit::NONE;
            #[cfg(feature = "bindings")]
            tool.binding.take();
        })
    }

    pub(super) fn edit(mut self, change: impl FnOnce(&mut Parts)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }
}

impl fmt::Debug for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tool")
            .field("name", &self.name())
            .finish_non_exhaustive()
    }
}
