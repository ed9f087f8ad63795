//! The field that a discriminator names, and its values in one member.

use serde_json::Value;
use toolspec_codegen::model::naming::snake;
use toolspec_core::template::as_text;

use crate::import::openapi::document::{Document, Node};
use crate::json_schema::listed_values;

/// What a schema, with all that it builds on, says of its tag.
#[derive(Default)]
pub struct TagField<'a> {
    pub values: Option<&'a [Value]>,
    pub is_required: bool,
    /// Whether it is a number or a boolean, which the keys of a mapping spell as text.
    is_not_text: bool,
}

impl<'a> TagField<'a> {
    pub fn of(document: &'a Document, schema: &Node<'a>, tag: &str) -> Self {
        let mut field = Self::default();
        for holder in document.lineage(schema.clone()) {
            field.is_required |= holder.texts("required").any(|it| it == tag);
            for part in document.lineage(holder.get("properties").get(tag)) {
                let lists = field.values.into_iter().chain(listed_values(part.value));
                field.values = lists.filter(|it| !it.is_empty()).min_by_key(|it| it.len());
                field.is_not_text |=
                    matches!(part.text("type"), Some("integer" | "number" | "boolean"));
            }
        }
        field
    }

    /// The values that choose a member: its keys in the mapping, or else its name. Where the field
    /// lists its values and none is spelt so, they are those.
    pub fn values_for(&self, member: &Node, keys: Vec<&str>) -> Vec<Value> {
        let stated = ["x-discriminator-value", "x-ms-discriminator-value"];
        let name = stated
            .iter()
            .find_map(|it| member.scalar(it))
            .or(member.keys().pop())
            .unwrap_or_default();
        let keys = if keys.is_empty() { vec![&*name] } else { keys };
        let Some(allowed) = self.values else {
            let parsed = |key: &str| key.parse().ok().filter(|_| self.is_not_text);
            return keys
                .into_iter()
                .map(|key| parsed(key).unwrap_or(key.into()))
                .collect();
        };
        let spelt = |spell: fn(&str) -> String| {
            let is_key = |value: &&Value| {
                as_text(value).is_some_and(|it| keys.iter().any(|key| spell(key) == spell(&it)))
            };
            Some(allowed.iter().filter(is_key).cloned().collect::<Vec<_>>())
                .filter(|it| !it.is_empty())
        };
        spelt(str::to_owned)
            .or_else(|| spelt(snake))
            .unwrap_or(allowed.to_vec())
    }
}
