//! The field that tells the members of a union apart.

use std::collections::HashSet;

use toolspec_codegen::model::canonical;

use super::{Kind, Spec, Type};
use crate::json_schema::JsonTypes;

impl Spec {
    /// The first field that has fixed values in every member, of which no two members share one.
    pub fn tag<'a>(&'a self, members: &'a [Type]) -> Option<&'a str> {
        let first = members.iter().take(1).flat_map(|it| self.alternatives(it));
        let mut names = first.flat_map(Type::fields).map(|it| it.name.as_str());
        names.find(|name| {
            let mut seen = HashSet::new();
            members.iter().all(|member| {
                let values = tag_values(self, member, name);
                values.is_some_and(|values| values.into_iter().all(|it| seen.insert(it)))
            })
        })
    }
}

/// The values of the field `tag` in a member, if the field is required and lists them.
fn tag_values(spec: &Spec, member: &Type, tag: &str) -> Option<HashSet<String>> {
    let scalars = JsonTypes::STRING | JsonTypes::NUMBER | JsonTypes::BOOLEAN;
    let mut all = HashSet::new();
    for ty in spec.alternatives(member) {
        if ty.nullable {
            return None;
        } else if matches!(ty.kind, Kind::Named(_) | Kind::Union { .. }) {
            continue;
        }
        let field = ty
            .fields()
            .iter()
            .find(|it| it.name == tag && it.required)?;
        match &spec.resolve(&field.ty).kind {
            Kind::Enum { values, open } if !open && scalars.covers(spec.json_types(&field.ty)) => {
                all.extend(values.iter().map(canonical));
            }
            _ => return None,
        }
    }
    Some(all)
}
