//! The keys of prompts and resources.

use super::Holds::{
    Any, AnyOf, Count, LintLevels, List, Map, Number, OneOrMore, Section, String, Text, Word,
};
use super::binding::{COMMAND_KEY, HTTP_KEY, TEMPLATE};
use super::tool::{ICON, SIGNATURE};
use super::{Holds, Key, Keys, Others, key};

const TITLE: Key = key("title", Text, "A name for people.");
const ICONS: Key = key(
    "icons",
    List(&Section(&ICON)),
    "Icons that clients may show.",
);
const META: Key = key("meta", Map(&Any), "Published as `_meta`.");
const ERRORS: Key = key(
    "errors",
    OneOrMore(&Text),
    "The declared errors that it may end with.",
);
const TIMEOUT: Key = key(
    "timeout",
    String,
    "How long a request may run, such as `500ms` or `30s`.",
);
const SCOPES: Key = key(
    "scopes",
    OneOrMore(&Text),
    "The OAuth scopes that a caller over HTTP must hold.",
);
const DEPRECATED: Key = key("deprecated", Text, "`true`, or the reason not to use it.");
const LINT: Key = key(
    "lint",
    LintLevels,
    "The level of each lint, for this one alone.",
);
const NAME: Key = key("name", Text, "What generated code calls it.");

const CONTENT: Holds = AnyOf(&[TEMPLATE, Section(&ATTACHMENT)]);

/// A prompt.
pub const PROMPT: Keys = Keys {
    place: "a prompt",
    others: Others::Refused,
    known: &[
        key(
            "description",
            Text,
            "What the prompt is for, for the user who picks it.",
        ),
        TITLE,
        key(
            "input",
            SIGNATURE,
            "The arguments: strings, numbers, booleans or enums.",
        ),
        key(
            "messages",
            List(&Section(&MESSAGE)),
            "The messages, in order. Without them a handler gives them.",
        ),
        ERRORS,
        ICONS,
        META,
        TIMEOUT,
        SCOPES,
        DEPRECATED,
        LINT,
        NAME,
    ],
};

/// One of a prompt's `messages`.
pub const MESSAGE: Keys = Keys {
    place: "a message",
    others: Others::Refused,
    known: &[
        key(
            "user",
            CONTENT,
            "What the user says: a template, a resource or a file.",
        ),
        key(
            "assistant",
            CONTENT,
            "What the model says: a template, a resource or a file.",
        ),
    ],
};

/// A message's content that is not a template.
pub const ATTACHMENT: Keys = Keys {
    place: "a message's content",
    others: Others::Refused,
    known: &[
        key(
            "resource",
            String,
            "The URI of a resource of this server, which may have placeholders.",
        ),
        FILE,
    ],
};

const FILE: Key = key(
    "file",
    Text,
    "A file, relative to this spec. It is read when the specs are compiled.",
);

/// A resource.
pub const RESOURCE: Keys = Keys {
    place: "a resource",
    others: Others::Refused,
    known: &[
        key("description", Text, "What the resource holds."),
        TITLE,
        key(
            "uri",
            String,
            "Its URI, which may have `{segment}`, `{+path}` and `{?query}`.",
        )
        .required("uri: docs://guide"),
        key(
            "mimeType",
            String,
            "The content's media type, such as `text/markdown`.",
        ),
        key(
            "input",
            SIGNATURE,
            "The variables of the URI: strings, numbers, booleans or enums.",
        ),
        key("output", SIGNATURE, "What the content must be, as JSON."),
        key(
            "text",
            Any,
            "The content, as a template. A list or a map is sent as JSON.",
        ),
        FILE,
        HTTP_KEY,
        COMMAND_KEY,
        key(
            "maxResultBytes",
            Count,
            "The size of the largest content; 100,000 by default for a binding.",
        ),
        key(
            "annotations",
            Section(&RESOURCE_ANNOTATIONS),
            "Hints for clients on how to use it.",
        ),
        ERRORS,
        ICONS,
        META,
        TIMEOUT,
        SCOPES,
        DEPRECATED,
        LINT,
        NAME,
    ],
};

/// Who a resource may be meant for.
pub const AUDIENCES: &[&str] = &["user", "assistant"];

/// A resource's `annotations`.
pub const RESOURCE_ANNOTATIONS: Keys = Keys {
    place: "a resource's `annotations`",
    others: Others::Refused,
    known: &[
        key(
            "audience",
            OneOrMore(&Word(AUDIENCES)),
            "Who it is meant for.",
        ),
        key("priority", Number, "How much it matters, from 0 to 1."),
        key(
            "lastModified",
            String,
            "When it last changed, such as `2026-03-14T09:00:00Z`.",
        ),
    ],
};
