//! Suggestions for an argument that the user is typing.

use std::collections::BTreeMap;
use std::future::ready;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use toolspec_core::Shape;
use toolspec_core::content::Completions;

use super::content::Content;
use super::context::Context;
use super::error::ToolError;
use super::method::Method;
use super::tool::{Tool, ToolShape};
use crate::refusal::Refusal;

/// What the user has typed so far, for the handler of a field with `complete: true`. None of it has
/// been checked.
///
/// ```
/// use toolspec::Completion;
///
/// let typed = Completion::new("W").with_argument("team", "core");
/// assert_eq!(typed.argument("team"), Some("core"));
/// assert_eq!(typed.matching(["api", "web", "worker"]), ["web", "worker"]);
/// ```
#[derive(Clone, Debug)]
pub struct Completion(Typed);

/// A request for suggestions. Its JSON is the arguments that a hook sees.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Typed {
    pub field: String,
    pub value: String,
    pub arguments: BTreeMap<String, String>,
}

impl Completion {
    /// For tests: the user has typed `value`.
    pub fn new(value: impl Into<String>) -> Self {
        Self(Typed {
            value: value.into(),
            ..Typed::default()
        })
    }

    /// For tests: the user has also filled in another argument.
    #[must_use]
    pub fn with_argument(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.0.arguments.insert(name.into(), value.into());
        self
    }

    /// The text in the field that is being completed.
    pub fn value(&self) -> &str {
        &self.0.value
    }

    /// The text of another argument, if the client has sent it.
    pub fn argument(&self, name: &str) -> Option<&str> {
        self.0.arguments.get(name).map(String::as_str)
    }

    /// The `candidates` that start with [`value`](Self::value), in any letter case.
    pub fn matching(&self, candidates: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
        let folded = |text: &str| String::from_iter(text.chars().flat_map(char::to_lowercase));
        let prefix = folded(self.value());
        let candidates = candidates.into_iter();
        let matching = candidates.filter(|it| folded(it.as_ref()).starts_with(&prefix));
        matching.map(|it| it.as_ref().to_owned()).collect()
    }
}

/// The values that a handler suggests.
pub type Suggestions = BoxFuture<'static, Result<Vec<String>, ToolError>>;

type Completer = Arc<dyn Fn(Completion, Context) -> Suggestions + Send + Sync>;

/// What completes each field of a prompt or a resource.
#[derive(Clone, Default)]
pub(super) struct Completers(BTreeMap<String, Completer>);

impl Completers {
    /// Completes each field from the values that the spec has for it.
    pub fn new(completions: Completions) -> Self {
        let mut completers = Self::default();
        for (field, values) in completions {
            completers.insert(&field, move |typed, _| {
                ready(Ok(typed.matching(&values))).boxed()
            });
        }
        completers
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn insert(
        &mut self,
        field: &str,
        completer: impl Fn(Completion, Context) -> Suggestions + Send + Sync + 'static,
    ) {
        self.0.insert(field.to_owned(), Arc::new(completer));
    }

    /// A tool that completes `field`, with the name, scopes and timeout of the field's `owner`. It
    /// takes a [`Typed`], and its reply has a block of text for each suggestion.
    pub fn tool(&self, owner: &Tool, field: &str) -> Tool {
        static ANY: Shape<'_> = Shape::any();
        let completer = self.0.get(field).cloned();
        let tool = owner.serving(
            Method::Complete,
            Arc::new(move |arguments, cx| {
                let typed = serde_json::from_slice(arguments);
                let typed = typed.map_err(|error| Refusal::at("$", "type", error))?;
                let suggestions = match &completer {
                    Some(completer) => completer(Completion(typed), cx),
                    None => ready(Ok(Vec::new())).boxed(),
                };
                Ok(Box::pin(async {
                    Ok(Content::from_iter(suggestions.await?).into())
                }))
            }),
        );
        tool.edit(|tool| tool.input = ToolShape::Compiled(&ANY))
    }
}
