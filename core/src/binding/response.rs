//! How an upstream's answer becomes a result or an error.

use serde::{Deserialize, Serialize};

use crate::json::is_default;
use crate::template::Template;

/// How a response, or a program's standard output, is read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Response {
    /// How its bytes become a value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parse: Parse,
    /// How that value becomes the output.
    #[serde(default, skip_serializing_if = "is_default")]
    pub result: Part,
    /// What marks an answer as a failure, whatever its status: the binding's, or else its service's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub failure: Option<Failure>,
    /// The declared errors that take the place of the usual ones.
    #[serde(default, skip_serializing_if = "is_default")]
    pub errors: Vec<DeclaredError>,
    /// The end of a text that stays when it is cut.
    #[serde(default, skip_serializing_if = "is_default")]
    pub keep: Keep,
}

/// How bytes become a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Parse {
    /// One JSON value. Nothing at all is `{}`.
    #[default]
    Json,
    /// A list with the JSON value of each line.
    Jsonl,
    /// A list with the text of each line.
    Lines,
    /// A string.
    Text,
}

/// The end of a text that stays when it is cut.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Keep {
    /// Its start.
    #[default]
    Start,
    /// Its end.
    End,
}

/// A JSONPath. With no selector it is `$`.
pub type Path = Vec<Selector>;

/// One step of a [`Path`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Selector {
    /// An object's key.
    Name(String),
    /// An array's item. A negative index counts from the end.
    Index(i64),
    /// Every item of an array or value of an object. A path that has one gives a list.
    All,
}

/// A part of the output.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    /// What a path finds.
    Path(Path),
    /// An object of the parts that are present.
    Object(Vec<(String, Part)>),
    /// A list.
    Each {
        /// Where its items are.
        path: Path,
        /// What each becomes, with `$` as the item.
        #[serde(default, skip_serializing_if = "is_default")]
        result: Box<Part>,
        /// How many are kept.
        #[serde(default, skip_serializing_if = "is_default")]
        limit: Option<Template>,
    },
    /// A header of the response.
    Header {
        /// Its name.
        name: String,
        /// Its field's type.
        #[serde(default, skip_serializing_if = "is_default")]
        scalar: Scalar,
    },
    /// A URL of the `Link` header, or one of its parameters.
    Link {
        /// The link's relation, such as `next`.
        rel: String,
        /// The query parameter.
        #[serde(default, skip_serializing_if = "is_default")]
        param: Option<String>,
        /// Its field's type.
        #[serde(default, skip_serializing_if = "is_default")]
        scalar: Scalar,
    },
    /// A value from the spec or the arguments.
    Template(Template),
}

impl Default for Part {
    fn default() -> Self {
        Self::Path(Path::new())
    }
}

/// The type that text from a header is converted to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Scalar {
    /// It stays text.
    #[default]
    String,
    /// An integer or another number.
    Number,
    /// `true` or `false`.
    Boolean,
}

/// A test of an answer's JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Failure {
    /// It holds when it finds something that is not false, null or empty.
    pub path: Path,
    /// Whether the answer is a failure when the path does not hold.
    #[serde(default, skip_serializing_if = "is_default")]
    pub unless: bool,
    /// Where the upstream says why.
    #[serde(default, skip_serializing_if = "is_default")]
    pub message: Option<Path>,
}

/// A declared error, and when a binding gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeclaredError {
    /// When it is given.
    pub trigger: Trigger,
    /// Its code.
    pub code: String,
    /// Its description.
    pub message: String,
    /// Whether the same call may succeed later.
    #[serde(default, skip_serializing_if = "is_default")]
    pub retryable: bool,
    /// The fields of its `data`, which are filled from the arguments of the same names.
    #[serde(default, skip_serializing_if = "is_default")]
    pub data: Option<Vec<String>>,
}

/// What an upstream does that a declared error stands for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Trigger {
    /// It answers with this HTTP status, or exits with this one.
    Status(i32),
    /// Its failure has this message.
    Message(String),
}
