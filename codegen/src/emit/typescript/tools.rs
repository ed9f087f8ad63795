//! The tools, as the templates of the look-up, the client and the server take them.

use serde::Serialize;
use serde_json::{Value, json};

use super::comment::Comment;
use super::literal::{self, Expr};
use super::names::{self, Stage, TypeNames};
use crate::model::{Model, Signature, Tool};
use crate::{naming, schema};

/// What the handlers' interface says of a bound tool.
const BOUND: &str =
    "The spec binds this tool, but TypeScript runs no bindings: it needs a handler.";

/// A tool.
#[derive(Serialize)]
pub struct Method {
    method: String,
    /// Its name on the wire: as a key of an object, as a property of a type, and after `TOOLS`.
    key: String,
    property: String,
    access: String,
    /// The argument of the function `tool`.
    settings: String,
    doc: String,
    handler_doc: String,
    input: Type,
    output: Option<Type>,
    /// Whether its arguments may be left out.
    needs_nothing: bool,
    /// An index into the model's groups.
    group: usize,
}

/// The names of a signature's type, after parsing and before.
#[derive(Serialize)]
struct Type {
    parsed: String,
    written: String,
}

/// The handler interface of one spec file.
#[derive(Serialize)]
pub struct Group {
    index: usize,
    name: String,
    doc: String,
}

/// What a server says of itself and how it treats arguments, as literals.
#[derive(Serialize)]
pub struct Server {
    info: String,
    instructions: Option<String>,
    repair: bool,
    ignore_keys: String,
}

pub fn methods(model: &Model, types: &TypeNames<'_>) -> Vec<Method> {
    let ty = |signature: &Signature| Type {
        parsed: signature.ident.clone(),
        written: types.at(Stage::Written, &signature.ident).to_owned(),
    };
    let method = |(tool, method): (&Tool, String)| {
        let input = model.shapes.object(tool.input.definition.shape());
        let bound = tool.binding.as_ref().map(|_| BOUND);
        Method {
            method,
            key: literal::key(&tool.name),
            property: literal::property(&tool.name),
            access: literal::access(&tool.name),
            settings: settings(model, tool).print(2, usize::from(u8::MAX)),
            doc: Comment::of(&tool.docs).print(2),
            handler_doc: Comment::of(&tool.docs).and(bound).print(2),
            input: ty(&tool.input),
            output: tool.output.as_ref().map(ty),
            needs_nothing: input.is_some_and(|it| !it.fields().iter().any(|it| it.is_required())),
            group: tool.group,
        }
    };
    let idents = names::methods(&model.tools);
    model.tools.iter().zip(idents).map(method).collect()
}

fn settings(model: &Model, tool: &Tool) -> Expr {
    let shape =
        |it: &Signature| Expr::atom(format!("shapes.{}", names::shape(model, it.definition)));
    let data = |value: Value| Expr::json(&value);
    let definition = literal::json_text(&schema::tool_definition(model, tool).to_string());
    let entries = [
        ("name", Some(data(json!(tool.name)))),
        ("input", Some(shape(&tool.input))),
        ("output", tool.output.as_ref().map(shape)),
        (
            "timeout",
            tool.timeout.map(|it| Expr::atom(it.as_millis().max(1))),
        ),
        (
            "scopes",
            (!tool.scopes.is_empty()).then(|| data(json!(tool.scopes))),
        ),
        ("outdated", tool.outdated.as_ref().map(|it| data(json!(it)))),
        ("definition", Some(Expr::Atom(definition))),
    ];
    let present = (entries.into_iter()).filter_map(|(key, value)| Some((key.to_owned(), value?)));
    Expr::Object(present.collect())
}

/// The files that have tools.
pub fn groups(model: &Model) -> Vec<Group> {
    let claims = model.groups.iter().map(|it| names::claim(it.ident.clone()));
    let idents = naming::assign_beside(&["Handlers"], claims);
    let group = |(index, name): (usize, String)| {
        let text = format!("The handlers of the tools in {}.", model.groups[index].path);
        let doc = Comment::default().and(Some(&text)).print(0);
        Group { index, name, doc }
    };
    let groups = idents.into_iter().enumerate().map(group);
    let has_tools = |group: &Group| model.tools.iter().any(|it| it.group == group.index);
    groups.filter(has_tools).collect()
}

pub fn server(model: &Model) -> Server {
    let server = &model.server;
    let mut info = json!({ "name": server.name, "version": server.version });
    if let Some(title) = &server.title {
        info["title"] = json!(title);
    }
    Server {
        info: Expr::json(&info).line(),
        instructions: (server.instructions.as_ref()).map(|it| literal::string(&it.value)),
        repair: server.repair,
        ignore_keys: Expr::json(&json!(server.ignore_keys)).line(),
    }
}
