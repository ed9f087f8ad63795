//! Query parameters, headers, cookies and the fields of a form.

use std::collections::HashMap;

use toolspec_core::binding::Style;
use toolspec_core::template::{Piece, Template};

use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::spec::reader::{Reader, Section};
use crate::spec::template::{SPREAD, TemplateSpec, Use};
use crate::spec::{keys, placeholder};
use crate::wording::quoted;
use crate::yaml::{Entry, Expect};

/// The headers that say where a request goes and where its body ends.
const RESERVED_HEADERS: [&str; 8] = [
    "host",
    "connection",
    "content-length",
    "keep-alive",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

#[derive(Debug)]
pub(crate) struct ParameterSpec {
    /// `None` for `...`.
    pub name: Option<String>,
    pub value: TemplateSpec,
    pub style: Style,
    /// The placeholders of a part's `filename` and `contentType`.
    pub style_uses: Vec<Use>,
}

/// Where in a request a parameter goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Location {
    Query,
    Header,
    Cookie,
    Form,
    Multipart,
}

impl Location {
    fn key(self) -> &'static str {
        match self {
            Self::Query => "query",
            Self::Header => "headers",
            Self::Cookie => "cookies",
            Self::Form | Self::Multipart => "body",
        }
    }

    /// The values of `style`. The first is the default.
    fn styles(self) -> &'static [&'static str] {
        match self {
            Self::Header => &["simple", "json"],
            _ => &[
                "form",
                "spaceDelimited",
                "pipeDelimited",
                "deepObject",
                "json",
            ],
        }
    }
}

impl Reader<'_> {
    /// The parameters under the key that `location` has.
    pub(super) fn parameters(&mut self, owner: &Section, location: Location) -> Vec<ParameterSpec> {
        let Some(Entry { key, value, .. }) = owner.filled(location.key()) else {
            return Vec::new();
        };
        if let Some(mistake) = placeholder::unquoted(value) {
            self.report(mistake);
            return Vec::new();
        }
        let Some(entries) = value.entries() else {
            let help = match location {
                Location::Query => "write `{ name: \"{name}\" }`, or `{ ...: \"{filter}\" }`",
                _ => "write `{ Name: \"{name}\" }`",
            };
            self.report(value.mismatch(&quoted(key), "a map").help(help));
            return Vec::new();
        };
        if matches!(location, Location::Header | Location::Cookie) {
            self.header_names(entries, location);
        }
        entries
            .iter()
            .map(|it| self.parameter(it, location))
            .collect()
    }

    fn parameter(&mut self, entry: &Entry, location: Location) -> ParameterSpec {
        let is_long =
            entry.value.entry("value").is_some() && placeholder::unquoted(&entry.value).is_none();
        let section = match is_long {
            true => self.section(&entry.value, keys::PARAMETER),
            false => Section::default(),
        };
        let mut style_uses = Vec::new();
        let style = match self.part_style(&section, location, &mut style_uses) {
            Some(style) => style,
            None => self.style(&section, location),
        };
        let node = section.get("value").map_or(&entry.value, |it| &it.value);
        let value = match (&*entry.key, &style) {
            (SPREAD, _) => self.spread(node),
            (_, Style::Json) => self.template(node, Expect::Anything),
            _ => self.template(node, Expect::Text),
        };
        if location == Location::Header && has_control_character(&value.value) {
            let message = "a header cannot hold a line break or another control character";
            let error = Diagnostic::error(codes::INVALID_HEADER, node.span, message);
            self.report(error.help("write it on one line, or after `>-`"));
        }
        ParameterSpec {
            name: (&*entry.key != SPREAD).then(|| entry.key.to_string()),
            value,
            style,
            style_uses,
        }
    }

    fn style(&mut self, section: &Section, location: Location) -> Style {
        let styles = location.styles();
        let name = section.filled("style").and_then(|it| self.word(it, styles));
        let name = name.unwrap_or(styles[0]);
        let explode = section.filled("explode").and_then(|it| self.boolean(it));
        match (name, explode.unwrap_or(name == "form")) {
            ("json", _) => Style::Json,
            ("deepObject", _) => Style::DeepObject,
            (_, true) => Style::Exploded,
            ("spaceDelimited", false) => Style::Delimited(' '),
            ("pipeDelimited", false) => Style::Delimited('|'),
            (_, false) => Style::Delimited(','),
        }
    }

    /// The style of a part of `multipart` that has headers of its own.
    fn part_style(
        &mut self,
        section: &Section,
        location: Location,
        uses: &mut Vec<Use>,
    ) -> Option<Style> {
        let find = |keys: &[&str]| section.keys().find(|it| keys.contains(&it.value));
        let key = find(&["filename", "contentType", "base64"])?;
        let misplaced = |span, message| Diagnostic::error(codes::MISPLACED_KEY, span, message);
        if location != Location::Multipart {
            let message = format!("`{}` is for the parts of a multipart body", key.value);
            let help = "remove it, or put this under `body` with `encoding: multipart`";
            self.report(misplaced(key.span, message).help(help));
        } else if let Some(other) = find(&["style", "explode"]) {
            let message = format!("`{}` cannot stand beside `{}`", other.value, key.value);
            self.report(misplaced(other.span, message).help("a list gives a part for each item"));
        }
        let [filename, content_type] = ["filename", "contentType"].map(|key| {
            let template = self.text_template(&section.filled(key)?.value);
            uses.extend(template.uses);
            Some(template.value)
        });
        Some(Style::Part {
            filename,
            content_type,
            base64: self.flag(section, "base64"),
        })
    }

    fn header_names(&mut self, entries: &[Entry], location: Location) {
        let is_header = location == Location::Header;
        let what = if is_header { "header" } else { "cookie" };
        let mut seen = HashMap::new();
        for Entry { key, span, .. } in entries {
            let error = |message| Diagnostic::error(codes::INVALID_HEADER, *span, message);
            let folded = key.to_ascii_lowercase();
            if &**key == SPREAD {
                let message = format!("`...` would let a caller choose the name of a {what}");
                self.report(error(message).help(format!("write each {what} by its name")));
            } else if !keys::is_header_name(key) {
                let message = format!("{} cannot be the name of a {what}", quoted(key));
                let help = "use ASCII letters, digits, `-` and `_`; a name holds no placeholder";
                self.report(error(message).help(help));
            } else if is_header && RESERVED_HEADERS.contains(&&*folded) {
                let message = format!("the header {} cannot be set", quoted(key));
                let help =
                    "remove it, since the server sets it from the service's URL and the body";
                self.report(error(message).help(help));
            } else if let Some(first) = seen.insert(folded, *span).filter(|_| is_header) {
                let message = format!("the header {} is repeated, ignoring case", quoted(key));
                let error = Diagnostic::error(codes::DUPLICATE_KEY, *span, message);
                self.report(error.related(first, "first written here"));
            }
        }
    }
}

/// Whether the spec's own text in a template has a control character other than a tab.
fn has_control_character(template: &Template) -> bool {
    let has_one = |text: &str| text.contains(|it: char| it.is_control() && it != '\t');
    match template {
        Template::Literal(value) => value.as_str().is_some_and(has_one),
        Template::Text(pieces) => {
            (pieces.iter()).any(|it| matches!(it, Piece::Text(text) if has_one(text)))
        }
        Template::If { then, .. } => has_control_character(then),
        Template::Join { separator, parts } => {
            has_one(separator) || parts.iter().any(has_control_character)
        }
        Template::List(items) => items.iter().any(has_control_character),
        Template::Value(_) | Template::Object(_) => false,
    }
}
