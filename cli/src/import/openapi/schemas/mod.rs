//! Rewrites a document's schemas in the form that the converter takes: draft 2020-12, with only
//! well-formed keywords, and every `$ref` naming a definition.
//!
//! [`Schemas`] reads each schema once. [`sides`] then makes of it what inputs and outputs need.

mod dialect;
mod discriminator;
pub mod sides;
mod tag;
mod type_names;
mod view;

use std::collections::HashMap;

use anyhow::Result;
use serde_json::{Value, json};

use self::discriminator::{Hierarchy, Variant};
use super::document::{Document, Node};
use crate::import::schema::{child_place, intent, spelling};
use crate::import::warnings::Warnings;
use crate::json_schema::{Keywords, Scope, holds, keywords_of, reference, scope, take};

/// The keywords that mark a field as belonging to one side.
const READ_ONLY: &str = "readOnly";
const WRITE_ONLY: &str = "writeOnly";

/// Reads schemas, and gathers the definitions that they refer to. Here a `$ref` names one by its
/// index.
pub struct Schemas<'a> {
    pub document: &'a Document,
    hierarchy: Hierarchy<'a>,
    definitions: Vec<Definition<'a>>,
    indices: HashMap<(String, Role), usize>,
    pub warnings: &'a mut Warnings,
}

/// A schema that will be a named type.
struct Definition<'a> {
    node: Node<'a>,
    role: Role,
    /// Null until it is read.
    body: Value,
}

/// What a definition takes from its node.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Role {
    /// The schema.
    Whole,
    /// What its subtypes inherit: the schema without the choice between them.
    Base,
    /// The schema as a member of a union, with these values of this tag.
    Tagged(String, Vec<Value>),
    /// A parameter's schema, with its description.
    Parameter,
}

impl<'a> Schemas<'a> {
    pub fn new(document: &'a Document, warnings: &'a mut Warnings) -> Self {
        Self {
            document,
            hierarchy: Hierarchy::new(document),
            definitions: Vec::new(),
            indices: HashMap::new(),
            warnings,
        }
    }

    /// The schema of a body or a response. An object gets a name if its holder `is_shared`.
    pub fn schema(&mut self, node: &Node<'a>, is_shared: bool) -> Value {
        match is_shared && node.value["properties"].is_object() {
            true => self.define(node.clone(), Role::Whole),
            false => self.read(node, &Role::Whole),
        }
    }

    /// The schema of a parameter. One that is described gets a name if it `is_shared`.
    pub fn parameter(&mut self, node: &Node<'a>, is_shared: bool) -> Value {
        match is_shared && node.text("description").is_some() {
            true => self.define(node.clone(), Role::Parameter),
            false => self.read(node, &Role::Parameter),
        }
    }

