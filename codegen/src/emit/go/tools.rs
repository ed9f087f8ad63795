//! The tools, as the templates of the look-up, the client and the server take them.

use serde::Serialize;

use super::comment::{comment, documented};
use super::layout::Layout;
use super::{literal, names};
use crate::model::{Model, Signature, Tool};
use crate::naming::Claim;

/// A tool.
#[derive(Serialize)]
pub struct Method {
    method: String,
    /// Its name on the wire, as a literal.
    wire: String,
    client_doc: String,
    handler_doc: String,
    input: Type,
    output: Option<Type>,
    timeout_ms: Option<i64>,
    /// The literals, with commas between them.
    scopes: String,
    /// Its old and deprecated names, as a literal of JSON.
    outdated: Option<String>,
}

/// The type of an input, an output or an error's data.
#[derive(Serialize)]
pub struct Type {
    name: String,
    /// The type whose shape it has.
    shape: String,
}

impl Type {
    pub fn of(layout: &Layout<'_>, signature: &Signature) -> Self {
        Self {
            name: layout.signature(signature).to_owned(),
            shape: (layout.name(layout.original(signature.definition))).to_owned(),
        }
    }
}

/// The handler interface of one spec file.
#[derive(Serialize)]
pub struct Group {
    doc: String,
    name: String,
    /// Indices into the tools.
    tools: Vec<usize>,
}

/// What a server says of itself, as literals.
#[derive(Serialize)]
pub struct Server {
    name: String,
    version: String,
    title: Option<String>,
    instructions: Option<String>,
}

/// What the handlers' interface says of a bound tool.
const BOUND: &str = "This bound tool needs a handler here, since Go runs no bindings.";

/// The most milliseconds that a `time.Duration` holds.
const LONGEST_TIMEOUT: u128 = i64::MAX as u128 / 1_000_000;

pub fn methods(layout: &Layout<'_>) -> Vec<Method> {
    let tools = &layout.model.tools;
    let claim = |it: &Tool| Claim::new(&it.name, it.code_name.as_deref(), names::exported);
    let idents = names::assign(names::VETTED_METHODS, tools.iter().map(claim));
    let ty = |signature: &Signature| Type::of(layout, signature);
    let method = |(tool, method): (&Tool, String)| {
        let lead = |verb: &str| format!("{method} {verb} the tool {}.", tool.name);
        let handles = match tool.binding {
            Some(_) => format!("{} {BOUND}", lead("handles")),
            None => lead("handles"),
        };
        let scopes: Vec<_> = tool.scopes.iter().map(|it| literal::string(it)).collect();
        Method {
            wire: literal::string(&tool.name),
            client_doc: documented("", &lead("calls"), &tool.docs, ""),
            handler_doc: documented("\t", &handles, &tool.docs, ""),
            input: ty(&tool.input),
            output: tool.output.as_ref().map(ty),
            timeout_ms: (tool.timeout).map(|it| it.as_millis().clamp(1, LONGEST_TIMEOUT) as i64),
            scopes: scopes.join(", "),
            outdated: (tool.outdated.as_ref()).map(|it| literal::json(&serde_json::json!(it))),
            method,
        }
    };
    tools.iter().zip(idents).map(method).collect()
}

pub fn groups(model: &Model) -> Vec<Group> {
    let group = |group: &crate::model::Group| {
        let lead = format!("{} handles the tools of {}.", group.ident, group.path);
        Group {
            doc: comment("", [&*lead]),
            name: group.ident.clone(),
            tools: Vec::new(),
        }
    };
    let mut groups: Vec<Group> = model.groups.iter().map(group).collect();
    for (at, tool) in model.tools.iter().enumerate() {
        groups[tool.group].tools.push(at);
    }
    groups.retain(|group| !group.tools.is_empty());
    groups
}

pub fn server(model: &Model) -> Server {
    let server = &model.server;
    Server {
        name: literal::string(&server.name),
        version: literal::string(&server.version),
        title: server.title.as_deref().map(literal::string),
        instructions: (server.instructions.as_ref()).map(|it| literal::string(&it.value)),
    }
}
