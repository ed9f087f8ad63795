//! Names for definitions, from where they are in the document.

use std::path::Path;

use super::{Definition, Role};
use crate::import::names::Names;

/// Keys on the way to a schema that do not name it.
const STRUCTURAL: [&str; 9] = [
    "additionalProperties",
    "allOf",
    "anyOf",
    "content",
    "items",
    "oneOf",
    "parameters",
    "properties",
    "schema",
];

/// A name for each definition that is used. The document's own schemas have the first claim.
pub(super) fn assign(
    definitions: &[Definition],
    is_used: impl Fn(usize) -> bool,
    names: &mut Names,
) -> Vec<String> {
    let mut order: Vec<usize> = (0..definitions.len()).filter(|&at| is_used(at)).collect();
    order.sort_by_cached_key(|&at| {
        let Definition { node, role, .. } = &definitions[at];
        let rank = match role {
            Role::Whole => 0,
            Role::Tagged(..) => 1,
            Role::Base => 2,
            Role::Parameter => 3,
        };
        (rank, node.keys().len())
    });
    let mut assigned = vec![String::new(); definitions.len()];
    for at in order {
        let name = own_name(&definitions[at]);
        assigned[at] = match definitions[at].role {
            Role::Whole => names.claim_suffixed(&name, ""),
            Role::Tagged(..) => names.claim_suffixed(&name, "Variant"),
            Role::Base => names.claim_suffixed(&format!("{name} base"), ""),
            Role::Parameter => names.claim_suffixed(&name, "Parameter"),
        };
    }
    assigned
}

/// The last key on the way to it that its author chose, or the name of its file.
fn own_name(Definition { node, role, .. }: &Definition) -> String {
    let keys = node.keys();
    if let [_, .., section, name] | [section, name] = &keys[..]
        && ["schemas", "definitions", "$defs", "parameters"].contains(&section.as_str())
        && (*role != Role::Parameter || name.parse::<usize>().is_err())
    {
        return name.clone();
    }
    let is_name = |(at, key): &(usize, &String)| {
        let is_media_type = *at > 0 && keys[at - 1] == "content";
        !is_media_type && !STRUCTURAL.contains(&key.as_str()) && key.parse::<usize>().is_err()
    };
    match keys.iter().enumerate().rfind(is_name) {
        Some((0, file)) => Path::new(file)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into(),
        Some((_, key)) if key == "responses" => format!(
            "response {}",
            keys.iter()
                .rfind(|it| it.parse::<usize>().is_ok())
                .map_or("", String::as_str)
        ),
        Some((_, key)) => key.clone(),
        None => "value".to_owned(),
    }
}
