//! The declared errors, as the templates of their types and of the client take them.

use serde::Serialize;

use super::comment::documented;
use super::layout::Layout;
use super::literal;
use super::tools::Type;
use crate::model::DeclaredError;

/// The type of a declared error.
#[derive(Serialize)]
pub struct ErrorType {
    name: String,
    doc: String,
    /// The code and the description, as literals.
    code: String,
    message: String,
    retryable: bool,
    data: Option<Type>,
}

pub fn types(layout: &Layout<'_>) -> Vec<ErrorType> {
    let ty = |error: &DeclaredError| {
        let name = layout.error(error);
        let lead = format!("{name} is the error {}.", error.code);
        ErrorType {
            name: name.to_owned(),
            doc: documented("", &lead, &error.docs, ""),
            code: literal::string(&error.code),
            message: literal::string(error.message()),
            retryable: error.retryable,
            data: error.data.as_ref().map(|it| Type::of(layout, it)),
        }
    };
    layout.model.errors.iter().map(ty).collect()
}
