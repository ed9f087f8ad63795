//! What a tool costs in a model's context, on every request that offers it.

use serde_json::Value;

use crate::model::{Model, Tool};
use crate::schema::{description, input_schema};

/// The estimated tokens of the parts of a tool definition that a model is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    /// Its name and description.
    pub description: usize,
    /// Its input schema, as compact JSON.
    pub input: usize,
}

impl Cost {
    /// The cost of a tool, as `tools/list` publishes it.
    pub fn of(definition: &Value) -> Self {
        let text = |key: &str| definition[key].as_str().map_or(0, tokens);
        Self {
            description: text("name") + text("description"),
            input: tokens(&definition["inputSchema"].to_string()),
        }
    }

    /// The same, without the work of writing the tool's output schema.
    pub fn of_tool(model: &Model, tool: &Tool) -> Self {
        Self {
            description: tokens(&tool.name) + description(&tool.docs).map_or(0, |it| tokens(&it)),
            input: tokens(&input_schema(model, tool).to_string()),
        }
    }

    /// All of it.
    pub fn total(self) -> usize {
        self.description + self.input
    }
}

/// Four ASCII characters to a token, and four of any other script to three.
fn tokens(text: &str) -> usize {
    let characters = text.chars().count();
    let other = match text.is_ascii() {
        true => 0,
        false => text.chars().filter(|it| !it.is_ascii()).count(),
    };
    (characters + 2 * other).div_ceil(4)
}
