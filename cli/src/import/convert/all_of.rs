//! Merges the schemas that one value must satisfy together: `allOf`, and `$ref` with its siblings.

use std::collections::{HashSet, VecDeque};

use serde_json::{Value, json};

use super::Converter;
use crate::json_schema::{
    CONDITIONAL, GROUPS, JsonTypes, Keywords, Scope, both, keywords_of, list, reference,
    referenced, scope, take, type_keyword,
};

/// Schemas that are being merged into one.
#[derive(Default)]
struct Conjunction {
    merged: Keywords,
    /// Definitions that the value must satisfy too.
    names: VecDeque<String>,
    /// What could not be merged.
    unmerged: Vec<Value>,
    /// The converter's setting of this name.
    inherits: bool,
}

impl Converter<'_> {
    /// The same schema, with as little as possible left under `allOf`. A `$ref` stays where it
    /// decides the type alone, or where copying its definition would not end.
    pub(super) fn flatten(&mut self, schema: &Value) -> Keywords {
        let mut own = keywords_of(schema);
        let unevaluated = take(&mut own, is_unevaluated);
        let mut all = Conjunction {
            inherits: self.inherits,
            ..Conjunction::default()
        };
        all.add(&own.into());

        if let Some(name) = all.names.front() {
            let declared = all
                .merged
                .get("type")
                .and_then(type_keyword::parse)
                .unwrap_or(JsonTypes::ALL);
            let implied =
                declared.covers(self.definitions.types(&json!({ "$ref": reference(name) })));
            let stands_alone = implied
                && unevaluated.is_empty()
                && all.names.iter().all(|it| it == name)
                && all
                    .merged
                    .keys()
                    .all(|it| it == "type" || scope(it) == Scope::Note);
            let is_recursive = all.names.iter().any(|it| self.place.first() == Some(it));
            if !stands_alone && !is_recursive && self.may_copy() {
                self.inline(&mut all);
            } else if implied {
                all.merged.shift_remove("type");
            }
        }
        let mut flat = all.finish();
        flat.extend(unevaluated);
        settle_unevaluated(&mut flat);
        flat
    }

    fn inline(&self, all: &mut Conjunction) {
        let mut seen = HashSet::new();
        while let Some(name) = all.names.pop_front() {
            let mut body = keywords_of(&self.definitions[&name]);
            // What is said of a base is not said of the object that adds to it.
            if all.merged.contains_key("properties") || !all.names.is_empty() {
                body.retain(|keyword, _| scope(keyword) != Scope::Note);
            }
            if seen.insert(name) {
                all.add(&body.into());
            }
        }
    }
}

impl Conjunction {
    fn add(&mut self, schema: &Value) {
        let mut part = keywords_of(schema);
        settle_unevaluated(&mut part);
        if !take(&mut part, is_unevaluated).is_empty() {
            // It must not see the keywords of the other parts.
            self.unmerged.push(schema.clone());
        }
        self.names.extend(referenced(schema).map(str::to_owned));
        let members = take(&mut part, |keyword| match keyword {
            "$ref" | "allOf" => true,
            "anyOf" | "oneOf" => list(&schema[keyword]).len() == 1,
            _ => false,
        });
        self.merge(part);
        members
            .values()
            .flat_map(list)
            .for_each(|member| self.add(member));
    }

    fn merge(&mut self, mut part: Keywords) {
        let mut unmerged = Keywords::new();
        for group in GROUPS {
            let theirs = take(&mut part, |it| group.contains(&it));
            if theirs.is_empty() {
                continue;
            }
            let ours = take(&mut self.merged, |it| group.contains(&it));
            match merge_group(&ours, &theirs, self.inherits).filter(|_| group != CONDITIONAL) {
                Some(merged) => self.merged.extend(merged),
                None => {
                    self.merged.extend(ours);
                    unmerged.extend(theirs);
                }
            }
        }
        for (keyword, theirs) in part {
            let merged = match self.merged.get(&keyword) {
                Some(ours) => merge_keyword(&keyword, ours, &theirs),
                None => Some(theirs.clone()),
            };
            match merged {
                Some(merged) => self.merged.insert(keyword, merged),
                None => unmerged.insert(keyword, theirs),
            };
        }
        if !unmerged.is_empty() {
            self.unmerged.push(unmerged.into());
        }
    }

