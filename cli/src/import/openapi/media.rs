//! Media types.

pub const JSON: &str = "application/json";
pub const FORM: &str = "application/x-www-form-urlencoded";
pub const MULTIPART: &str = "multipart/form-data";
pub const BYTES: &str = "application/octet-stream";

/// What a media type holds, in the order that an import prefers them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Media {
    Json,
    /// JSON under another name, such as `application/merge-patch+json`.
    NamedJson,
    Form,
    Multipart,
    /// `*/*`, which generators write when the code does not say.
    Any,
    Text,
    Binary,
}

impl Media {
    pub fn of(media_type: &str) -> Self {
        let essence = essence(media_type);
        let (kind, subtype) = essence.split_once('/').unwrap_or((&essence, ""));
        let syntax = subtype.rsplit('+').next().unwrap_or_default();
        let is_text = [
            "xml",
            "yaml",
            "ndjson",
            "jsonl",
            "jsonlines",
            "graphql",
            "sql",
        ];
        match &*essence {
            JSON | "application/*+json" | "json" => Self::Json,
            FORM => Self::Form,
            MULTIPART => Self::Multipart,
            "*/*" | "application/*" => Self::Any,
            _ if syntax == "json" || subtype.starts_with("x-amz-json") => Self::NamedJson,
            _ if kind == "text" || is_text.iter().any(|it| syntax.ends_with(it)) => Self::Text,
            _ => Self::Binary,
        }
    }
}

/// The type and subtype, in lower case and with no parameters.
pub fn essence(media_type: &str) -> String {
    media_type
        .split(';')
        .next()
        .unwrap_or_default()
        .trim()
        .to_ascii_lowercase()
}
