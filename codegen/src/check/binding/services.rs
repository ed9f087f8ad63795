//! Checks services, and finds the one that a request goes to.

use serde_json::Value;
use toolspec_core::binding::{Basic, ClientCredentials, Parameter, Service};
use toolspec_core::template::{Piece, Placeholder, Template};

use crate::check::template::Templates;
use crate::check::{Draft, TypesOf};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::source::{Span, Spanned};
use crate::spec::{ParameterSpec, ServiceSpec, TemplateSpec};
use crate::wording::{listed, quoted};

const PLACE: &str = "in a service";
const HELP: &str = "a service takes only variables, such as `{env.API_URL}`; \
    put what depends on a call in the tool's `http`";

pub(super) fn check(draft: &mut Draft, types_of: &TypesOf) {
    for spec in std::mem::take(&mut draft.bindings.services) {
        let mut templates = Templates::new(draft, types_of, None);
        let value = lower(&mut templates, &spec);
        let diagnostics = templates.diagnostics;
        draft.diagnostics.extend(diagnostics);
        let declared = (draft.model.services.len(), spec.failure);
        draft
            .bindings
            .declared_services
            .insert(spec.name.value, declared);
        let span = spec.name.span;
        draft.model.services.push(Spanned { value, span });
    }
    let templates = Templates::new(draft, types_of, None);
    let defaults = draft.bindings.file_services.values();
    let mistakes: Vec<_> = defaults.filter_map(|it| unknown(&templates, it)).collect();
    draft.diagnostics.extend(mistakes);
}

/// The service that a binding at `span` names, or else its file's, or else the only one.
pub(super) fn choose<'a>(
    templates: &mut Templates<'a>,
    named: Option<&Spanned<String>>,
    span: Span,
) -> Option<&'a Service> {
    let Draft {
        bindings, model, ..
    } = templates.draft;
    if let Some(name) = named.or(bindings.file_services.get(&span.file)) {
        let mistake = named.and_then(|it| unknown(templates, it));
        templates.diagnostics.extend(mistake);
        return Some(&model.services[bindings.declared_services.get(&name.value)?.0].value);
    }
    let (message, help) = match &model.services[..] {
        [only, ..] if bindings.declared_services.len() == 1 => return Some(&only.value),
        _ if bindings.has_unread_files => return None,
        [] => (
            "there is no service to send this request to",
            "declare one: `services: { api: { url: https://api.example.com } }`".to_owned(),
        ),
        [first, ..] => (
            "there are several services, and this request names none",
            format!(
                "write {} in `http`, or at the top of the file",
                quoted(&format!("service: {}", first.value.name)),
            ),
        ),
    };
    templates.report(Diagnostic::error(codes::UNKNOWN_SERVICE, span, message).help(help));
    None
}

fn unknown(templates: &Templates, name: &Spanned<String>) -> Option<Diagnostic> {
    let Draft {
        bindings, model, ..
    } = templates.draft;
    if bindings.has_unread_files || bindings.declared_services.contains_key(&name.value) {
        return None;
    }
    let names = || model.services.iter().map(|it| it.value.name.as_str());
    let message = format!("unknown service {}", quoted(&name.value));
    let error = |message| Diagnostic::error(codes::UNKNOWN_SERVICE, name.span, message);
    Some(match templates.suggest(&name.value, names()) {
        Some(meant) => error(format!("{message}, did you mean {}?", quoted(meant))),
        None if (1..10).contains(&model.services.len()) => error(message).help(format!(
            "declare it under `services`, or use {}",
            listed(names())
        )),
        None => error(message).help("declare it under `services`"),
    })
}

fn lower(templates: &mut Templates, spec: &ServiceSpec) -> Service {
    if let Some(url) = &spec.url {
        templates.diagnostics.extend(wrong_url(templates, url));
    }
    let [headers, query, cookies] = [&spec.headers, &spec.query, &spec.cookies].map(|written| {
        let parameter = |spec: &ParameterSpec| Parameter {
            name: spec.name.clone(),
            value: templates.check_fixed(&spec.value, PLACE, HELP),
            style: spec.style.clone(),
        };
        written.iter().map(parameter).collect()
    });
    let mut fixed = |template: &TemplateSpec| templates.check_fixed(template, PLACE, HELP);
    Service {
        name: spec.name.value.clone(),
        url: (spec.url.as_ref()).map_or(Template::Literal(Value::Null), &mut fixed),
        headers,
        query,
        cookies,
        basic: spec.basic.as_ref().map(|it| Basic {
            user: fixed(&it.user),
            password: fixed(&it.password),
        }),
        oauth: spec.oauth.as_ref().map(|it| ClientCredentials {
            token_url: fixed(&it.token_url),
            client_id: fixed(&it.client_id),
            client_secret: fixed(&it.client_secret),
            scopes: it.scopes.clone(),
        }),
    }
}

/// The mistake that a service's URL has whatever its variables are, or has with their defaults.
fn wrong_url(templates: &Templates, url: &TemplateSpec) -> Option<Diagnostic> {
    let default = |placeholder: &Placeholder| match placeholder {
        Placeholder::Env(name) => templates.variable(name)?.default.as_deref(),
        Placeholder::Argument(_) | Placeholder::Rest => None,
    };
    let pieces: Vec<Option<&str>> = match &url.value {
        Template::Literal(value) => vec![Some(value.as_str()?)],
        Template::Value(placeholder) => vec![default(placeholder)],
        Template::Text(pieces) => (pieces.iter())
            .map(|piece| match piece {
                Piece::Text(text) => Some(text.as_str()),
                Piece::Value(placeholder) => default(placeholder),
            })
            .collect(),
        _ => return None,
    };
    let start: String = pieces.iter().map_while(|it| *it).collect();
    let is_whole = pieces.iter().all(Option::is_some);
    let folded = start.to_ascii_lowercase();
    let could_be_absolute =
        ["http://", "https://"]
            .iter()
            .any(|scheme| match folded.strip_prefix(scheme) {
                Some(rest) => !(rest.starts_with('/') || (is_whole && rest.is_empty())),
                None => !is_whole && scheme.starts_with(&folded),
            });
    let (message, help) = if !could_be_absolute {
        (
            format!("{} is not an absolute URL", quoted(&start)),
            "start it with `https://` or `http://`, and then the host",
        )
    } else if pieces.iter().flatten().any(|it| it.contains(['?', '#'])) {
        (
            "a service's URL cannot have a query or a fragment".to_owned(),
            "write its parameters as `query: { name: VALUE }`",
        )
    } else {
        return None;
    };
    Some(Diagnostic::error(codes::INVALID_VALUE, url.span, message).help(help))
}
