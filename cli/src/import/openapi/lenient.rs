//! Makes outputs accept what an upstream really sends, which is often not what its document says.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use crate::import::spec::{Extra, Kind, Spec, Type, TypeId};
use crate::json_schema::{JsonTypes, type_keyword};

/// Loosens the outputs and the named types that only they use. `in_inputs` names the others, which
/// have nothing to loosen.
pub fn loosen_outputs(spec: &mut Spec, in_inputs: &HashSet<String>) {
    let tags = tags(spec);
    let outputs = spec.tools.values_mut().filter_map(|it| it.output.as_mut());
    let named = spec
        .types
        .iter_mut()
        .filter(|(name, _)| !in_inputs.contains(*name));
    outputs
        .chain(named.map(|(_, ty)| ty))
        .for_each(|it| loosen(it, &tags));
}

/// The values of each field that is the tag of a union, by the field's type.
fn tags(spec: &Spec) -> HashMap<TypeId, Kind> {
    let mut tags = HashMap::new();
    for union in spec.reach(spec.tools.values().flat_map(|it| &it.output)) {
        let Kind::Union { members, .. } = &union.kind else {
            continue;
        };
        let Some(tag) = spec.tag(members) else {
            continue;
        };
        let fields = spec.alternatives(union).into_iter().flat_map(Type::fields);
        let types = fields.filter(|it| it.name == tag).map(|it| &it.ty);
        tags.extend(types.map(|it| (it.id(), spec.resolve(it).kind.clone())));
    }
    tags
}

fn loosen(ty: &mut Type, tags: &HashMap<TypeId, Kind>) {
    // The source now only tells this type from others, and from its strict copy in an input.
    ty.source = Map::from_iter([("x-lenient".to_owned(), ty.source.take())]).into();
    ty.constraints.retain(|key, _| key == "format");
    // A rule beside these may describe keys that the type would drop.
    if ty.rule.take().is_some() && matches!(ty.kind, Kind::Named(_) | Kind::Union { .. }) {
        ty.kind = Kind::Any;
    }
    if let Some(values) = listed_by_members(ty) {
        ty.kind = Kind::Enum {
            values,
            open: false,
        };
    }
    match &mut ty.kind {
        Kind::Any | Kind::Scalar(_) | Kind::Named(_) => {}
        Kind::Enum { values, .. } => ty.kind = opened(std::mem::take(values)),
        Kind::Array(items) => loosen(items, tags),
        Kind::Tuple(_) => ty.kind = Kind::Array(Box::new(Type::any())),
        Kind::Union { exclusive, members } => {
            *exclusive = false;
            members.iter_mut().for_each(|it| loosen(it, tags));
            let mut scalars = HashSet::new();
            members.retain(|it| !matches!(it.kind, Kind::Scalar(name) if !scalars.insert(name)));
            if members.iter().any(|it| matches!(it.kind, Kind::Any)) {
                ty.kind = Kind::Any;
            } else if members.len() == 1 {
                ty.kind = members.remove(0).kind;
            }
        }
        Kind::Object(object) => {
            object.keys = None;
            match &mut object.extra {
                Extra::Kept(values) => loosen_value(values, tags),
                _ if object.fields.is_empty() => object.extra = Extra::any(),
                _ => object.extra = Extra::Open,
            }
            for field in &mut object.fields {
                match tags.get(&field.ty.id()) {
                    Some(values) => field.ty.kind = values.clone(),
                    None => {
                        field.required = false;
                        loosen_value(&mut field.ty, tags);
                    }
                }
            }
        }
    }
    ty.nullable &= !matches!(ty.kind, Kind::Any);
}

fn loosen_value(ty: &mut Type, tags: &HashMap<TypeId, Kind>) {
    ty.nullable = true;
    loosen(ty, tags);
}

/// The values of a union whose members are all enums, which is how 3.1 describes each value.
fn listed_by_members(ty: &Type) -> Option<Vec<Value>> {
    let Kind::Union { members, .. } = &ty.kind else {
        return None;
    };
    let mut all = indexmap::IndexSet::new();
    for member in members {
        let Kind::Enum { values, .. } = &member.kind else {
            return None;
        };
        all.extend(values);
    }
    Some(all.into_iter().cloned().collect())
}

/// An enum that takes other values too. Only one of strings can be open.
fn opened(values: Vec<Value>) -> Kind {
    let types: JsonTypes = values.iter().map(JsonTypes::of).collect();
    match type_keyword::each(types).collect::<Vec<_>>()[..] {
        [JsonTypes::STRING] => Kind::Enum { values, open: true },
        [it @ (JsonTypes::INTEGER | JsonTypes::NUMBER | JsonTypes::BOOLEAN)] => {
            Kind::Scalar(it.name())
        }
        _ => Kind::Any,
    }
}