    /// Reads each definition, and so those that it refers to in turn.
    fn finish(mut self) -> Vec<Definition<'a>> {
        let mut next = 0;
        while let Some(Definition { node, role, .. }) = self.definitions.get(next) {
            let (node, role) = (node.clone(), role.clone());
            self.definitions[next].body = self.read(&node, &role);
            next += 1;
        }
        self.definitions
    }

    /// A schema that refers to the definition of the node.
    fn define(&mut self, node: Node<'a>, role: Role) -> Value {
        let key = (node.pointer.clone(), role.clone());
        let index = *self.indices.entry(key).or_insert_with(|| {
            self.definitions.push(Definition {
                node,
                role,
                body: Value::Null,
            });
            self.definitions.len() - 1
        });
        json!({ "$ref": reference(&index.to_string()) })
    }

    fn read(&mut self, node: &Node<'a>, role: &Role) -> Value {
        let mut schema = match role {
            Role::Parameter => dialect::of_parameter(node),
            _ => node.value.clone(),
        };
        if let Some(keywords) = schema.as_object_mut()
            && (*role == Role::Base
                || matches!(role, Role::Tagged(..)) && self.hierarchy.is_base(node))
        {
            keywords.retain(|key, _| !["discriminator", "oneOf", "anyOf"].contains(&key.as_str()));
        }
        self.rewrite(&mut schema, &node.pointer);
        match role {
            Role::Tagged(tag, values) => json!({
                "type": "object",
                "properties": { tag: { "enum": values } },
                "required": [tag],
                "allOf": [schema],
            }),
            _ => schema,
        }
    }

    /// Rewrites a copy of the schema at `pointer`.
    fn rewrite(&mut self, schema: &mut Value, pointer: &str) {
        let mut keywords = match schema.take() {
            Value::Object(keywords) => keywords,
            Value::Bool(accepts) => return *schema = accepts.into(),
            _ => {
                self.warn(pointer, "read a schema that is not a map as `any`");
                return *schema = json!({});
            }
        };
        let has_reference = keywords.get("$ref").is_some_and(Value::is_string);
        if has_reference && !self.document.reads_keywords_beside_references() {
            keywords.retain(|key, _| key == "$ref" || scope(key) == Scope::Note);
        }
        let variants = self.hierarchy.variants(&keywords, pointer, self.warnings);
        let is_nullable = dialect::respell(&mut keywords);
        let marks = take(&mut keywords, |it| it == READ_ONLY || it == WRITE_ONLY);
        spelling::respell(&mut keywords);
        let habits = dialect::read_habits(&mut keywords)
            .into_iter()
            .map(str::to_owned);
        for warning in habits.chain(intent::type_names(&mut keywords)) {
            self.warn(pointer, warning);
        }
        keywords.retain(|keyword, value| {
            spelling::check_keyword(keyword, value, |it| self.warn(pointer, it)).is_some()
        });
        if let Some(variants) = &variants {
            variants.remove_replaced(&mut keywords);
        }
        self.rewrite_children(&mut keywords, pointer);
        if let Some(variants) = variants {
            let members = variants.members.into_iter().map(|it| self.variant(it));
            keywords.insert(variants.keyword.to_owned(), members.collect());
        }
        keywords.retain(|keyword, value| !spelling::says_nothing(keyword, value));
        dialect::infer_type(&mut keywords);
        let intents = [
            intent::listed_values(&mut keywords),
            intent::repeated_members(&mut keywords),
        ];
        for warning in intents.into_iter().flatten() {
            self.warn(pointer, warning);
        }
        keywords.extend(marks.into_iter().filter(|(_, it)| it == true));
        *schema = match is_nullable {
            true => dialect::or_null(keywords),
            false => keywords.into(),
        };
    }

    fn rewrite_children(&mut self, keywords: &mut Keywords, pointer: &str) {
        for (keyword, value) in keywords.iter_mut() {
            let Some(holds) = holds(keyword) else {
                continue;
            };
            let keys: Vec<_> = holds
                .schemas(value)
                .into_iter()
                .map(|(key, _)| key)
                .collect();
            for (key, child) in keys.into_iter().zip(holds.schemas_mut(value)) {
                let base = (child["$ref"].as_str().filter(|_| keyword == "allOf"))
                    .and_then(|it| self.hierarchy.base_of(pointer, it));
                match base {
                    Some(base) => *child = self.define(base, Role::Base),
                    None => self.rewrite(child, &child_place(pointer, keyword, key.as_deref())),
                }
            }
        }
        let Some(Value::String(written)) = keywords.shift_remove("$ref") else {
            return;
        };
        match self.resolve(&written, pointer) {
            Ok(target) => {
                let target = self.schema_in(target, pointer);
                keywords.extend(keywords_of(&self.define(target, Role::Whole)));
            }
            Err(error) => self.warn(pointer, format!("read the schema as `any`: {error:#}")),
        }
    }

    fn variant(&mut self, variant: Variant<'a>) -> Value {
        let role = variant
            .tag
            .map_or(Role::Whole, |(tag, values)| Role::Tagged(tag, values));
        self.define(variant.node, role)
    }

    /// A schema that was pasted into a document keeps the references from its own root, and one
    /// that was converted from 2.0 may keep `#/definitions/`.
    fn resolve(&mut self, written: &str, pointer: &str) -> Result<Node<'a>> {
        let document = self.document;
        document.resolve(written).or_else(|error| {
            let Some(path) = written.strip_prefix('#') else {
                return Err(error);
            };
            let mut holders =
                std::iter::successors(Some(pointer), |it| Some(it.rsplit_once('/')?.0));
            let name = path.rsplit('/').next().unwrap_or_default();
            let meant = holders.find_map(|it| document.root().at(&format!("{it}{path}")));
            let meant = meant
                .or_else(|| document.schemas().at(&format!("/{name}")))
                .ok_or(error)?;
            let message = format!(
                "read the `$ref` {written:?} as {:?}",
                format!("#{}", meant.pointer)
            );
            self.warn(pointer, message);
            Ok(meant)
        })
    }

    /// The target of a schema's `$ref`, or its schema if the target is a response or a body.
    fn schema_in(&mut self, target: Node<'a>, pointer: &str) -> Node<'a> {
        let media = target.get("content").entries().next().map(|(_, it)| it);
        let inner = media.unwrap_or(target.clone()).get("schema");
        match self.document.follow(inner) {
            Ok(schema) if schema.value.is_object() && target.value.get("type").is_none() => {
                self.warn(
                    pointer,
                    "read a `$ref` to a response or a body as one to its schema",
                );
                schema
            }
            _ => target,
        }
    }

    fn warn(&mut self, pointer: &str, message: impl Into<String>) {
        self.warnings.add(Node::place_at(pointer), message);
    }
}
