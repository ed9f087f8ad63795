//! The shape table, as expressions of the support package `shape`.

use toolspec_core::shape::Choice;
use toolspec_core::table::{Constraint, Extra, Field, Kind, ShapeId, ShapeTable, Union};

use super::enums::Underlying;
use super::layout::{Layout, MemberForm};
use super::symbols::{Symbol, Symbols};
use super::{literal, names};
use crate::model::{DefinitionId, Side};
use crate::pattern::{Engine, Pattern, Syntax, patterns_in};

/// The longest list of arguments that stays on one line.
const LONGEST_LINE: usize = 72;

/// Prints shapes.
pub struct Shapes<'a> {
    pub layout: &'a Layout<'a>,
    pub symbols: &'a Symbols,
}

impl Shapes<'_> {
    /// The shape of a definition, without `nullable`, which each reference repeats.
    pub fn definition(&self, id: DefinitionId) -> String {
        self.non_null(id.shape()) + side(self.layout.model[id].side())
    }

    /// The shape of a type that is declared for a member of the union `id`.
    pub fn member(&self, id: DefinitionId, shape: ShapeId, form: MemberForm) -> String {
        let wrapped = match form {
            MemberForm::Wrapped => ".Wrapped()",
            _ => "",
        };
        self.unshared(shape) + wrapped + side(self.layout.model[id].side())
    }

    fn table(&self) -> &ShapeTable {
        &self.layout.model.shapes
    }

    fn of(&self, id: ShapeId) -> String {
        let shape = &self.table()[id];
        match shape.kind {
            Kind::Ref(target) if !shape.nullable && !shape.is_constrained() => {
                self.variable(target)
            }
            _ => self.unshared(id),
        }
    }

    /// A new shape, to which methods can add without changing another.
    fn unshared(&self, id: ShapeId) -> String {
        let null = if self.table()[id].nullable {
            ".OrNull()"
        } else {
            ""
        };
        self.non_null(id) + null
    }

    fn non_null(&self, id: ShapeId) -> String {
        let rules = self.table()[id].constraints.iter();
        self.kind(id) + &rules.filter_map(|it| self.rule(it)).collect::<String>()
    }

    fn variable(&self, target: ShapeId) -> String {
        let original = self.layout.original(DefinitionId::of(target));
        format!("shape{}", self.layout.name(original))
    }

    fn kind(&self, id: ShapeId) -> String {
        match &self.table()[id].kind {
            Kind::Any => "shape.Any()".to_owned(),
            Kind::Boolean => "shape.Boolean()".to_owned(),
            Kind::Integer => "shape.Integer()".to_owned(),
            Kind::Number => "shape.Number()".to_owned(),
            Kind::String => "shape.String()".to_owned(),
            Kind::Array(item) => format!("shape.Array({})", self.of(*item)),
            Kind::Map(value) => format!("shape.Map({})", self.of(*value)),
            Kind::Ref(target) => format!("shape.Ref({})", self.variable(*target)),
            Kind::Tuple(items) => call("Tuple", items.iter().map(|&item| self.of(item))),
            Kind::Object(object) => {
                let extra = match object.extra() {
                    Extra::Unstated => String::new(),
                    Extra::Refused => ".Closed()".to_owned(),
                    Extra::Kept(values) => format!(".Keeps({})", self.of(values)),
                };
                call("Object", object.fields().iter().map(|it| self.field(it))) + &extra
            }
            Kind::Enum(list) => {
                let values = match Underlying::of(list) {
                    Underlying::String => call("Strings", list.values.iter().map(literal::scalar)),
                    _ => call("Values", list.values.iter().map(literal::json)),
                };
                values + if list.open { ".OrAnyString()" } else { "" }
            }
            // Only a definition is a union.
            Kind::Union(union) => self.union(DefinitionId::of(id), union),
        }
    }

    fn field(&self, field: &Field) -> String {
        let name = literal::string(&field.name);
        match &field.fixed_tag {
            Some(value) => format!("shape.Tag({name}, {})", literal::json(value)),
            None if field.is_required() => {
                format!("shape.Required({name}, {})", self.of(field.shape))
            }
            None => format!("shape.Optional({name}, {})", self.of(field.shape)),
        }
    }

    fn union(&self, id: DefinitionId, union: &Union) -> String {
        let forms = self.layout.member_forms(id);
        let members = union.members.iter().enumerate().map(|(at, member)| {
            let name = self.symbols.get(id, Symbol::Member(at));
            let shape = match forms[at] {
                MemberForm::Definition(_) => self.of(member.shape),
                MemberForm::Defined | MemberForm::Wrapped => format!("shape{name}"),
            };
            let arguments = std::iter::once(shape).chain(member.tags.iter().map(literal::json));
            format!("shape.As[{name}]({})", joined(arguments))
        });
        match union.choice() {
            Choice::Tag(tag) => call("Tagged", [literal::string(tag)].into_iter().chain(members)),
            Choice::First => call("AnyOf", members),
            Choice::Only => call("OneOf", members),
            Choice::OnlyInInput => call("OneOfInInput", members),
        }
    }

    /// The method call that adds a constraint to a shape, if it is checked.
    fn rule(&self, constraint: &Constraint) -> Option<String> {
        let by_keyword = names::exported(constraint.keyword());
        let (method, arguments) = match constraint {
            Constraint::MinLength(count)
            | Constraint::MaxLength(count)
            | Constraint::MinItems(count)
            | Constraint::MaxItems(count)
            | Constraint::MinProperties(count)
            | Constraint::MaxProperties(count) => (&*by_keyword, count.to_string()),
            // As text, because no Go number holds every bound exactly.
            Constraint::Minimum(number)
            | Constraint::ExclusiveMinimum(number)
            | Constraint::Maximum(number)
            | Constraint::ExclusiveMaximum(number)
            | Constraint::MultipleOf(number) => (&*by_keyword, format!("\"{number}\"")),
            Constraint::Pattern(source) => ("Matches", pattern(&source.into())),
            Constraint::Format(format) => ("Format", literal::string(format.name())),
            Constraint::UncheckedFormat(_) => return None,
            Constraint::UniqueItems => ("UniqueItems", String::new()),
            Constraint::PropertyNames(keys) => ("PropertyNames", self.of(*keys)),
            Constraint::Enum(values) => ("Among", joined(values.iter().map(literal::json))),
            Constraint::Schema(schema) => {
                let patterns = patterns_in(schema.document()).map(|it| pattern(&it));
                let document = std::iter::once(literal::json(schema.document()));
                ("Satisfies", joined(document.chain(patterns)))
            }
        };
        Some(format!(".{method}({arguments})"))
    }
}

fn pattern(pattern: &Pattern) -> String {
    let (engine, translated) = match pattern.engine() {
        Engine::Automaton => ("Linear", pattern.translate(Syntax::Go)),
        Engine::Counting => ("Counting", pattern.json_tree()),
        Engine::Backtracking => ("Backtracking", pattern.translate(Syntax::DotNet)),
    };
    let source = literal::string(pattern.source());
    let translated = literal::string(&translated);
    format!("shape.{engine}({source}, {translated})")
}

fn side(side: Side) -> &'static str {
    match side {
        Side::Input => "",
        Side::Output => ".InOutput()",
    }
}

/// Only a definition has such a list, so one that takes many lines is never inside another.
fn call(function: &str, arguments: impl Iterator<Item = String>) -> String {
    let arguments: Vec<String> = arguments.collect();
    match arguments.join(", ") {
        line if line.len() <= LONGEST_LINE => format!("shape.{function}({line})"),
        _ => format!("shape.{function}(\n\t{},\n)", arguments.join(",\n\t")),
    }
}

fn joined(arguments: impl Iterator<Item = String>) -> String {
    arguments.collect::<Vec<_>>().join(", ")
}
