//! The parameters of a request about prompts or resources.

use serde_json::{Map, Value};

/// An object whose members are taken out one by one. Each error says what is wrong with one.
pub struct Params(Map<String, Value>);

/// What a request carries from the round before it, if that ended with a question.
#[derive(Default)]
pub struct Resumption {
    pub state: Option<String>,
    pub responses: Map<String, Value>,
}

impl Params {
    pub fn new(params: Value) -> Self {
        match params {
            Value::Object(members) => Self(members),
            _ => Self(Map::new()),
        }
    }

    pub fn text(&mut self, key: &str) -> Result<String, String> {
        self.optional_text(key)?
            .ok_or_else(|| must_be(key, "a string"))
    }

    pub fn optional_text(&mut self, key: &str) -> Result<Option<String>, String> {
        match self.0.swap_remove(key) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            Some(_) => Err(must_be(key, "a string")),
        }
    }

    /// Empty when it is absent.
    pub fn object(&mut self, key: &str) -> Result<Map<String, Value>, String> {
        match self.0.swap_remove(key) {
            None | Some(Value::Null) => Ok(Map::new()),
            Some(Value::Object(members)) => Ok(members),
            Some(_) => Err(must_be(key, "an object")),
        }
    }

    pub fn nested(&mut self, key: &str) -> Result<Self, String> {
        self.object(key).map(Self)
    }

    /// Fails on a cursor, since no listing has a second page.
    pub fn first_page(&mut self) -> Result<(), String> {
        match self.optional_text("cursor")?.as_deref() {
            None | Some("") => Ok(()),
            Some(_) => Err("invalid cursor: everything is listed on one page".into()),
        }
    }

    pub fn resumption(&mut self) -> Result<Resumption, String> {
        Ok(Resumption {
            state: self.optional_text("requestState")?,
            responses: self.object("inputResponses")?,
        })
    }
}

fn must_be(key: &str, kind: &str) -> String {
    format!(r#""{key}" must be {kind}"#)
}
