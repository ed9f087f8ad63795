//! Reads a strict model's nulls as the absent fields that they stand for.

use serde_json::{Map, Value};

use super::schema::{Schema, admits, alternatives, may_hold, required};

/// Removes from `arguments`, at any depth, each null in a field that `schema` lets be absent and
/// does not let be null. `schema` is the tool's own input schema, not the dialect's. Says whether
/// there was any.
pub fn drop_nulls(schema: &Value, arguments: &mut Value) -> bool {
    Document(schema).visit(&[schema], arguments)
}

/// The schema that references point into.
#[derive(Clone, Copy)]
struct Document<'a>(&'a Value);

impl<'a> Document<'a> {
    /// Every member of a union that may still match is followed at once, so that no value is
    /// visited twice.
    fn visit(self, schemas: &[&'a Value], value: &mut Value) -> bool {
        if !value.is_object() && !value.is_array() {
            return false;
        }
        let candidates: Vec<&Schema> = alternatives(self.0, schemas)
            .into_iter()
            .filter(|schema| may_hold(schema, value))
            .filter_map(Value::as_object)
            .collect();
        let mut dropped = false;
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    let schemas = candidates.iter().filter_map(|it| item_schema(it, index));
                    dropped |= self.visit(&schemas.collect::<Vec<_>>(), item);
                }
            }
            Value::Object(object) => {
                let likely = self.likeliest(&candidates, object);
                object.retain(|key, value| {
                    let absent = value.is_null() && self.is_absent(key, &likely, &candidates);
                    let schemas = likely.iter().filter_map(|it| value_schema(it, key));
                    dropped |= absent || self.visit(&schemas.collect::<Vec<_>>(), value);
                    !absent
                });
            }
            _ => {}
        }
        dropped
    }

    /// The members that `object` was meant for. A test that none passes is skipped, so that a call
    /// with a mistake is refused for that mistake and not for its nulls.
    fn likeliest(self, members: &[&'a Schema], object: &Map<String, Value>) -> Vec<&'a Schema> {
        let given = || object.iter().filter(|(_, value)| !value.is_null());
        let agrees = |member: &Schema| {
            given()
                .all(|(key, value)| field(member, key).is_none_or(|it| admits(self.0, it, value)))
        };
        let knows_keys = |member: &Schema| given().all(|(key, _)| field(member, key).is_some());
        let is_complete = |member: &Schema| {
            required(member).all(|key| match object.get(key) {
                Some(Value::Null) => self.is_nullable(member, key),
                value => value.is_some(),
            })
        };
        let tests: [&dyn Fn(&Schema) -> bool; 3] = [&agrees, &is_complete, &knows_keys];
        tests.into_iter().fold(members.to_vec(), |left, test| {
            if left.len() < 2 {
                return left;
            }
            let passed: Vec<_> = left.iter().copied().filter(|it| test(it)).collect();
            if passed.is_empty() { left } else { passed }
        })
    }

    fn is_absent(self, key: &str, likely: &[&Schema], members: &[&Schema]) -> bool {
        let declares = |member: &&&Schema| field(member, key).is_some();
        let declaring: Vec<_> = likely.iter().filter(declares).collect();
        if declaring.is_empty() {
            // A union at the root is published as one object with the fields of all its members.
            return members.iter().any(|member| declares(&member));
        }
        let is_optional = |member: &Schema| required(member).all(|name| name != key);
        declaring.iter().any(|member| is_optional(member))
            && !declaring.iter().any(|it| self.is_nullable(it, key))
    }

    fn is_nullable(self, object: &Schema, key: &str) -> bool {
        field(object, key).is_none_or(|schema| admits(self.0, schema, &Value::Null))
    }
}

fn field<'a>(object: &'a Schema, key: &str) -> Option<&'a Value> {
    object.get("properties")?.get(key)
}

fn value_schema<'a>(object: &'a Schema, key: &str) -> Option<&'a Value> {
    field(object, key).or_else(|| object.get("additionalProperties"))
}

fn item_schema(array: &Schema, index: usize) -> Option<&Value> {
    let positional = array.get("prefixItems").and_then(|items| items.get(index));
    positional.or_else(|| array.get("items"))
}
