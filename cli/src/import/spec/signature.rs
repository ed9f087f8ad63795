//! Inputs and outputs: fields written in place where that says everything, and named types otherwise.

use indexmap::IndexMap;

use super::{Extra, Kind, Spec, Type};
use crate::import::names::signature_name;

impl Spec {
    /// Moves each input and output that is more than its fields to a named type.
    pub fn name_signatures(&mut self) {
        for (tool_name, tool) in &mut self.tools {
            for (side, ty) in tool.sides_mut() {
                if !fits_in_place(side, ty) {
                    let name = self
                        .names
                        .claim(&signature_name(tool_name, side), tool_name);
                    declare(&mut self.types, name, ty);
                }
            }
        }
    }
}

/// Makes `ty` the named type `name`, and leaves a reference in its place.
pub(super) fn declare(types: &mut IndexMap<String, Type>, name: String, ty: &mut Type) {
    let reference = Type::new(Kind::Named(name.clone()), ty.source.clone());
    types.insert(name, std::mem::replace(ty, reference));
}

fn fits_in_place(side: &str, ty: &Type) -> bool {
    let fits = match &ty.kind {
        Kind::Named(_) => true,
        Kind::Object(object) if object.keys.is_none() => match (side, &object.extra) {
            ("input", Extra::Kept(others)) => matches!(others.kind, Kind::Any) && others.is_bare(),
            ("input", _) => true,
            (_, Extra::Open) => !object.fields.is_empty(),
            _ => false,
        },
        _ => false,
    };
    fits && ty.is_bare()
}
