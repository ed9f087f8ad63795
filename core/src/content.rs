//! Prompts and resources as data: their content and their completions.
//!
//! Generated code holds their JSON, so what one release writes every later one must read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::template::Template;
use crate::uri_template::UriTemplate;

/// What a spec says of a prompt, beyond what it could say of a tool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct PromptData {
    /// Its messages, unless a handler gives them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub messages: Option<Vec<Message>>,
    /// The arguments that a template names, which `{$}` leaves out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub named: Vec<String>,
    /// The values to suggest for its fields.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub completions: Completions,
}

/// What a spec says of a resource, beyond what it could say of a tool.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResourceData {
    /// Its content, unless a handler or a binding gives that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<Source>,
    /// The arguments that a template names, which `{$}` leaves out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub named: Vec<String>,
    /// Whether reading it may change something.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub may_write: bool,
    /// The values to suggest for its fields.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub completions: Completions,
}

/// The values to suggest, by the name of their field.
pub type Completions = BTreeMap<String, Vec<String>>;

/// One message of a prompt.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    /// Who says it.
    pub role: Role,
    /// What is said.
    pub content: Source,
}

/// Who says a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    /// The user.
    User,
    /// The model.
    Assistant,
}

/// Where content comes from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Source {
    /// Text. A file of text is a literal.
    Text(Template),
    /// A file that is not text.
    #[serde(rename_all = "camelCase")]
    Binary {
        /// Its media type.
        mime_type: String,
        /// Its bytes, in Base64.
        data: String,
    },
    /// The resource of the same server that has this URI.
    Resource(UriTemplate),
}
