//! The keys of variables, services, templates and bindings.

use super::Holds::{Any, AnyOf, Flag, List, Map, Number, OneOrMore, Section, String, Text, Word};
use super::{Holds, Key, Keys, Others, key};

/// A template that gives text.
pub(super) const TEMPLATE: Holds =
    AnyOf(&[Text, Section(&LITERAL), Section(&CONDITION), Section(&JOIN)]);
/// Parameters by name. A value may be any template, so the long form is only offered.
const PARAMETERS: Holds = Map(&AnyOf(&[Section(&PARAMETER), Any]));
const RUN_ARGUMENT: Holds = AnyOf(&[TEMPLATE, Section(&ARGUMENT)]);
const RUN: Holds = List(&OneOrMore(&RUN_ARGUMENT));

/// The key `http` of whatever can be bound.
pub(super) const HTTP_KEY: Key = key(
    "http",
    AnyOf(&[String, Section(&HTTP)]),
    "The request that answers a call, such as `GET /tickets/{id}`. No handler is needed.",
);

/// The key `command` of whatever can be bound.
pub(super) const COMMAND_KEY: Key = key(
    "command",
    AnyOf(&[RUN, Section(&COMMAND)]),
    "The program that answers a call, such as `[git, show, \"{commit}\"]`. There is no shell.",
);

const PARSE: Key = key(
    "parse",
    Word(PARSERS),
    "How the answer is read when there is an `output`; `json` by default.",
);
const RESULT: Key = key(
    "result",
    AnyOf(&[Section(&EACH), Section(&HEADER), Section(&LINK), Any]),
    "Makes the output of the answer: a path such as `$.data`, or a map of fields to paths.",
);
const FAILURE_KEY: Key = key(
    "failure",
    Section(&FAILURE),
    "What marks an answer as a failure although its status is good.",
);
const ERRORS: Key = key(
    "errors",
    Map(&Text),
    "The declared error for a status or a failure's message, such as `{ 404: no_such_ticket }`.",
);
const KEEP: Key = key(
    "keep",
    Word(ENDS),
    "The end of a text that stays when it passes `maxResultBytes`; `start` by default.",
);

/// The methods of a request.
pub(crate) const METHODS: &[&str] = &[
    "GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", "TRACE", "QUERY",
];
/// The values of `encoding`.
pub(crate) const ENCODINGS: &[&str] = &["json", "form", "multipart", "text", "binary"];
/// The values of `parse`.
pub(crate) const PARSERS: &[&str] = &["json", "jsonl", "lines", "text"];
/// The values of `keep`.
pub(crate) const ENDS: &[&str] = &["start", "end"];
const STYLES: &[&str] = &[
    "form",
    "spaceDelimited",
    "pipeDelimited",
    "deepObject",
    "simple",
    "json",
];

/// One of `env`.
pub const VARIABLE: Keys = Keys {
    place: "a variable",
    others: Others::Refused,
    known: &[
        key(
            "description",
            Text,
            "What to set it to, for whoever starts the server.",
        ),
        key("default", Text, "Its value when it is unset or empty."),
        key("optional", Flag, "The server starts without it."),
        key(
            "secret",
            Flag,
            "Its value is masked in results, errors and logs.",
        ),
    ],
};

/// One of `services`.
pub const SERVICE: Keys = Keys {
    place: "a service",
    others: Others::Refused,
    known: &[
        key(
            "url",
            TEMPLATE,
            "The API's base URL, to which each request's path is added.",
        )
        .required("url: https://api.example.com"),
        key("headers", PARAMETERS, "The headers of every request."),
        key("query", PARAMETERS, "The query of every request."),
        key("cookies", PARAMETERS, "The cookies of every request."),
        key("basic", Section(&BASIC), "Basic authentication."),
        key(
            "oauth",
            Section(&OAUTH),
            "Fetches a token with OAuth's client credentials.",
        ),
        FAILURE_KEY,
    ],
};

/// A service's `basic`.
pub const BASIC: Keys = Keys {
    place: "`basic`",
    others: Others::Refused,
    known: &[
        key("user", TEMPLATE, "The user's name.").required("user: \"{env.API_USER}\""),
        key("password", TEMPLATE, "The password.").required("password: \"{env.API_PASSWORD}\""),
    ],
};

/// A service's `oauth`.
pub const OAUTH: Keys = Keys {
    place: "`oauth`",
    others: Others::Refused,
    known: &[
        key(
            "tokenUrl",
            TEMPLATE,
            "The token endpoint: an absolute URL, or one relative to the service's.",
        )
        .required("tokenUrl: https://example.com/oauth/token"),
        key("clientId", TEMPLATE, "The client's id.").required("clientId: \"{env.CLIENT_ID}\""),
        key("clientSecret", TEMPLATE, "The client's secret.")
            .required("clientSecret: \"{env.CLIENT_SECRET}\""),
        key("scopes", OneOrMore(&Text), "The scopes to ask for."),
    ],
};

