//! Old names and deprecated fields: the table that servers follow, and the model as old callers see it.

mod old_callers;

use std::collections::BTreeMap;

use indexmap::IndexSet;
use toolspec_core::outdated::{Member, OutdatedNames, Part};
use toolspec_core::table::ShapeId;

use crate::graph;
use crate::model::{Field, Kind, Model, Tool, Type, Union};

/// Fills in each tool's [`Tool::outdated`]. The model has been lowered.
pub(crate) fn gather(model: &mut Model) {
    let is_outdated = |it: &Field| !it.old_names.is_empty() || it.ty.docs.deprecated.is_some();
    let leads = leading_to(model, is_outdated);
    let of_tool = |tool: &Tool| {
        let names = OutdatedNames {
            renamed_from: tool.old_names.iter().map(|it| it.value.clone()).collect(),
            deprecated: tool.docs.deprecated.is_some(),
            input: Parts::of(model, &leads, &model[tool.input.definition].ty),
        };
        (names != OutdatedNames::default()).then_some(names)
    };
    let all: Vec<_> = model.tools.iter().map(of_tool).collect();
    for (tool, names) in model.tools.iter_mut().zip(all) {
        tool.outdated = names;
    }
}

/// For each shape, whether its values can hold a field that `is_wanted`.
pub(crate) fn leading_to(model: &Model, is_wanted: impl Fn(&Field) -> bool) -> Vec<bool> {
    let mut fields = model.definitions.iter().flat_map(|it| it.ty.fields());
    if !fields.any(&is_wanted) {
        return vec![false; model.shapes.shapes().len()];
    }
    let types = model.types_by_shape();
    let inside = |ty: &&Type| match ty.kind {
        Kind::Ref(id) => vec![id.shape().0],
        _ => ty.children().iter().map(|it| it.shape.0).collect(),
    };
    let edges: Vec<Vec<usize>> = types.iter().map(inside).collect();
    graph::reaching(&edges, |shape| types[shape].fields().iter().any(&is_wanted))
}

/// Numbers the types of one input that lead to an outdated field.
struct Parts<'m> {
    model: &'m Model,
    leads: &'m [bool],
    shapes: IndexSet<ShapeId>,
    types: Vec<&'m Type>,
}

impl<'m> Parts<'m> {
    fn of(model: &'m Model, leads: &'m [bool], input: &'m Type) -> Vec<Part> {
        let mut this = Self {
            model,
            leads,
            shapes: IndexSet::new(),
            types: Vec::new(),
        };
        this.index(input);
        let mut parts = Vec::new();
        while let Some(ty) = this.types.get(parts.len()) {
            parts.push(this.part(ty));
        }
        parts
    }

    fn index(&mut self, ty: &'m Type) -> Option<usize> {
        let ty = Some(self.model.resolve(ty)).filter(|it| self.leads[it.shape.0])?;
        let (index, is_new) = self.shapes.insert_full(ty.shape);
        self.types.extend(is_new.then_some(ty));
        Some(index)
    }

    fn part(&mut self, ty: &'m Type) -> Part {
        let mut part = Part {
            array: matches!(ty.kind, Kind::Array(_) | Kind::Tuple(_)),
            ..Part::default()
        };
        match &ty.kind {
            Kind::Array(inner) | Kind::Map(inner) => part.others = self.index(inner),
            Kind::Tuple(items) => {
                let items = items.iter().enumerate();
                part.fields =
                    BTreeMap::from_iter(items.map(|(at, it)| (at.to_string(), self.index(it))));
            }
            Kind::Object(object) => {
                part.others = object.extra.kept().and_then(|it| self.index(it));
                object
                    .fields
                    .iter()
                    .for_each(|it| self.add_field(&mut part, it));
            }
            Kind::Union(union) => {
                part.tag = self.tag_names(union);
                let member = |member: &'m crate::model::Member| {
                    let (part, tags) = (self.index(&member.ty)?, member.tags.clone());
                    Some(Member { part, tags })
                };
                part.members = union.members.iter().filter_map(member).collect();
            }
            _ => {}
        }
        if part.others.is_none() {
            part.fields.retain(|_, inner| inner.is_some());
        }
        part
    }

    fn add_field(&mut self, part: &mut Part, field: &'m Field) {
        let name = || field.name.clone();
        let old_names = field.old_names.iter();
        part.renamed
            .extend(old_names.map(|old| (old.value.clone(), name())));
        part.deprecated
            .extend(field.ty.docs.deprecated.as_ref().map(|_| name()));
        part.fields.insert(name(), self.index(&field.ty));
    }

    /// The tag's name, and the old names that the members give it.
    fn tag_names(&self, union: &'m Union) -> Vec<String> {
        let mut names = IndexSet::<_>::from_iter(&union.tag);
        let mut seen = IndexSet::new();
        let mut pending: Vec<&Type> = union.members.iter().rev().map(|it| &it.ty).collect();
        while let Some(ty) = pending.pop().map(|it| self.model.resolve(it)) {
            match &ty.kind {
                _ if !seen.insert(ty.shape) => {}
                Kind::Union(inner) => pending.extend(inner.members.iter().map(|it| &it.ty)),
                _ => {
                    let tag = ty
                        .fields()
                        .iter()
                        .filter(|it| union.tag.as_ref() == Some(&it.name));
                    names.extend(tag.flat_map(|it| &it.old_names).map(|it| &it.value));
                }
            }
        }
        names.into_iter().cloned().collect()
    }
}
