//! Decides which `oneOf`s still have members that exclude one another in an output.

use super::{TypesOf, for_each_type};
use crate::graph;
use crate::json::JsonTypes;
use crate::model::{Extra, Kind, Model, Union};

pub(super) fn settle_exclusivity(model: &mut Model, types_of: &TypesOf) {
    let widens = graph::reaching(&graph::references(model), |node| {
        match &model.definitions[node].ty.kind {
            Kind::Object(object) => matches!(object.extra, Extra::Unstated),
            _ => false,
        }
    });
    // Opening objects changes nothing for scalars, so only objects and arrays can come to meet.
    let may_meet = |union: &Union, shared: JsonTypes| {
        let members = union.members.iter().map(|it| &it.ty);
        let rivals: Vec<_> = members
            .filter(|it| types_of.get(it).covers(shared))
            .collect();
        rivals.len() > 1
            && rivals
                .iter()
                .flat_map(|it| it.references())
                .any(|id| widens[id.0])
    };
    for_each_type(model, |ty| {
        if let Kind::Union(union) = &mut ty.kind {
            let stays_apart = union.tag.is_some()
                || !(may_meet(union, JsonTypes::OBJECT) || may_meet(union, JsonTypes::ARRAY));
            union.exclusive_in_output = union.exclusive && stays_apart;
        }
    });
}
