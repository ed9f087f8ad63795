//! What `schemas.js` exports: for each definition a schema, and the types of its values.

use serde::Serialize;

use super::comment::Comment;
use super::names::{self, Alias, Stage, TypeNames};
use super::types;
use super::zod::{self, SchemaTypes};
use crate::model::{DefinitionId, Model, Side};

/// A schema, with the types of its values.
#[derive(Serialize)]
pub struct Declaration {
    name: String,
    doc: String,
    parsed: String,
    /// The name and the body of the type before parsing, if that differs.
    written: Option<(String, String)>,
    schema: String,
    shape: String,
    side: &'static str,
}

pub fn all(model: &Model, names: &TypeNames<'_>) -> Vec<Declaration> {
    let declaration = |name: &str, id, side, body: &dyn Fn(Stage) -> String, schema| {
        let written = Some(names.at(Stage::Written, name)).filter(|&it| it != name);
        Declaration {
            name: name.to_owned(),
            doc: Comment::of(model.docs(DefinitionId::shape(id))).print(0),
            parsed: body(Stage::Parsed),
            written: written.map(|it| (it.to_owned(), body(Stage::Written))),
            schema,
            shape: names::shape(model, id),
            side: match side {
                Side::Input => "input",
                Side::Output => "output",
            },
        }
    };
    let schemas = SchemaTypes::new(model, names);
    let own = model.definitions().map(|(id, it)| {
        let body = |stage| types::definition(model, names, id, stage);
        declaration(&it.ident, id, it.side(), &body, schemas.definition(id))
    });
    let aliases = names.aliases.iter().map(|&Alias { signature, side }| {
        let id = signature.definition;
        let body = |stage| names.of(stage, id).to_owned();
        declaration(&signature.ident, id, side, &body, zod::of_name(model, id))
    });
    own.chain(aliases).collect()
}
