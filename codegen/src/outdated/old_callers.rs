//! A model as callers see it who still use old names.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use toolspec_core::table::ShapeId;

use crate::lower::lower;
use crate::model::{DefinitionId, Kind, Model, Presence, Type};

/// For some objects, the name that a caller uses for a field, by the field's own name.
type Names = BTreeMap<DefinitionId, BTreeMap<String, String>>;

impl Model {
    /// This model with fields under the names given, in defaults, examples and tags too. `names`
    /// has, for each object, the other name of a field by its own.
    pub fn with_field_names(&self, names: &Names) -> Self {
        let renamer = Renamer { model: self, names };
        let mut model = self.clone();
        for (id, definition) in (0..).map(DefinitionId).zip(&mut model.definitions) {
            renamer.values_in(&mut definition.ty);
            match &mut definition.ty.kind {
                Kind::Object(object) => {
                    for field in &mut object.fields {
                        field.name = renamer.name(id, &field.name).to_owned();
                    }
                }
                Kind::Union(union) => {
                    let objects = renamer.alternatives([&self[id].ty]);
                    union.tag = union.tag.take().and_then(|tag| {
                        let has_fields = |it: &&&Type| matches!(it.kind, Kind::Object(_));
                        let objects = objects.iter().filter(has_fields);
                        let names =
                            objects.map(|it| renamer.name(DefinitionId::of(it.shape), &tag));
                        let names: BTreeSet<&str> = names.collect();
                        names
                            .first()
                            .filter(|_| names.len() == 1)
                            .map(|&it| it.to_owned())
                    });
                    if union.tag.is_none() {
                        union.members.iter_mut().for_each(|it| it.tags.clear());
                    }
                }
                _ => {}
            }
        }
        lower(&mut model);
        model
    }
}

struct Renamer<'m> {
    /// The model with its own names.
    model: &'m Model,
    names: &'m Names,
}

impl<'m> Renamer<'m> {
    fn name<'n>(&'n self, object: DefinitionId, own: &'n str) -> &'n str {
        let other = self.names.get(&object).and_then(|it| it.get(own));
        other.map_or(own, String::as_str)
    }

    /// Renames the keys in the defaults and examples that are written in `ty`.
    fn values_in(&self, ty: &mut Type) {
        let mut examples = std::mem::take(&mut ty.docs.examples);
        examples.iter_mut().for_each(|it| self.value(vec![ty], it));
        ty.docs.examples = examples;
        if let Kind::Object(object) = &mut ty.kind {
            for field in &mut object.fields {
                if let Presence::Default(value) = &mut field.presence {
                    self.value(vec![&field.ty], value);
                }
            }
        }
        ty.children_mut()
            .into_iter()
            .for_each(|it| self.values_in(it));
    }

    /// Renames the keys in a value that has one of `types`.
    fn value<'t>(&'t self, types: Vec<&'t Type>, value: &mut Value) {
        let types = self.alternatives(types);
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    let inner = types.iter().filter_map(|it| it.item(index));
                    self.value(inner.collect(), item);
                }
            }
            Value::Object(entries) => {
                for (key, mut inner) in std::mem::take(entries) {
                    let under = types.iter().filter_map(|it| it.value_under(&key));
                    self.value(under.collect(), &mut inner);
                    let mut names = types
                        .iter()
                        .map(|it| self.name(DefinitionId::of(it.shape), &key));
                    let name = names.find(|it| *it != key).unwrap_or(&key);
                    entries.insert(name.to_owned(), inner);
                }
            }
            _ => {}
        }
    }

    /// The types without their references, and with the members of unions, each once.
    fn alternatives<'t>(&'t self, types: impl IntoIterator<Item = &'t Type>) -> Vec<&'t Type> {
        let mut found: BTreeMap<ShapeId, &Type> = BTreeMap::new();
        let mut pending = Vec::from_iter(types);
        while let Some(ty) = pending.pop().map(|it| self.model.resolve(it)) {
            if let (None, Kind::Union(union)) = (found.insert(ty.shape, ty), &ty.kind) {
                pending.extend(union.members.iter().map(|it| &it.ty));
            }
        }
        found.into_values().collect()
    }
}
