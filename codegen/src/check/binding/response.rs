//! Checks `parse` and `result` against the output, and gives headers their fields' types.

use std::collections::HashSet;

use toolspec_core::binding::{Parse, Part, Path, Response, Scalar, Selector};
use toolspec_core::template::{Key, Template};

use crate::check::template::Templates;
use crate::check::type_set::TypeSet;
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::json::JsonTypes;
use crate::model::DefinitionId;
use crate::source::{Span, Spanned};
use crate::spec::{BindingSpec, PartForm, PartSpec, TemplateSpec, UpstreamSpec};
use crate::wording::{listed, quoted};

pub(super) fn lower(
    templates: &mut Templates,
    binding: &BindingSpec,
    output: Option<DefinitionId>,
) -> Response {
    let spec = &binding.response;
    let parse = spec.parse.as_ref().map_or(Parse::Json, |it| it.value);
    let makes_list = |it: &&Spanned<Parse>| matches!(it.value, Parse::Jsonl | Parse::Lines);
    let needs_output = (spec.result.as_ref().map(|it| ("result", it.span))).or(spec
        .parse
        .as_ref()
        .filter(makes_list)
        .map(|it| ("parse", it.span)));
    if let (None, Some((key, span))) = (output, needs_output) {
        let message = format!("`{key}` makes a structured result, and there is no `output`");
        let error = Diagnostic::error(codes::MISPLACED_KEY, span, message);
        templates.report(
            error.help("declare the `output`, or remove this to return the answer as it is"),
        );
    }
    let output = output.map(|id| templates.type_set(id));
    if let (Some(output), None, Some(written)) = (&output, &spec.result, &spec.parse)
        && parse != Parse::Json
        && !output.is_broken
    {
        let fields = output.fields();
        let fix = format!(
            "result: {{ {}: $ }}",
            fields.first().map_or("items", |it| &it.name)
        );
        let message = "this gives a list or a text, and an output is an object";
        let error = Diagnostic::error(codes::INVALID_RESULT, written.span, message);
        templates.report(error.help(format!("put it in a field: {}", quoted(&fix))));
    }
    let mut parts = Parts {
        templates,
        is_http: matches!(binding.upstream, UpstreamSpec::Http(_)),
    };
    let root = match parse {
        Parse::Json => Root::Json,
        Parse::Jsonl => Root::JsonLines,
        Parse::Lines => Root::Lines,
        Parse::Text => Root::Text,
    };
    let result = spec
        .result
        .as_ref()
        .map(|it| parts.lower(&it.value, root, output));
    Response {
        parse,
        result: result.unwrap_or_default(),
        failure: spec.failure.clone(),
        errors: Vec::new(),
        keep: spec.keep,
    }
}

/// What is known of the value that `$` stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Root {
    Json,
    JsonLines,
    Lines,
    Text,
}

impl Root {
    /// What one step finds, if it can find anything.
    fn step(self, selector: &Selector) -> Option<Self> {
        match (self, selector) {
            (Self::Json, _) | (Self::JsonLines, Selector::Index(_) | Selector::All) => {
                Some(Self::Json)
            }
            (Self::Lines, Selector::Index(_) | Selector::All) => Some(Self::Text),
            (Self::JsonLines | Self::Lines, Selector::Name(_)) | (Self::Text, _) => None,
        }
    }

    fn json_types(self) -> JsonTypes {
        match self {
            Self::Json => JsonTypes::ALL,
            Self::JsonLines | Self::Lines => JsonTypes::ARRAY,
            Self::Text => JsonTypes::STRING,
        }
    }
}

struct Parts<'t, 'a> {
    templates: &'t mut Templates<'a>,
    is_http: bool,
}

