//! Checks the URIs of resources, and those that prompts embed.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use toolspec_core::content::Source;
use toolspec_core::uri_template::ENV_PREFIX;
use toolspec_core::{from_text, nearest};

use super::fields;
use crate::check::Draft;
use crate::check::template::Templates;
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::model::{Prompt, Resource, Side};
use crate::source::Span;
use crate::spec::UriSpec;
use crate::wording::{printable, quoted};

/// The variables of a resource's URI must be the fields of its input.
pub(super) fn check_variables(templates: &Templates, uri: &UriSpec) -> Vec<Diagnostic> {
    if templates.input().is_none_or(|it| it.is_broken) {
        return Vec::new();
    }
    let fields = fields::of(templates);
    let names = || fields.iter().map(|it| it.name.as_str());
    let (mut seen, mut mistakes) = (HashSet::new(), Vec::new());
    for (name, span) in uri.variables() {
        let shown = quoted(name);
        if !seen.insert(name) {
            let error = Diagnostic::error(
                codes::INVALID_URI,
                span,
                format!("the URI has {shown} twice"),
            );
            mistakes.push(error.help("give each variable a field of its own"));
        } else if name.starts_with(ENV_PREFIX) {
            let message = format!("{shown} cannot stand in a resource's URI");
            let error = Diagnostic::error(codes::INVALID_PLACEHOLDER, span, message);
            mistakes
                .push(error.help("the URI is published as it is written, so write the value out"));
        } else if !names().any(|it| it == name) {
            let message = format!("the input has no field {shown}");
            let error = |message| Diagnostic::error(codes::UNKNOWN_PLACEHOLDER, span, message);
            mistakes.push(match templates.suggest(name, names()) {
                Some(meant) => error(format!("{message}, did you mean {}?", quoted(meant))),
                None => error(message).help(format!("add it: `input: {{ {name}: string }}`")),
            });
        }
    }
    if !mistakes.is_empty() {
        return mistakes;
    }
    let unreachable = fields.iter().filter(|it| !seen.contains(it.name.as_str()));
    let mistakes = unreachable.map(|field| {
        let name = &field.name;
        let fixes = [format!("/{{{name}}}"), format!("{{?{name}}}")].map(|it| quoted(&it));
        let message = format!("nothing can give {} a value", quoted(name));
        Diagnostic::error(codes::UNBOUND_FIELD, field.ty.span, message)
            .related(uri.span(), "this URI does not have it")
            .help(format!(
                "add {} to the URI, or remove the field",
                fixes.join(" or ")
            ))
    });
    mistakes.collect()
}

/// An error for each resource that an earlier one would always answer for.
pub(super) fn repeated(resources: &[Resource]) -> Vec<Diagnostic> {
    let mut first: HashMap<String, Span> = HashMap::new();
    let mistake = |Resource { uri, .. }: &Resource| {
        let first = *first.entry(uri.value.outline()).or_insert(uri.span);
        let message = format!(
            "two resources have the URI {}",
            quoted(&uri.value.to_string())
        );
        (first != uri.span).then(|| {
            Diagnostic::error(codes::DUPLICATE_DEFINITION, uri.span, message)
                .related(first, "this one matches the same URIs")
                .help("change the fixed text of one; the names of variables do not tell them apart")
        })
    };
    resources.iter().filter_map(mistake).collect()
}

/// An error for each embedded URI that no resource could answer.
pub(super) fn unknown_embedded(
    draft: &Draft,
    prompts: &[Prompt],
    resources: &[Resource],
) -> Vec<Diagnostic> {
    let listed = Vec::from_iter(resources.iter().map(|it| it.uri.value.to_string()));
    let messages = prompts.iter().flat_map(|it| it.messages.iter().flatten());
    let mistakes = messages.filter_map(|message| {
        let Source::Resource(uri) = &message.value.content else {
            return None;
        };
        let text = uri.to_string();
        let error = |text| Diagnostic::error(codes::UNKNOWN_RESOURCE, message.span, text);
        if uri.is_exact() && listed.contains(&text) {
            return None;
        }
        if uri.is_exact() {
            let found = (resources.iter()).find_map(|it| Some((it, it.uri.value.matches(&text)?)));
            if let Some((resource, variables)) = found {
                let problem = refusal(draft, resource, variables)?;
                return Some(
                    error(format!(
                        "the resource {} refuses this URI: {problem}",
                        quoted(&resource.tool.name)
                    ))
                    .related(resource.tool.input.span, "its input is declared here")
                    .help("give its variables values that the input accepts"),
                );
            }
        } else if resources
            .iter()
            .any(|it| uri.may_expand_to_match(&it.uri.value))
        {
            return None;
        }
        let unknown = format!("no resource has the URI {}", quoted(&text));
        let by_name = resources.iter().position(|it| it.tool.name == text);
        let meant = by_name.map(|at| listed[at].as_str());
        Some(
            match meant.or_else(|| nearest(&text, listed.iter().map(String::as_str))) {
                Some(meant) => error(format!("{unknown}, did you mean {}?", quoted(meant))),
                None => {
                    error(unknown).help("declare it under `resources`, or write `{ file: PATH }`")
                }
            },
        )
    });
    mistakes.collect()
}

/// What is wrong with these variables for the resource, if anything is.
fn refusal(
    draft: &Draft,
    resource: &Resource,
    mut variables: serde_json::Map<String, Value>,
) -> Option<String> {
    // The shapes can be relied on only when the types have no mistakes.
    let model = Some(&draft.model).filter(|_| !draft.has_errors())?;
    let input = &resource.tool.input;
    model
        .shape(input)
        .with(|shape| from_text(shape, &mut variables));
    let checked = model
        .shapes
        .check(input.definition.shape(), &variables.into(), Side::Input);
    let refusal = checked.err()?;
    let issue = refusal.issues().first()?;
    Some(printable(&format!("{}: {}", issue.path(), issue.message())))
}
