//! The table of named schemas, and the questions that need it.

use std::collections::HashMap;
use std::ops::Index;

use anyhow::{Result, bail};
use serde_json::Value;

use crate::json_schema::{
    JsonTypes, Keywords, descendants, is_trivial, list, listed_values, referenced, type_keyword,
};

/// Every schema that a `$ref` names.
pub struct Definitions {
    bodies: Keywords,
    types: HashMap<String, JsonTypes>,
}

impl Index<&str> for Definitions {
    type Output = Value;

    fn index(&self, name: &str) -> &Value {
        &self.bodies[name]
    }
}

impl Definitions {
    /// Refuses definitions that come back to themselves for the same value, which have no meaning.
    pub fn new(bodies: Keywords) -> Result<Self> {
        match Self::without_cycles(bodies) {
            (_, cyclic) if !cyclic.is_empty() => {
                bail!(
                    "the definition `{}` is defined as itself, through `$ref`",
                    cyclic[0]
                )
            }
            (this, _) => Ok(this),
        }
    }

    /// Makes one definition of each such cycle accept anything, and gives their names.
    pub fn without_cycles(bodies: Keywords) -> (Self, Vec<String>) {
        let mut cyclic = Vec::new();
        let names: Vec<String> = bodies.keys().cloned().collect();
        let mut this = Self {
            bodies,
            types: HashMap::new(),
        };
        let mut path: Vec<String> = Vec::new();
        for name in names {
            path.push(name);
            while let Some(name) = path.last() {
                match this.first_unsettled(&this[name]) {
                    Some(next) if path.iter().any(|it| it == next) => {
                        let next = next.to_owned();
                        this.bodies[&next] = true.into();
                        this.types.insert(next.clone(), JsonTypes::ALL);
                        cyclic.push(next);
                    }
                    Some(next) => path.push(next.to_owned()),
                    None => {
                        let types = this.types(&this[name]);
                        this.types.extend(path.pop().map(|name| (name, types)));
                    }
                }
            }
        }
        (this, cyclic)
    }

    /// A definition that judges the same value as `schema`, and whose types are not known yet.
    fn first_unsettled<'a>(&self, schema: &'a Value) -> Option<&'a str> {
        let members = ["allOf", "anyOf", "oneOf"]
            .into_iter()
            .flat_map(|it| list(&schema[it]));
        let conditions = ["not", "if", "then", "else"]
            .into_iter()
            .filter_map(|it| schema.get(it));
        let dependents = schema["dependentSchemas"]
            .as_object()
            .into_iter()
            .flat_map(Keywords::values);
        referenced(schema)
            .filter(|it| !self.types.contains_key(*it))
            .or_else(|| {
                members
                    .chain(conditions)
                    .chain(dependents)
                    .find_map(|it| self.first_unsettled(it))
            })
    }

    /// Every definition, with its name.
    pub fn iter(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.bodies.iter()
    }

    /// The schema, then each definition that it refers to in turn.
    pub fn chain<'a>(&'a self, schema: &'a Value) -> impl Iterator<Item = &'a Value> {
        std::iter::successors(Some(schema), |it| Some(&self[referenced(it)?]))
    }

    /// The types of the values that `schema` may accept. For null the answer is exact.
    pub fn types(&self, schema: &Value) -> JsonTypes {
        if schema == false || schema.get("not").is_some_and(is_trivial) {
            return JsonTypes::NONE;
        }
        let mut types = type_keyword::declared(schema);
        if let Some(values) = listed_values(schema) {
            types = types & values.iter().map(JsonTypes::of).collect();
        }
        if let Some(name) = referenced(schema) {
            types = types & self.types[name];
        }
        for member in list(&schema["allOf"]) {
            types = types & self.types(member);
        }
        if let Some(members) = schema.get("anyOf") {
            types = types & list(members).iter().map(|it| self.types(it)).collect();
        }
        let mut refuses_null = false;
        if let Some(members) = schema.get("oneOf") {
            let each: Vec<JsonTypes> = list(members).iter().map(|it| self.types(it)).collect();
            refuses_null |= each.iter().filter(|it| it.covers(JsonTypes::NULL)).count() > 1;
            types = types & each.into_iter().collect();
        }
        refuses_null |= schema
            .get("enum")
            .is_some_and(|it| !list(it).contains(&Value::Null));
        refuses_null |= schema.get("not").is_some_and(|it| self.accepts_null(it));
        if let Some(condition) = schema.get("if") {
            let branch = if self.accepts_null(condition) {
                "then"
            } else {
                "else"
            };
            refuses_null |= schema.get(branch).is_some_and(|it| !self.accepts_null(it));
        }
        match refuses_null {
            true => types.without(JsonTypes::NULL),
            false => types,
        }
    }

    /// Whether `schema` accepts null.
    pub fn accepts_null(&self, schema: &Value) -> bool {
        self.types(schema).covers(JsonTypes::NULL)
    }

    /// `schema` as a document of its own, with the definitions that it needs.
    pub fn document(&self, schema: &Value) -> Value {
        let mut needed = Keywords::new();
        let mut pending = vec![schema];
        while let Some(next) = pending.pop() {
            for name in descendants(next).filter_map(referenced) {
                if !needed.contains_key(name) {
                    needed.insert(name.to_owned(), self[name].clone());
                    pending.push(&self[name]);
                }
            }
        }
        let mut document = schema.clone();
        if !needed.is_empty() {
            document["$defs"] = needed.into();
        }
        document
    }
}
