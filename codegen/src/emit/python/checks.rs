//! The metadata that carries constraints, and that chooses among a union's members.

use std::collections::{BTreeSet, HashSet};
use std::mem::discriminant;

use heck::ToSnakeCase;
use serde_json::Value;
use toolspec_core::shape::Choice;
use toolspec_core::table::{Constraint, Kind, Member, ShapeId, Union};

use super::annotation::Annotator;
use super::expr::Expr;
use crate::pattern::{Engine, Pattern, Syntax, patterns_in};

impl Annotator<'_> {
    /// `Rules(..)`, if the shape has a constraint to check.
    pub fn rules(&mut self, shape: ShapeId) -> Option<Expr> {
        let (mut rules, mut schemas) = (Vec::new(), Vec::new());
        for constraint in &self.model.shapes[shape].constraints {
            let value = match constraint {
                Constraint::MinLength(count)
                | Constraint::MaxLength(count)
                | Constraint::MinItems(count)
                | Constraint::MaxItems(count)
                | Constraint::MinProperties(count)
                | Constraint::MaxProperties(count) => Expr::json(&(*count).into()),
                Constraint::Minimum(number)
                | Constraint::ExclusiveMinimum(number)
                | Constraint::Maximum(number)
                | Constraint::ExclusiveMaximum(number)
                | Constraint::MultipleOf(number) => Expr::json(&number.clone().into()),
                Constraint::Pattern(pattern) => self.pattern(&pattern.into()),
                Constraint::Format(format) => Expr::string(format.name()),
                Constraint::UncheckedFormat(_) => continue,
                Constraint::UniqueItems => Expr::atom("True"),
                Constraint::PropertyNames(keys) => self.expr(*keys),
                Constraint::Enum(values) => Expr::list(values.iter().map(Expr::json)),
                Constraint::Schema(schema) => {
                    schemas.push(self.schema(schema.document()));
                    continue;
                }
            };
            rules.push(value.named(&constraint.keyword().to_snake_case()));
        }
        if !schemas.is_empty() {
            rules.push(Expr::list(schemas).named("schemas"));
        }
        (!rules.is_empty()).then(|| self.call("Rules", rules))
    }

    fn pattern(&mut self, pattern: &Pattern) -> Expr {
        let (class, translation) = match pattern.engine() {
            Engine::Automaton => ("Pattern", pattern.translate(Syntax::Rust)),
            Engine::Counting => ("Counting", pattern.json_tree()),
            Engine::Backtracking => ("Backtracking", pattern.translate(Syntax::Python)),
        };
        let mut texts = vec![pattern.source(), &translation];
        texts.dedup();
        self.call(class, texts.into_iter().map(Expr::string))
    }

    fn schema(&mut self, document: &Value) -> Expr {
        let mut arguments = vec![Expr::json(document)];
        arguments.extend(patterns_in(document).map(|pattern| self.pattern(&pattern)));
        self.call("Schema", arguments)
    }

    /// The metadata that chooses a member. `members` holds the annotation of each.
    pub fn choice(&mut self, union: &Union, members: Vec<Expr>) -> Expr {
        let mut arguments = Vec::new();
        let class = match union.choice() {
            Choice::Tag(tag) => {
                arguments.push(Expr::string(tag));
                arguments.extend(union.members.iter().map(|member| match &member.tags[..] {
                    [only] => Expr::json(only),
                    tags => Expr::list(tags.iter().map(Expr::json)),
                }));
                "Tagged"
            }
            Choice::Only => "OneOf",
            Choice::OnlyInInput => {
                arguments.push(Expr::atom("exclusive_in_output=False"));
                "OneOf"
            }
            Choice::First => "AnyOf",
        };
        if !self.stay_distinct(&union.members, &members) {
            arguments.push(Expr::list(members).after("members=lambda: "));
        }
        self.call(class, arguments)
    }

    /// Whether Python's `|` is sure to keep these members: it merges equal ones, and flattens.
    fn stay_distinct(&self, members: &[Member], written: &[Expr]) -> bool {
        let (table, mut seen) = (&self.model.shapes, HashSet::new());
        let is_distinct = |(member, written): (&Member, &Expr)| {
            let resolved = table.resolve(member.shape);
            let kind = &table[resolved].kind;
            let detail = match kind {
                // No two `Rules` or `Notes` are equal.
                _ if written.is_annotated() => BTreeSet::from([written.to_string()]),
                Kind::Enum(list) => list.values.iter().map(Value::to_string).collect(),
                Kind::Object(_) | Kind::Union(_) => BTreeSet::from([resolved.0.to_string()]),
                _ => BTreeSet::new(),
            };
            !table[member.shape].nullable && seen.insert((discriminant(kind), detail))
        };
        members.len() > 1 && members.iter().zip(written).all(is_distinct)
    }
}
