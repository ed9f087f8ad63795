//! Objects and maps.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::Converter;
use crate::import::spec::{Extra, Field, Kind, Object, Type};
use crate::import::warnings::ACCEPTS_NOTHING;
use crate::json_schema::{JsonTypes, Keywords, both, keywords_of, list, take};

impl Converter<'_> {
    /// Converts a schema of `type: object` that has only the keywords of objects.
    pub(super) fn object(&mut self, schema: Value) -> Type {
        let schema = as_map(&schema).unwrap_or(schema);
        let mut rest = keywords_of(&schema);
        let constraints = take(&mut rest, |it| {
            ["minProperties", "maxProperties"].contains(&it)
        });
        rest.retain(|keyword, _| {
            !["type", "properties", "required", "propertyNames"].contains(&keyword.as_str())
        });

        let mut properties = keywords_of(&schema["properties"]);
        let others = match rest.contains_key("patternProperties") {
            false => rest.shift_remove("additionalProperties"),
            // Which keys are additional then depends on the patterns, and on the fields' names.
            true => {
                if rest.contains_key("additionalProperties") && !properties.is_empty() {
                    let names = properties.keys().map(|name| (name.clone(), json!(true)));
                    rest.insert("properties".to_owned(), names.collect::<Keywords>().into());
                }
                None
            }
        };
        let required: Vec<&str> = list(&schema["required"])
            .iter()
            .filter_map(Value::as_str)
            .collect();
        for &name in &required {
            properties
                .entry(name)
                .or_insert(others.clone().unwrap_or(json!(true)));
        }
        let required: HashSet<&str> = required.into_iter().collect();

        let is_never = |schema: &Value| self.definitions.types(schema) == JsonTypes::NONE;
        let extra = match &others {
            Some(others) if is_never(others) => {
                properties.retain(|name, it| required.contains(name.as_str()) || !is_never(it));
                Extra::Closed
            }
            Some(others) => Extra::Kept(Box::new(self.convert(others))),
            None if properties.is_empty()
                || !constraints.is_empty()
                || schema.get("propertyNames").is_some() =>
            {
                Extra::any()
            }
            None => Extra::Open,
        };
        let fields = properties
            .iter()
            .map(|(name, it)| self.field(name, it, required.contains(name.as_str())));
        let fields = fields.collect();
        let keys = schema
            .get("propertyNames")
            .map(|it| self.convert(&both(it, &json!({ "type": "string" }))));
        let object = Object {
            keys: keys.map(Box::new),
            ..Object::new(fields, extra)
        };
        Type {
            constraints,
            ..Type::new(Kind::Object(object), schema)
        }
        .with_rule(rest)
    }

    fn field(&mut self, name: &str, schema: &Value, required: bool) -> Field {
        let mut ty = self.named(name, schema);
        let place = format!("{}.{name}", self.place.join("."));
        if required && ty.source == false {
            self.warnings.add(&place, ACCEPTS_NOTHING);
        }
        // In a spec only a field can have a default, so it takes that of its named type.
        let inherited = self
            .definitions
            .chain(schema)
            .find_map(|it| it.get("default"));
        let inherited = inherited.filter(|_| !required).cloned();
        if let Some(default) = ty.notes.shift_remove("default").or(inherited) {
            if required {
                self.warnings
                    .add(place, "dropped the default of a required field");
            } else {
                ty.notes.insert("default".to_owned(), default);
            }
        }
        Field {
            name: name.to_owned(),
            ty,
            required,
        }
    }
}

/// An object whose keys must all match one pattern, spelt as a map.
fn as_map(schema: &Value) -> Option<Value> {
    let mut keywords = keywords_of(schema);
    let patterns = keywords.shift_remove("patternProperties")?;
    let [(pattern, values)] = Vec::from_iter(patterns.as_object()?)[..] else {
        return None;
    };
    let is_map = schema["additionalProperties"] == false
        && !["properties", "propertyNames"]
            .iter()
            .any(|it| keywords.contains_key(*it));
    keywords.insert("additionalProperties".to_owned(), values.clone());
    keywords.insert("propertyNames".to_owned(), json!({ "pattern": pattern }));
    is_map.then(|| keywords.into())
}
