//! Checks bindings and services, and writes out all that the spec left implicit in them.

mod command;
mod errors;
mod http;
mod interpreters;
mod response;
mod script;
mod services;
mod unbound;

use std::collections::HashMap;

use toolspec_core::binding::{
    Binding, DEFAULT_MAX_RESULT_BYTES, DEFAULT_TIMEOUT, Failure, Upstream,
};

use super::template::Templates;
use super::{Draft, TypesOf};
use crate::model::DefinitionId;
use crate::source::Spanned;
use crate::spec::{BindingSpec, ServiceSpec, UpstreamSpec};

const IDEMPOTENT_METHODS: [&str; 7] = ["GET", "HEAD", "PUT", "DELETE", "OPTIONS", "TRACE", "QUERY"];

/// What the files say of bindings, until it is checked.
#[derive(Default)]
pub(super) struct Bindings {
    /// Each tool's binding.
    pub tools: Vec<Option<BindingSpec>>,
    pub services: Vec<ServiceSpec>,
    /// The key `service` of each file that has one, by the file's index.
    pub file_services: HashMap<usize, Spanned<String>>,
    /// Each variable's position in the model, by its name.
    pub variables: HashMap<String, usize>,
    /// Each service's position in the model, and its `failure`, by its name.
    declared_services: HashMap<String, (usize, Option<Failure>)>,
    /// Whether a file could not be read, which may declare any variable or service.
    pub has_unread_files: bool,
}

/// Checks the services, and then the tools' bindings.
pub(super) fn check(draft: &mut Draft, types_of: &TypesOf) {
    let names = draft.model.env.iter().map(|it| it.name.clone());
    draft.bindings.variables = names.zip(0..).collect();
    services::check(draft, types_of);
    for (at, spec) in std::mem::take(&mut draft.bindings.tools).iter().enumerate() {
        let tool = &draft.model.tools[at];
        let mut templates = Templates::new(draft, types_of, Some(tool.input.definition));
        let output = tool.output.as_ref().map(|it| it.definition);
        let binding = spec.as_ref().map(|spec| {
            let mut value = lower(&mut templates, spec, output);
            let hints = ["readOnlyHint", "idempotentHint"];
            value.idempotent |= hints.iter().any(|it| tool.hint(it) == Some(true));
            let span = spec.span;
            Spanned { value, span }
        });
        let diagnostics = templates.diagnostics;
        draft.diagnostics.extend(diagnostics);

        let tool = &mut draft.model.tools[at];
        let is_bound = binding.is_some();
        tool.binding = binding;
        tool.timeout = tool.timeout.or(is_bound.then_some(DEFAULT_TIMEOUT));
        tool.max_result_bytes = (tool.max_result_bytes)
            .or(draft.model.server.max_result_bytes)
            .or(is_bound.then_some(DEFAULT_MAX_RESULT_BYTES));
    }
}

/// Checks one binding against the input that `templates` has, and against `output`.
pub(super) fn lower(
    templates: &mut Templates,
    spec: &BindingSpec,
    output: Option<DefinitionId>,
) -> Binding {
    // What `result` names is not left for the request, so it comes first.
    let mut response = response::lower(templates, spec, output);
    let (upstream, named, idempotent) = match &spec.upstream {
        UpstreamSpec::Http(written) => {
            let (http, named) = http::lower(templates, written, spec);
            let service = templates
                .draft
                .bindings
                .declared_services
                .get(&http.service);
            response.failure = response.failure.or_else(|| service?.1.clone());
            let idempotent = IDEMPOTENT_METHODS.contains(&written.method);
            (Upstream::Http(http), named, idempotent)
        }
        UpstreamSpec::Command(written) => {
            let command = command::lower(templates, written, spec);
            (Upstream::Command(command), templates.named(), false)
        }
    };
    response.errors = errors::lower(templates, spec, response.failure.as_ref());
    Binding {
        upstream,
        response,
        named,
        idempotent,
    }
}