/// The long form of `http`.
pub const HTTP: Keys = Keys {
    place: "`http`",
    others: Others::Refused,
    known: &[
        key(
            "service",
            Text,
            "The service to ask; by default the file's `service`, or else the only one.",
        ),
        key("method", Word(METHODS), "The request's method.").required("method: GET"),
        key(
            "path",
            String,
            "Starts with `/`, and is added to the service's URL. `{id}` is an argument.",
        )
        .required("path: /tickets"),
        key("query", PARAMETERS, "Query parameters by name."),
        key("headers", PARAMETERS, "Headers by name."),
        key("cookies", PARAMETERS, "Cookies by name."),
        key(
            "body",
            Any,
            "The whole body. Its strings are templates, and `...` adds another object's keys.",
        ),
        key(
            "encoding",
            Word(ENCODINGS),
            "How the body is written; `json` by default.",
        ),
        PARSE,
        RESULT,
        FAILURE_KEY,
        ERRORS,
        KEEP,
    ],
};

/// The long form of a query parameter, a header, a cookie or a form's field.
pub const PARAMETER: Keys = Keys {
    place: "a parameter",
    others: Others::Refused,
    known: &[
        key("value", Any, "The parameter's template.").required("value: \"{name}\""),
        key(
            "style",
            Word(STYLES),
            "How a list or an object is written, as in OpenAPI.",
        ),
        key(
            "explode",
            Flag,
            "Whether each item or key is a parameter of its own.",
        ),
        key("filename", Any, "In `multipart`, makes the part a file."),
        key("contentType", Any, "In `multipart`, the part's media type."),
        key("base64", Flag, "In `multipart`, decodes the value."),
    ],
};

/// The long form of `command`.
pub const COMMAND: Keys = Keys {
    place: "`command`",
    others: Others::Refused,
    known: &[
        key(
            "run",
            RUN,
            "The program and its arguments. A list inside it is given whole or not at all.",
        )
        .required("run: [git, status]"),
        key(
            "stdin",
            Any,
            "The program's input: text as it is, and any other value as JSON.",
        ),
        key("env", Map(&TEMPLATE), "The program's variables by name."),
        key("dir", TEMPLATE, "Its working folder, from `--dir`."),
        key(
            "success",
            OneOrMore(&Number),
            "The exit statuses that are no error; `[0]` by default.",
        ),
        PARSE,
        RESULT,
        FAILURE_KEY,
        ERRORS,
        KEEP,
    ],
};

/// The long form of an item of `run`.
pub const ARGUMENT: Keys = Keys {
    place: "an item of `run`",
    others: Others::Refused,
    known: &[
        key("value", Any, "The argument's template.").required("value: \"{name}\""),
        key("dash", Flag, "Lets a caller's value start with `-`."),
    ],
};

/// `failure`.
pub const FAILURE: Keys = Keys {
    place: "`failure`",
    others: Others::Refused,
    known: &[
        key(
            "if",
            String,
            "A path, such as `$.errors`. It is a failure when that is not false, null or empty.",
        ),
        key(
            "unless",
            String,
            "A path, such as `$.ok`. It is a failure when that is absent, false, null or empty.",
        ),
        key("message", String, "The path of the upstream's reason."),
    ],
};

/// A list in `result`.
pub const EACH: Keys = Keys {
    place: "a list in `result`",
    others: Others::Refused,
    known: &[
        key("each", String, "The path of the list's items.").required("each: $.data"),
        key("result", Any, "What each becomes, with `$` as the item."),
        key("limit", TEMPLATE, "How many items are kept."),
    ],
};

/// A header in `result`.
pub const HEADER: Keys = Keys {
    place: "a header in `result`",
    others: Others::Refused,
    known: &[
        key("header", String, "The name of a response header.").required("header: X-Total-Count")
    ],
};

/// A link in `result`.
pub const LINK: Keys = Keys {
    place: "a link in `result`",
    others: Others::Refused,
    known: &[
        key("link", String, "A relation in the `Link` header.").required("link: next"),
        key("param", Text, "A query parameter of that link's URL."),
    ],
};

/// The template `{ literal: X }`.
pub const LITERAL: Keys = Keys {
    place: "a `literal`",
    others: Others::Refused,
    known: &[
        key("literal", Any, "A value whose braces are not placeholders.").required("literal: TEXT"),
    ],
};

/// The template `{ if: FIELD, then: X }`.
pub const CONDITION: Keys = Keys {
    place: "an `if`",
    others: Others::Refused,
    known: &[
        key(
            "if",
            Text,
            "An argument that must be present, and neither false nor null.",
        )
        .required("if: FIELD"),
        key("then", Any, "The value when it is.").required("then: VALUE"),
    ],
};

/// The template `{ join: S, parts: [..] }`.
pub const JOIN: Keys = Keys {
    place: "a `join`",
    others: Others::Refused,
    known: &[
        key("join", Text, "What stands between two parts.").required("join: \" \""),
        key(
            "parts",
            OneOrMore(&Any),
            "Templates. Those that are absent are left out.",
        )
        .required("parts: [..]"),
    ],
};

/// Whether HTTP allows a header or a cookie to have this name.
pub(crate) fn is_header_name(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte);
    !name.is_empty() && name.bytes().all(is_allowed)
}
