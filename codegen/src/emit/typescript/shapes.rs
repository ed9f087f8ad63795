//! The shape table, as the data that `support/shape.js` describes.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Number, Value};
use toolspec_core::table::{Constraint, Extra, Field, Kind, Member, Presence, ShapeId, Union};

use super::literal::{self, Expr};
use super::names;
use crate::model::{DefinitionId, Model, Side};
use crate::naming::{self, Claim};
use crate::pattern::{Pattern, patterns_in};
use crate::schema;

type Entries = Vec<(String, Expr)>;

/// An exported constant.
#[derive(Serialize)]
pub struct Constant {
    name: String,
    value: String,
}

/// The support files that only some specs need.
#[derive(Clone, Copy, Serialize)]
pub struct Needs {
    pub linear: bool,
    pub backtracking: bool,
    pub schema: bool,
}

impl Needs {
    pub fn has_patterns(self) -> bool {
        self.linear || self.backtracking
    }
}

/// Prints shapes.
pub struct Shapes<'m> {
    model: &'m Model,
    /// Each pattern and the name of its constant, by its source.
    patterns: BTreeMap<String, (Pattern, String)>,
}

impl<'m> Shapes<'m> {
    pub fn new(model: &'m Model) -> Self {
        let mut found = BTreeMap::new();
        for constraint in model.shapes.constraints() {
            if let Constraint::Pattern(pattern) = constraint {
                let entry = found.entry(pattern.source.clone());
                entry.or_insert_with(|| Pattern::from(pattern));
            } else if let Constraint::Schema(rule) = constraint {
                found.extend(patterns_in(rule.document()).map(|it| (it.source().to_owned(), it)));
            }
        }
        // All claim one name, so each gets a suffix from its source that other patterns do not change.
        let claim = |source: &String| Claim::new(source, Some(""), |_| "pattern".to_owned());
        let names = naming::assign_beside(&["pattern"], found.keys().map(claim));
        let named = found.into_iter().zip(names);
        let patterns = named.map(|((source, pattern), name)| (source, (pattern, name)));
        Self {
            model,
            patterns: patterns.collect(),
        }
    }

    pub fn needs(&self) -> Needs {
        let patterns = || self.patterns.values().map(|(pattern, _)| pattern);
        Needs {
            linear: patterns().any(|it| !it.backtracks()),
            backtracking: patterns().any(Pattern::backtracks),
            schema: (self.model.shapes.constraints()).any(|it| matches!(it, Constraint::Schema(_))),
        }
    }

    pub fn patterns(&self) -> Vec<Constant> {
        let constant = |(pattern, name): &(Pattern, String)| {
            let engine = match pattern.backtracks() {
                true => "backtracking",
                false => "linear",
            };
            let source = literal::string(pattern.source());
            let tree = literal::json_text(&pattern.json_tree());
            Constant {
                name: name.clone(),
                value: format!("/* @__PURE__ */ {engine}(\n  {source},\n  {tree},\n)"),
            }
        };
        self.patterns.values().map(constant).collect()
    }

    /// The shape of each definition, without `nullable`, which each reference repeats.
    pub fn definitions(&self) -> Vec<Constant> {
        let constant = |id: DefinitionId| {
            let mut entries = self.non_null(id.shape());
            entries.extend(flag("recursive", self.model[id].recursive));
            let name = names::shape(self.model, id);
            let value = Expr::Object(entries).print(0, "export const  = ".len() + name.len());
            Constant { name, value }
        };
        let ids = self.model.definitions().map(|(id, _)| id);
        ids.map(constant).collect()
    }

    fn of(&self, id: ShapeId) -> Expr {
        Expr::Object(self.entries(id))
    }

    fn entries(&self, id: ShapeId) -> Entries {
        let mut entries = self.non_null(id);
        entries.extend(flag("nullable", self.model.shapes[id].nullable));
        entries
    }

    fn non_null(&self, id: ShapeId) -> Entries {
        let shape = &self.model.shapes[id];
        let (kind, structure) = self.structure(&shape.kind);
        let mut entries = vec![entry("kind", text(kind))];
        entries.extend(structure);
        let mut schemas = Vec::new();
        for constraint in &shape.constraints {
            let value = self.constraint(constraint);
            match constraint {
                Constraint::Schema(_) => schemas.push(value),
                _ => entries.push(entry(constraint.keyword(), value)),
            }
        }
        entries.extend((!schemas.is_empty()).then(|| entry("schemas", Expr::Array(schemas))));
        let mut notes = schema::Schema::new();
        schema::annotate(&mut notes, self.model.docs(id));
        entries.extend((!notes.is_empty()).then(|| entry("notes", Expr::json(&notes.into()))));
        entries
    }

