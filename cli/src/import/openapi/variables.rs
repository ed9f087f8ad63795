//! The `env` of an import.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::template;
use crate::import::names::UniqueNames;

/// Declares variables as they are needed. Each method takes what the variable is for, which gives
/// the same one every time, and the end of its name. It gives the variable's placeholder.
pub struct Variables {
    /// The start of every name, in `snake_case`.
    prefix: String,
    names: UniqueNames,
    by_purpose: HashMap<String, String>,
    pub declared: Map<String, Value>,
}

impl Variables {
    pub fn new(prefix: &str) -> Self {
        Self {
            prefix: format!("{prefix}_"),
            names: UniqueNames::default(),
            by_purpose: HashMap::new(),
            declared: Map::new(),
        }
    }

    pub fn url(
        &mut self,
        purpose: &str,
        name: &str,
        description: &str,
        default: Option<&str>,
    ) -> String {
        let mut variable = json!({ "description": description });
        if let Some(default) = default {
            variable["default"] = default.into();
        }
        self.declare(purpose, name, variable)
    }

    pub fn optional(&mut self, purpose: &str, name: &str, description: &str) -> String {
        self.declare(
            purpose,
            name,
            json!({ "description": description, "optional": true }),
        )
    }

    pub fn secret(&mut self, purpose: &str, name: &str, description: &str) -> String {
        self.declare(
            purpose,
            name,
            json!({ "description": description, "optional": true, "secret": true }),
        )
    }

    fn declare(&mut self, purpose: &str, name: &str, variable: Value) -> String {
        let name = self
            .by_purpose
            .entry(purpose.to_owned())
            .or_insert_with(|| {
                let wanted = format!(
                    "{}{}",
                    self.prefix,
                    name.strip_prefix(&self.prefix).unwrap_or(name)
                );
                let name = self.names.claim(&wanted.to_ascii_uppercase(), "_");
                self.declared.insert(name.clone(), variable);
                name
            });
        template::variable(name)
    }
}
