//! Gathers the definitions of every tool into one table, with one copy of each.

use std::collections::HashMap;
use std::hash::Hash;

use anyhow::Result;
use serde_json::Value;

use super::Definitions;
use super::draft::Draft;
use super::normalize::Normalizer;
use crate::import::names::Names;
use crate::import::warnings::Warnings;
use crate::json_schema::{holds, reference, referenced};

/// Takes schemas one by one, and at the end gives the definitions that they share.
#[derive(Default)]
pub struct Linker {
    drafts: Vec<Draft>,
}

impl Linker {
    /// Normalizes a tool's `input` or `output`. The result must go through [`Self::finish`].
    pub fn add(
        &mut self,
        schema: &Value,
        owner: (&str, &str),
        warnings: &mut Warnings,
    ) -> Result<Value> {
        Normalizer::new(schema, owner, &mut self.drafts, warnings).run()
    }

    /// Names the definitions, and makes the references in `roots` use those names.
    pub fn finish<'a>(
        mut self,
        roots: impl Iterator<Item = &'a mut Value>,
        names: &mut Names,
    ) -> Result<Definitions> {
        let classes = self.classes();
        let mut kept: Vec<(String, &mut Draft)> = Vec::new();
        for (draft, &class) in self.drafts.iter_mut().zip(&classes) {
            if class == kept.len() {
                kept.push((names.claim(&draft.name, &draft.tool), draft));
            }
        }
        let chosen: Vec<String> = kept.iter().map(|(name, _)| name.clone()).collect();
        let mut final_name = |index: usize| reference(&chosen[classes[index]]);
        roots.for_each(|root| redirect(root, &mut final_name));
        let bodies = kept.into_iter().map(|(name, draft)| {
            redirect(&mut draft.body, &mut final_name);
            (name, draft.body.take())
        });
        Definitions::new(bodies.collect())
    }

    /// Gives the same number to drafts that have the same name and body, and refer to drafts that
    /// do in turn. It starts by assuming so of all references, which lets recursive copies meet.
    fn classes(&self) -> Vec<usize> {
        let mut targets = vec![Vec::new(); self.drafts.len()];
        let mut classes = number(
            self.drafts
                .iter()
                .zip(&mut targets)
                .map(|(draft, targets)| {
                    let mut outline = draft.body.clone();
                    redirect(&mut outline, &mut |index| {
                        targets.push(index);
                        Value::Null
                    });
                    // As text, since the order of the keys is that of the targets.
                    (&draft.name, outline.to_string())
                }),
        );
        loop {
            let refined = number(targets.iter().zip(&classes).map(|(targets, class)| {
                (
                    class,
                    targets.iter().map(|&it| classes[it]).collect::<Vec<_>>(),
                )
            }));
            if refined == classes {
                return classes;
            }
            classes = refined;
        }
    }
}

/// Numbers the distinct keys from zero, in the order of their first appearance.
fn number<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut numbers = HashMap::new();
    keys.map(|key| {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    })
    .collect()
}

/// Replaces each reference that names a definition by its index.
pub fn redirect(schema: &mut Value, replacement: &mut impl FnMut(usize) -> Value) {
    if let Some(index) = referenced(schema).and_then(|it| it.parse().ok()) {
        schema["$ref"] = replacement(index);
    }
    for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
        for inner in holds(keyword).map_or_else(Vec::new, |it| it.schemas_mut(value)) {
            redirect(inner, replacement);
        }
    }
}
