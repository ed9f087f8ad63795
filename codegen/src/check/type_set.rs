//! The types that one place in an input or an output can have, for checking what names that place.

use std::collections::HashSet;

use serde_json::Value;
use toolspec_core::table::View;
use toolspec_core::template::Key;

use super::{Draft, TypesOf};
use crate::json::JsonTypes;
use crate::model::{Field, Kind, Presence, Type};

/// Some types, of which a value has one. Unions are replaced by their members.
#[derive(Clone)]
pub(super) struct TypeSet<'a> {
    draft: &'a Draft,
    types_of: &'a TypesOf,
    members: Vec<&'a Type>,
    /// Whether the spec says that it may be null. `any` does not say so.
    pub nullable: bool,
    /// Whether one of them has a mistake, so that nothing can be said of the place.
    pub is_broken: bool,
}

impl<'a> TypeSet<'a> {
    pub fn new(draft: &'a Draft, types_of: &'a TypesOf, mut pending: Vec<&'a Type>) -> Self {
        let mut set = Self {
            draft,
            types_of,
            members: Vec::new(),
            nullable: false,
            is_broken: false,
        };
        let mut unions = HashSet::new();
        pending.reverse();
        while let Some(ty) = pending.pop() {
            let types = types_of.get(ty);
            set.nullable |= types.covers(JsonTypes::NULL) && types != JsonTypes::ALL;
            set.is_broken |= draft.is_broken(ty);
            let resolved = draft.model.resolve(ty);
            match &resolved.kind {
                Kind::Union(union) if unions.insert(resolved.shape) => {
                    pending.extend(union.members.iter().rev().map(|it| &it.ty));
                }
                Kind::Union(_) => {}
                _ => set.members.push(ty),
            }
        }
        set
    }

    /// The JSON types of its values, apart from null.
    pub fn json_types(&self) -> JsonTypes {
        let types: JsonTypes = self
            .members
            .iter()
            .map(|it| self.types_of.get(it))
            .collect();
        types.without(JsonTypes::NULL)
    }

    /// The place under `key`, and whether every value has it. Only the declared fields of an open
    /// object count, so that a misspelt name is found.
    pub fn step(&self, key: &Key) -> Option<(Self, bool)> {
        let found: Vec<_> = self.members.iter().map(|ty| self.inside(ty, key)).collect();
        let is_certain = found.iter().all(|it| matches!(it, Some((_, true))));
        let types: Vec<_> = found.into_iter().flatten().map(|it| it.0).collect();
        (!types.is_empty()).then(|| (self.of(types), is_certain))
    }

    /// The items of its lists, or `any` itself.
    pub fn items(&self) -> Self {
        let items = self.resolved().flat_map(|ty| match &ty.kind {
            Kind::Array(item) => std::slice::from_ref(&**item),
            Kind::Tuple(items) => items,
            Kind::Any => std::slice::from_ref(ty),
            _ => &[],
        });
        self.of(items.collect())
    }

    /// The fields of its objects, each name once.
    pub fn fields(&self) -> Vec<&'a Field> {
        let mut seen = HashSet::new();
        let fields = self.resolved().flat_map(|ty| match &ty.kind {
            Kind::Object(object) => &object.fields[..],
            _ => &[],
        });
        fields.filter(|it| seen.insert(&it.name)).collect()
    }

    /// The values that its objects keep under keys that are not fields, if any do.
    pub fn other_values(&self) -> Option<Self> {
        let kept = self.resolved().filter_map(|ty| match &ty.kind {
            Kind::Object(object) => object.extra.kept(),
            Kind::Map(values) => Some(values),
            Kind::Any => Some(ty),
            _ => None,
        });
        Some(self.of(kept.collect())).filter(|it| !it.members.is_empty())
    }

    /// Whether every value must have the field `name`, with no default to supply it.
    pub fn requires(&self, name: &str) -> bool {
        let is_required = |field: &Field| field.presence == Presence::Required;
        self.resolved()
            .all(|ty| self.field(ty, name).is_some_and(is_required))
    }

    /// Every value, or every item of a list, if `enum` or `const` gives them all.
    pub fn listed(&self) -> Option<Vec<&'a Value>> {
        let model = &self.draft.model;
        let mut values = Vec::new();
        for ty in &self.members {
            let item = match &model.resolve(ty).kind {
                Kind::Array(item) => item,
                _ => *ty,
            };
            values.extend(View::new(&model.shapes, item.shape).listed()?);
        }
        Some(values)
    }

    fn of(&self, types: Vec<&'a Type>) -> Self {
        Self::new(self.draft, self.types_of, types)
    }

    fn resolved(&self) -> impl Iterator<Item = &'a Type> {
        self.members.iter().map(|ty| self.draft.model.resolve(ty))
    }

    fn field(&self, resolved: &'a Type, name: &str) -> Option<&'a Field> {
        let Kind::Object(object) = &resolved.kind else {
            return None;
        };
        // The table has an index by name, and the same fields in the same order.
        let position = self
            .draft
            .model
            .shapes
            .object(resolved.shape)?
            .position(name)?;
        object.fields.get(position)
    }

    /// The type under `key` in `ty`, and whether it is always present.
    fn inside(&self, ty: &'a Type, key: &Key) -> Option<(&'a Type, bool)> {
        let model = &self.draft.model;
        let resolved = model.resolve(ty);
        match (&resolved.kind, key) {
            (Kind::Any, _) => Some((resolved, false)),
            (Kind::Map(values), Key::Name(_)) => Some((values, false)),
            (Kind::Object(object), Key::Name(_)) if object.fields.is_empty() => {
                Some((object.extra.kept()?, false))
            }
            (Kind::Object(_), Key::Name(name)) => {
                let field = self.field(resolved, name)?;
                // A default that is a mistake was reported, and is not filled in.
                let written = self.draft.written.get(&field.ty.span);
                let has_default = written.is_some_and(|it| it.default.is_some());
                Some((
                    &field.ty,
                    field.presence != Presence::Optional || has_default,
                ))
            }
            (Kind::Tuple(items), Key::Index(index)) => Some((items.get(*index)?, true)),
            (Kind::Array(item), Key::Index(index)) => {
                let is_long_enough = |it: &Type| it.constraints.min_items > Some(*index as u64);
                Some((item, model.chain(ty).any(is_long_enough)))
            }
            _ => None,
        }
    }
}
