//! How generated code describes a server.

mod conversions;

use std::sync::Arc;
use std::time::Duration;

use toolspec_core::read::StaticShape;

use super::Server;
#[cfg(feature = "bindings")]
use super::binding::Services;
use super::content::Content;
use super::context::Context;
use super::env::Variable;
use super::error::ToolError;
use super::info::ServerInfo;
use super::messages::Messages;
use super::prompts::Prompt;
use super::reply::Output;
use super::resources::resource::Resource;
use super::tool::{Definition, Needs, Parts, Start, Tool, ToolShape, Validate};
use crate::refusal::Refusal;
use crate::spec_type::SpecType;

/// The spec's `server` section.
#[derive(Clone, Copy, Debug)]
pub struct ServerSpec {
    /// The server's name.
    pub name: &'static str,
    /// Its version.
    pub version: &'static str,
    /// A name for people.
    pub title: Option<&'static str>,
    /// Advice for the model.
    pub instructions: Option<&'static str>,
    /// Whether mangled arguments are repaired.
    pub repair: bool,
    /// Top-level keys that repair removes.
    pub ignore_keys: &'static [&'static str],
}

/// What the spec says of one tool.
#[derive(Clone, Copy, Debug)]
pub struct ToolSpec {
    /// Its name on the wire.
    pub name: &'static str,
    /// Its entry in `tools/list`, as compact JSON.
    pub definition: &'static str,
    /// How long a call may take.
    pub timeout: Option<Duration>,
    /// The scopes that an authenticated caller must hold.
    pub scopes: &'static [&'static str],
    /// Whether it is annotated `readOnlyHint: true`.
    pub read_only: bool,
}

/// What a compiled handler may return.
pub trait IntoOutput {
    /// What the output is checked against, if it is typed.
    const SHAPE: Option<StaticShape>;

    /// Fails when the value cannot be written as JSON.
    fn into_output(self) -> Result<Output, ToolError>;
}

impl IntoOutput for Content {
    const SHAPE: Option<StaticShape> = None;

    fn into_output(self) -> Result<Output, ToolError> {
        Ok(self.into())
    }
}

impl IntoOutput for Messages {
    const SHAPE: Option<StaticShape> = None;

    fn into_output(self) -> Result<Output, ToolError> {
        Ok(self.into())
    }
}

impl<T: SpecType> IntoOutput for T {
    const SHAPE: Option<StaticShape> = Some(<T as SpecType>::SHAPE);

    fn into_output(self) -> Result<Output, ToolError> {
        Output::json(&self)
    }
}

/// Arguments are not checked again, since constraints see a value before its defaults are filled.
fn written(json: serde_json::Result<String>) -> Result<String, Refusal> {
    json.map_err(|error| Refusal::at("$", "type", error))
}

/// Gathers a server's tools.
pub struct ServerBuilder<H> {
    spec: ServerSpec,
    handlers: Arc<H>,
    tools: Vec<Tool>,
    variables: &'static [Variable],
    #[cfg(feature = "bindings")]
    services: Services,
    prompts: Vec<Prompt>,
    resources: Vec<Resource>,
}

