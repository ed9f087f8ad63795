//! The keys at the top of a file, and those of its settings.

use super::Holds::{
    Client, Count, Flag, Line, LintLevels, Map, OneOrMore, Section, String, Text, Type, Version,
};
use super::binding::{SERVICE, VARIABLE};
use super::error::ERROR;
use super::prompt::{PROMPT, RESOURCE};
use super::tool::TOOL;
use super::{Keys, Others, key};
use crate::model::LintLevel;

/// The top level, whose `x-*` keys are a place for anchors.
pub const FILE: Keys = Keys {
    place: "a spec file",
    others: Others::Extensions,
    known: &[
        key("toolspec", Version, "The version of the spec language.").required("toolspec: 1"),
        key(
            "server",
            Section(&SERVER),
            "What the server says of itself. Only one file may have this.",
        ),
        key(
            "env",
            Map(&Section(&VARIABLE)),
            "The environment variables that the server reads, by name.",
        ),
        key(
            "services",
            Map(&Section(&SERVICE)),
            "The HTTP APIs that bindings call, by name.",
        ),
        key(
            "service",
            Text,
            "The service of this file's bindings, where they name none.",
        ),
        key("types", Map(&Type), "Types by name, shared by all files."),
        key(
            "errors",
            Map(&Section(&ERROR)),
            "The errors that tools may give, by code.",
        ),
        key(
            "imports",
            OneOrMore(&Text),
            "Files or folders whose types and errors these specs use, relative to this file.",
        ),
        key(
            "tools",
            Map(&Section(&TOOL)),
            "Tools by name, in the order that clients see them.",
        ),
        key(
            "prompts",
            Map(&Section(&PROMPT)),
            "Prompts by name: messages that a user picks.",
        ),
        key(
            "resources",
            Map(&Section(&RESOURCE)),
            "Resources by name: content that a client reads by its URI.",
        ),
        key(
            "generate",
            Section(&GENERATE),
            "The languages to generate besides Rust.",
        ),
        key(
            "lint",
            LintLevels,
            "The level of each lint, for the whole project.",
        ),
        key(
            "clients",
            OneOrMore(&Client),
            "The clients whose limits the specs are checked against.",
        ),
    ],
};

/// `server`.
pub const SERVER: Keys = Keys {
    place: "`server`",
    others: Others::Refused,
    known: &[
        key(
            "name",
            Line,
            "The name that the server reports; `tools` by default.",
        ),
        key(
            "version",
            Line,
            "The version that the server reports, and that of the Python package.",
        ),
        key("title", Text, "A name for people."),
        key(
            "instructions",
            Text,
            "Advice for the model on the server as a whole.",
        ),
        key(
            "repair",
            Flag,
            "Fixes arguments that a client mangled, such as a number sent as a string.",
        ),
        key(
            "ignoreKeys",
            OneOrMore(&Text),
            "Top-level argument keys that repair removes.",
        ),
        key(
            "maxResultBytes",
            Count,
            "The size of the largest result, for the tools that state none.",
        ),
    ],
};

/// `generate`.
pub const GENERATE: Keys = Keys {
    place: "`generate`",
    others: Others::Refused,
    known: &[
        key(
            "python",
            Section(&PYTHON),
            "Writes a Python package to `generated/python/`.",
        ),
        key("go", Section(&GO), "Writes a Go module to `generated/go/`."),
        key(
            "typescript",
            Section(&TYPESCRIPT),
            "Writes an npm package to `generated/typescript/`.",
        ),
    ],
};

/// `generate.python`.
pub const PYTHON: Keys = Keys {
    place: "`python`",
    others: Others::Refused,
    known: &[
        key("package", String, "The name to import, such as `my_tools`.")
            .required("python: { package: my_tools }"),
    ],
};

/// `generate.typescript`.
pub const TYPESCRIPT: Keys = Keys {
    place: "`typescript`",
    others: Others::Refused,
    known: &[key(
        "package",
        String,
        "The name to import, such as `@acme/tools`.",
    )
    .required("typescript: { package: my-tools }")],
};

/// `generate.go`.
pub const GO: Keys = Keys {
    place: "`go`",
    others: Others::Refused,
    known: &[key(
        "module",
        String,
        "The module's path, such as `example.com/my/tools`.",
    )
    .required("go: { module: example.com/my/tools }")],
};

/// The levels that `lint` can give a rule.
pub const LINT_LEVELS: [(&str, LintLevel); 3] = [
    ("allow", LintLevel::Allow),
    ("warn", LintLevel::Warn),
    ("deny", LintLevel::Deny),
];

/// Whether the text is one line that is not blank.
pub fn is_line(text: &str) -> bool {
    !text.trim().is_empty() && !text.contains(char::is_control)
}
