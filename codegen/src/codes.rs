//! The codes of the mistakes that the compiler reports. Lints have a table of their own.

use crate::diagnostic::Severity;

/// A kind of mistake.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Code {
    /// Its stable name.
    pub name: &'static str,
    /// Whether it stops the build.
    pub severity: Severity,
    /// What it means, in one line of Markdown.
    pub explanation: &'static str,
}

/// The code with this name.
pub fn find(name: &str) -> Option<&'static Code> {
    ALL.iter().find(|code| code.name == name)
}

macro_rules! codes {
    ($($severity:ident $constant:ident = $name:literal: $explanation:literal;)*) => {
        $(#[doc = $explanation] pub const $constant: &str = $name;)*

        /// Every code, in the order of the stages that report them.
        pub const ALL: &[Code] = &[$(Code {
            name: $constant,
            severity: Severity::$severity,
            explanation: $explanation,
        }),*];
    };
}

codes! {
    Error NO_SPECS = "no-specs": "The specs folder is missing, or it or an imported folder holds no `.yaml` or `.yml` file.";
    Error UNREADABLE_FILE = "unreadable-file": "A spec, or a file that it names, cannot be read or is not UTF-8.";
    Error LIMIT_EXCEEDED = "limit-exceeded": "The specs pass one of the compiler's limits on size or depth, which the message names.";
    Error YAML_SYNTAX = "yaml-syntax": "The file is not one YAML document with text keys and standard tags.";
    Error UNQUOTED_COMMA = "unquoted-comma": "A comma inside `{ }` cut a text short; the text needs quotes.";
    Error DUPLICATE_KEY = "duplicate-key": "A key is written twice in one map.";
    Error FORMAT_VERSION = "format-version": "The file lacks `toolspec: 1`, or asks for a version that this compiler does not read.";
    Error UNKNOWN_KEY = "unknown-key": "The language has no such key in this place.";
    Error MISSING_KEY = "missing-key": "A key that is needed here is absent.";
    Error MISPLACED_KEY = "misplaced-key": "A key belongs elsewhere, or cannot stand beside another.";
    Error FOREIGN_SPELLING = "foreign-spelling": "A spelling from JSON Schema, OpenAPI or a programming language, which is written another way here.";
    Error INVALID_VALUE = "invalid-value": "A key holds a value of the wrong kind or form.";
    Error INVALID_NAME = "invalid-name": "A name cannot be used for a tool, a type, a package or generated code.";
    Error INVALID_PATTERN = "invalid-pattern": "A `pattern` is not an ECMA-262 regular expression that can be checked.";
    Error INVALID_SCHEMA = "invalid-schema": "A `schema:` rule is not a self-contained JSON Schema 2020-12 document.";
    Error FEATURE_REQUIRED = "feature-required": "The specs use `schema:`, which needs the Cargo feature `schema`.";
    Error BARE_OBJECT = "bare-object": "An object has neither `properties` nor `additionalProperties`.";
    Error INVALID_ENUM = "invalid-enum": "An `enum` is empty, repeats a value, or lists one that its own type or constraints refuse.";
    Error DUPLICATE_DEFINITION = "duplicate-definition": "A name or a setting is defined in two places, or an old name is also a current one.";
    Error UNKNOWN_TYPE = "unknown-type": "No built-in or declared type has this name.";
    Error UNKNOWN_ERROR = "unknown-error": "No error with this code is declared under `errors`.";
    Error CIRCULAR_TYPE = "circular-type": "A type is an alias of itself, a member of itself, or extends itself.";
    Error INVALID_BASE = "invalid-base": "`extends` or a joined input names a type that has no fields to copy.";
    Error CONFLICTING_BASES = "conflicting-bases": "Two extended or joined objects disagree about a field, or about other keys.";
    Error INVALID_TAG = "invalid-tag": "A member of a union does not require the `discriminator` field with fixed values.";
    Error SHARED_TAG = "shared-tag": "Two members of a union have the same value of the `discriminator` field.";
    Error WRONG_CONSTRAINT = "wrong-constraint": "A constraint stands on a type that it does not apply to.";
    Error EMPTY_RANGE = "empty-range": "The bounds of a type exclude every value.";
    Error ENDLESS_TYPE = "endless-type": "Every value of a type would have to contain another, for ever.";
    Error NOT_AN_OBJECT = "not-an-object": "A tool's input or output is not an object, a map or a union of those.";
    Error INVALID_HEADER = "invalid-header": "An `x-mcp-header` breaks MCP's rules, or a binding sets a header or a cookie that cannot be sent.";
    Error INVALID_DEFAULT = "invalid-default": "A default fails its own type.";
    Error ENDLESS_DEFAULT = "endless-default": "Filling in a default calls for the same default again, for ever.";
    Error INVALID_EXAMPLE = "invalid-example": "An example fails its own type.";
    Error UNKNOWN_PLACEHOLDER = "unknown-placeholder": "A placeholder names no argument of the input, or no variable of `env`.";
    Error INVALID_PLACEHOLDER = "invalid-placeholder": "A placeholder is misspelt or unquoted, or its value cannot stand where it is: a list inside text, an optional argument in a path, or an argument that would choose a host or a program.";
    Error UNKNOWN_SERVICE = "unknown-service": "A request names a service that is not declared, or names none where there is not exactly one.";
    Error UNBOUND_FIELD = "unbound-field": "An argument of a bound tool would go nowhere, so a caller's value would be ignored; or a resource's URI lacks a field of its input.";
    Error PLACEHOLDER_IN_SCRIPT = "placeholder-in-script": "An argument stands in the script of a shell or an interpreter, which would run a caller's text as code. Pass it as an argument of the script.";
    Error INVALID_PATH = "invalid-path": "A path in `result` or `failure` is not `$` followed by names, indices and `[*]`.";
    Error INVALID_RESULT = "invalid-result": "A binding's `parse` and `result` can never give the declared `output`, or a resource's `text` or `file` does not fit it.";
    Error INVALID_INPUT = "invalid-input": "The input of a prompt or a resource is not a closed object of strings, numbers, booleans and enums.";
    Error INVALID_URI = "invalid-uri": "A resource's URI has no scheme, or is a template that cannot be matched.";
    Error UNKNOWN_RESOURCE = "unknown-resource": "A prompt embeds a URI that no resource of the server answers.";
    Error UNKNOWN_LINT = "unknown-lint": "A `lint` section names a rule that does not exist.";
    Error UNKNOWN_CLIENT = "unknown-client": "`clients` names a client that is not known.";
    Warning UNUSED_ARGUMENT = "unused-argument": "No message of a prompt uses one of its arguments, so what the user types there is ignored.";
    Warning UNKNOWN_FORMAT = "unknown-format": "A `format` is published but not checked.";
    Warning ROOT_COMBINATOR = "root-combinator": "An input is published with `anyOf`, `oneOf` or `allOf` at its root, which several clients refuse.";
}
