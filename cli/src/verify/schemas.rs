//! Compares the schemas that a server lists for a tool with those that its spec publishes.

use serde_json::{Value, json};
use toolspec_codegen::emit::tool_definition;
use toolspec_codegen::model::{Model, Primitive, Tool};

use super::finding::{Code, Finding, excerpt};
use crate::diff::values::{Difference, Effect, differences};
use crate::import;

const INPUT: &str = "inputSchema";
const OUTPUT: &str = "outputSchema";

/// `has_outputs` is whether the revision in use has `outputSchema`.
pub fn compare(model: &Model, tool: &Tool, listed: &Value, has_outputs: bool) -> Vec<Finding> {
    let published = tool_definition(model, tool);
    let finding = |code, message: String| Finding::new(code, Primitive::Tool, &tool.name, message);
    let mut findings = Vec::new();
    for key in [INPUT, OUTPUT] {
        match [&published[key], &listed[key]] {
            // A spec with no output promises nothing about results.
            [Value::Null, _] => {}
            [_, Value::Null] if key == OUTPUT && !has_outputs => {}
            [_, Value::Null] => {
                findings.push(finding(Code::SchemaDiffers, format!("lists no {key}")))
            }
            [ours, theirs] if ours == theirs => {}
            schemas => match schemas.map(as_input) {
                [Ok(ours), Ok(theirs)] => {
                    let found = differences([&ours, &theirs]).into_iter();
                    findings.extend(found.filter_map(|it| describe(tool, key, it)));
                }
                [_, Err(error)] => {
                    let message = format!(
                        "its {key} cannot be read: {}",
                        excerpt(&format!("{error:#}"))
                    );
                    findings.push(finding(Code::SchemaDiffers, message));
                }
                [Err(error), _] => {
                    let message =
                        format!("its {key} is not the spec's, and cannot be compared: {error:#}");
                    findings.push(finding(Code::SchemaUndecided, message));
                }
            },
        }
    }
    findings
}

/// A model with one tool, which accepts what `schema` does. An output is read as an input too, since
/// a reader of an output ignores keys that its schema may refuse.
fn as_input(schema: &Value) -> anyhow::Result<Model> {
    import::model_from_json(&json!([{ "name": "schema", INPUT: schema }]).to_string())
}

fn describe(tool: &Tool, key: &str, difference: Difference) -> Option<Finding> {
    let (code, verb, witness) = match difference.effect {
        Effect::Refuses(witness) => (Code::SchemaDiffers, "accepts less than the spec's", witness),
        Effect::Accepts(witness) => (Code::SchemaDiffers, "accepts more than the spec's", witness),
        Effect::Undecided => (Code::SchemaUndecided, "may differ from the spec's", None),
        Effect::Default if key == OUTPUT => return None,
        Effect::Default => (Code::DefaultDiffers, "differs from the spec's", None),
    };
    let Difference { path, message, .. } = difference;
    let mut message = format!("its {key} {verb} at {path}: {message}");
    let (arguments, result) = if key == INPUT {
        (witness, None)
    } else {
        (None, witness)
    };
    message.extend(result.map(|it| format!(", as {} shows", excerpt(&it.to_string()))));
    Some(Finding::new(code, Primitive::Tool, &tool.name, message).with(arguments))
}
