//! The modules with an entry for each tool: the table by name, the client and the handlers' interface.

use minijinja::{Value as Context, context};
use serde_json::{Value, json};
use toolspec_core::dialect::{Client, Published};

use super::expr::Expr;
use super::names::{self, sort_exports, type_name};
use super::render;
use super::text::{docstring, prose, string};
use crate::model::{Kind, Model, Presence, Signature, Tool};
use crate::schema::tool_definition;

/// What the handlers' interface says of a bound tool.
const BOUND: &str = "This bound tool needs a handler here, since Python runs no bindings.";

/// `tools.json`, which an installed package must carry itself.
pub fn definitions(model: &Model) -> String {
    let tools: Value = model
        .tools
        .iter()
        .map(|it| tool_definition(model, it))
        .collect();
    format!("{:#}\n", json!({ "tools": tools }))
}

/// `openai-strict.json`: what each tool's definition becomes in OpenAI's strict mode, and whether
/// that mode can take it.
pub fn strict_definitions(model: &Model) -> String {
    let definition = |tool| tool_definition(model, tool);
    let tools: Vec<_> = model.tools.iter().map(definition).collect();
    let entry = |mut published: Published| {
        let breaches = &published.breaches;
        let fits = !breaches.iter().any(|it| it.rules_out_strict_mode());
        if let Some(definition) = published.definition.as_object_mut() {
            definition.retain(|key, _| matches!(&**key, "name" | "description" | "inputSchema"));
            definition.insert("strict".to_owned(), fits.into());
        }
        published.definition
    };
    let published = Client::OpenAiStrict.publish(&model.server.name, &tools);
    let tools: Value = published.into_iter().map(entry).collect();
    format!("{:#}\n", json!({ "tools": tools }))
}

/// `tools.py`.
pub fn table(model: &Model) -> String {
    let entry = |tool: &Tool| {
        let mut arguments = vec![Expr::string(&tool.name)];
        arguments.extend(
            tool.signatures()
                .map(|it| Expr::Atom(qualified("models", it))),
        );
        if let Some(timeout) = tool.timeout {
            arguments.push(Expr::atom(timeout.as_secs_f64()).named("timeout"));
        }
        if !tool.scopes.is_empty() {
            let scopes = tool.scopes.iter().map(|scope| Expr::string(scope));
            arguments.push(Expr::list(scopes).named("scopes"));
        }
        arguments
            .extend((tool.outdated.as_ref()).map(|it| Expr::json(&json!(it)).named("outdated")));
        Expr::call("Tool", arguments).statement(4, "", ",")
    };
    let tools: Vec<_> = model.tools.iter().map(entry).collect();
    render(include_str!("templates/tools.py.jinja"), context! { tools })
}

/// A method for each tool, which the client and the handlers share.
pub struct Methods<'m> {
    model: &'m Model,
    methods: Vec<Context>,
    models_import: &'static str,
}

impl<'m> Methods<'m> {
    pub fn new(model: &'m Model) -> Self {
        let names = names::methods(
            model
                .tools
                .iter()
                .map(|it| (&*it.name, it.code_name.as_deref())),
        );
        // Inside a class, a method would hide the module of its name.
        let (models_import, models) = match names.iter().any(|name| name == "models") {
            true => ("models as _models", "_models"),
            false => ("models", "models"),
        };
        let method = |(tool, name): (&Tool, String)| {
            let prose = prose(&tool.docs).unwrap_or_else(|| format!("The tool `{}`.", tool.name));
            context! {
                name,
                key => string(&tool.name),
                docstring => docstring(&prose, 8),
                bound_docstring => (tool.binding.as_ref())
                    .map(|_| docstring(&format!("{}\n\n{BOUND}", prose.trim_end()), 8)),
                input => qualified(models, &tool.input),
                output => tool.output.as_ref().map(|it| qualified(models, it)),
                needs_nothing => needs_nothing(model, &tool.input),
            }
        };
        let methods = model.tools.iter().zip(names).map(method).collect();
        Self {
            model,
            methods,
            models_import,
        }
    }

    /// `client.py`.
    pub fn client(&self) -> String {
        let context = context! {
            methods => self.methods.clone(),
            models_import => self.models_import,
            has_content => self.model.tools.iter().any(|tool| tool.output.is_none()),
        };
        render(include_str!("templates/client.py.jinja"), context)
    }

    /// `server.py`.
    pub fn server(&self) -> String {
        let mut members = vec![Vec::new(); self.model.groups.len()];
        for (tool, method) in self.model.tools.iter().zip(&self.methods) {
            members[tool.group].push(method.clone());
        }
        let groups = self.model.groups.iter().zip(members);
        let groups: Vec<_> = groups.filter(|(_, methods)| !methods.is_empty()).collect();
        let mut exports = ["Content", "Context", "Handlers", "blocking", "register"]
            .map(String::from)
            .to_vec();
        exports.extend(groups.iter().map(|(group, _)| group.ident.clone()));
        sort_exports(&mut exports);
        let groups = groups.into_iter().map(|(group, methods)| {
            let docstring = docstring(&format!("The tools of `{}`.", group.path), 4);
            context! { name => group.ident.clone(), docstring, methods }
        });
        let context = context! {
            exports,
            has_bound => self.model.tools.iter().any(|tool| tool.binding.is_some()),
            groups => groups.collect::<Vec<_>>(),
            methods => self.methods.clone(),
            models_import => self.models_import,
        };
        render(include_str!("templates/server.py.jinja"), context)
    }
}

fn qualified(module: &str, signature: &Signature) -> String {
    format!("{module}.{}", type_name(&signature.ident))
}

/// Whether the input has no required field, so that a call may leave it out.
fn needs_nothing(model: &Model, input: &Signature) -> bool {
    match &model.resolve(&model[input.definition].ty).kind {
        Kind::Object(object) => object
            .fields
            .iter()
            .all(|it| it.presence != Presence::Required),
        _ => false,
    }
}