    fn structure(&self, kind: &Kind) -> (&'static str, Entries) {
        match kind {
            Kind::Any => ("any", Vec::new()),
            Kind::Boolean => ("boolean", Vec::new()),
            Kind::Integer => ("integer", Vec::new()),
            Kind::Number => ("number", Vec::new()),
            Kind::String => ("string", Vec::new()),
            Kind::Array(item) => ("array", vec![entry("items", self.of(*item))]),
            Kind::Map(value) => ("map", vec![entry("others", self.of(*value))]),
            Kind::Ref(target) => {
                let name = names::shape(self.model, DefinitionId::of(*target));
                (
                    "ref",
                    vec![entry("to", Expr::Atom(format!("() => {name}")))],
                )
            }
            Kind::Tuple(items) => {
                let items = items.iter().map(|&it| self.of(it)).collect();
                ("tuple", vec![entry("items", Expr::Array(items))])
            }
            Kind::Object(object) => {
                let fields = object.fields().iter().map(|it| self.field(it)).collect();
                let mut entries = vec![entry("fields", Expr::Array(fields))];
                entries.extend(match object.extra() {
                    Extra::Unstated => None,
                    Extra::Refused => Some(entry("others", Expr::atom(false))),
                    Extra::Kept(values) => Some(entry("others", self.of(values))),
                });
                ("object", entries)
            }
            Kind::Enum(list) => {
                let mut entries = vec![entry("values", Expr::array(&list.values))];
                entries.extend(flag("open", list.open));
                ("enum", entries)
            }
            Kind::Union(union) => ("union", self.union(union)),
        }
    }

    fn field(&self, field: &Field) -> Expr {
        let mut entries = vec![entry("name", text(&field.name))];
        entries.extend(self.entries(field.shape));
        match &field.presence {
            Presence::Required => {
                entries.extend(flag("required", true));
                entries.extend((!field.hint.is_empty()).then(|| entry("hint", text(&field.hint))));
            }
            Presence::Optional => {}
            Presence::Default(value) => entries.push(entry("default", Expr::json(value))),
        }
        Expr::Object(entries)
    }

    fn union(&self, union: &Union) -> Entries {
        let member = |member: &Member| {
            let mut entries = self.entries(member.shape);
            let tags = union.tag.as_ref().map(|_| Expr::array(&member.tags));
            entries.extend(tags.map(|it| entry("tags", it)));
            Expr::Object(entries)
        };
        let members = Expr::Array(union.members.iter().map(member).collect());
        let sides = [(Side::Input, "input"), (Side::Output, "output")].into_iter();
        let exclusive = sides.filter(|(side, _)| union.is_exclusive(*side));
        let exclusive: Vec<Value> = exclusive.map(|(_, name)| name.into()).collect();
        let entries = [
            union.tag.as_ref().map(|it| entry("tag", text(it))),
            (!exclusive.is_empty()).then(|| entry("exclusive", Expr::array(&exclusive))),
            Some(entry("members", members)),
        ];
        entries.into_iter().flatten().collect()
    }

    fn constraint(&self, constraint: &Constraint) -> Expr {
        let pattern = |source: &str| format!("patterns.{}", self.patterns[source].1);
        match constraint {
            Constraint::MinLength(count)
            | Constraint::MaxLength(count)
            | Constraint::MinItems(count)
            | Constraint::MaxItems(count)
            | Constraint::MinProperties(count)
            | Constraint::MaxProperties(count) => bound(&(*count).into()),
            Constraint::Minimum(number)
            | Constraint::ExclusiveMinimum(number)
            | Constraint::Maximum(number)
            | Constraint::ExclusiveMaximum(number)
            | Constraint::MultipleOf(number) => bound(number),
            Constraint::Pattern(it) => Expr::Atom(pattern(&it.source)),
            Constraint::Format(format) => text(format.name()),
            Constraint::UncheckedFormat(name) => text(name),
            Constraint::UniqueItems => Expr::atom(true),
            Constraint::PropertyNames(keys) => self.of(*keys),
            Constraint::Enum(values) => Expr::array(values),
            Constraint::Schema(rule) => {
                let patterns = patterns_in(rule.document()).map(|it| pattern(it.source()));
                let document = std::iter::once(literal::json_text(rule.json()));
                let arguments = document.chain(patterns).collect::<Vec<_>>().join(", ");
                Expr::Atom(format!("/* @__PURE__ */ schemaRule({arguments})"))
            }
        }
    }
}

/// A string where a double would be spelt otherwise, so that messages quote it as Rust's do.
fn bound(number: &Number) -> Expr {
    match number.to_string() {
        written if written == literal::number(number) => Expr::Atom(written),
        written => text(&written),
    }
}

fn entry(key: &str, value: Expr) -> (String, Expr) {
    (key.to_owned(), value)
}

fn flag(key: &str, is_set: bool) -> Option<(String, Expr)> {
    is_set.then(|| entry(key, Expr::atom(true)))
}

fn text(text: &str) -> Expr {
    Expr::Atom(literal::string(text))
}
