//! Command lines.

use serde::{Deserialize, Serialize};

use crate::json::is_default;
use crate::template::{Key, Template};

/// A program to run, with no shell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Command {
    /// The program. It holds no argument of the call.
    pub program: Template,
    /// The other items of `run`. A lone item is a group of one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub groups: Vec<Group>,
    /// Its standard input.
    #[serde(default, skip_serializing_if = "is_default")]
    pub stdin: Option<Template>,
    /// Its variables, by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub env: Vec<(String, Template)>,
    /// Its working folder, from the server's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dir: Option<Template>,
    /// The exit statuses that are no error.
    pub success: Vec<i32>,
}

/// Arguments that are given together or not at all. With a list among them they repeat for each of
/// its items, and there is at most one list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Group {
    /// The arguments of the call that must be present, and neither false nor null.
    #[serde(default, skip_serializing_if = "is_default")]
    pub conditions: Vec<Vec<Key>>,
    /// The program's arguments.
    pub arguments: Vec<Argument>,
}

/// One argument of a program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Argument {
    /// Its value.
    pub value: Template,
    /// Whether a leading `-` may come from the caller: the spec says `dash`, only an `enum` can
    /// lead, or `--` is sure to come earlier.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dash: bool,
}
