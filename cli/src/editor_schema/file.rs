//! A spec file and its tools.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde_json::{Map, Value};

use super::scalars::{ClientName, Flag, LintLevels, Text, TypeName, Version};
use super::types::{Fields, OneOrMore, Type};

/// MCP tools and the types that they use.
#[derive(JsonSchema)]
#[schemars(title = "toolspec", deny_unknown_fields, extend("patternProperties" = { "^x-": {} }))]
pub struct File {
    /// The version of the spec language.
    toolspec: Version,
    /// What the server says of itself. Only one file may have this.
    server: Option<Server>,
    /// Types by name, shared by all files.
    types: Option<BTreeMap<String, Type>>,
    /// Tools by name, in the order that clients see them.
    tools: Option<BTreeMap<String, Option<Tool>>>,
    /// The languages to generate besides Rust.
    generate: Option<Generate>,
    /// The level of each lint, for the whole project.
    lint: Option<LintLevels>,
    /// The clients whose limits the specs are checked against.
    clients: Option<OneOrMore<ClientName>>,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields, rename_all = "camelCase")]
struct Server {
    /// The name that the server reports; `tools` by default.
    name: Option<Text>,
    /// The version that the server reports, and that of the Python package.
    version: Option<Text>,
    /// A name for people.
    title: Option<Text>,
    /// Advice for the model on the server as a whole.
    instructions: Option<Text>,
    /// Mends arguments that a client mangled, such as a number sent as a string.
    repair: Option<Flag>,
    /// Top-level argument keys that repair removes.
    ignore_keys: Option<OneOrMore<Text>>,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Generate {
    /// Writes a Python package to `generated/python/`.
    python: Option<Python>,
    /// Writes a Go module to `generated/go/`.
    go: Option<Go>,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Python {
    /// The name to import, such as `my_tools`.
    package: String,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Go {
    /// The module's path, such as `example.com/my/tools`.
    module: String,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields, rename_all = "camelCase")]
struct Tool {
    /// What the tool does and when to use it, for the model.
    description: Option<Text>,
    /// A name for people.
    title: Option<Text>,
    /// The arguments: fields by name, the name of an object type, or a list of those to join.
    input: Option<Signature>,
    /// Keeps arguments that `input` does not list.
    open_input: Option<Flag>,
    /// The structured result, written as `input` is. Without it the handler returns content.
    output: Option<Signature>,
    /// Hints for clients on how the tool behaves.
    annotations: Option<Annotations>,
    /// Icons that clients may show.
    icons: Option<Vec<Icon>>,
    /// Published as `_meta`.
    meta: Option<Map<String, Value>>,
    /// Calls that show how the tool is used. The compiler checks them.
    examples: Option<Vec<Example>>,
    /// How long the handler may run, such as `500ms`, `30s` or `5m`.
    timeout: Option<String>,
    /// The OAuth scopes that a caller over HTTP must hold.
    scopes: Option<OneOrMore<Text>>,
    /// `true`, or the reason not to use the tool.
    deprecated: Option<Text>,
    /// The level of each lint, for this tool alone.
    lint: Option<LintLevels>,
    /// What generated code calls the tool.
    name: Option<Text>,
}

type Signature = OneOrMore<Part>;

#[derive(JsonSchema)]
#[schemars(untagged)]
enum Part {
    Named(TypeName),
    Fields(Fields),
}

// Open, since other annotations are published as they are.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct Annotations {
    /// A name for people.
    title: Option<Text>,
    /// The tool changes nothing.
    read_only_hint: Option<Flag>,
    /// The tool may delete or overwrite, rather than only add.
    destructive_hint: Option<Flag>,
    /// A second call with the same arguments has no further effect.
    idempotent_hint: Option<Flag>,
    /// The tool reaches beyond a closed domain, as a web search does.
    open_world_hint: Option<Flag>,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields, rename_all = "camelCase")]
struct Icon {
    /// An `https:` or `data:` URI.
    src: String,
    /// The image's media type, such as `image/png`.
    mime_type: Option<String>,
    /// The sizes that it suits, such as `48x48` or `any`.
    sizes: Option<OneOrMore<Text>>,
    /// The background that it is made for.
    theme: Option<Theme>,
}

#[derive(JsonSchema)]
#[schemars(rename_all = "lowercase")]
enum Theme {
    Light,
    Dark,
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Example {
    /// What the example shows.
    description: Option<Text>,
    /// The arguments.
    input: Value,
    /// The structured result.
    output: Option<Value>,
}
