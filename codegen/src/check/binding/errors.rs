//! Checks a binding's `errors`, and copies what the runtime needs of each declared error.

use toolspec_core::binding::{DeclaredError, Failure, Trigger};
use toolspec_core::template::Key;

use crate::check::template::Templates;
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::model::{self, Presence};
use crate::source::{Span, Spanned};
use crate::spec::{BindingSpec, UpstreamSpec};
use crate::wording::quoted;

/// `failure` is the binding's own, or else its service's.
pub(super) fn lower(
    templates: &mut Templates,
    binding: &BindingSpec,
    failure: Option<&Failure>,
) -> Vec<DeclaredError> {
    let model = &templates.draft.model;
    let has_messages = failure.is_some_and(|it| it.message.is_some());
    let mut errors = Vec::new();
    for (key, code) in &binding.response.errors {
        let trigger = trigger(key, &binding.upstream, has_messages);
        let trigger = trigger.map_err(|mistake| {
            // `failure` may be what the earlier mistake has hidden.
            (templates.diagnostics).extend((!binding.incomplete).then_some(mistake));
        });
        // An unknown code was reported with the owner's own `errors`.
        let (Ok(trigger), Some(error)) = (trigger, model.error(&code.value)) else {
            continue;
        };
        check_data(templates, error, code.span);
        let fields = model.error_fields(error).iter().map(|it| it.name.clone());
        errors.push(DeclaredError {
            trigger,
            code: error.code.clone(),
            message: error.message().to_owned(),
            retryable: error.retryable,
            data: error.data.is_some().then(|| fields.collect()),
        });
    }
    errors
}

/// What a key of `errors` stands for. A number that is no status can be a failure's message.
fn trigger(
    key: &Spanned<String>,
    upstream: &UpstreamSpec,
    has_messages: bool,
) -> Result<Trigger, Diagnostic> {
    let error = |message| Diagnostic::error(codes::INVALID_VALUE, key.span, message);
    let failing = |status: &i32| match upstream {
        UpstreamSpec::Http(_) => (300..600).contains(status),
        UpstreamSpec::Command(command) => !command.success.contains(status),
    };
    match key.value.parse::<i32>().ok() {
        Some(status) if failing(&status) => Ok(Trigger::Status(status)),
        _ if has_messages => Ok(Trigger::Message(key.value.clone())),
        Some(status) => Err(error(format!("{status} is not a status that fails")).help(
            match upstream {
                UpstreamSpec::Http(_) => {
                    "use one from 300 to 599, or test the answer with `failure`"
                }
                UpstreamSpec::Command(_) => "remove it from here or from `success`",
            },
        )),
        None => Err(
            error(format!("{} is not a status", quoted(&key.value))).help(
                "write each status by itself, as in `404`; to match an upstream's message, \
             say where that is: `failure: { unless: $.ok, message: $.error }`",
            ),
        ),
    }
}

/// Reports each field of an error's `data` that the argument of its name cannot fill.
fn check_data(templates: &mut Templates, error: &model::DeclaredError, span: Span) {
    let Some(data) = error
        .data
        .as_ref()
        .map(|it| templates.type_set(it.definition))
    else {
        return;
    };
    if data.is_broken || templates.input().is_none_or(|it| it.is_broken) {
        return;
    }
    for field in templates.draft.model.error_fields(error) {
        let path = [Key::Name(field.name.clone())];
        let Some((wanted, _)) = data.step(&path[0]).filter(|it| !it.0.is_broken) else {
            continue;
        };
        let is_required = field.presence == Presence::Required;
        let problem = match templates.input().and_then(|it| it.step(&path[0])) {
            Some((given, _)) if given.is_broken => continue,
            Some((given, _)) if !given.json_types().overlaps(wanted.json_types()) => {
                "has another type"
            }
            Some((_, false)) if is_required => "is optional",
            None if is_required => "does not exist",
            _ => continue,
        };
        let message = format!(
            "the `data` of {} takes {} from the argument of that name, which {problem}",
            quoted(&error.code),
            quoted(&field.name),
        );
        templates.report(
            Diagnostic::error(codes::INVALID_VALUE, span, message)
                .related(field.ty.span, "the field of `data`")
                .help("give the two one name and type, or make the field of `data` optional"),
        );
    }
}
