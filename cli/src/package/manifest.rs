//! A bundle's `manifest.json`, in version 0.3 of that format.

use serde_json::{Map, Value, json};
use toolspec_codegen::emit::tool_definition;
use toolspec_codegen::model::{Model, Tool, Variable};

use super::program::Program;
use super::{Identity, is_required, shown_default};

pub fn new(
    model: &Model,
    identity: &Identity,
    author: &str,
    program: &Program,
    arguments: &[&str],
) -> Value {
    let by_variable = |value: fn(&Variable) -> Value| -> Map<String, Value> {
        let entries = model.env.iter().map(|it| (it.name.clone(), value(it)));
        entries.collect()
    };
    let tools: Value = model.public_tools().map(|it| tool(model, it)).collect();
    let mut manifest = json!({
        "manifest_version": "0.3",
        "name": identity.name,
        "display_name": model.server.title.as_ref().unwrap_or(&model.server.name),
        "version": identity.version,
        "description": identity.description,
        "author": { "name": author },
        "server": {
            "type": "binary",
            "entry_point": program.entry_point,
            "mcp_config": {
                "command": format!("${{__dirname}}/{}", program.entry_point),
                "args": arguments,
                "env": by_variable(|it| format!("${{user_config.{}}}", it.name).into()),
            },
        },
        "user_config": by_variable(setting),
        "tools": tools,
        // A prompt that a manifest lists must be one text, and ours are messages.
        "prompts_generated": !model.prompts.is_empty(),
    });
    if let Some(platform) = program.platform {
        manifest["compatibility"] = json!({ "platforms": [platform] });
    }
    manifest
}

fn tool(model: &Model, tool: &Tool) -> Value {
    let mut entry = json!({ "name": tool.name });
    if let Some(description) = tool_definition(model, tool).get("description") {
        entry["description"] = description.clone();
    }
    entry
}

fn setting(variable: &Variable) -> Value {
    let mut setting = json!({
        "type": "string",
        "title": variable.name,
        "description": variable.description.as_deref().unwrap_or_default().trim(),
        "required": is_required(variable),
        "sensitive": variable.secret,
    });
    // With no value and no default, a host passes the placeholder itself. To a server, empty is unset.
    if !is_required(variable) {
        setting["default"] = shown_default(variable).unwrap_or_default().into();
    }
    setting
}
