//! `errors.py`: how a call fails, with a class for each declared error.

use minijinja::context;

use super::expr::Expr;
use super::names::{error_name, sort_exports, type_name};
use super::render;
use super::text::docstring;
use crate::model::{DeclaredError, Model};

const ALWAYS_EXPORTED: [&str; 6] = [
    "AnyToolError",
    "InvalidArgumentsError",
    "InvalidOutputError",
    "Issue",
    "ToolError",
    "issues",
];

pub fn module(model: &Model) -> String {
    let name = |error: &DeclaredError| error_name(&error.ident, &ALWAYS_EXPORTED);
    let class = |error: &DeclaredError| {
        let data = error.data.as_ref();
        let data = data.map(|it| format!("models.{}", type_name(&it.ident)));
        let default = Expr::string(error.message());
        let mut arguments = vec![Expr::string(&error.code), Expr::atom("message")];
        arguments.extend(
            error
                .retryable
                .then(|| Expr::atom("True").named("retryable")),
        );
        arguments.extend(data.as_ref().map(|_| Expr::atom("data").named("data")));
        context! {
            name => name(error),
            code => Expr::string(&error.code).statement(0, "", ""),
            docstring => docstring(error.message(), 4),
            default => default.statement(8, "message: str = ", ","),
            init => Expr::call("super().__init__", arguments).statement(8, "", ""),
            data,
        }
    };
    let mut exports = Vec::from(ALWAYS_EXPORTED.map(String::from));
    exports.extend(model.errors.iter().map(name));
    sort_exports(&mut exports);
    let context = context! {
        exports,
        errors => model.errors.iter().map(class).collect::<Vec<_>>(),
        has_data => model.errors.iter().any(|it| it.data.is_some()),
    };
    render(include_str!("templates/errors.py.jinja"), context)
}
