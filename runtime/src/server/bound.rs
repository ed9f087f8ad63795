//! Tools that a binding answers, compiled or loaded.

use std::path::PathBuf;
use std::sync::Arc;

use futures_util::FutureExt;
use serde_json::{Map, Value};

use super::Server;
use super::binding::{Bound, Call, Services};
use super::context::Context;
use super::env::EnvError;
use super::error::ToolError;
use super::method::Method;
use super::reply::Output;
use super::tool::{Tool, ToolShape};
use crate::refusal::Refusal;

impl Tool {
    /// Has `binding` answer the tool's calls. The compiler's model has it, and its `services`.
    #[doc(hidden)]
    #[must_use]
    pub fn bind(self, binding: toolspec_core::binding::Binding, services: &Services) -> Self {
        self.answered_by(Arc::new(Bound::new(binding, services)))
    }

    /// The answer is read as the tool's method wants, so this is called again when that changes.
    pub(super) fn answered_by(self, bound: Arc<Bound>) -> Self {
        self.edit(|tool| {
            let is_resource = tool.method == Method::ReadResource;
            let (input, output) = (tool.input.clone(), tool.output.clone());
            tool.result_limit.keeps_end = bound.keeps_end();
            tool.binding = Some(Arc::clone(&bound));
            tool.start = Arc::new(move |arguments, cx| {
                let arguments = input.checked(arguments)?;
                Ok(answer(
                    Arc::clone(&bound),
                    arguments,
                    output.clone(),
                    is_resource,
                    cx,
                )
                .boxed())
            });
        })
    }
}

impl Server {
    /// The folder that bound programs run in, and that their `dir` starts from. The default is the
    /// current one.
    #[must_use]
    pub fn dir(self, dir: impl Into<PathBuf>) -> Self {
        self.edit(|server| server.upstreams.dir = dir.into())
    }

    /// Fails when a variable makes a service's URL or header unusable.
    pub(super) fn check_services(&self) -> Result<(), EnvError> {
        let tools = (self.0.catalog.all()).chain(self.resources().iter().map(|it| &it.tool));
        let mut bindings = tools.filter_map(|tool| tool.0.binding.as_deref());
        bindings.try_for_each(|bound| bound.check_service(&self.0.env))
    }

    /// The request or the command line that a call would make, with every secret masked. It is for
    /// whoever writes the spec, so a private tool has one too.
    pub(super) fn dry_run(&self, name: &str, mut arguments: Vec<u8>) -> Result<String, ToolError> {
        let catalog = &self.0.catalog;
        let private = catalog.listed_or_not(name).filter(|it| it.0.is_private);
        let tool = private.map_or_else(|| catalog.find(name), Ok);
        let tool = tool.map_err(|unknown| ToolError::unknown_tool(&unknown))?;
        let Some(bound) = &tool.0.binding else {
            let message = format!("{name} has no binding, so there is no request to show.");
            return Err(ToolError::new("not_bound", message));
        };
        let refusal = self
            .0
            .pipeline
            .normalize(tool, &mut arguments)
            .refusal
            .map(Refusal::new);
        let arguments = refusal.map_or_else(|| tool.0.input.checked(&arguments), Err);
        let arguments = arguments.map_err(ToolError::refused);
        let shown =
            arguments.and_then(|it| bound.describe(&self.bound_call(tool.0.output.is_some(), &it)));
        shown.map_err(|error| error.of_tool(name))
    }

    fn bound_call<'a>(&'a self, has_output: bool, arguments: &'a Map<String, Value>) -> Call<'a> {
        Call {
            arguments,
            has_output,
            env: &self.0.env,
            upstreams: &self.0.upstreams,
        }
    }
}

async fn answer(
    bound: Arc<Bound>,
    arguments: Map<String, Value>,
    output: Option<ToolShape>,
    is_resource: bool,
    cx: Context,
) -> Result<Output, ToolError> {
    let server = cx.server().expect("every call is made through a server");
    let call = server.bound_call(output.is_some(), &arguments);
    let answer = bound.send(&call, cx.operation()).await?;
    match output {
        Some(shape) => shape.with(|shape| bound.output(&call, &*answer, shape)),
        None => bound.content(&call, &*answer, is_resource),
    }
}
