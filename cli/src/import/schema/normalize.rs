//! Rewrites one document in draft 2020-12, without the keywords that mean nothing there.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::document::{Document, child_place};
use super::draft::Draft;
use super::spelling::{check_keyword, respell, says_nothing};
use super::{discriminator, intent};
use crate::import::warnings::Warnings;
use crate::json_schema::{JsonTypes, Keywords, Scope, both, keywords_of, reference, scope, take};

/// The work on one document.
pub struct Normalizer<'a> {
    document: Document<'a>,
    /// The tool's name, and `input` or `output`.
    owner: (&'a str, &'a str),
    /// The definitions of every document so far. Here a `$ref` names one by its index.
    drafts: &'a mut Vec<Draft>,
    indices: HashMap<String, usize>,
    pending: Vec<(String, usize)>,
    warnings: &'a mut Warnings,
}

impl<'a> Normalizer<'a> {
    pub fn new(
        root: &'a Value,
        owner: (&'a str, &'a str),
        drafts: &'a mut Vec<Draft>,
        warnings: &'a mut Warnings,
    ) -> Self {
        Self {
            document: Document::new(root),
            owner,
            drafts,
            indices: HashMap::new(),
            pending: Vec::new(),
            warnings,
        }
    }

    /// The document's root. All that it refers to is added to the drafts.
    pub fn run(mut self) -> Result<Value> {
        let whole = self.document.root;
        let root = self.schema(whole, "")?;
        while let Some((place, index)) = self.pending.pop() {
            let target = whole.pointer(&place).context("a resolved place exists")?;
            self.drafts[index].body = self.body(target, &place)?;
        }
        Ok(root)
    }

    fn schema(&mut self, schema: &Value, place: &str) -> Result<Value> {
        match self.document.is_target(place) && !is_nameless(schema, place) {
            true => Ok(json!({ "$ref": self.define(place, place) })),
            false => self.body(schema, place),
        }
    }

    /// A reference, written at `from`, to the definition that stands for the schema at `place`.
    fn define(&mut self, place: &str, from: &str) -> Value {
        let index = *self.indices.entry(place.to_owned()).or_insert_with(|| {
            self.pending.push((place.to_owned(), self.drafts.len()));
            self.drafts.push(Draft::new(self.owner, place, from));
            self.drafts.len() - 1
        });
        reference(&index.to_string())
    }

    fn body(&mut self, schema: &Value, place: &str) -> Result<Value> {
        if schema.is_boolean() {
            return Ok(schema.clone());
        }
        if !schema.is_object() {
            self.warn(
                place,
                "read a schema that is neither an object nor a boolean as `any`",
            );
            return Ok(true.into());
        }
        let mut written = keywords_of(schema);
        if written.contains_key("$ref") && self.document.references_stand_alone() {
            written.retain(|key, _| key == "$ref" || scope(key) == Scope::Note);
        }
        self.refuse_dynamic_references(&mut written)?;
        respell(&mut written);
        for warning in intent::type_names(&mut written) {
            self.warn(place, warning);
        }

        let (mut kept, mut copied) = (Keywords::new(), None);
        for (keyword, mut value) in written {
            let Some(holds) = check_keyword(&keyword, &mut value, |it| self.warn(place, it)) else {
                continue;
            };
            if let ("$ref", Some(reference)) = (keyword.as_str(), value.as_str()) {
                let target = self.resolve(place, reference)?;
                let found = self.document.root.pointer(&target);
                if let Some(found) = found.filter(|it| is_nameless(it, &target)) {
                    copied = Some(self.body(found, &target)?);
                    continue;
                }
                value = self.define(&target, place);
            }
            let mut inner = Vec::new();
            for (key, child) in holds.schemas(&value) {
                let keyword = as_written(schema, &keyword);
                inner.push(self.schema(child, &child_place(place, keyword, key.as_deref()))?);
            }
            for (child, normalized) in holds.schemas_mut(&mut value).into_iter().zip(inner) {
                *child = normalized;
            }
            kept.insert(keyword, value);
        }
        kept.retain(|keyword, value| !says_nothing(keyword, value));
        if let Some(warning) = intent::listed_values(&mut kept) {
            self.warn(place, warning);
        }
        if let Some(Value::Array(members)) = kept.get_mut("oneOf")
            && let Some(tags) = discriminator::tag_schemas(&self.document, schema, place)
        {
            members
                .iter_mut()
                .zip(tags)
                .for_each(|(it, tag)| *it = both(it, &tag));
            self.warn(
                place,
                "read the `discriminator` as a fixed value in each member",
            );
        }
        if let Some(warning) = intent::repeated_members(&mut kept) {
            self.warn(place, warning);
        }
        Ok(match copied {
            Some(copied) => both(&kept.into(), &copied),
            None => kept.into(),
        })
    }

    fn resolve(&mut self, place: &str, reference: &str) -> Result<String> {
        self.document.resolve(place, reference).or_else(|error| {
            let target = self.document.locate(place, reference).ok_or(error)?;
            let meant = format!("#{target}");
            self.warn(place, format!("read the `$ref` {reference:?} as {meant:?}"));
            Ok(target)
        })
    }

    fn refuse_dynamic_references(&self, keywords: &mut Keywords) -> Result<()> {
        for (keyword, value) in take(keywords, |it| {
            ["$dynamicRef", "$recursiveRef"].contains(&it)
        }) {
            if !value.as_str().is_some_and(|it| self.document.is_static(it)) {
                bail!("`{keyword}` {value} has several possible targets: make it a `$ref`");
            }
            if keywords.insert("$ref".to_owned(), value).is_some() {
                bail!("`{keyword}` stands beside a `$ref`: put one of them in an `allOf`");
            }
        }
        Ok(())
    }

    fn warn(&mut self, place: &str, message: impl Into<String>) {
        let (tool, side) = self.owner;
        let path = place.replace("/properties/", "/").replace('/', ".");
        self.warnings.add(format!("{tool}.{side}{path}"), message);
    }
}

/// Whether the schema is a plain field that is referred to only because a generator met it twice,
/// as Zod 3's does. A copy of it reads better than a type called `X`.
fn is_nameless(schema: &Value, place: &str) -> bool {
    let (parent, _) = place.rsplit_once('/').unwrap_or_default();
    let mut keywords = schema.as_object().into_iter().flat_map(Keywords::keys);
    let is_scalar = matches!(
        schema["type"].as_str(),
        Some("string" | "number" | "integer" | "boolean")
    );
    is_scalar
        && parent.ends_with("/properties")
        && keywords.all(|it| match scope(it) {
            Scope::Any => it == "type",
            Scope::Note => !it.starts_with('$'),
            Scope::Of(types) => !types.overlaps(JsonTypes::ARRAY | JsonTypes::OBJECT),
        })
}

/// The name that a keyword had before [`respell`], which is the one that references use.
fn as_written<'a>(schema: &Value, keyword: &'a str) -> &'a str {
    match keyword {
        "prefixItems" if schema["items"].is_array() => "items",
        "items" if schema["items"].is_array() => "additionalItems",
        "dependentSchemas" if schema.get(keyword).is_none() => "dependencies",
        _ => keyword,
    }
}
