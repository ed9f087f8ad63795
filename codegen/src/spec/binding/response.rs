//! `parse`, `result`, `failure`, `errors` and `keep`.

use toolspec_core::binding::{Failure, Keep, Parse, Path};

use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::source::{Span, Spanned};
use crate::spec::json_path::{self, PathError};
use crate::spec::reader::{Reader, Section};
use crate::spec::template::{TemplateSpec, is_operator};
use crate::spec::{keys, placeholder};
use crate::wording::quoted;
use crate::yaml::{Entry, Expect, Node};

#[derive(Debug)]
pub(crate) struct ResponseSpec {
    pub parse: Option<Spanned<Parse>>,
    /// With the span of its key.
    pub result: Option<Spanned<PartSpec>>,
    pub failure: Option<Failure>,
    /// Each status or message, and the code of its declared error.
    pub errors: Vec<(Spanned<String>, Spanned<String>)>,
    pub keep: Keep,
}

/// A part of `result`.
#[derive(Debug)]
pub(crate) struct PartSpec {
    pub span: Span,
    pub form: PartForm,
}

#[derive(Debug)]
pub(crate) enum PartForm {
    /// A mistake was reported.
    Broken,
    Path(Path),
    Object(Vec<(Spanned<String>, PartSpec)>),
    Each {
        path: Path,
        result: Option<Box<PartSpec>>,
        limit: Option<TemplateSpec>,
    },
    Header(String),
    Link {
        rel: String,
        param: Option<String>,
    },
    Template(TemplateSpec),
}

impl Reader<'_> {
    pub(super) fn response(&mut self, binding: &Section) -> ResponseSpec {
        let parse = binding.filled("parse").and_then(|entry| {
            let value = match self.word(entry, keys::PARSERS)? {
                "jsonl" => Parse::Jsonl,
                "lines" => Parse::Lines,
                "text" => Parse::Text,
                _ => Parse::Json,
            };
            let span = entry.span;
            Some(Spanned { value, span })
        });
        let result = binding.filled("result").map(|entry| Spanned {
            value: self.part(&entry.value),
            span: entry.span,
        });
        let keep = binding
            .filled("keep")
            .and_then(|it| self.word(it, keys::ENDS));
        ResponseSpec {
            parse,
            result,
            failure: binding.filled("failure").and_then(|it| self.failure(it)),
            errors: binding
                .filled("errors")
                .map_or_else(Vec::new, |it| self.error_codes(it)),
            keep: match keep {
                Some("end") => Keep::End,
                _ => Keep::Start,
            },
        }
    }

    fn error_codes(&mut self, entry: &Entry) -> Vec<(Spanned<String>, Spanned<String>)> {
        let Some(entries) = entry.value.entries() else {
            let error = entry.value.mismatch("a binding's `errors`", "a map");
            self.report(error.help("say when each is given, as in `{ 404: no_such_ticket }`"));
            return Vec::new();
        };
        let read = |entry: &Entry| {
            let (value, span) = (entry.key.to_string(), entry.span);
            Some((
                Spanned { value, span },
                self.text_at(&entry.value, "an error's code")?,
            ))
        };
        entries.iter().filter_map(read).collect()
    }

    pub(super) fn failure(&mut self, entry: &Entry) -> Option<Failure> {
        let section = self.section(&entry.value, keys::FAILURE);
        let message = section
            .filled("message")
            .and_then(|it| self.json_path(&it.value));
        let (test, unless) = match (section.get("if"), section.get("unless")) {
            (Some(test), None) => (test, false),
            (None, Some(test)) => (test, true),
            (None, None) if section.has_unknown_keys => return None,
            (None, None) => {
                let message = "`failure` needs `if` or `unless`";
                let error = Diagnostic::error(codes::MISSING_KEY, entry.span, message);
                self.report(error.help("write `if: $.errors` or `unless: $.ok`"));
                return None;
            }
            (Some(_), Some(unless)) => {
                let message = "`unless` cannot stand beside `if`";
                let error = Diagnostic::error(codes::MISPLACED_KEY, unless.span, message);
                self.report(error.help("keep one of them"));
                return None;
            }
        };
        Some(Failure {
            path: self.json_path(&test.value)?,
            unless,
            message,
        })
    }

    fn part(&mut self, node: &Node) -> PartSpec {
        PartSpec {
            span: node.span,
            form: self.part_form(node).unwrap_or(PartForm::Broken),
        }
    }

    fn part_form(&mut self, node: &Node) -> Option<PartForm> {
        if node.text().is_some_and(|it| it.starts_with('$')) {
            return self.json_path(node).map(PartForm::Path);
        }
        if node.items().is_some() {
            let error = node.mismatch("a part of `result`", "a path or a map");
            self.report(error.help("for a list, write `{ each: $.items, result: .. }`"));
            return None;
        }
        let is_template = is_operator(node) || placeholder::unquoted(node).is_some();
        let Some(entries) = node.entries().filter(|_| !is_template) else {
            return Some(PartForm::Template(self.template(node, Expect::Anything)));
        };
        // `{ link: $.url }` is an object with a field called `link`.
        let name_under = |keys: keys::Keys| {
            let name = node.entry(keys.known[0].name)?.value.text()?;
            let is_known = |entry: &Entry| keys.get(&entry.key).is_some();
            (entries.iter().all(is_known) && !name.starts_with('$') && !name.contains('{'))
                .then(|| name.to_owned())
        };
        if node.entry("each").is_some() {
            self.each_part(node)
        } else if let Some(name) = name_under(keys::HEADER) {
            let entry = &entries[0];
            let name = Some(name).filter(|it| keys::is_header_name(it));
            self.expect(entry, "the name of a header", name)
                .map(PartForm::Header)
        } else if let Some(rel) = name_under(keys::LINK) {
            let param = node.entry("param").and_then(|it| self.text(it));
            let param = param.map(|it| it.value);
            Some(PartForm::Link { rel, param })
        } else {
            let field = |entry: &Entry| {
                let (value, span) = (entry.key.to_string(), entry.span);
                (Spanned { value, span }, self.part(&entry.value))
            };
            Some(PartForm::Object(entries.iter().map(field).collect()))
        }
    }

    fn each_part(&mut self, node: &Node) -> Option<PartForm> {
        let section = self.section(node, keys::EACH);
        Some(PartForm::Each {
            result: section
                .filled("result")
                .map(|it| Box::new(self.part(&it.value))),
            limit: section
                .filled("limit")
                .map(|it| self.template(&it.value, Expect::Anything)),
            path: self.json_path(&section.get("each")?.value)?,
        })
    }

    fn json_path(&mut self, node: &Node) -> Option<Path> {
        let text = self.text_at(node, "a path")?.value;
        self.ok(json_path::parse(&text).map_err(|problem| {
            let rooted = format!("$.{}", text.trim_start_matches(['$', '.']));
            let help = match problem {
                PathError::Unsupported => {
                    "filters, slices and `..` are not supported; a handler can do what they do"
                        .to_owned()
                }
                PathError::Syntax if json_path::parse(&rooted).is_ok() => {
                    format!("write {}", quoted(&rooted))
                }
                PathError::Syntax => {
                    "a path is `$` and then any of `.name`, `['a b']`, `[0]` and `[*]`".to_owned()
                }
            };
            let message = format!("{} is not a path that a binding can follow", quoted(&text));
            Diagnostic::error(codes::INVALID_PATH, node.span, message).help(help)
        }))
    }
}
