//! One way in which a server does not keep the specs.

use serde::{Serialize, Serializer};
use serde_json::Value;
use toolspec_codegen::model::Primitive;

/// The most characters of a server's own text that a message repeats.
const MAX_EXCERPT: usize = 300;

/// The kinds of finding, which `docs/verify.md` explains.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Code {
    Missing(Primitive),
    Extra(Primitive),
    SchemaDiffers,
    SchemaUndecided,
    DefaultDiffers,
    AcceptedInvalid,
    RefusedValid,
    OutputInvalid,
    NoAnswer,
    NoSuccess,
    Unfinished,
}

impl Code {
    pub fn name(self) -> String {
        let name = match self {
            Self::Missing(primitive) => return format!("{}-missing", primitive.noun()),
            Self::Extra(primitive) => return format!("{}-extra", primitive.noun()),
            Self::SchemaDiffers => "schema-differs",
            Self::SchemaUndecided => "schema-undecided",
            Self::DefaultDiffers => "default-differs",
            Self::AcceptedInvalid => "accepted-invalid",
            Self::RefusedValid => "refused-valid",
            Self::OutputInvalid => "output-invalid",
            Self::NoAnswer => "no-answer",
            Self::NoSuccess => "no-success",
            Self::Unfinished => "unfinished",
        };
        name.to_owned()
    }

    /// Whether it fails the run. The others are warnings.
    pub fn is_error(self) -> bool {
        !matches!(
            self,
            Self::Extra(_) | Self::SchemaUndecided | Self::DefaultDiffers
        )
    }

    pub fn severity(self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }

    /// Whether it is about what the server did with a call, and not about its listing.
    pub fn is_of_a_call(self) -> bool {
        matches!(
            self,
            Self::AcceptedInvalid
                | Self::RefusedValid
                | Self::OutputInvalid
                | Self::NoAnswer
                | Self::NoSuccess
        )
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name())
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub code: Code,
    #[serde(skip)]
    pub primitive: Primitive,
    /// The name of the tool, prompt or resource, which is empty for the server as a whole.
    pub tool: String,
    pub message: String,
    /// The smallest call that shows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arguments: Option<Value>,
}

impl Finding {
    pub fn new(code: Code, primitive: Primitive, name: &str, message: impl Into<String>) -> Self {
        Self {
            code,
            primitive,
            tool: name.to_owned(),
            message: message.into(),
            arguments: None,
        }
    }

    pub fn with(self, arguments: Option<Value>) -> Self {
        Self { arguments, ..self }
    }
}

/// The start of a text that may be long, on one line.
pub fn excerpt(text: &str) -> String {
    let words = text
        .split_whitespace()
        .flat_map(|word| " ".chars().chain(word.chars()));
    let mut characters = words.skip(1);
    let start: String = characters.by_ref().take(MAX_EXCERPT).collect();
    match characters.next() {
        Some(_) => start + "...",
        None => start,
    }
}
