//! The declared errors, as the templates take them.

use serde::Serialize;

use super::comment::Comment;
use super::literal;
use super::names::{self, Stage, TypeNames};
use crate::model::{DeclaredError, Model};
use crate::naming;

/// The classes that every package has.
const BUILT_IN: [&str; 3] = ["InvalidArgumentsError", "InvalidOutputError", "ToolError"];

/// The globals that a class would hide, with `Error` at the end of its name.
const GLOBALS: [&str; 7] = [
    "AggregateError",
    "EvalError",
    "RangeError",
    "ReferenceError",
    "SyntaxError",
    "TypeError",
    "URIError",
];

/// The class of a declared error.
#[derive(Serialize)]
pub struct Class {
    name: String,
    doc: String,
    /// The code and the message, as literals.
    code: String,
    message: String,
    retryable: bool,
    data: Option<Data>,
}

#[derive(Serialize)]
struct Data {
    parsed: String,
    written: String,
    shape: String,
}

pub fn classes(model: &Model, types: &TypeNames<'_>) -> Vec<Class> {
    let claims = model.errors.iter().map(|it| names::claim(it.ident.clone()));
    let idents = naming::assign_beside(&[&BUILT_IN[..], &GLOBALS].concat(), claims);
    let class = |(error, name): (&DeclaredError, String)| Class {
        name,
        doc: Comment::of(&error.docs).print(0),
        code: literal::string(&error.code),
        message: literal::string(error.message()),
        retryable: error.retryable,
        data: error.data.as_ref().map(|it| Data {
            parsed: it.ident.clone(),
            written: types.at(Stage::Written, &it.ident).to_owned(),
            shape: names::shape(model, it.definition),
        }),
    };
    model.errors.iter().zip(idents).map(class).collect()
}

/// What the package's root takes from `errors.js`. A type keeps its name there.
pub fn exports(classes: &[Class], types: &TypeNames<'_>) -> Vec<String> {
    let declared = classes.iter().map(|it| &*it.name);
    let all = BUILT_IN.into_iter().chain(declared).chain(["issues"]);
    let free = all.filter(|it| !types.is_taken(it));
    free.map(str::to_owned).collect()
}
