//! Checks a request, and puts the arguments that it does not name in its query or its body.

use std::collections::HashSet;

use toolspec_core::binding::{Body, Http, Parameter, PathPiece, Style};
use toolspec_core::template::{Key, Placeholder, Template};

use super::services;
use super::unbound::{Leftover, goes_nowhere};
use crate::check::template::{Templates, path_text};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::json::JsonTypes;
use crate::spec::{BindingSpec, BodySpec, Encoding, HttpSpec, ParameterSpec, TemplateSpec};
use crate::wording::quoted;

/// The methods whose unnamed arguments go in the query.
const QUERY_METHODS: [&str; 3] = ["GET", "HEAD", "DELETE"];

/// The request, and the top-level arguments that it names.
pub(super) fn lower(
    templates: &mut Templates,
    spec: &HttpSpec,
    binding: &BindingSpec,
) -> (Http, Vec<String>) {
    let service = services::choose(templates, spec.service.as_ref(), binding.span);
    let mut http = Http {
        service: service.map(|it| it.name.clone()).unwrap_or_default(),
        method: spec.method.to_owned(),
        path: templates.check(&spec.path),
        query: parameters(templates, &spec.query),
        headers: parameters(templates, &spec.headers),
        cookies: parameters(templates, &spec.cookies),
        body: spec
            .body
            .as_ref()
            .map(|it| body(templates, it, spec.encoding)),
    };
    let mut named = templates.named();
    let left = Leftover::find(templates, binding);
    report_foreign_placeholders(templates, &left, &spec.path);
    match spec.encoding {
        _ if left.is_empty() => {}
        _ if QUERY_METHODS.contains(&spec.method) => {
            let shared = service.map_or(&[][..], |it| &it.query);
            report_taken_names(templates, &left, [shared, &http.query], binding);
            http.query.extend(unnamed_parameters(&left, &mut named));
        }
        _ if http.body.is_some() => left.report(templates, binding, |placeholder| {
            format!("a written `body` is the whole body, so put {placeholder} in it or in `query`")
        }),
        Encoding::Json => http.body = Some(Body::Json(Template::Value(Placeholder::Rest))),
        Encoding::Form => http.body = Some(Body::Form(unnamed_parameters(&left, &mut named))),
        Encoding::Multipart => {
            http.body = Some(Body::Multipart(unnamed_parameters(&left, &mut named)));
        }
        Encoding::Text | Encoding::Binary => left.report(templates, binding, |placeholder| {
            format!("this encoding has no fields, so make {placeholder} the `body`, or put it in `query`")
        }),
    }
    (http, named)
}

fn parameters(templates: &mut Templates, written: &[ParameterSpec]) -> Vec<Parameter> {
    let parameter = |spec: &ParameterSpec| {
        let value = templates.check(&spec.value);
        templates.check_uses(&spec.style_uses);
        if matches!(spec.style, Style::Part { base64: true, .. }) {
            require_base64(templates, &spec.value, JsonTypes::STRING | JsonTypes::ARRAY);
        }
        Parameter {
            name: spec.name.clone(),
            value,
            style: spec.style.clone(),
        }
    };
    written.iter().map(parameter).collect()
}

fn body(templates: &mut Templates, spec: &BodySpec, encoding: Encoding) -> Body {
    match (spec, encoding) {
        (BodySpec::Fields(fields), Encoding::Form) => Body::Form(parameters(templates, fields)),
        (BodySpec::Fields(fields), _) => Body::Multipart(parameters(templates, fields)),
        (BodySpec::Value(value), Encoding::Text) => Body::Text(templates.check(value)),
        (BodySpec::Value(value), Encoding::Binary) => {
            require_base64(templates, value, JsonTypes::STRING);
            Body::Binary(templates.check(value))
        }
        (BodySpec::Value(value), _) => Body::Json(templates.check(value)),
    }
}

/// Reports a value that is to be decoded, and has none of the `allowed` types.
fn require_base64(templates: &mut Templates, value: &TemplateSpec, allowed: JsonTypes) {
    let types = templates.json_types_of(&value.value);
    if types != JsonTypes::NONE && !types.overlaps(allowed) {
        let message = "this value is decoded as base64, so it must be a string";
        let error = Diagnostic::error(codes::INVALID_PLACEHOLDER, value.span, message);
        templates.report(error.help("give its argument the type `string`"));
    }
}

/// A parameter for each field that is left, which joins `named`, and one for an open input's keys.
fn unnamed_parameters(left: &Leftover, named: &mut Vec<String>) -> Vec<Parameter> {
    let names = left.fields.iter().map(|it| it.name.clone());
    named.extend(names.clone());
    let fields = names.map(|name| {
        (
            Some(name.clone()),
            Placeholder::Argument(vec![Key::Name(name)]),
        )
    });
    let parameter = |(name, placeholder)| Parameter {
        name,
        value: Template::Value(placeholder),
        style: Style::Exploded,
    };
    let others = left.is_open.then_some((None, Placeholder::Rest));
    fields.chain(others).map(parameter).collect()
}

/// Reports a segment such as `:id`, which would be sent as it is while `id` went elsewhere.
fn report_foreign_placeholders(
    templates: &mut Templates,
    left: &Leftover,
    path: &TemplateSpec<Vec<PathPiece>>,
) {
    let unnamed: HashSet<&str> = left.fields.iter().map(|it| &*it.name).collect();
    let texts = path.value.iter().filter_map(|piece| match piece {
        PathPiece::Text(text) => Some(text),
        PathPiece::Value { .. } => None,
    });
    for segment in texts.flat_map(|it| it.split('/').skip(1)) {
        let name = segment
            .strip_prefix([':', '$', '{', '<'])
            .unwrap_or_default();
        let name = name.trim_end_matches(['}', '>']);
        if !name.is_empty() && unnamed.contains(name) {
            let message = format!("the path would be sent with the text {}", quoted(segment));
            let fix = quoted(&format!("{{{}}}", path_text(&[Key::Name(name.to_owned())])));
            let error = Diagnostic::error(codes::INVALID_PLACEHOLDER, path.span, message);
            templates.report(error.help(format!("for the argument, write {fix}")));
        }
    }
}

/// Reports the fields that cannot go in the query, because the service or the binding sets their names.
fn report_taken_names(
    templates: &mut Templates,
    left: &Leftover,
    queries: [&[Parameter]; 2],
    binding: &BindingSpec,
) {
    let taken = queries.into_iter().flatten();
    let taken: HashSet<&str> = taken.filter_map(|it| it.name.as_deref()).collect();
    for field in left.fields.iter().filter(|it| taken.contains(&*it.name)) {
        let path = [Key::Name(field.name.clone())];
        let fix = format!("query: {{ {}: \"{{{}}}\" }}", field.name, path_text(&path));
        templates.report(goes_nowhere(&path, field, binding).help(format!(
            "the query already has this name; to let the caller set it, write {}",
            quoted(&fix),
        )));
    }
}
