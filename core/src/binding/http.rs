//! Services, and requests to them.

use serde::{Deserialize, Serialize};

use crate::json::is_default;
use crate::template::{Placeholder, Template};

/// An HTTP API. Its templates hold variables, and no arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Service {
    /// Its key under `services`.
    pub name: String,
    /// An absolute URL, to whose path each request's is added.
    pub url: Template,
    /// The headers of every request.
    #[serde(default, skip_serializing_if = "is_default")]
    pub headers: Vec<Parameter>,
    /// The query parameters of every request.
    #[serde(default, skip_serializing_if = "is_default")]
    pub query: Vec<Parameter>,
    /// The cookies of every request.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cookies: Vec<Parameter>,
    /// Basic authentication.
    #[serde(default, skip_serializing_if = "is_default")]
    pub basic: Option<Basic>,
    /// OAuth's client credentials.
    #[serde(default, skip_serializing_if = "is_default")]
    pub oauth: Option<ClientCredentials>,
}

/// A user and a password. With neither present, nothing is sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Basic {
    /// The user.
    pub user: Template,
    /// The password.
    pub password: Template,
}

/// How to fetch a token. With no id or no secret present, none is fetched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClientCredentials {
    /// The token endpoint: an absolute URL, or one relative to the service's.
    pub token_url: Template,
    /// The client's id.
    pub client_id: Template,
    /// The client's secret.
    pub client_secret: Template,
    /// The scopes to ask for.
    #[serde(default, skip_serializing_if = "is_default")]
    pub scopes: Vec<String>,
}

/// A request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Http {
    /// The name of its [`Service`].
    pub service: String,
    /// Its method, in capitals.
    pub method: String,
    /// Its path, which starts with `/`.
    pub path: Vec<PathPiece>,
    /// Its query. A name replaces the same name in the service's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub query: Vec<Parameter>,
    /// Its headers, likewise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub headers: Vec<Parameter>,
    /// Its cookies, likewise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cookies: Vec<Parameter>,
    /// Its body.
    #[serde(default, skip_serializing_if = "is_default")]
    pub body: Option<Body>,
}

/// A part of a path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum PathPiece {
    /// Text from the spec, with no `?` or `#`.
    Text(String),
    /// A value, percent-encoded.
    Value {
        /// The value.
        placeholder: Placeholder,
        /// The operator before it.
        #[serde(default, skip_serializing_if = "is_default")]
        expansion: Expansion,
        /// Whether `*` follows it.
        #[serde(default, skip_serializing_if = "is_default")]
        explode: bool,
    },
}

/// How a value is written in a path. The operators are those of RFC 6570.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Expansion {
    /// `{x}`: within one segment.
    #[default]
    Simple,
    /// `{+x}`: its slashes separate segments.
    Segments,
    /// `{.x}`: OpenAPI's `label`.
    Label,
    /// `{;x}`: OpenAPI's `matrix`, named by the last key of the argument's path.
    Matrix,
}

/// A query parameter, a header, a cookie, or a field of a form.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Parameter {
    /// With no name it is `...`: each key of its object is a parameter.
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: Option<String>,
    /// Its value.
    pub value: Template,
    /// How a list or an object is written.
    #[serde(default, skip_serializing_if = "is_default")]
    pub style: Style,
}

/// How a parameter's list or object is written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Style {
    /// A list repeats the name, and an object gives a parameter for each key. In a header they are
    /// `a,b` and `k=v,k=v`. In `multipart`, an object is a JSON part.
    #[default]
    Exploded,
    /// One parameter, whose items, or keys and values, have this between them. Headers have `,`
    /// unless the spec says `explode`.
    Delimited(char),
    /// `name[key]=value`.
    DeepObject,
    /// The value's JSON.
    Json,
    /// A part of `multipart` with headers of its own. A list gives a part for each item.
    #[serde(rename_all = "camelCase")]
    Part {
        /// Its file's name.
        #[serde(default, skip_serializing_if = "is_default")]
        filename: Option<Template>,
        /// Its media type.
        #[serde(default, skip_serializing_if = "is_default")]
        content_type: Option<Template>,
        /// Whether the value is decoded.
        #[serde(default, skip_serializing_if = "is_default")]
        base64: bool,
    },
}

/// A request's body, by its `encoding`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Body {
    /// JSON. A written object or list is sent even when it is emptied; another absent value is no body.
    Json(Template),
    /// `application/x-www-form-urlencoded`.
    Form(Vec<Parameter>),
    /// `multipart/form-data`.
    Multipart(Vec<Parameter>),
    /// Text.
    Text(Template),
    /// The bytes that the value has in base64.
    Binary(Template),
}
