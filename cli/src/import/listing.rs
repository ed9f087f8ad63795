//! Reads tool definitions in the shapes that MCP and the model APIs give them.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};
use toolspec_codegen::load::keys;

use super::details;
use super::primitives::Primitives;
use super::warnings::Warnings;

/// What a file or a server lists.
pub struct Listing {
    /// Each entry as a tool, or as the reason why it cannot be one.
    pub tools: Vec<Result<Listed>>,
    pub primitives: Primitives,
}

/// One tool, whatever shape it came in.
#[derive(Clone)]
pub struct Listed {
    pub name: String,
    /// Its description and the like, under their keys in a spec.
    pub details: Map<String, Value>,
    pub input: Value,
    pub output: Option<Value>,
}

/// What is listed in the text of a file.
pub fn parse(text: &str, warnings: &mut Warnings) -> Result<Listing> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let document: Value = serde_json::from_str(text).context("this is not JSON")?;
    find(&document, warnings)
}

/// What is listed in a parsed file.
pub fn find(document: &Value, warnings: &mut Warnings) -> Result<Listing> {
    if let Some(error) = document.get("error").filter(|it| !it.is_null()) {
        bail!("this is an error and not a list of tools: {error}");
    }
    let result = document.get("result").unwrap_or(document);
    // Many servers end their list with an empty cursor.
    if result["nextCursor"]
        .as_str()
        .is_some_and(|it| !it.is_empty())
    {
        warnings.add(
            "nextCursor",
            "this is one page of a longer list; import the running server to get all of it",
        );
    }
    let lists = ["tools", "functions", "functionDeclarations"].map(|key| &result[key]);
    let entries = [result].into_iter().chain(lists).find_map(Value::as_array);
    let primitives = Primitives::read(result, warnings);
    let has_primitives = !primitives.is_empty() || !primitives.skipped.is_empty();
    let tools = match entries {
        Some(entries) => read(entries, warnings),
        None if has_primitives => Vec::new(),
        None if result.get("name").or(result.get("function")).is_some() => {
            read(std::slice::from_ref(result), warnings)
        }
        None => {
            bail!(
                "found no tools: expected a list of them, an object with one under `tools`, or \
                 an OpenAPI document, which has `openapi` or `swagger` at the top"
            )
        }
    };
    ensure!(!tools.is_empty() || has_primitives, "the list has no tools");
    Ok(Listing { tools, primitives })
}

/// The tools in a list of definitions.
fn read(entries: &[Value], warnings: &mut Warnings) -> Vec<Result<Listed>> {
    let mut tools = Vec::new();
    let mut names = HashSet::new();
    // Gemini groups its functions.
    let entries = entries.iter().flat_map(|it| {
        let group = it["functionDeclarations"].as_array();
        group.map_or(std::slice::from_ref(it), Vec::as_slice)
    });
    for (number, entry) in (1..).zip(entries) {
        if let Some(kind) = entry["type"]
            .as_str()
            .filter(|it| !["function", "custom"].contains(it))
        {
            warnings.add(kind, "skipped a tool that is built into a model's API");
            continue;
        }
        let entry = entry
            .get("function")
            .or(entry.get("toolSpec"))
            .unwrap_or(entry);
        let name = entry["name"].as_str();
        let name = name.with_context(|| format!("tool number {number} has no name"));
        tools.push(name.and_then(|name| {
            ensure!(
                names.insert(name),
                "two tools are named {name:?}, and this is the second"
            );
            tool(name, entry, warnings)
        }));
    }
    tools
}

fn tool(name: &str, entry: &Value, warnings: &mut Warnings) -> Result<Listed> {
    ensure!(
        keys::is_tool_name(name),
        "{name:?} cannot be the name of a tool: MCP allows 1 to {} ASCII letters, digits, \
         `_`, `-` and `.`",
        keys::MAX_NAME_LENGTH
    );
    let mut tool = Listed {
        name: name.to_owned(),
        details: Map::new(),
        input: json!({}),
        output: None,
    };
    // SDKs that dump their own objects write null for what is absent.
    for (key, value) in entry
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(_, it)| !it.is_null())
    {
        let mut value = value.clone();
        let is_schema = key == "parameters" || key.to_lowercase().ends_with("schema");
        if let Some(text) = value.as_str().filter(|_| is_schema)
            && let Ok(schema @ Value::Object(_)) = serde_json::from_str(text)
        {
            warnings.add(name, "read a schema that was a string of JSON");
            value = schema;
        }
        let spec_key = match key.as_str() {
            "name" | "type" => continue,
            "inputSchema" | "input_schema" | "parameters" | "parametersJsonSchema" => {
                // Bedrock wraps the schema.
                if let Some(inner) = value.get_mut("json") {
                    value = inner.take();
                }
                ensure!(
                    value.is_object() || value.is_boolean(),
                    "the `{key}` of {name:?} is not a schema"
                );
                tool.input = value;
                continue;
            }
            "outputSchema" | "output_schema" => {
                tool.output = Some(value);
                continue;
            }
            "title" | "description" | "icons" => key,
            "annotations" => {
                value
                    .as_object_mut()
                    .into_iter()
                    .for_each(|it| it.retain(|_, hint| !hint.is_null()));
                key
            }
            "_meta" | "meta" => "meta",
            "input_examples" if value.is_array() => {
                value = crate::json_schema::list(&value)
                    .iter()
                    .map(|it| json!({ "input": it }))
                    .collect();
                "examples"
            }
            _ => {
                warnings.add(
                    name,
                    format!("dropped the tool key {key:?}, which is not published"),
                );
                continue;
            }
        };
        tool.details.insert(spec_key.to_owned(), value);
    }
    details::drop_invalid(&mut tool.details, keys::TOOL, name, warnings);
    tool.details
        .retain(|_, value| *value != json!({}) && *value != json!([]));
    Ok(tool)
}
