//! Gives inputs and outputs their own views of the definitions, and names those: `X`, and `XInput`
//! where the two sides differ.

use std::collections::HashSet;

use serde_json::Value;

pub use super::view::View;
use super::{Definition, Schemas, type_names};
use crate::import::names::Names;
use crate::import::schema::redirect;
use crate::json_schema::{Keywords, descendants, reference, referenced};

/// The definitions of both sides, by name.
pub struct Sides {
    pub bodies: Keywords,
    /// The names of those that inputs use.
    pub in_inputs: HashSet<String>,
}

/// One side's view of each definition that it reaches.
type Views = Vec<Option<Value>>;

/// Rewrites the schemas of the inputs and the outputs to refer to the named definitions.
pub fn split(
    schemas: Schemas,
    mut inputs: Vec<&mut Value>,
    mut outputs: Vec<&mut Value>,
    output_view: View,
    names: &mut Names,
) -> Sides {
    let definitions = schemas.finish();
    let in_inputs = views(View::Input, &mut inputs, &definitions);
    let mut in_outputs = views(output_view, &mut outputs, &definitions);
    let differs = differences(&in_inputs, &in_outputs, output_view);

    let is_used = |at: usize| in_inputs[at].is_some() || in_outputs[at].is_some();
    let output_names = type_names::assign(&definitions, is_used, names);
    let input_name = |(at, name): (usize, &String)| match differs[at] {
        true => names.claim_suffixed(&format!("{name}Input"), ""),
        false => name.clone(),
    };
    let input_names: Vec<String> = output_names.iter().enumerate().map(input_name).collect();
    for at in (0..definitions.len()).filter(|&at| in_inputs[at].is_some() && !differs[at]) {
        in_outputs[at] = None;
    }

    let mut bodies = rename(in_inputs, inputs, &input_names);
    let in_inputs = bodies.keys().cloned().collect();
    bodies.extend(rename(in_outputs, outputs, &output_names));
    Sides { bodies, in_inputs }
}

fn views(view: View, roots: &mut [&mut Value], definitions: &[Definition]) -> Views {
    let mut views = vec![None; definitions.len()];
    let mut pending = Vec::new();
    for root in roots {
        view.apply(root, definitions);
        pending.extend(references(root));
    }
    while let Some(at) = pending.pop() {
        if views[at].is_none() {
            let mut body = definitions[at].body.clone();
            view.apply(&mut body, definitions);
            pending.extend(references(&body));
            views[at] = Some(body);
        }
    }
    views
}

fn references(schema: &Value) -> impl Iterator<Item = usize> {
    descendants(schema).filter_map(|it| referenced(it)?.parse().ok())
}

/// For each definition, whether both sides use it and need different types for it.
fn differences(inputs: &Views, outputs: &Views, output_view: View) -> Vec<bool> {
    let mut holders = vec![Vec::new(); inputs.len()];
    let mut pending = Vec::new();
    for (at, views) in inputs.iter().zip(outputs).enumerate() {
        let (Some(input), Some(output)) = views else {
            continue;
        };
        references(input).for_each(|target| holders[target].push(at));
        if input != output || output_view == View::LenientOutput && will_loosen(output) {
            pending.push(at);
        }
    }
    let mut differs = vec![false; inputs.len()];
    while let Some(at) = pending.pop() {
        if !std::mem::replace(&mut differs[at], true) {
            pending.extend(&holders[at]);
        }
    }
    differs
}

/// Whether the schema has fields, values or members, which a lenient output goes on to change.
fn will_loosen(schema: &Value) -> bool {
    let keywords = [
        "properties",
        "additionalProperties",
        "required",
        "enum",
        "const",
        "allOf",
        "prefixItems",
    ];
    descendants(schema).any(|it| {
        keywords.iter().any(|key| it.get(key).is_some())
            || it["anyOf"]
                .as_array()
                .is_some_and(|it| it.iter().any(|member| member["type"] == "object"))
    })
}

fn rename(views: Views, roots: Vec<&mut Value>, names: &[String]) -> Keywords {
    let mut by_name = |at: usize| reference(&names[at]);
    roots.into_iter().for_each(|it| redirect(it, &mut by_name));
    let named = views.into_iter().zip(names).filter_map(|(body, name)| {
        let mut body = body?;
        redirect(&mut body, &mut by_name);
        Some((name.clone(), body))
    });
    named.collect()
}
