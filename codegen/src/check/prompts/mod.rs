//! Checks prompts and resources, and takes them out of the model's tools, where every earlier pass
//! has treated them as tools.

mod content;
mod fields;
mod uris;

use self::content::Sources;
use super::template::Templates;
use super::{Draft, TypesOf};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::model::{Primitive, Prompt, Resource, Tool};
use crate::source::Spanned;
use crate::spec::{PrimitiveSpec, PromptSpec, ResourceSpec};
use crate::wording::quoted;
use toolspec_core::content::Message;

pub(super) fn check(draft: &mut Draft, types_of: &TypesOf) {
    let specs = std::mem::take(&mut draft.primitives);
    let (mut prompts, mut resources, mut mistakes) = (Vec::new(), Vec::new(), Vec::new());
    for (tool, spec) in draft.model.tools.iter().zip(&specs) {
        let sources = || Sources(Templates::new(draft, types_of, Some(tool.input.definition)));
        match spec {
            PrimitiveSpec::Tool => {}
            PrimitiveSpec::Prompt(spec) => {
                prompts.push(prompt(sources(), tool, spec, &mut mistakes))
            }
            PrimitiveSpec::Resource(spec) => {
                resources.extend(resource(sources(), tool, spec, &mut mistakes))
            }
        }
    }
    mistakes.extend(fields::stray_completions(draft));
    mistakes.extend(uris::repeated(&resources));
    let has_every_uri =
        |it: &PrimitiveSpec| !matches!(it, PrimitiveSpec::Resource(it) if it.uri.is_none());
    if specs.iter().all(has_every_uri) && !draft.bindings.has_unread_files {
        mistakes.extend(uris::unknown_embedded(draft, &prompts, &resources));
    }
    draft.diagnostics.extend(mistakes);
    draft
        .model
        .tools
        .retain(|it| it.primitive == Primitive::Tool);
    (draft.model.prompts, draft.model.resources) = (prompts, resources);
}

fn prompt(
    mut sources: Sources,
    tool: &Tool,
    spec: &PromptSpec,
    mistakes: &mut Vec<Diagnostic>,
) -> Prompt {
    let completions = fields::check(&mut sources.0, tool);
    let messages = spec.messages.as_ref().map(|messages| {
        let messages = messages.iter().map(|(role, source)| {
            let Spanned {
                value: content,
                span,
            } = sources.check(source, "a prompt");
            let value = Message {
                role: *role,
                content,
            };
            Spanned { value, span }
        });
        messages.collect::<Vec<_>>()
    });
    let named = sources.0.named();
    if messages.is_some()
        && !spec.incomplete
        && !sources.0.has_unknown_names
        && !sources.takes_rest()
    {
        let unused = fields::of(&sources.0)
            .into_iter()
            .filter(|it| !named.contains(&it.name));
        mistakes.extend(unused.map(|field| {
            let message = format!("no message uses the argument {}", quoted(&field.name));
            let fix = quoted(&format!("{{{}}}", field.name));
            Diagnostic::warning(codes::UNUSED_ARGUMENT, field.ty.span, message)
                .help(format!("put {fix} in one, or remove the field"))
        }));
    }
    let named = sources.finish(mistakes);
    Prompt {
        tool: Tool {
            // Cutting its text could drop whole messages.
            max_result_bytes: None,
            ..tool.clone()
        },
        messages,
        named,
        completions,
    }
}

fn resource(
    mut sources: Sources,
    tool: &Tool,
    spec: &ResourceSpec,
    mistakes: &mut Vec<Diagnostic>,
) -> Option<Resource> {
    let completions = fields::check(&mut sources.0, tool);
    let content = (spec.content.as_ref()).map(|it| sources.check(it, "a resource's text"));
    if let Some(content) = &content {
        mistakes.extend(content::breaks_output(sources.0.draft, tool, content));
    }
    if let Some(uri) = &spec.uri {
        mistakes.extend(uris::check_variables(&sources.0, uri));
    }
    let named = sources.finish(mistakes);
    let uri = spec.uri.as_ref()?;
    Some(Resource {
        tool: tool.clone(),
        uri: Spanned {
            value: uri.template.clone(),
            span: uri.span(),
        },
        mime_type: spec.mime_type.clone(),
        content,
        named,
        completions,
    })
}
