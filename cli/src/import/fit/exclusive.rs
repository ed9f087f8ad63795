//! Keeps each `oneOf` in an output exclusive.
//!
//! An output's objects are open unless they say otherwise, so the compiler publishes a `oneOf` of
//! such objects as `anyOf`. It keeps the `oneOf` when they have a tag, or are open on purpose.

use crate::import::spec::{Extra, Kind, Spec, Type};
use crate::json_schema::JsonTypes;

/// Makes the objects in such unions open on purpose.
pub fn open_members(spec: &mut Spec) {
    let outputs = spec.reach(spec.tools.values().flat_map(|it| &it.output));
    let unions = outputs.into_iter().filter(|ty| would_widen(spec, ty));
    let inner = spec.reach(unions).into_iter();
    let edits: Vec<_> = inner.map(|ty| (ty.id(), ())).collect();
    spec.edit(edits, |ty, (), _| ty.keep_other_keys());
}

fn would_widen(spec: &Spec, ty: &Type) -> bool {
    let Kind::Union {
        exclusive: true,
        members,
    } = &ty.kind
    else {
        return false;
    };
    let is_open = |ty: &Type| {
        ty.object()
            .is_some_and(|it| matches!(it.extra, Extra::Open))
    };
    let may_overlap = |shared: JsonTypes| {
        let holds = |it: &&Type| spec.json_types(it).covers(shared);
        let holders: Vec<&Type> = members.iter().filter(holds).collect();
        holders.len() > 1 && spec.reach(holders).into_iter().any(is_open)
    };
    (may_overlap(JsonTypes::OBJECT) || may_overlap(JsonTypes::ARRAY)) && spec.tag(members).is_none()
}
