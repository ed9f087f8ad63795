//! Merges named types that have one shape.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use toolspec_codegen::model::canonical;

use crate::import::spec::{Extra, Kind, Spec, Tool, Type, TypeId};

/// Gives each shape one name. Two of `own_names`, which the server chose, are never merged.
pub fn merge(spec: &mut Spec, own_names: &HashSet<String>) {
    if spec.close {
        close_inputs(spec);
    }
    // Merging two types may make the types that hold them equal.
    loop {
        open_output_copies(spec, own_names);
        let replacements = replacements(spec, own_names);
        if replacements.is_empty() {
            return;
        }
        let references = references(spec, &replacements);
        spec.edit(references, |ty, name, _| ty.kind = Kind::Named(name));
    }
}

/// For each type that equals another, the name of the one that stays.
fn replacements(spec: &Spec, own_names: &HashSet<String>) -> HashMap<String, String> {
    let mut names = spec.used_types();
    // Writing a shape is slow, so only the types that may equal a replaceable one are written.
    let outline =
        |name: &String| BTreeSet::from_iter(spec.types[name].fields().iter().map(|it| &it.name));
    let replaceable: HashSet<_> = names
        .iter()
        .filter(|it| !own_names.contains(*it))
        .map(outline)
        .collect();
    names.retain(|name| replaceable.contains(&outline(name)));
    names.sort_by_cached_key(|name| !own_names.contains(name));
    let (mut first, mut replacements) = (HashMap::new(), HashMap::new());
    for name in &names {
        let kept = *first.entry(canonical(&spec.shape(name))).or_insert(name);
        if kept != name && !own_names.contains(name) {
            replacements.insert(name.clone(), kept.clone());
        }
    }
    replacements
}

/// Each reference to one of the keys, with that key's value.
fn references<T: Clone>(spec: &Spec, by_name: &HashMap<String, T>) -> Vec<(TypeId, T)> {
    let entry = |ty: &Type| Some((ty.id(), by_name.get(ty.name()?)?.clone()));
    spec.written_types().into_iter().filter_map(entry).collect()
}

/// Marks the objects that `--close` closes, so that they equal closed ones in outputs.
fn close_inputs(spec: &mut Spec) {
    let outputs = spec.reach(spec.tools.values().flat_map(|it| &it.output));
    let outputs: HashSet<TypeId> = outputs.into_iter().map(Type::id).collect();
    let inputs = spec.reach(spec.tools.values().map(|it| &it.input));
    let ids = inputs
        .into_iter()
        .map(Type::id)
        .filter(|it| !outputs.contains(it));
    let edits: Vec<_> = ids.map(|it| (it, ())).collect();
    spec.edit(edits, |ty, (), _| {
        if let Kind::Object(object) = &mut ty.kind
            && matches!(object.extra, Extra::Open)
        {
            object.extra = Extra::Closed;
        }
    });
}

/// Zod publishes one object as open in inputs and as closed in outputs. If all its fields are
/// required, the outputs can use the open type with `maxProperties`, which means the same.
fn open_output_copies(spec: &mut Spec, own_names: &HashSet<String>) {
    let in_inputs = spec.names_reached(spec.tools.values().map(|it| &it.input));
    let shapes = in_inputs.iter().map(|it| canonical(&spec.shape(it)));
    let shapes = LazyCell::new(|| shapes.collect::<HashSet<String>>());
    let signatures = spec.tools.values().flat_map(Tool::sides);
    let signatures: HashSet<&str> = signatures.filter_map(|(_, ty)| ty.name()).collect();
    let mut sizes = HashMap::new();
    for name in spec.used_types().difference(&in_inputs) {
        let ty = &spec.types[name];
        if ty.is_closed_with_all_required()
            && !own_names.contains(name)
            && !signatures.contains(name.as_str())
        {
            let mut shape = spec.shape(name);
            shape["additionalProperties"] = true.into();
            if shapes.contains(&canonical(&shape)) {
                sizes.insert(name.clone(), ty.fields().len());
            }
        }
    }
    drop(shapes);
    spec.edit(references(spec, &sizes), |ty, size, _| {
        ty.constraints
            .insert("maxProperties".to_owned(), size.into());
    });
    for name in sizes.keys() {
        if let Kind::Object(object) = &mut spec.types[name].kind {
            object.extra = Extra::any();
        }
    }
}
