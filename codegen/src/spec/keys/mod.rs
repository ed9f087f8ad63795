//! The table of the language's keys. The reader accepts these keys and no others, and the editor's
//! schema describes them, so a new key is one entry here.

mod binding;
mod error;
mod file;
mod prompt;
mod tool;
mod types;

pub(crate) use binding::{
    ARGUMENT, BASIC, EACH, ENCODINGS, ENDS, FAILURE, HEADER, LINK, METHODS, OAUTH, PARSERS,
    SERVICE, VARIABLE, is_header_name,
};
pub use binding::{COMMAND, CONDITION, HTTP, JOIN, LITERAL, PARAMETER};
pub use error::ERROR;
pub use file::{FILE, GENERATE, GO, LINT_LEVELS, PYTHON, SERVER, TYPESCRIPT, is_line};
pub(crate) use prompt::{ATTACHMENT, AUDIENCES, MESSAGE, RESOURCE_ANNOTATIONS};
pub use prompt::{PROMPT, RESOURCE};
pub use tool::{ANNOTATIONS, EXAMPLE, ICON, THEMES, TOOL, is_icon_uri, is_tool_name};
pub(crate) use types::constrained_by;
pub use types::{BUILT_IN_TYPES, RUST, TYPE};

use crate::json::JsonTypes;

/// The longest name of a tool or a type. Names become file names, which most systems limit to 255
/// bytes.
pub const MAX_NAME_LENGTH: usize = 128;

/// The keys of one kind of map.
#[derive(Clone, Copy, Debug)]
pub struct Keys {
    /// What messages call the map.
    pub place: &'static str,
    /// The keys that it knows.
    pub known: &'static [Key],
    /// Which other keys it accepts.
    pub others: Others,
}

/// Which keys a map accepts besides those that it knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Others {
    /// None.
    Refused,
    /// Those that start with `x-`.
    Extensions,
    /// All.
    Accepted,
}

/// One key of a map.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    /// The key as it is written.
    pub name: &'static str,
    /// What its value must be.
    pub holds: Holds,
    /// What editors show for it.
    pub description: &'static str,
    /// For a key that must be present, an example of how to write it.
    pub required: Option<&'static str>,
    /// Whether a type has it only as a field of an object.
    pub field_only: bool,
    /// For a constraint on one JSON type, that type.
    pub constrains: Option<JsonTypes>,
}

/// What a key's value must be.
#[derive(Clone, Copy, Debug)]
pub enum Holds {
    /// Any value.
    Any,
    /// Any scalar, taken as written.
    Text,
    /// Text that no number or boolean could be.
    String,
    /// Text that [`is_line`] accepts.
    Line,
    /// Text that [`is_icon_uri`] accepts.
    IconUri,
    /// A boolean, in any of YAML's words for one.
    Flag,
    /// Any number.
    Number,
    /// A whole number, zero or more.
    Count,
    /// One of these words.
    Word(&'static [&'static str]),
    /// The version of the language.
    Version,
    /// The name of a client that the lints know.
    Client,
    /// The name of a format.
    Format,
    /// A map from the codes of lints to their levels.
    LintLevels,
    /// The name of a type.
    TypeName,
    /// The name of a type, or a map with the keys of [`TYPE`] that are not only for fields.
    Type,
    /// The name of a type, or a map with the keys of [`TYPE`].
    Field,
    /// A map with these keys.
    Section(&'static Keys),
    /// A map from names to such values.
    Map(&'static Holds),
    /// A list of such values.
    List(&'static Holds),
    /// A list of such values, or one alone.
    OneOrMore(&'static Holds),
    /// Any of these.
    AnyOf(&'static [Holds]),
}

impl Keys {
    /// The key with this name.
    pub fn get(&self, name: &str) -> Option<&'static Key> {
        self.known.iter().find(|key| key.name == name)
    }

    /// The names of the keys.
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.known.iter().map(|key| key.name)
    }
}

const fn key(name: &'static str, holds: Holds, description: &'static str) -> Key {
    Key {
        name,
        holds,
        description,
        required: None,
        field_only: false,
        constrains: None,
    }
}

impl Key {
    const fn required(mut self, example: &'static str) -> Self {
        self.required = Some(example);
        self
    }

    const fn field_only(mut self) -> Self {
        self.field_only = true;
        self
    }

    const fn constrains(mut self, json_type: JsonTypes) -> Self {
        self.constrains = Some(json_type);
        self
    }
}
