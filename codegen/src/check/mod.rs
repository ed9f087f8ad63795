//! Turns the files' specs into the model: resolves names, decides meaning, and finds the mistakes
//! that involve more than one place.
//!
//! Each pass works on a [`Draft`]. A type with a mistake is marked as broken, and later passes say
//! nothing of it, so that one mistake makes one error. No pass recurses from one definition into
//! another, except through aliases and unions, whose depth [`aliases`] limits.

mod aliases;
mod binding;
mod bounds;
mod constraints;
mod defaults;
mod endless;
mod extends;
mod headers;
mod literals;
mod names;
mod nullable;
mod old_names;
mod project;
mod prompts;
mod resolve;
mod signatures;
mod tags;
mod template;
mod type_set;
mod types_of;
mod unions;
mod values;

use std::collections::{BTreeMap, HashMap, HashSet};

use self::binding::Bindings;
use self::names::Place;
use self::types_of::TypesOf;
use crate::diagnostic::Diagnostic;
use crate::graph;
use crate::model::{DefinitionId, Kind, Model, Side, Type};
use crate::source::{Span, Spanned};
use crate::spec::{ExampleSpec, FileSpec, PrimitiveSpec, Written};
use crate::wording::quoted;

/// One file, for the checker.
pub(crate) struct Input<'a> {
    /// Its path under the specs folder.
    pub path: &'a str,
    /// Its spec, or its text if it could not be read as one.
    pub spec: Result<FileSpec, &'a str>,
}

/// The model, which keeps its invariants only if `diagnostics` holds no error afterwards.
pub(crate) fn check(files: Vec<Input>, diagnostics: &mut Vec<Diagnostic>) -> Model {
    let mut draft = project::assemble(files, std::mem::take(diagnostics));
    let order = aliases::order(&mut draft);
    extends::flatten(&mut draft);
    let types_of = TypesOf::new(&draft.model, &order);
    literals::read_narrowings(&mut draft, &types_of);
    nullable::propagate(&mut draft.model, &order, &types_of);
    tags::find(&mut draft);
    unions::decide_exclusivity(&mut draft.model, &types_of);
    graph::mark_recursive(&mut draft.model);
    names::assign(&mut draft, &types_of);
    literals::read_defaults_and_examples(&mut draft, &types_of);

    crate::lower::lower(&mut draft.model);

    constraints::check(&mut draft, &types_of);
    endless::check_types(&mut draft);
    signatures::check(&mut draft, &order);
    headers::check(&mut draft, &types_of);
    old_names::check(&mut draft);
    crate::outdated::gather(&mut draft.model);
    values::check(&mut draft);
    binding::check(&mut draft, &types_of);
    prompts::check(&mut draft, &types_of);
    *diagnostics = draft.diagnostics;
    draft.model
}

/// The model while it is being built, and what is known of it besides.
///
/// A type's span stands for its text: types with the same span are copies of one another, made by
/// `extends`, by a YAML alias, or by moving an anonymous type into a definition.
struct Draft {
    model: Model,
    diagnostics: Vec<Diagnostic>,
    written: HashMap<Span, Written>,
    /// The types that have, or depend on, a mistake that was reported.
    broken: HashSet<Span>,
    /// Where each definition was written.
    places: Vec<Place>,
    /// What objects extend, until `extends` is flattened.
    bases: BTreeMap<DefinitionId, Vec<Spanned<DefinitionId>>>,
    /// Each tool's examples.
    examples: Vec<Vec<ExampleSpec>>,
    bindings: Bindings,
    /// What each tool is. Until the last pass, the model's tools include the prompts and resources.
    primitives: Vec<PrimitiveSpec>,
}

impl Draft {
    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    fn is_broken(&self, ty: &Type) -> bool {
        self.model
            .chain(ty)
            .any(|ty| self.broken.contains(&ty.span))
    }

    /// What messages call a definition.
    fn label(&self, id: DefinitionId) -> String {
        let name = self.model[id].declared_name();
        name.map_or_else(|| "this type".to_owned(), quoted)
    }

    /// The type that holds the constraints written at `ty`: for an anonymous one, its definition.
    fn as_written<'a>(&'a self, ty: &'a Type) -> &'a Type {
        let definition = target(ty).map(|id| &self.model[id].ty);
        definition.filter(|it| it.span == ty.span).unwrap_or(ty)
    }

    /// Each type with what was written of it, once for all its copies, and the side it is read on.
    fn written_types(&self) -> impl Iterator<Item = (&Type, &Written, Side)> {
        let mut seen = HashSet::new();
        // An anonymous definition comes after the reference to it, which alone has `nullable`.
        let definitions = self.model.definitions.iter();
        definitions
            .flat_map(|it| it.ty.descendants().map(|ty| (ty, it.side())))
            .filter(move |(ty, _)| seen.insert(ty.span))
            .filter_map(|(ty, side)| Some((ty, self.written.get(&ty.span)?, side)))
    }
}

/// Calls `visit` on every type in the model, parents first.
fn for_each_type(model: &mut Model, mut visit: impl FnMut(&mut Type)) {
    let mut pending: Vec<&mut Type> = model.definitions.iter_mut().map(|it| &mut it.ty).collect();
    while let Some(ty) = pending.pop() {
        visit(ty);
        pending.extend(ty.children_mut());
    }
}

/// The definition that `ty` refers to, if it is a reference.
fn target(ty: &Type) -> Option<DefinitionId> {
    match ty.kind {
        Kind::Ref(id) => Some(id),
        _ => None,
    }
}

/// The definition at the end of the aliases that start at `id`.
fn unalias(model: &Model, id: DefinitionId) -> DefinitionId {
    model
        .chain(&model[id].ty)
        .filter_map(target)
        .last()
        .unwrap_or(id)
}
