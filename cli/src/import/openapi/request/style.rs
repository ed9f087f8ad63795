//! How a list or an object is written in a request: `style` and `explode`, or 2.0's
//! `collectionFormat`.

use serde_json::{Value, json};

use crate::import::openapi::document::Node;
use crate::import::warnings::Warnings;
use crate::json_schema::JsonTypes;

/// Where a value goes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Location {
    Path,
    Query,
    Header,
    Cookie,
    /// A field of a form.
    Form,
}

/// A parameter's style.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// `form` or `simple`, with `explode`.
    Exploded,
    /// The items have this between them.
    Delimited(char),
    Label {
        explode: bool,
    },
    Matrix {
        explode: bool,
    },
    DeepObject,
    Json,
}

impl Location {
    pub fn named(name: &str) -> Option<Self> {
        let all = [
            Self::Path,
            Self::Query,
            Self::Header,
            Self::Cookie,
            Self::Form,
        ];
        all.into_iter()
            .find(|it| it.name().eq_ignore_ascii_case(name))
    }

    /// Its value of `in`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Path => "path",
            Self::Query => "query",
            Self::Header => "header",
            Self::Cookie => "cookie",
            Self::Form => "formData",
        }
    }

    /// The key of a service or a binding that holds its values.
    pub fn section(self) -> &'static str {
        match self {
            Self::Path => "path",
            Self::Query => "query",
            Self::Header => "headers",
            Self::Cookie => "cookies",
            Self::Form => "body",
        }
    }

    /// The style of a binding's value that names none.
    pub fn usual_style(self) -> Style {
        match self {
            Self::Path | Self::Header => Style::Delimited(','),
            Self::Query | Self::Cookie | Self::Form => Style::Exploded,
        }
    }
}

impl Style {
    /// The style of a parameter, or of a field's entry under `encoding`.
    pub fn read(node: &Node, location: Location, warnings: &mut Warnings) -> Self {
        if node.text("type") == Some("array") {
            return match node.text("collectionFormat") {
                Some("multi") => Self::Exploded,
                Some("ssv") => Self::Delimited(' '),
                Some("tsv") => Self::Delimited('\t'),
                Some("pipes") => Self::Delimited('|'),
                _ => Self::Delimited(','),
            };
        }
        let is_form = location.usual_style() == Self::Exploded;
        let style = node.text("style");
        let explode = node.value["explode"]
            .as_bool()
            .unwrap_or(is_form && style.is_none_or(|it| it == "form"));
        let delimited = |by| {
            if explode {
                Self::Exploded
            } else {
                Self::Delimited(by)
            }
        };
        match style {
            None | Some("form" | "simple") => delimited(','),
            Some("spaceDelimited") if is_form => delimited(' '),
            Some("pipeDelimited") if is_form => delimited('|'),
            Some("deepObject") if is_form => Self::DeepObject,
            Some("label") if location == Location::Path => Self::Label { explode },
            Some("matrix") if location == Location::Path => Self::Matrix { explode },
            Some(other) => {
                warnings.add(
                    node.place(),
                    format!("ignored the style {other:?}, which does not go here"),
                );
                location.usual_style()
            }
        }
    }

    /// The template that writes `value`, of these types, anywhere but in a path.
    pub fn template(self, value: String, types: JsonTypes, location: Location) -> Value {
        let is_header = location == Location::Header;
        let long = |style: &str| json!({ "value": value, "style": style, "explode": false });
        match self {
            Self::Json => json!({ "value": value, "style": "json" }),
            _ if self == location.usual_style()
                || !types.overlaps(JsonTypes::ARRAY | JsonTypes::OBJECT) =>
            {
                value.into()
            }
            Self::Exploded => json!({ "value": value, "style": "simple", "explode": true }),
            Self::DeepObject => json!({ "value": value, "style": "deepObject" }),
            Self::Delimited(',') => long("form"),
            Self::Delimited(' ') if !is_header => long("spaceDelimited"),
            Self::Delimited('|') if !is_header => long("pipeDelimited"),
            Self::Delimited(by) => json!({ "join": by, "parts": [value] }),
            Self::Label { .. } | Self::Matrix { .. } => value.into(),
        }
    }
}
