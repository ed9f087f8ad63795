//! A field as the lints see it, with the descriptions of its type and of that type's items.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::prose::Prose;
use crate::graph::reachable;
use crate::model::{DefinitionId, Field, Kind, Model, Object, Type};
use crate::naming;
use crate::source::Span;

pub(super) struct FieldView<'a> {
    pub field: &'a Field,
    /// The object that it is in.
    pub object: &'a Object,
    /// Its type, the types that that names, and so on through arrays.
    pub layers: Vec<&'a Type>,
    /// The first description among the layers, and where it was written.
    pub description: Option<(Prose, Span)>,
    /// Whether a caller writes it, rather than only reads it.
    pub is_input: bool,
    /// Whether an example of a tool's input gives it a value.
    pub is_in_example: bool,
    /// Its name in `snake_case`.
    snake: String,
}

impl<'a> FieldView<'a> {
    /// What it holds in the end: for an array of strings, a string.
    pub fn leaf(&self) -> &'a Type {
        self.layers[self.layers.len() - 1]
    }

    /// The words of its name, in lower case.
    pub fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.snake.split('_')
    }

    /// The last word of its name, which says what it is.
    pub fn noun(&self) -> &str {
        self.words().next_back().unwrap_or_default()
    }

    /// The description on the field itself, since only that can mention its presence and default.
    pub fn own_description(&self) -> Option<&(Prose, Span)> {
        self.field.ty.docs.description.as_ref()?;
        self.description.as_ref()
    }

    /// Whether its object has a field with this name.
    pub fn has_sibling(&self, name: &str) -> bool {
        self.object.field(name).is_some()
    }
}

/// Every field of every object in `model`, but for those that only programs read, in an error's data.
pub(super) fn all(model: &Model) -> Vec<FieldView<'_>> {
    let inputs = reachable(model, model.callables().map(|it| it.input.definition));
    let exemplified = example_keys(model);
    let data = model.errors.iter().flat_map(|it| &it.data);
    let signatures = model.callables().flat_map(|it| it.signatures());
    let only_data = &reachable(model, data.map(|it| it.definition))
        - &reachable(model, signatures.map(|it| it.definition));
    let mut views = Vec::new();
    for (id, definition) in model
        .definitions()
        .filter(|(id, _)| !only_data.contains(id))
    {
        let Kind::Object(object) = &definition.ty.kind else {
            continue;
        };
        for field in &object.fields {
            let layers = layers(model, &field.ty);
            let mut descriptions = layers.iter().filter_map(|ty| ty.docs.description.as_ref());
            let description = descriptions.find(|it| !it.value.trim().is_empty());
            views.push(FieldView {
                field,
                object,
                description: description.map(|it| (Prose::new(&it.value), it.span)),
                layers,
                is_input: inputs.contains(&id),
                is_in_example: exemplified
                    .get(&id)
                    .is_some_and(|it| it.contains(&*field.name)),
                snake: naming::snake(&field.name),
            });
        }
    }
    views
}

fn layers<'a>(model: &'a Model, ty: &'a Type) -> Vec<&'a Type> {
    // An array can be its own items.
    const MOST: usize = 16;
    let inner = |ty: &&'a Type| match &ty.kind {
        Kind::Ref(id) => Some(&model[*id].ty),
        Kind::Array(items) => Some(&**items),
        _ => None,
    };
    std::iter::successors(Some(ty), inner).take(MOST).collect()
}

/// For each definition, the keys in its own examples and in those of the tools that use it.
fn example_keys(model: &Model) -> HashMap<DefinitionId, HashSet<&str>> {
    let of_tools = model.tools.iter().map(|tool| {
        let inputs = tool.examples.iter().map(|example| &example.input);
        (tool.input.definition, inputs.collect::<Vec<_>>())
    });
    let of_types = model.definitions();
    let of_types = of_types.map(|(id, it)| (id, it.ty.docs.examples.iter().collect()));
    let mut keys: HashMap<_, HashSet<_>> = HashMap::new();
    for (root, examples) in of_tools.chain(of_types) {
        let shown = keys_in(examples);
        if !shown.is_empty() {
            for id in reachable(model, std::iter::once(root)) {
                keys.entry(id).or_default().extend(&shown);
            }
        }
    }
    keys
}

fn keys_in(mut values: Vec<&Value>) -> Vec<&str> {
    let mut keys = Vec::new();
    while let Some(value) = values.pop() {
        match value {
            Value::Array(items) => values.extend(items),
            Value::Object(object) => {
                keys.extend(object.keys().map(String::as_str));
                values.extend(object.values());
            }
            _ => {}
        }
    }
    keys
}
