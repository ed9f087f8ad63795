//! The JSON types that a type's values can have.

use crate::json::JsonTypes;
use crate::model::{DefinitionId, Kind, Model, Type};

/// The answer for every definition. Constraints are not taken into account.
pub(super) struct TypesOf(Vec<JsonTypes>);

impl TypesOf {
    pub fn new(model: &Model, order: &[DefinitionId]) -> Self {
        let mut this = Self(vec![JsonTypes::NONE; order.len()]);
        for &id in order {
            this.0[id.0] = this.get(&model[id].ty);
        }
        this
    }

    pub fn get(&self, ty: &Type) -> JsonTypes {
        let own = match &ty.kind {
            Kind::Any => JsonTypes::ALL,
            Kind::Boolean => JsonTypes::BOOLEAN,
            Kind::Integer => JsonTypes::INTEGER,
            Kind::Number => JsonTypes::NUMBER,
            Kind::String => JsonTypes::STRING,
            Kind::Array(_) | Kind::Tuple(_) => JsonTypes::ARRAY,
            Kind::Map(_) | Kind::Object(_) => JsonTypes::OBJECT,
            Kind::Ref(id) => self.0[id.0],
            Kind::Enum(it) => {
                let others = it.open.then_some(JsonTypes::STRING);
                it.values.iter().map(JsonTypes::of).chain(others).collect()
            }
            Kind::Union(it) => it.members.iter().map(|it| self.get(&it.ty)).collect(),
        };
        match ty.nullable {
            true => own | JsonTypes::NULL,
            false => own,
        }
    }
}
