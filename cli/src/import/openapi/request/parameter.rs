//! An operation's parameters.

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use reqwest::header::HeaderName;
use serde_json::{Value, json};

use super::style::{Location, Style};
use crate::import::openapi::document::{Document, Node};
use crate::import::openapi::media::Media;
use crate::import::openapi::operation::Operation;
use crate::import::openapi::schemas::Schemas;
use crate::import::warnings::Warnings;

/// Headers that a binding or its service sets, which OpenAPI says are no parameters.
const SET_BY_THE_BINDING: [&str; 3] = ["accept", "authorization", "content-type"];

#[rustfmt::skip]
const SET_BY_THE_CLIENT: [&str; 10] = [
    "accept-encoding", "connection", "content-length", "expect", "host", "keep-alive", "te",
    "trailer", "transfer-encoding", "upgrade",
];

/// Whether a binding can send a header or a cookie of this name.
pub fn can_be_sent(location: Location, name: &str) -> bool {
    let is_set = SET_BY_THE_CLIENT
        .iter()
        .any(|it| it.eq_ignore_ascii_case(name));
    HeaderName::try_from(name).is_ok() && !(location == Location::Header && is_set)
}

/// A parameter as the document has it.
pub struct Declared<'a> {
    pub name: String,
    /// `None` is 2.0's `body`.
    pub location: Option<Location>,
    pub node: Node<'a>,
    /// Whether it was reached through a `$ref`.
    is_shared: bool,
}

/// A parameter that will be an argument.
pub struct Parameter {
    pub name: String,
    pub location: Location,
    pub required: bool,
    pub style: Style,
    /// Whether its value may hold the slashes of a path.
    pub spans_segments: bool,
    pub schema: Value,
}

/// The parameters of the path item and of the operation, which replace those.
pub fn declared<'a>(
    document: &'a Document,
    operation: &Operation<'a>,
    warnings: &mut Warnings,
) -> Vec<Declared<'a>> {
    let mut parameters = IndexMap::new();
    for list in [&operation.item, &operation.node].map(|it| it.get("parameters")) {
        if list.exists() && !list.value.is_array() {
            warnings.add(list.place(), "dropped parameters that are not a list");
        }
        for entry in list.items() {
            match Declared::new(document, &entry) {
                Ok(it) if it.location == Some(Location::Header) => {
                    parameters.insert((it.location, it.name.to_ascii_lowercase()), it);
                }
                Ok(it) => drop(parameters.insert((it.location, it.name.clone()), it)),
                Err(error) => {
                    warnings.add(entry.place(), format!("dropped a parameter: {error:#}"))
                }
            }
        }
    }
    parameters.into_values().collect()
}

impl<'a> Declared<'a> {
    fn new(document: &'a Document, entry: &Node<'a>) -> Result<Self> {
        let node = document.follow(entry.clone())?;
        let written = node.text("in").context("it has no `in`")?;
        let location = Location::named(written);
        ensure!(
            location.is_some() || written == "body",
            "nothing can be sent in {written:?}"
        );
        let name = node.scalar("name").or(location.is_none().then(String::new));
        let name = name.context("it has no `name`")?;
        ensure!(
            !matches!(location, Some(Location::Header | Location::Cookie))
                || HeaderName::try_from(&name).is_ok(),
            "{name:?} cannot be the name of a {written}"
        );
        Ok(Self {
            name,
            location,
            is_shared: node.pointer != entry.pointer,
            node,
        })
    }

    /// Whether it is a header that is no argument.
    pub fn is_set_elsewhere(&self) -> bool {
        SET_BY_THE_BINDING
            .iter()
            .chain(&SET_BY_THE_CLIENT)
            .any(|it| self.is(Location::Header, it))
    }

    /// Whether it has this location and name. The case of a header's name does not count.
    pub fn is(&self, location: Location, name: &str) -> bool {
        self.location == Some(location)
            && (self.name == name
                || location == Location::Header && self.name.eq_ignore_ascii_case(name))
    }

    pub fn read(&self, location: Location, schemas: &mut Schemas<'a>) -> Parameter {
        let is = |key: &str| self.node.value[key] == true;
        let media = self
            .node
            .get("content")
            .entries()
            .next()
            .map(|it| Media::of(it.0));
        Parameter {
            name: self.name.clone(),
            location,
            required: is("required") || location == Location::Path,
            style: match media {
                Some(Media::Json | Media::NamedJson) => Style::Json,
                _ => Style::read(&self.node, location, schemas.warnings),
            },
            spans_segments: ["x-multi-segment", "x-ms-skip-url-encoding", "allowReserved"]
                .into_iter()
                .any(is),
            schema: schemas.parameter(&self.node, self.is_shared),
        }
    }
}

impl Parameter {
    /// The parameter of a variable in a path that the document does not describe.
    pub fn undeclared(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            location: Location::Path,
            required: true,
            style: Location::Path.usual_style(),
            spans_segments: false,
            schema: json!({ "type": "string" }),
        }
    }
}
