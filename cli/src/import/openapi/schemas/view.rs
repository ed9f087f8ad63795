//! What an input or an output makes of a schema.

use serde_json::{Value, json};

use super::{Definition, READ_ONLY, WRITE_ONLY};
use crate::import::openapi::prose;
use crate::json_schema::{Keywords, holds, list, referenced};

/// Base64 with its padding, which is what a binding decodes.
const BASE64: &str = "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$";

/// The keywords that a lenient output keeps. `required` stays for now, since a tag needs it.
const STRUCTURE: [&str; 14] = [
    "$ref",
    "additionalProperties",
    "allOf",
    "anyOf",
    "const",
    "deprecated",
    "description",
    "enum",
    "items",
    "oneOf",
    "prefixItems",
    "properties",
    "required",
    "type",
];

/// Who a schema is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum View {
    Input,
    StrictOutput,
    LenientOutput,
}

impl View {
    /// The keyword of a field that belongs to the other side. The view leaves nothing else in such
    /// a field, which is removed once its object is merged with any others.
    pub fn hidden_mark(self) -> &'static str {
        if self == Self::Input {
            READ_ONLY
        } else {
            WRITE_ONLY
        }
    }

    pub(super) fn apply(self, schema: &mut Value, definitions: &[Definition]) {
        let inherited = (schema.get("default").is_some()).then(|| {
            aliases(schema, definitions)
                .find_map(|it| it.get("description"))
                .cloned()
        });
        let Value::Object(keywords) = schema else {
            return;
        };
        keywords.retain(|key, _| key != READ_ONLY && key != WRITE_ONLY);
        match self {
            Self::LenientOutput => keep_structure(keywords),
            Self::Input | Self::StrictOutput => tell_default(keywords, inherited.flatten()),
        }
        self.tell_encoding(keywords);
        let mark = self.hidden_mark();
        for (keyword, value) in keywords {
            for child in holds(keyword).map_or_else(Vec::new, |it| it.schemas_mut(value)) {
                if keyword == "properties" && aliases(child, definitions).any(|it| it[mark] == true)
                {
                    *child = json!({ mark: true });
                } else {
                    self.apply(child, definitions);
                }
            }
        }
    }

    /// JSON has no bytes, so a file is given in base64.
    fn tell_encoding(self, keywords: &mut Keywords) {
        let format = keywords.get("format").and_then(Value::as_str);
        match (self, format) {
            (Self::Input, Some("binary" | "byte")) => {
                // The bounds of a file count its bytes.
                if format == Some("binary") {
                    keywords.retain(|key, _| key != "minLength" && key != "maxLength");
                }
                keywords.entry("pattern").or_insert(BASE64.into());
            }
            (_, Some("byte")) => {}
            _ => return,
        }
        let description = keywords.get("description").and_then(Value::as_str);
        if !description.is_some_and(|it| it.to_lowercase().contains("base64")) {
            let told = prose::with_sentence(description, "In base64.");
            keywords.insert("description".to_owned(), told.into());
        }
    }
}

/// The schema, then each that it only refers to or wraps. A cycle of those is cut short.
fn aliases<'a>(
    schema: &'a Value,
    definitions: &'a [Definition],
) -> impl Iterator<Item = &'a Value> {
    const LONGEST_CHAIN: usize = 16;
    let next = |schema: &&'a Value| match list(&schema["allOf"]) {
        [only] => Some(only),
        _ => Some(&definitions[referenced(schema)?.parse::<usize>().ok()?].body),
    };
    std::iter::successors(Some(schema), next).take(LONGEST_CHAIN)
}

/// A default is the upstream's to fill in, so it moves to the description.
fn tell_default(keywords: &mut Keywords, description: Option<Value>) {
    let description = description.as_ref().and_then(Value::as_str);
    let default = keywords.shift_remove("default");
    if let Some(sentence) = default.and_then(|it| prose::default_sentence(&it, description)) {
        keywords.insert(
            "description".to_owned(),
            prose::with_sentence(description, &sentence).into(),
        );
    }
}

fn keep_structure(keywords: &mut Keywords) {
    if keywords.contains_key("patternProperties") {
        keywords.insert("additionalProperties".to_owned(), true.into());
    }
    keywords.retain(|key, value| match key.as_str() {
        "additionalProperties" => value != false,
        // A model needs to know that it must decode the value.
        "format" => value == "byte",
        key => STRUCTURE.contains(&key),
    });
    if !keywords.contains_key("anyOf")
        && let Some(members) = keywords.shift_remove("oneOf")
    {
        keywords.insert("anyOf".to_owned(), members);
    }
}
