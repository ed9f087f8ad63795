//! Checks `x-mcp-header` by MCP's rules. A client must drop a tool that breaks one of them.

use std::collections::HashMap;

use serde_json::Value;

use super::{Draft, TypesOf};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::graph;
use crate::json::JsonTypes;
use crate::model::{DefinitionId, Kind, Type};
use crate::source::Span;
use crate::spec::keys;
use crate::wording::quoted;

const KEY: &str = "x-mcp-header";

pub(super) fn check(draft: &mut Draft, types_of: &TypesOf) {
    let definitions = &draft.model.definitions;
    let has_header = |ty: &Type| ty.docs.extensions.contains_key(KEY);
    let leads_to_header = graph::reaching(&graph::references(&draft.model), |node| {
        definitions[node].ty.descendants().any(has_header)
    });
    let inputs = draft.model.tools.iter().map(|tool| tool.input.definition);
    let mistakes: Vec<_> = inputs
        .flat_map(|id| check_input(draft, id, &leads_to_header, types_of))
        .collect();
    draft.diagnostics.extend(mistakes);
}

fn check_input(
    draft: &Draft,
    input: DefinitionId,
    leads_to_header: &[bool],
    types_of: &TypesOf,
) -> Vec<Diagnostic> {
    let mut mistakes = Vec::new();
    let mut names: HashMap<String, Span> = HashMap::new();
    // Two visits to a definition are enough to find that its headers are repeated.
    let mut visits: HashMap<Span, u8> = HashMap::new();
    // Each type, with whether only fields lead to it.
    let mut pending = vec![(&draft.model[input].ty, !draft.model[input].recursive)];
    while let Some((ty, is_direct)) = pending.pop() {
        let chain = || draft.model.chain(ty);
        let is_direct = is_direct
            && !chain()
                .filter_map(super::target)
                .any(|id| draft.model[id].recursive);
        let header = chain().find_map(|it| Some((it.docs.extensions.get(KEY)?, it.span)));
        if let Some((value, owner)) = header.filter(|_| !draft.is_broken(ty)) {
            let key = draft
                .written
                .get(&owner)
                .and_then(|it| it.node.as_ref()?.entry(KEY));
            let span = key.map_or(owner, |it| it.span);
            let error = |message| Diagnostic::error(codes::INVALID_HEADER, span, message);
            match header_name(value, types_of.get(ty), is_direct) {
                Err(rule) => mistakes.push(error(format!("`{KEY}` {rule}"))),
                Ok(name) => mistakes.extend(names.insert(name.to_ascii_lowercase(), ty.span).map(
                    |other| {
                        error(format!(
                            "one input has the header {} twice, ignoring case",
                            quoted(name)
                        ))
                        .related(other, "also used for this field")
                    },
                )),
            }
        }
        let resolved = draft.model.resolve(ty);
        let visit = visits.entry(resolved.span).or_default();
        if *visit < 2 && super::target(ty).is_none_or(|id| leads_to_header[id.0]) {
            *visit += 1;
            // A nullable object is published inside `anyOf`.
            let fields = match &resolved.kind {
                Kind::Object(object) if is_direct && !ty.nullable => object.fields.len(),
                _ => 0,
            };
            let children = resolved.children().into_iter().enumerate();
            pending.extend(children.rev().map(|(at, child)| (child, at < fields)));
        }
    }
    mistakes
}

/// The header's name, or the rule that is broken.
fn header_name(value: &Value, types: JsonTypes, is_direct: bool) -> Result<&str, &'static str> {
    let name = value.as_str().filter(|it| keys::is_header_name(it));
    if ![JsonTypes::STRING, JsonTypes::INTEGER, JsonTypes::BOOLEAN].contains(&types) {
        Err("can stand only on a string, an integer or a boolean that is never null")
    } else if !is_direct {
        Err("cannot stand inside an array, a map, a union, or a nullable or recursive object")
    } else {
        name.ok_or("must be the name of an HTTP header, such as `Region`")
    }
}