impl<'a> Parts<'_, 'a> {
    /// `target` is the place in the output that the part fills, if that is known.
    fn lower(&mut self, spec: &PartSpec, root: Root, target: Option<TypeSet<'a>>) -> Part {
        let target = target.filter(|it| !it.is_broken);
        let (part, gives) = match &spec.form {
            PartForm::Broken => return Part::default(),
            PartForm::Path(path) => {
                let found = self.follow(root, path, spec.span).json_types();
                let is_list = path.contains(&Selector::All);
                (
                    Part::Path(path.clone()),
                    if is_list { JsonTypes::ARRAY } else { found },
                )
            }
            PartForm::Object(fields) => {
                let target = target
                    .as_ref()
                    .filter(|it| it.json_types().overlaps(JsonTypes::OBJECT));
                (
                    self.object(fields, spec.span, root, target),
                    JsonTypes::OBJECT,
                )
            }
            PartForm::Each {
                path,
                result,
                limit,
            } => {
                let found = self.follow(root, path, spec.span);
                let item = match path.contains(&Selector::All) {
                    true => found,
                    false => self.follow(found, &vec![Selector::All], spec.span),
                };
                let items = target.as_ref().map(TypeSet::items);
                let items = items.filter(|it| it.json_types() != JsonTypes::NONE);
                let result = result.as_ref().map(|it| self.lower(it, item, items));
                let each = Part::Each {
                    path: path.clone(),
                    result: Box::new(result.unwrap_or_default()),
                    limit: limit.as_ref().map(|it| self.limit(it)),
                };
                (each, JsonTypes::ARRAY)
            }
            PartForm::Header(name) => {
                let (name, (scalar, gives)) =
                    (name.clone(), self.scalar(spec.span, target.as_ref()));
                (Part::Header { name, scalar }, gives)
            }
            PartForm::Link { rel, param } => {
                let (scalar, gives) = self.scalar(spec.span, target.as_ref());
                let gives = if param.is_some() {
                    gives
                } else {
                    JsonTypes::STRING
                };
                let (rel, param) = (rel.clone(), param.clone());
                (Part::Link { rel, param, scalar }, gives)
            }
            PartForm::Template(template) => {
                let value = self.templates.check(template);
                let gives = self.templates.json_types_of(&value);
                (Part::Template(value), gives)
            }
        };
        let wanted = target.map_or(JsonTypes::ALL, |it| it.json_types());
        if gives != JsonTypes::NONE && !gives.overlaps(wanted) {
            self.templates.report(mismatch(spec, gives, wanted));
        }
        part
    }

    fn object(
        &mut self,
        fields: &[(Spanned<String>, PartSpec)],
        span: Span,
        root: Root,
        target: Option<&TypeSet<'a>>,
    ) -> Part {
        let declared = target.map(TypeSet::fields).unwrap_or_default();
        let names = || declared.iter().map(|it| it.name.as_str());
        let mut has_unknown = false;
        let mut parts = Vec::new();
        for (name, spec) in fields {
            let field = target.and_then(|it| {
                let field = it.step(&Key::Name(name.value.clone()));
                field.map(|it| it.0).or_else(|| it.other_values())
            });
            if target.is_some() && field.is_none() {
                has_unknown = true;
                let message = format!("the output has no field {} here", quoted(&name.value));
                let error = |message| Diagnostic::error(codes::INVALID_RESULT, name.span, message);
                let error = match self.templates.suggest(&name.value, names()) {
                    Some(meant) => error(format!("{message}, did you mean {}?", quoted(meant))),
                    None => error(message).help("add it to `output`, or remove it"),
                };
                self.templates.report(error);
            }
            parts.push((name.value.clone(), self.lower(spec, root, field)));
        }
        let written: HashSet<&str> = fields.iter().map(|it| it.0.value.as_str()).collect();
        let is_missing =
            |name: &&str| !written.contains(name) && target.is_some_and(|it| it.requires(name));
        let missing: Vec<&str> = names().filter(is_missing).take(10).collect();
        if let Some(first) = missing.first().filter(|_| !has_unknown) {
            let message = format!(
                "the output requires {}, which this leaves out",
                listed(missing.clone())
            );
            let fix = quoted(&format!("{first}: $.{first}"));
            let error = Diagnostic::error(codes::INVALID_RESULT, span, message);
            self.templates
                .report(error.help(format!("add {fix}, or make the field optional")));
        }
        Part::Object(parts)
    }

    /// What a path finds. One that can find nothing is reported.
    fn follow(&mut self, root: Root, path: &Path, span: Span) -> Root {
        path.iter().try_fold(root, Root::step).unwrap_or_else(|| {
            let (what, help) = match root {
                Root::Text => (
                    "a text",
                    "write `$` for the whole text, or choose another `parse`",
                ),
                _ => (
                    "a list of lines",
                    "write `$` for them all, or start with `$[0]` or `$[*]`",
                ),
            };
            let message = format!("`$` is {what} here, in which this finds nothing");
            (self.templates)
                .report(Diagnostic::error(codes::INVALID_RESULT, span, message).help(help));
            Root::Json
        })
    }

    fn limit(&mut self, limit: &TemplateSpec) -> Template {
        let value = self.templates.check(limit);
        let types = self.templates.json_types_of(&value);
        let is_count = match &value {
            Template::Literal(value) => value.is_u64() || value.is_null(),
            _ => types == JsonTypes::NONE || types.overlaps(JsonTypes::NUMBER),
        };
        if !is_count {
            let message = "`limit` must be a whole number, zero or more";
            let error = Diagnostic::error(codes::INVALID_RESULT, limit.span, message);
            let help = "write a number, or an integer argument such as `\"{limit}\"`";
            self.templates.report(error.help(help));
        }
        value
    }

    /// What a header's text is converted to for its field.
    fn scalar(&mut self, span: Span, target: Option<&TypeSet>) -> (Scalar, JsonTypes) {
        if !self.is_http {
            let message = "a program's output has no headers";
            let error = Diagnostic::error(codes::INVALID_RESULT, span, message);
            self.templates
                .report(error.help("use a path into what it prints, such as `$.total`"));
        }
        let wanted = target.map_or(JsonTypes::STRING, TypeSet::json_types);
        let conversions = [
            (Scalar::String, JsonTypes::STRING),
            (Scalar::Number, JsonTypes::NUMBER),
            (Scalar::Boolean, JsonTypes::BOOLEAN),
        ];
        let fitting = conversions.into_iter().find(|it| it.1.overlaps(wanted));
        fitting.unwrap_or(conversions[0])
    }
}

fn mismatch(spec: &PartSpec, gives: JsonTypes, wanted: JsonTypes) -> Diagnostic {
    let message = format!(
        "this gives `{}`, and the output has `{}` here",
        gives.name(),
        wanted.name(),
    );
    let help = match &spec.form {
        PartForm::Template(TemplateSpec {
            value: Template::Literal(value),
            ..
        }) if value.is_string() => {
            "a path starts with `$`, as in `$.data`; other text is a template"
        }
        _ if wanted == JsonTypes::OBJECT => "put it in a field, as in `{ items: .. }`",
        PartForm::Object(_) if wanted == JsonTypes::ARRAY => {
            "for a list of objects, write `{ each: $.items, result: { .. } }`"
        }
        _ => "change the field's type in `output`, or this part",
    };
    Diagnostic::error(codes::INVALID_RESULT, spec.span, message).help(help)
}
