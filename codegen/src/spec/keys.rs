//! The keys of the language, place by place.

/// The keys of one kind of map.
#[derive(Clone, Copy, Debug)]
pub struct Keys {
    /// What messages call the map.
    pub place: &'static str,
    /// The keys that it knows.
    pub known: &'static [&'static str],
    /// Whether it takes `x-*` keys too.
    pub extensible: bool,
}

const fn closed(place: &'static str, known: &'static [&'static str]) -> Keys {
    Keys {
        place,
        known,
        extensible: false,
    }
}

/// The top level, whose `x-*` keys are a place for anchors.
pub const FILE: Keys = Keys {
    place: "a spec file",
    known: &[
        "toolspec", "server", "types", "tools", "generate", "lint", "clients",
    ],
    extensible: true,
};

/// `server`.
pub const SERVER: Keys = closed(
    "`server`",
    &[
        "name",
        "version",
        "title",
        "instructions",
        "repair",
        "ignoreKeys",
    ],
);

/// `generate`.
pub const GENERATE: Keys = closed("`generate`", &["python", "go"]);

/// `generate.python`.
pub const PYTHON: Keys = closed("`python`", &["package"]);

/// `generate.go`.
pub const GO: Keys = closed("`go`", &["module"]);

/// A tool.
pub const TOOL: Keys = closed(
    "a tool",
    &[
        "description",
        "title",
        "input",
        "openInput",
        "output",
        "annotations",
        "icons",
        "meta",
        "examples",
        "timeout",
        "scopes",
        "deprecated",
        "lint",
        "name",
    ],
);

/// A tool's `annotations`.
pub const ANNOTATIONS: Keys = Keys {
    place: "`annotations`",
    known: &[
        "title",
        "readOnlyHint",
        "destructiveHint",
        "idempotentHint",
        "openWorldHint",
    ],
    extensible: true,
};

/// One of a tool's `icons`.
pub const ICON: Keys = closed("an icon", &["src", "mimeType", "sizes", "theme"]);

/// One of a tool's `examples`.
pub const EXAMPLE: Keys = closed("an example", &["description", "input", "output"]);

/// A type's `rust`.
pub const RUST: Keys = closed("`rust`", &["type"]);

/// A type, including the keys in [`FIELD_ONLY`].
pub const TYPE: Keys = Keys {
    place: "a type",
    known: &[
        "type",
        "description",
        "title",
        "optional",
        "default",
        "nullable",
        "examples",
        "deprecated",
        "name",
        "rust",
        "schema",
        "enum",
        "const",
        "open",
        "items",
        "prefixItems",
        "properties",
        "extends",
        "additionalProperties",
        "oneOf",
        "anyOf",
        "discriminator",
        "minLength",
        "maxLength",
        "pattern",
        "format",
        "minimum",
        "maximum",
        "exclusiveMinimum",
        "exclusiveMaximum",
        "multipleOf",
        "minItems",
        "maxItems",
        "uniqueItems",
        "minProperties",
        "maxProperties",
        "propertyNames",
    ],
    extensible: true,
};

/// The keys that a type has only as a field of an object.
pub const FIELD_ONLY: [&str; 2] = ["optional", "default"];

/// The names that `type` takes besides declared ones.
pub const BUILT_IN_TYPES: [&str; 7] = [
    "string", "integer", "number", "boolean", "array", "object", "any",
];

/// Every kind of map.
pub const ALL: [Keys; 11] = [
    FILE,
    SERVER,
    GENERATE,
    PYTHON,
    GO,
    TOOL,
    ANNOTATIONS,
    ICON,
    EXAMPLE,
    RUST,
    TYPE,
];
