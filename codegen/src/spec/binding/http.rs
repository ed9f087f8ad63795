//! `http`.

use toolspec_core::binding::{PathPiece, Style};

use super::parameters::{Location, ParameterSpec};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::source::Spanned;
use crate::spec::reader::{Reader, Section};
use crate::spec::template::{TemplateSpec, is_operator};
use crate::spec::{keys, placeholder};
use crate::wording::{listed, quoted};
use crate::yaml::{Entry, Expect, Node};

#[derive(Debug)]
pub(crate) struct HttpSpec {
    pub service: Option<Spanned<String>>,
    pub method: &'static str,
    pub path: TemplateSpec<Vec<PathPiece>>,
    pub query: Vec<ParameterSpec>,
    pub headers: Vec<ParameterSpec>,
    pub cookies: Vec<ParameterSpec>,
    pub encoding: Encoding,
    pub body: Option<BodySpec>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Encoding {
    Json,
    Form,
    Multipart,
    Text,
    Binary,
}

#[derive(Debug)]
pub(crate) enum BodySpec {
    /// For `json`, `text` and `binary`.
    Value(TemplateSpec),
    /// For `form` and `multipart`.
    Fields(Vec<ParameterSpec>),
}

impl Reader<'_> {
    /// The request, and the map that has its other keys.
    pub(super) fn http<'n>(&mut self, entry: &'n Entry) -> Option<(HttpSpec, Section<'n>)> {
        let (section, method, path) = if entry.value.entries().is_some() {
            let section = self.section(&entry.value, keys::HTTP);
            let method = self.required(&section, "method", entry.span);
            let method = method.and_then(|it| self.word(it, keys::METHODS));
            let path = self.required(&section, "path", entry.span);
            let path = path.and_then(|entry| match placeholder::unquoted(&entry.value) {
                Some(mistake) => self.ok(Err(mistake)),
                None => self.text(entry).map(|_| &entry.value),
            });
            (section, method, path.map(|it| self.path(it, 0)))
        } else {
            let (method, start) = self.request_line(&entry.value)?;
            let path = self.path(&entry.value, start);
            (Section::default(), Some(method), Some(path))
        };
        let encoding = section.filled("encoding");
        let encoding = match encoding.and_then(|it| self.word(it, keys::ENCODINGS)) {
            Some("form") => Encoding::Form,
            Some("multipart") => Encoding::Multipart,
            Some("text") => Encoding::Text,
            Some("binary") => Encoding::Binary,
            _ => Encoding::Json,
        };
        let http = HttpSpec {
            service: self.optional_text(&section, "service"),
            query: self.parameters(&section, Location::Query),
            headers: self.parameters(&section, Location::Header),
            cookies: self.parameters(&section, Location::Cookie),
            encoding,
            body: self.body(&section, encoding),
            method: method?,
            path: path?,
        };
        Some((http, section))
    }

    /// The method of `METHOD /path`, and where its path starts.
    fn request_line(&mut self, node: &Node) -> Option<(&'static str, usize)> {
        let text = node.text().unwrap_or_default();
        let Some((word, path)) = text.split_once(' ').filter(|it| !it.0.starts_with('/')) else {
            let help = match text.starts_with('/') {
                true => format!("write {}", quoted(&format!("http: GET {text}"))),
                false => "for example, `http: GET /tickets/{id}`".to_owned(),
            };
            self.report(
                node.mismatch("`http`", "a method and a path, or a map")
                    .help(help),
            );
            return None;
        };
        let Some(method) = keys::METHODS.iter().find(|it| **it == word) else {
            let message = format!("{} is not an HTTP method", quoted(word));
            let error =
                Diagnostic::error(codes::INVALID_VALUE, node.span_of(0..word.len()), message);
            self.report(error.help(
                match toolspec_core::nearest(word, keys::METHODS.iter().copied()) {
                    Some(meant) => format!("write `{meant}`"),
                    None => format!("the methods are {}", listed(keys::METHODS.iter().copied())),
                },
            ));
            return None;
        };
        Some((method, text.len() - path.trim_start().len()))
    }

    /// The path that is the text of `node` from the byte `start` on.
    fn path(&mut self, node: &Node, start: usize) -> TemplateSpec<Vec<PathPiece>> {
        let text = &node.text().unwrap_or_default()[start..];
        let path = self.uri_template(node, start);
        let has = |wanted: fn(char) -> bool| {
            (path.value.iter()).any(|it| matches!(it, PathPiece::Text(it) if it.contains(wanted)))
        };
        let (problem, help) = if text.starts_with("http://") || text.starts_with("https://") {
            (
                "this is a whole URL, and a path starts with `/`",
                "put the host in a service: `services: { api: { url: .. } }`".to_owned(),
            )
        } else if !text.starts_with('/') {
            let fix = format!("write {}", quoted(&format!("/{text}")));
            ("a path starts with `/`", fix)
        } else if has(|it| it == '?') {
            (
                "a path cannot hold a query",
                "write `http` as a map, with `query: { name: VALUE }`; \
                 GET sends an argument that no template names by itself"
                    .to_owned(),
            )
        } else if has(|it| it == '#' || it == '\\' || it.is_control()) {
            (
                "a path cannot hold `#`, `\\` or a control character",
                "remove it, or percent-encode it as in `%23`".to_owned(),
            )
        } else if text.split('/').any(|it| it == "." || it == "..") {
            (
                "a path cannot have the segment `.` or `..`",
                "shorten the service's `url`, or declare a second service".to_owned(),
            )
        } else {
            return path;
        };
        let span = node.span_of(start..start + text.len());
        self.report(Diagnostic::error(codes::INVALID_VALUE, span, problem).help(help));
        path
    }

    fn body(&mut self, section: &Section, encoding: Encoding) -> Option<BodySpec> {
        let value = &section.filled("body")?.value;
        let location = match encoding {
            Encoding::Json => return Some(BodySpec::Value(self.template(value, Expect::Anything))),
            Encoding::Text | Encoding::Binary => {
                return Some(BodySpec::Value(self.text_template(value)));
            }
            Encoding::Form => Location::Form,
            Encoding::Multipart => Location::Multipart,
        };
        let has_fields = value.entries().is_some()
            && !is_operator(value)
            && placeholder::unquoted(value).is_none();
        Some(BodySpec::Fields(match has_fields {
            true => self.parameters(section, location),
            false => vec![ParameterSpec {
                name: None,
                value: self.spread(value),
                style: Style::Exploded,
                style_uses: Vec::new(),
            }],
        }))
    }
}
