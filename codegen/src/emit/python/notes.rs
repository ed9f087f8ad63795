//! What a schema says of a value without checking it: descriptions, titles, examples and the like.

use serde_json::Value;
use toolspec_core::table::{Constraint, Kind, ShapeId};

use super::annotation::Annotator;
use super::expr::Expr;
use crate::schema::{Schema, annotate};

impl Annotator<'_> {
    /// `Field(..)` with these arguments and the notes on a field's shape, if there are any.
    pub fn field(&mut self, shape: ShapeId, mut arguments: Vec<Expr>) -> Option<Expr> {
        let mut notes = self.notes_on_use(shape);
        for keyword in ["title", "description", "examples"] {
            let value = notes.shift_remove(keyword);
            arguments.extend(value.map(|it| Expr::json(&it).named(keyword)));
        }
        if !notes.is_empty() {
            arguments.push(Expr::json(&notes.into()).named("json_schema_extra"));
        }
        (!arguments.is_empty()).then(|| self.call("Field", arguments))
    }

    /// `Notes(..)` for a class, or for a part of a type such as an array's items.
    pub fn notes(&mut self, shape: ShapeId) -> Option<Expr> {
        let notes = match self.model.shapes[shape].kind {
            Kind::Object(_) => self.merged(vec![shape]),
            _ => self.notes_on_use(shape),
        };
        (!notes.is_empty()).then(|| self.call("Notes", [Expr::json(&notes.into())]))
    }

    /// Each use of an alias carries its notes, so that an alias of a `Literal` stays a `Literal`.
    fn notes_on_use(&self, shape: ShapeId) -> Schema {
        let table = &self.model.shapes;
        let is_alias = |it: &ShapeId| !matches!(table[*it].kind, Kind::Object(_));
        self.merged(table.chain(shape).filter(is_alias).collect())
    }

    /// The notes on a chain of references. Those on a reference replace those on its target.
    fn merged(&self, chain: Vec<ShapeId>) -> Schema {
        let mut notes = Schema::new();
        for shape in chain.into_iter().rev() {
            annotate(&mut notes, self.model.docs(shape));
            for constraint in &self.model.shapes[shape].constraints {
                if let Constraint::UncheckedFormat(name) = constraint {
                    notes.insert("format".to_owned(), Value::from(&**name));
                }
            }
        }
        notes
    }
}
