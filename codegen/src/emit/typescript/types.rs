//! The types of values.

use indexmap::IndexSet;
use serde_json::Value;
use toolspec_core::table::{Enum, Kind, Object, Presence, ShapeId, View};

use super::comment::Comment;
use super::literal::{self, Expr};
use super::names::{Stage, TypeNames};
use crate::model::{DefinitionId, Model};

/// The type of an object with no keys. `{}` would allow any value.
const EMPTY_OBJECT: &str = "{ [key: string]: never }";

/// The members of a union type.
type Alternatives = IndexSet<String>;

/// The type of a definition's values at a stage.
pub fn definition(model: &Model, names: &TypeNames<'_>, id: DefinitionId, stage: Stage) -> String {
    let types = Types {
        model,
        names,
        stage,
    };
    union(types.non_null(id.shape()))
}

struct Types<'a> {
    model: &'a Model,
    names: &'a TypeNames<'a>,
    stage: Stage,
}

impl Types<'_> {
    fn of(&self, id: ShapeId) -> Alternatives {
        let mut alternatives = self.non_null(id);
        alternatives.extend(self.model.shapes[id].nullable.then(|| "null".to_owned()));
        alternatives
    }

    fn non_null(&self, id: ShapeId) -> Alternatives {
        if let Some(values) = View::new(&self.model.shapes, id).limits.enums.first() {
            return values.iter().map(literal_type).collect();
        }
        Alternatives::from([match &self.model.shapes[id].kind {
            Kind::Any => "unknown".to_owned(),
            Kind::Boolean => "boolean".to_owned(),
            Kind::Integer | Kind::Number => "number".to_owned(),
            Kind::String => "string".to_owned(),
            Kind::Array(item) => match self.of(*item) {
                item if item.len() == 1 => format!("{}[]", union(item)),
                item => format!("({})[]", union(item)),
            },
            Kind::Map(value) => format!("{{ [key: string]: {} }}", union(self.of(*value))),
            Kind::Ref(target) => (self.names.of(self.stage, DefinitionId::of(*target))).to_owned(),
            Kind::Tuple(items) => {
                let items: Vec<_> = items.iter().map(|&it| union(self.of(it))).collect();
                format!("[{}]", items.join(", "))
            }
            Kind::Object(object) => self.object(object),
            Kind::Enum(list) => return enumeration(list),
            Kind::Union(it) => return it.members.iter().flat_map(|it| self.of(it.shape)).collect(),
        }])
    }

    fn object(&self, object: &Object) -> String {
        let mut lines = String::new();
        // An index signature must allow the types of the fields too.
        let mut others = object.extra().kept().map(|it| self.of(it));
        for field in object.fields() {
            let mut ty = self.of(field.shape);
            let is_optional = match field.presence {
                Presence::Required => false,
                Presence::Optional => true,
                Presence::Default(_) => self.stage == Stage::Written,
            };
            ty.extend(is_optional.then(|| "undefined".to_owned()));
            others.iter_mut().for_each(|it| it.extend(ty.clone()));
            let comment = Comment::of(self.model.docs(field.shape)).with_default(&field.presence);
            let (name, mark) = (
                literal::property(&field.name),
                if is_optional { "?" } else { "" },
            );
            lines += &format!("{}  {name}{mark}: {};\n", comment.print(2), union(ty));
        }
        match others.map(union) {
            Some(ty) => format!("{{\n{lines}  [key: string]: {ty};\n}}"),
            None if lines.is_empty() => EMPTY_OBJECT.to_owned(),
            None => format!("{{\n{lines}}}"),
        }
    }
}

fn union(alternatives: Alternatives) -> String {
    match alternatives.contains("unknown") {
        true => "unknown".to_owned(),
        false => Vec::from_iter(alternatives).join(" | "),
    }
}

fn enumeration(list: &Enum) -> Alternatives {
    // A plain `string` would absorb the values, and editors would no longer offer them.
    let others = list.open.then(|| "(string & {})".to_owned());
    list.values.iter().map(literal_type).chain(others).collect()
}

/// The type of an enum's values.
pub fn literal_union(list: &Enum) -> String {
    union(enumeration(list))
}

/// The type of just this value.
fn literal_type(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            let items: Vec<_> = items.iter().map(literal_type).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Object(entries) if entries.is_empty() => EMPTY_OBJECT.to_owned(),
        Value::Object(entries) => {
            let entry = |(key, it): (&String, _)| {
                format!("{}: {}", literal::property(key), literal_type(it))
            };
            let entries: Vec<_> = entries.iter().map(entry).collect();
            format!("{{ {} }}", entries.join("; "))
        }
        _ => Expr::json(value).line(),
    }
}
