//! Ways through the types of a spec.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;

use super::{Kind, Spec, Tool, Type, TypeId};
use crate::import::warnings::place;
use crate::json_schema::JsonTypes;

impl Spec {
    /// Every type inside `roots`, and inside the named types that they reach.
    pub fn reach<'a>(&'a self, roots: impl IntoIterator<Item = &'a Type>) -> Vec<&'a Type> {
        let mut reached: Vec<&Type> = Vec::new();
        let mut pending: Vec<&Type> = roots.into_iter().collect();
        let mut seen = HashSet::new();
        pending.reverse();
        while let Some(ty) = pending.pop() {
            reached.push(ty);
            pending.extend(ty.children().into_iter().rev());
            pending.extend(
                ty.name()
                    .filter(|it| seen.insert(*it))
                    .map(|it| &self.types[it]),
            );
        }
        reached
    }

    /// The named types that `roots` reach, in the order of their first use.
    pub fn names_reached<'a>(
        &'a self,
        roots: impl IntoIterator<Item = &'a Type>,
    ) -> IndexSet<String> {
        self.reach(roots)
            .into_iter()
            .filter_map(Type::name)
            .map(str::to_owned)
            .collect()
    }

    /// The named types that are written.
    pub fn used_types(&self) -> IndexSet<String> {
        self.names_reached(self.tools.values().flat_map(Tool::sides).map(|(_, ty)| ty))
    }

    /// Every type that is written.
    pub fn written_types(&self) -> Vec<&Type> {
        self.reach(self.tools.values().flat_map(Tool::sides).map(|(_, ty)| ty))
    }

    /// `ty`, then each named type that it is an alias of.
    pub fn chain<'a>(&'a self, ty: &'a Type) -> impl Iterator<Item = &'a Type> {
        std::iter::successors(Some(ty), |it| Some(&self.types[it.name()?]))
    }

    /// The type at the end of that chain.
    pub fn resolve<'a>(&'a self, ty: &'a Type) -> &'a Type {
        self.chain(ty).last().unwrap_or(ty)
    }

    /// `ty`, and every type that names and unions lead to from it. All describe the same value.
    pub fn alternatives<'a>(&'a self, ty: &'a Type) -> Vec<&'a Type> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![ty], HashSet::new());
        while let Some(ty) = pending.pop() {
            found.push(ty);
            match &ty.kind {
                Kind::Named(name) if seen.insert(name) => pending.push(&self.types[name]),
                Kind::Union { members, .. } => pending.extend(members),
                _ => {}
            }
        }
        found
    }

    /// Whether `ty` is an object or a union of objects, and never null, as an input or output must be.
    pub fn is_object(&self, ty: &Type) -> bool {
        self.alternatives(ty).iter().all(|it| {
            !it.nullable
                && matches!(
                    it.kind,
                    Kind::Object(_) | Kind::Named(_) | Kind::Union { .. }
                )
        })
    }

    /// The JSON types of its values, as the compiler sees them: without constraints and rules.
    pub fn json_types(&self, ty: &Type) -> JsonTypes {
        let own = |ty: &Type| match &ty.kind {
            Kind::Any => JsonTypes::ALL,
            Kind::Scalar(name) => JsonTypes::named(name).unwrap_or_default(),
            Kind::Enum { values, .. } => values.iter().map(JsonTypes::of).collect(),
            Kind::Array(_) | Kind::Tuple(_) => JsonTypes::ARRAY,
            Kind::Object(_) => JsonTypes::OBJECT,
            Kind::Named(_) | Kind::Union { .. } => JsonTypes::NONE,
        };
        let with_null = |ty: &Type| match ty.nullable {
            true => own(ty) | JsonTypes::NULL,
            false => own(ty),
        };
        self.alternatives(ty).into_iter().map(with_null).collect()
    }

    /// Calls `apply` with each type that has an edit, the edit, and the type's place for warnings.
    pub fn edit<E>(
        &mut self,
        edits: impl IntoIterator<Item = (TypeId, E)>,
        mut apply: impl FnMut(&mut Type, E, String),
    ) {
        let mut edits: HashMap<TypeId, E> = edits.into_iter().collect();
        if edits.is_empty() {
            return;
        }
        let mut visit = |ty: &mut Type, path: &[String]| {
            if let Some(edit) = edits.remove(&ty.id()) {
                apply(ty, edit, place(path));
            }
        };
        for (name, tool) in &mut self.tools {
            for (side, ty) in tool.sides_mut() {
                visit_all(ty, &["tools", name, side].map(str::to_owned), &mut visit);
            }
        }
        for (name, ty) in &mut self.types {
            visit_all(ty, &["types", name].map(str::to_owned), &mut visit);
        }
    }
}

/// Children come first, because an edit of their parent may move them.
fn visit_all(ty: &mut Type, path: &[String], visit: &mut impl FnMut(&mut Type, &[String])) {
    for (keys, child) in ty.children_mut() {
        visit_all(child, &[path, &keys].concat(), visit);
    }
    visit(ty, path);
}
