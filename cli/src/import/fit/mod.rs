//! Fits converted types to the language, which refuses some of what JSON Schema allows.
//!
//! Each pass runs once. It says the same under `schema:`, or drops a note with a warning.

mod accept;
mod duplicates;
mod endless;
mod exclusive;
mod headers;
mod ranges;
mod values;

use super::spec::{Kind, Spec, Tool, Type};
use super::warnings::Warnings;
use accept::Checker;

/// Makes the spec one that compiles, and names the types that need a name.
pub fn run(spec: &mut Spec, warnings: &mut Warnings) {
    untype_enums_with_refused_values(spec);
    endless::untype(spec, warnings);
    ranges::move_empty_to_rules(spec, warnings);
    untype_signatures_that_are_not_objects(spec);
    // The passes below depend on which types are shared, and by which tools.
    let defined = spec.types.keys().filter(|it| !spec.names.was_changed(it));
    let own_names = defined.cloned().collect();
    spec.share();
    duplicates::merge(spec, &own_names);
    exclusive::open_members(spec);
    spec.name_signatures();
    headers::drop_invalid(spec, warnings);
    values::drop_invalid(spec, warnings);
}

/// Every value of an `enum` must pass the rule beside it.
fn untype_enums_with_refused_values(spec: &mut Spec) {
    let is_refused = |ty: &&Type| match &ty.kind {
        Kind::Enum { values, .. } if ty.rule.is_some() => {
            !values.iter().all(|it| Checker::accepts(spec, ty, it))
        }
        _ => false,
    };
    let types = spec.written_types().into_iter().filter(is_refused);
    let edits: Vec<_> = types.map(|ty| (ty.id(), ())).collect();
    spec.edit(edits, |ty, (), _| ty.make_untyped(false));
}

/// An input or an output must be an object by its kind, and not only by its rule.
fn untype_signatures_that_are_not_objects(spec: &mut Spec) {
    let signatures = spec.tools.values().flat_map(Tool::sides);
    let unfit = signatures.filter(|(_, ty)| !spec.is_object(ty));
    let edits: Vec<_> = unfit.map(|(_, ty)| (ty.id(), ())).collect();
    spec.edit(edits, |ty, (), _| ty.make_untyped(true));
}
