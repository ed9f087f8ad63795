//! A server made from a model.

use std::future::ready;
use std::path::Path;

use toolspec::__private::{Services, Variable, intern};
use toolspec::{Prompt, Resource, Server, ServerInfo, Tool};
use toolspec_codegen::emit::{prompt_definition, resource_definition, tool_definition};
use toolspec_codegen::model::{self, Model};

use super::mock::Mock;
use crate::paths::around_specs;

/// What answers the calls that pass their checks.
#[derive(Clone, Copy)]
pub enum Handlers {
    /// A tool's binding. With none, it is `not_implemented`.
    Bindings,
    Mock,
}

pub fn from_model(model: &Model, specs: &Path, handlers: Handlers) -> anyhow::Result<Server> {
    let spec = &model.server;
    let mut info = ServerInfo::new(&spec.name, &spec.version);
    if let Some(title) = &spec.title {
        info = info.title(title);
    }
    if let Some(instructions) = &spec.instructions {
        info = info.instructions(&instructions.value);
    }
    let services = Services::new(model.services.iter().map(|it| it.value.clone()).collect());
    let variables: Vec<_> = model.env.iter().map(|it| variable(it, handlers)).collect();
    let tools = model
        .tools
        .iter()
        .map(|it| tool(model, it, &services, handlers));
    let server = Server::new(info, tools.collect::<anyhow::Result<Vec<_>>>()?)?;
    let prompts = model.prompts.iter().map(|it| {
        let tool = tool(model, &it.tool, &services, handlers)?;
        Ok(Prompt::new(&prompt_definition(model, it), tool, it.data())?)
    });
    let resources = model.resources.iter().map(|it| {
        let tool = tool(model, &it.tool, &services, handlers)?;
        Ok(Resource::new(&resource_definition(it), tool, it.data())?)
    });
    let server = server
        .with_prompts(prompts.collect::<anyhow::Result<Vec<_>>>()?)
        .with_resources(resources.collect::<anyhow::Result<Vec<_>>>()?);
    let server = server.declare_env(&variables).dir(around_specs(specs));
    Ok(server.repair(spec.repair).ignore_keys(&spec.ignore_keys))
}

fn variable(spec: &model::Variable, handlers: Handlers) -> Variable {
    Variable {
        name: intern(&spec.name),
        description: intern(spec.description.as_deref().unwrap_or_default()),
        default: spec.default.as_deref().map(intern),
        optional: spec.optional || matches!(handlers, Handlers::Mock),
        secret: spec.secret,
    }
}

fn tool(
    model: &Model,
    spec: &model::Tool,
    services: &Services,
    handlers: Handlers,
) -> anyhow::Result<Tool> {
    let input = model.shape(&spec.input);
    let output = spec.output.as_ref().map(|output| model.shape(output));
    let tool = Tool::new(&tool_definition(model, spec), input.clone(), output.clone())?
        .timeout(spec.timeout)
        .outdated_names(spec.outdated.clone())
        .scopes(&spec.scopes)
        .private(spec.private)
        .max_result_bytes(
            spec.max_result_bytes
                .and_then(|bytes| bytes.try_into().ok()),
        );
    Ok(match handlers {
        Handlers::Bindings => match &spec.binding {
            Some(binding) => tool.bind(binding.value.clone(), services),
            None => tool,
        },
        Handlers::Mock => {
            let mock = Mock::new(spec, &input, output);
            tool.handler(move |arguments, _| ready(mock.answer(&arguments)))
        }
    })
}
