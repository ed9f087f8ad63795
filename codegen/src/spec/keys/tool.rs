//! The keys of a tool and of its parts.

use super::Holds::{
    Any, AnyOf, Count, Field, Flag, IconUri, LintLevels, List, Map, OneOrMore, Section, String,
    Text, TypeName, Word,
};
use super::binding::{COMMAND_KEY, HTTP_KEY};
use super::{Holds, Keys, MAX_NAME_LENGTH, Others, key};

/// A map of fields, the name of an object type, or a list of those to join.
pub(super) const SIGNATURE: Holds = OneOrMore(&AnyOf(&[TypeName, Map(&Field)]));

/// A tool.
pub const TOOL: Keys = Keys {
    place: "a tool",
    others: Others::Refused,
    known: &[
        key(
            "description",
            Text,
            "What the tool does and when to use it, for the model.",
        ),
        key("title", Text, "A name for people."),
        key(
            "input",
            SIGNATURE,
            "The arguments: fields by name, the name of an object type, or a list of those to join.",
        ),
        key(
            "openInput",
            Flag,
            "Keeps arguments that `input` does not list.",
        ),
        key(
            "output",
            SIGNATURE,
            "The structured result, written as `input` is. Without it the handler returns content.",
        ),
        HTTP_KEY,
        COMMAND_KEY,
        key(
            "private",
            Flag,
            "Hides the tool from clients, so that only handlers can call it.",
        ),
        key(
            "maxResultBytes",
            Count,
            "The size of the largest result; 100,000 by default for a bound tool.",
        ),
        key(
            "errors",
            OneOrMore(&Text),
            "The codes of the declared errors that it may give.",
        ),
        key(
            "renamedFrom",
            OneOrMore(&Text),
            "Its old names, which still work and are not published.",
        ),
        key(
            "annotations",
            Section(&ANNOTATIONS),
            "Hints for clients on how the tool behaves.",
        ),
        key(
            "icons",
            List(&Section(&ICON)),
            "Icons that clients may show.",
        ),
        key("meta", Map(&Any), "Published as `_meta`."),
        key(
            "examples",
            List(&Section(&EXAMPLE)),
            "Calls that show how the tool is used. The compiler checks them.",
        ),
        key(
            "timeout",
            String,
            "How long a call may run, such as `500ms`, `30s` or `5m`; `60s` by default for a bound tool.",
        ),
        key(
            "scopes",
            OneOrMore(&Text),
            "The OAuth scopes that a caller over HTTP must hold.",
        ),
        key(
            "deprecated",
            Text,
            "`true`, or the reason not to use the tool.",
        ),
        key(
            "lint",
            LintLevels,
            "The level of each lint, for this tool alone.",
        ),
        key("name", Text, "What generated code calls the tool."),
    ],
};

/// A tool's `annotations`. Others are published as they are.
pub const ANNOTATIONS: Keys = Keys {
    place: "`annotations`",
    others: Others::Accepted,
    known: &[
        key("title", Text, "A name for people."),
        key("readOnlyHint", Flag, "The tool changes nothing."),
        key(
            "destructiveHint",
            Flag,
            "The tool may delete or overwrite, rather than only add.",
        ),
        key(
            "idempotentHint",
            Flag,
            "A second call with the same arguments has no further effect.",
        ),
        key(
            "openWorldHint",
            Flag,
            "The tool reaches beyond a closed domain, as a web search does.",
        ),
    ],
};

/// One of a tool's `icons`.
pub const ICON: Keys = Keys {
    place: "an icon",
    others: Others::Refused,
    known: &[
        key("src", IconUri, "An `https:` or `data:` URI.")
            .required("src: https://example.com/icon.png"),
        key(
            "mimeType",
            String,
            "The image's media type, such as `image/png`.",
        ),
        key(
            "sizes",
            OneOrMore(&Text),
            "The sizes that it suits, such as `48x48` or `any`.",
        ),
        key("theme", Word(THEMES), "The background that it is made for."),
    ],
};

/// The values of an icon's `theme`.
pub const THEMES: &[&str] = &["light", "dark"];

/// One of a tool's `examples`.
pub const EXAMPLE: Keys = Keys {
    place: "an example",
    others: Others::Refused,
    known: &[
        key("description", Text, "What the example shows."),
        key("input", Any, "The arguments.").required("input: { .. }"),
        key("output", Any, "The structured result."),
    ],
};

/// Whether MCP allows a tool to have this name.
pub fn is_tool_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
    (1..=MAX_NAME_LENGTH).contains(&name.len()) && name.bytes().all(is_allowed)
}

/// Whether a client could load an icon from this URI.
pub fn is_icon_uri(text: &str) -> bool {
    let has_scheme = ["https://", "http://", "data:"]
        .iter()
        .any(|it| text.starts_with(it));
    has_scheme && !text.contains(char::is_control)
}