impl<H: Send + Sync + 'static> ServerBuilder<H> {
    /// A server with no tools yet.
    pub fn new(spec: ServerSpec, handlers: H) -> Self {
        Self {
            spec,
            handlers: Arc::new(handlers),
            tools: Vec::new(),
            variables: &[],
            #[cfg(feature = "bindings")]
            services: Services::default(),
            prompts: Vec::new(),
            resources: Vec::new(),
        }
    }

    /// The specs' `env`.
    #[must_use]
    pub fn env(mut self, variables: &'static [Variable]) -> Self {
        self.variables = variables;
        self
    }

    /// The specs' `services`, as a JSON list. It comes before the tools that are bound to them.
    #[cfg(feature = "bindings")]
    #[must_use]
    pub fn services(mut self, json: &'static str) -> Self {
        self.services = Services::new(serde_json::from_str(json).expect("the compiler wrote it"));
        self
    }

    /// Adds a tool that a binding answers, given as JSON.
    #[cfg(feature = "bindings")]
    #[must_use]
    pub fn bound_tool(
        mut self,
        spec: ToolSpec,
        input: StaticShape,
        output: Option<StaticShape>,
        binding: &'static str,
    ) -> Self {
        let unbound = Arc::new(|_: &[u8], _| unreachable!("`bind` replaces it"));
        let tool = compiled(spec, input, output, ToolShape::normalized, unbound);
        let binding = serde_json::from_str(binding).expect("the compiler wrote it");
        self.tools.push(tool.bind(binding, &self.services));
        self
    }

    /// The last tool's old and deprecated names, as JSON.
    #[must_use]
    pub fn outdated_names(mut self, json: &'static str) -> Self {
        let names = serde_json::from_str(json).expect("the compiler wrote it");
        last(&mut self.tools).outdated = Some(Arc::new(names));
        self
    }

    /// Keeps the last tool for calls from handlers.
    #[must_use]
    pub fn private(mut self) -> Self {
        last(&mut self.tools).is_private = true;
        self
    }

    /// Limits the text in the last tool's results.
    #[must_use]
    pub fn max_result_bytes(mut self, bytes: usize) -> Self {
        last(&mut self.tools).result_limit.bytes = bytes;
        self
    }

    /// Adds a tool. This is all the code that is compiled once for each tool, so it stays small.
    #[must_use]
    pub fn tool<A, O, Fut>(mut self, spec: ToolSpec, handler: fn(Arc<H>, A, Context) -> Fut) -> Self
    where
        A: SpecType,
        O: IntoOutput,
        Fut: Future<Output = Result<O, ToolError>> + Send + 'static,
    {
        let handlers = Arc::clone(&self.handlers);
        self.tools.push(compiled(
            spec,
            <A as SpecType>::SHAPE,
            O::SHAPE,
            |_, arguments| written(serde_json::to_string(&A::from_json(arguments)?)),
            Arc::new(move |arguments, cx| {
                let running = handler(Arc::clone(&handlers), A::from_json(arguments)?, cx);
                Ok(Box::pin(async move { running.await?.into_output() }))
            }),
        ));
        self
    }

    /// The server, which lists its tools in the order that they were added.
    pub fn build(self) -> Server {
        server(
            self.spec,
            self.tools,
            self.prompts,
            self.resources,
            self.variables,
        )
    }
}

fn compiled(
    spec: ToolSpec,
    input: StaticShape,
    output: Option<StaticShape>,
    validate: Validate,
    start: Arc<Start>,
) -> Tool {
    let shapes = (ToolShape::Compiled(input), output.map(ToolShape::Compiled));
    let definition = Definition::new(spec.definition);
    Tool::of(spec.name, definition, shapes, validate, start).edit(|tool| {
        tool.timeout = spec.timeout;
        tool.scopes = spec.scopes.to_vec();
        tool.read_only = spec.read_only;
    })
}

fn last(tools: &mut [Tool]) -> &mut Parts {
    Arc::make_mut(
        &mut tools
            .last_mut()
            .expect("a tool comes before its settings")
            .0,
    )
}

fn server(
    spec: ServerSpec,
    tools: Vec<Tool>,
    mut prompts: Vec<Prompt>,
    mut resources: Vec<Resource>,
    variables: &'static [Variable],
) -> Server {
    let (private_tools, tools): (Vec<_>, _) = tools.into_iter().partition(|it| it.0.is_private);
    let needs = Arc::new(Needs {
        variables,
        private_tools,
    });
    let of_prompts = prompts.iter_mut().map(|it| &mut it.tool);
    for tool in of_prompts.chain(resources.iter_mut().map(|it| &mut it.tool)) {
        Arc::make_mut(&mut tool.0).needs = Some(Arc::clone(&needs));
    }
    let tools = (tools.into_iter())
        .map(|tool| tool.edit(|tool| tool.needs = Some(Arc::clone(&needs))))
        .chain(needs.private_tools.iter().cloned());
    let info = ServerInfo {
        title: spec.title.map(str::to_owned),
        instructions: spec.instructions.map(str::to_owned),
        ..ServerInfo::new(spec.name, spec.version)
    };
    Server::new(info, tools)
        .expect("the compiler refuses two tools of one name")
        .declare_env(variables)
        .with_prompts(prompts)
        .with_resources(resources)
        .repair(spec.repair)
        .ignore_keys(spec.ignore_keys)
}
