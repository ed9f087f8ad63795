//! What a server says of itself.

use rmcp::model::{Implementation, MetaObject};
use serde_json::{Value, json};

/// A server's name and version, and its advice for the model: a spec's `server` section.
#[derive(Clone, Debug)]
#[must_use]
pub struct ServerInfo {
    pub(super) name: String,
    pub(super) version: String,
    pub(super) title: Option<String>,
    pub(super) instructions: Option<String>,
}

impl ServerInfo {
    /// A server with no title and no instructions.
    pub fn new(name: impl Into<String>, version: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            version: version.into(),
            title: None,
            instructions: None,
        }
    }

    /// A name for people.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// Advice for the model on the server as a whole.
    pub fn instructions(mut self, instructions: impl Into<String>) -> Self {
        self.instructions = Some(instructions.into());
        self
    }

    pub(super) fn implementation(&self) -> Implementation {
        let mut implementation = Implementation::new(&self.name, &self.version);
        implementation.title.clone_from(&self.title);
        implementation
    }

    /// Adds `serverInfo` to `_meta`, which revision 2026-07-28 expects on every result.
    pub(super) fn add_to(&self, meta: &mut Option<MetaObject>) {
        let key = "io.modelcontextprotocol/serverInfo".to_owned();
        let meta = meta.get_or_insert_default();
        meta.insert(key, json!(self.implementation()));
    }

    /// The same, for a result that is JSON already.
    pub(super) fn with_meta(&self, mut result: Value) -> Value {
        let mut meta = result["_meta"].as_object().cloned().map(MetaObject);
        self.add_to(&mut meta);
        result["_meta"] = json!(meta);
        result
    }
}