    fn finish(mut self) -> Keywords {
        if let Some(first) = self.names.pop_front() {
            self.merged.insert("$ref".to_owned(), reference(&first));
            let others = self.names.iter().filter(|it| **it != first);
            self.unmerged
                .extend(others.map(|it| json!({ "$ref": reference(it) })));
        }
        match &self.unmerged[..] {
            [] => {}
            [Value::Object(only)] if only.keys().all(|it| CONDITIONAL.contains(&it.as_str())) => {
                self.merged.extend(only.clone());
            }
            _ => self
                .merged
                .extend([("allOf".to_owned(), self.unmerged.into())]),
        }
        self.merged
    }
}

fn merge_keyword(keyword: &str, ours: &Value, theirs: &Value) -> Option<Value> {
    let ours_is_less = ours.as_f64() < theirs.as_f64();
    Some(match keyword {
        _ if ours == theirs || scope(keyword) == Scope::Note => ours.clone(),
        "type" => type_keyword::spell(type_keyword::parse(ours)? & type_keyword::parse(theirs)?),
        "required" => {
            let more = list(theirs).iter().filter(|it| !list(ours).contains(it));
            list(ours).iter().chain(more).cloned().collect()
        }
        "propertyNames" => both(ours, theirs),
        // Integers past 2^53 can differ and yet be the same double.
        _ if ours.as_f64() == theirs.as_f64() => return None,
        "minimum" | "exclusiveMinimum" | "minLength" | "minItems" | "minProperties" => {
            if ours_is_less { theirs } else { ours }.clone()
        }
        "maximum" | "exclusiveMaximum" | "maxLength" | "maxItems" | "maxProperties" => {
            if ours_is_less { ours } else { theirs }.clone()
        }
        _ => return None,
    })
}

/// Merges two schemas' keywords of one group.
fn merge_group(ours: &Keywords, theirs: &Keywords, inherits: bool) -> Option<Keywords> {
    if ours.is_empty() {
        return Some(theirs.clone());
    }
    let mut keywords = ours.keys().chain(theirs.keys());
    if !keywords.all(|it| ["properties", "additionalProperties", "items"].contains(&it.as_str())) {
        return None;
    }
    let sides = [ours, theirs];
    let mut merged = Keywords::new();
    let names = sides
        .iter()
        .filter_map(|it| it.get("properties")?.as_object())
        .flat_map(Keywords::keys);
    for name in names {
        let [ours, theirs] = sides.map(|side| {
            let listed = side.get("properties").and_then(|it| it.get(name));
            listed
                .or(side.get("additionalProperties").filter(|_| !inherits))
                .unwrap_or(&Value::Bool(true))
        });
        merged.entry("properties").or_insert(json!({}))[name] = both(ours, theirs);
    }
    for keyword in ["additionalProperties", "items"] {
        let schemas = sides.iter().filter_map(|side| side.get(keyword).cloned());
        let schema = schemas.reduce(|ours, theirs| both(&ours, &theirs));
        merged.extend(schema.map(|it| (keyword.to_owned(), it)));
    }
    Some(merged)
}

pub(super) fn is_unevaluated(keyword: &str) -> bool {
    keyword.starts_with("unevaluated")
}

/// Where no other schema can evaluate anything, the `unevaluated` keywords equal simpler ones.
fn settle_unevaluated(keywords: &mut Keywords) {
    let others = [
        "$ref",
        "allOf",
        "anyOf",
        "oneOf",
        "if",
        "dependentSchemas",
        "contains",
    ];
    if others.iter().any(|it| keywords.contains_key(*it)) {
        return;
    }
    for (keyword, simpler) in [
        ("unevaluatedProperties", "additionalProperties"),
        ("unevaluatedItems", "items"),
    ] {
        if let Some(schema) = keywords.shift_remove(keyword) {
            keywords.entry(simpler).or_insert(schema);
        }
    }
}
