//! Gathers the files into one draft, where each name and setting has one definition.

use std::collections::{HashMap, HashSet};

use super::binding::Bindings;
use super::resolve::{Imports, Resolver};
use super::{Draft, Input};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::model::{Group, Model, Server};
use crate::source::{Span, Spanned};
use crate::spec::PrimitiveSpec;
use crate::wording::quoted;

pub(super) fn assemble(files: Vec<Input>, diagnostics: Vec<Diagnostic>) -> Draft {
    let mut model = Model {
        server: Server::default(),
        env: Vec::new(),
        services: Vec::new(),
        groups: Vec::new(),
        tools: Vec::new(),
        prompts: Vec::new(),
        resources: Vec::new(),
        errors: Vec::new(),
        definitions: Vec::new(),
        shapes: Default::default(),
        docs: Vec::new(),
        external_files: Default::default(),
        python_package: None,
        go_module: None,
        typescript_package: None,
        lint: Vec::new(),
        clients: Vec::new(),
    };
    let mut seen = Seen {
        first: HashMap::new(),
        diagnostics,
    };
    let (mut types, mut tools, mut unread) = (Vec::new(), Vec::new(), Vec::new());
    let mut bindings = Bindings::default();
    let mut named_variables = HashSet::new();
    let (mut errors, mut imports) = (Vec::new(), Imports::default());
    for Input { path, spec } in files {
        let Ok(spec) = spec.map_err(|text| unread.push(text)) else {
            continue;
        };
        if let Some(server) = seen.setting("server", spec.server) {
            model.server = server;
        }
        model.python_package = seen
            .setting("generate.python", spec.python_package)
            .or(model.python_package);
        model.go_module = seen
            .setting("generate.go", spec.go_module)
            .or(model.go_module);
        model.typescript_package = seen
            .setting("generate.typescript", spec.typescript_package)
            .or(model.typescript_package);
        for setting in &spec.lint {
            seen.define("the level of", &setting.rule.value, setting.rule.span);
        }
        for (name, ty) in &spec.types {
            seen.define("the type", name, ty.span);
        }
        for error in &spec.errors {
            seen.define("the error", &error.code.value, error.code.span);
        }
        imports.is_incomplete |= spec.lacks_an_import;
        if spec.is_imported {
            let errors = spec.errors.into_iter();
            imports
                .errors
                .extend(errors.map(|it| (it.code.value.clone(), it)));
            imports.types.extend(spec.types);
            continue;
        }
        for tool in &spec.tools {
            let what = match tool.primitive {
                PrimitiveSpec::Tool => "the tool",
                PrimitiveSpec::Prompt(_) => "the prompt",
                PrimitiveSpec::Resource(_) => "the resource",
            };
            seen.define(what, &tool.name.value, tool.name.span);
        }
        for variable in &spec.env {
            seen.define("the variable", &variable.name, variable.span);
        }
        for service in &spec.services {
            seen.define("the service", &service.name.value, service.name.span);
        }
        model.env.extend(spec.env);
        named_variables.extend(spec.named_variables);
        bindings.services.extend(spec.services);
        let file_service = spec.service.map(|it| (it.span.file, it));
        bindings.file_services.extend(file_service);
        model.lint.extend(spec.lint);
        model.clients.extend(spec.clients);
        types.extend(spec.types);
        errors.extend(spec.errors);
        if !spec.tools.is_empty() {
            tools.extend(
                spec.tools
                    .into_iter()
                    .map(|tool| (model.groups.len(), tool)),
            );
            model.groups.push(Group {
                path: path.to_owned(),
                ident: String::new(),
            });
        }
    }
    for variable in &mut model.env {
        variable.is_in_template = named_variables.contains(&variable.name);
    }
    bindings.has_unread_files = !unread.is_empty();
    let draft = Draft {
        model,
        diagnostics: seen.diagnostics,
        written: HashMap::new(),
        broken: Default::default(),
        places: Vec::new(),
        bases: Default::default(),
        examples: Vec::new(),
        bindings,
        primitives: Vec::new(),
    };
    Resolver::run(draft, imports, types, errors, tools, &unread)
}

struct Seen {
    first: HashMap<(&'static str, String), Span>,
    diagnostics: Vec<Diagnostic>,
}

impl Seen {
    fn define(&mut self, what: &'static str, name: &str, span: Span) {
        let first = *self.first.entry((what, name.to_owned())).or_insert(span);
        if first != span {
            let message = format!("{what} {} is defined twice", quoted(name));
            self.diagnostics.push(
                Diagnostic::error(codes::DUPLICATE_DEFINITION, span, message)
                    .related(first, "first defined here")
                    .help("all the files share one set of names and settings"),
            );
        }
    }

    fn setting<T>(&mut self, name: &str, setting: Option<Spanned<T>>) -> Option<T> {
        let Spanned { value, span } = setting?;
        self.define("the setting", name, span);
        Some(value)
    }
}
