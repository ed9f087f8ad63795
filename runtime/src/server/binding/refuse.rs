//! Refuses values that a request or a command line cannot carry, at the argument that gave them.

use serde_json::Value;
use toolspec_core::template::{Placeholder, Scope, Template};
use toolspec_core::{Step, json_path};

use crate::refusal::Refusal;
use crate::server::env::EnvError;
use crate::server::error::ToolError;

/// A call cannot be made until the server's variables are put right.
pub fn misconfigured(error: EnvError) -> ToolError {
    ToolError::new(
        "not_configured",
        format!("The server is not set up: {error}"),
    )
}

/// For what evaluating a template refuses.
pub fn refused(refusal: toolspec_core::Refusal) -> ToolError {
    ToolError::refused(Refusal::new(refusal))
}

/// Refuses the value that is `inside` that of `placeholder`. `why` follows the value's name.
pub fn value(placeholder: &Placeholder, inside: &[Step], why: &str) -> ToolError {
    match placeholder {
        Placeholder::Env(name) => misconfigured(EnvError(format!("the variable {name} {why}"))),
        _ => {
            let steps = [&placeholder.steps().unwrap_or_default(), inside].concat();
            ToolError::invalid_argument(&json_path(&steps), why)
        }
    }
}

/// Refuses the first text that `is_bad` among the arguments that `template` names.
pub fn bad_text(
    template: &Template,
    scope: &Scope<'_>,
    is_bad: fn(&str) -> bool,
    why: &str,
) -> Result<(), ToolError> {
    for placeholder in template.placeholders() {
        if !matches!(placeholder, Placeholder::Env(_))
            && let Some(mut inside) = scope.value(placeholder).and_then(|it| find(&it, is_bad))
        {
            inside.reverse();
            return Err(value(placeholder, &inside, why));
        }
    }
    Ok(())
}

/// The steps to the first key or string that `is_bad`, last first.
fn find(value: &Value, is_bad: fn(&str) -> bool) -> Option<Vec<Step>> {
    let (mut steps, step) = match value {
        Value::String(text) => return is_bad(text).then(Vec::new),
        Value::Array(items) => (items.iter().enumerate())
            .find_map(|(index, item)| Some((find(item, is_bad)?, Step::Index(index))))?,
        Value::Object(entries) => entries.iter().find_map(|(key, value)| {
            let steps = is_bad(key).then(Vec::new).or_else(|| find(value, is_bad))?;
            Some((steps, Step::Key(key.clone())))
        })?,
        _ => return None,
    };
    steps.push(step);
    Some(steps)
}
