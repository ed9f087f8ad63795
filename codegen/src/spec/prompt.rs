//! A prompt or a resource.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value};
use toolspec_core::content::{Role, Source};
use toolspec_core::template::Template;
use toolspec_core::uri_template::UriTemplate;

use super::keys::{self, MAX_NAME_LENGTH};
use super::reader::{Reader, Section};
use super::template::is_operator;
use super::{TemplateSpec, ToolSpec, media_types, placeholder};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::model::{Format, Primitive};
use crate::source::{Span, Spanned};
use crate::wording::quoted;
use crate::yaml::{Entry, Expect, Node};

/// The keys that give a resource its content.
const CONTENT_KEYS: [&str; 4] = ["text", "file", "http", "command"];

/// What a prompt or a resource has beyond the keys of a tool.
#[derive(Debug)]
pub(crate) enum PrimitiveSpec {
    Tool,
    Prompt(PromptSpec),
    Resource(Box<ResourceSpec>),
}

#[derive(Debug)]
pub(crate) struct PromptSpec {
    pub messages: Option<Vec<(Role, SourceSpec)>>,
    /// Whether a mistake may have hidden some of its placeholders.
    pub incomplete: bool,
}

#[derive(Debug)]
pub(crate) struct ResourceSpec {
    /// Absent when it has a mistake.
    pub uri: Option<UriSpec>,
    pub mime_type: Option<String>,
    pub content: Option<SourceSpec>,
}

#[derive(Debug)]
pub(crate) enum SourceSpec {
    Text(TemplateSpec),
    File(Spanned<Source>),
    Resource(UriSpec),
}

#[derive(Debug)]
pub(crate) struct UriSpec {
    pub template: UriTemplate,
    node: Node,
}

impl PrimitiveSpec {
    pub fn kind(&self) -> Primitive {
        match self {
            Self::Tool => Primitive::Tool,
            Self::Prompt(_) => Primitive::Prompt,
            Self::Resource(_) => Primitive::Resource,
        }
    }
}

impl UriSpec {
    pub fn span(&self) -> Span {
        self.node.span
    }

    /// Each variable, and where it is written.
    pub fn variables(&self) -> impl Iterator<Item = (&str, Span)> {
        let (text, mut end) = (self.node.text().unwrap_or_default(), 0);
        self.template.variables().map(move |name| {
            // A name comes right after the last one's comma, or inside the next braces.
            let from = match text[end..].starts_with(',') {
                true => end,
                false => end + text[end..].find('{').unwrap_or(0),
            };
            let start = from + text[from..].find(name).unwrap_or(0);
            end = start + name.len();
            (name, self.node.span_of(start..end))
        })
    }
}

impl Reader<'_> {
    pub(super) fn prompt(&mut self, entry: &Entry) -> ToolSpec {
        self.listed_name(entry, "a prompt");
        let section = self.section(&entry.value, keys::PROMPT);
        let reported = self.diagnostics.len();
        let messages = section.get("messages").map(|it| self.messages(it));
        let prompt = PromptSpec {
            messages,
            incomplete: section.has_unknown_keys || self.diagnostics.len() > reported,
        };
        self.callable(entry, &section, PrimitiveSpec::Prompt(prompt))
    }

    pub(super) fn resource(&mut self, entry: &Entry) -> ToolSpec {
        self.listed_name(entry, "a resource");
        let section = self.section(&entry.value, keys::RESOURCE);
        self.only_one_content(&section);
        let mut mime_type = section.filled("mimeType").and_then(|entry| {
            let text = entry.value.text().filter(|it| media_types::is_valid(it));
            self.expect(
                entry,
                "a media type such as `text/markdown`",
                text.map(str::to_owned),
            )
        });
        let text = section.get("text").map(|it| &it.value);
        if section.filled("output").is_some() || text.is_some_and(is_json) {
            mime_type.get_or_insert_with(|| media_types::JSON.to_owned());
        }
        let content = match (text, section.get("file")) {
            (Some(text), _) if is_json(text) => {
                Some(SourceSpec::Text(self.template(text, Expect::Anything)))
            }
            (Some(text), _) => self.text_source(text, "`text`"),
            (None, Some(file)) => self.file_source(file, &mut mime_type),
            (None, None) => None,
        };
        let resource = ResourceSpec {
            uri: (self.required(&section, "uri", entry.span)).and_then(|it| self.own_uri(it)),
            mime_type,
            content,
        };
        let mut spec = self.callable(entry, &section, PrimitiveSpec::Resource(resource.into()));
        spec.annotations = (section.filled("annotations")).map(|it| self.resource_annotations(it));
        spec
    }

    /// MCP has no rule for these names, as it has for a tool's.
    fn listed_name(&mut self, entry: &Entry, what: &str) {
        if !keys::is_line(&entry.key) || entry.key.len() > MAX_NAME_LENGTH {
            let message = format!("{} cannot be the name of {what}", quoted(&entry.key));
            let help = format!("a name is one line of 1 to {MAX_NAME_LENGTH} bytes");
            self.report(Diagnostic::error(codes::INVALID_NAME, entry.span, message).help(help));
        }
    }

    fn messages(&mut self, entry: &Entry) -> Vec<(Role, SourceSpec)> {
        let mistake = match entry.value.items() {
            Some([]) => Diagnostic::error(
                codes::INVALID_VALUE,
                entry.value.span,
                "`messages` is empty",
            ),
            Some(items) => return items.iter().filter_map(|it| self.message(it)).collect(),
            None => entry.value.mismatch("`messages`", "a list"),
        };
        self.report(mistake.help(
            "write each as `- user: TEXT`, or leave `messages` out for a handler to give them",
        ));
        Vec::new()
    }

    fn message(&mut self, node: &Node) -> Option<(Role, SourceSpec)> {
        const FIX: &str = "write `- user: TEXT` or `- assistant: TEXT`";
        if let Some(role) = node.entry("role") {
            self.report(super::habits::foreign(role.span, "`role`", FIX));
            return None;
        }
        if node.entries().is_none_or(<[Entry]>::is_empty) {
            self.report(node.mismatch("a message", "a map with one key").help(FIX));
            return None;
        }
        let section = self.section(node, keys::MESSAGE);
        let (key, entry) = self.only_key(&section)?;
        let role = if key == "user" {
            Role::User
        } else {
            Role::Assistant
        };
        let content = &entry.value;
        if !is_json(content) || content.entries().is_none_or(<[Entry]>::is_empty) {
            return Some((role, self.text_source(content, "a message")?));
        }
        let attachment = self.section(content, keys::ATTACHMENT);
        let source = match self.only_key(&attachment)? {
            ("file", file) => self.file_source(file, &mut None)?,
            (_, uri) => SourceSpec::Resource(self.uri(uri)?),
        };
        Some((role, source))
    }

    /// The key of a map in a message, which may have just one.
    fn only_key<'n>(&mut self, section: &Section<'n>) -> Option<(&'static str, &'n Entry)> {
        let mut keys = section.keys();
        let first = keys.next()?;
        if let Some(second) = keys.next() {
            let message = format!("`{}` cannot stand beside `{}`", second.value, first.value);
            let error = Diagnostic::error(codes::MISPLACED_KEY, second.span, message);
            self.report(error.help("make it a message of its own, with `- ` before it"));
        }
        Some((first.value, section.get(first.value)?))
    }

    fn only_one_content(&mut self, section: &Section) {
        let given = Vec::from_iter(section.keys().filter(|it| CONTENT_KEYS.contains(&it.value)));
        // The reader of bindings reports its own pair.
        if let [first, second, ..] = &given[..]
            && given.iter().any(|it| matches!(it.value, "text" | "file"))
        {
            let message = format!("`{}` cannot stand beside `{}`", second.value, first.value);
            self.report(
                Diagnostic::error(codes::MISPLACED_KEY, second.span, message)
                    .related(first.span, "the content already comes from here")
                    .help("keep one of `text`, `file`, `http` and `command`"),
            );
        }
    }

    fn text_source(&mut self, node: &Node, what: &str) -> Option<SourceSpec> {
        if node.is_null() {
            self.report(
                node.mismatch(what, "text")
                    .help("write the text, or `\"\"` for none"),
            );
            return None;
        }
        Some(SourceSpec::Text(self.text_template(node)))
    }

    /// Also gives `mime_type` that of the file, unless it has one.
    fn file_source(&mut self, entry: &Entry, mime_type: &mut Option<String>) -> Option<SourceSpec> {
        let path = entry.value.text().unwrap_or_default();
        if path.contains('{') && path.contains('}') {
            let message = "the path of a `file` cannot have a placeholder";
            self.report(
                Diagnostic::error(codes::INVALID_PLACEHOLDER, entry.value.span, message).help(
                    "the file is read when the specs are compiled; \
                 to choose one for each request, use `command` or a handler",
                ),
            );
            return None;
        }
        *mime_type = (mime_type.take()).or_else(|| media_types::of_path(path).map(str::to_owned));
        let bytes = match mime_type.as_deref().and_then(media_types::is_text) {
            Some(true) => None,
            Some(false) => Some(self.file_bytes(entry)?),
            None => Some(self.file_bytes(entry)?)
                .filter(|it| it.contains(&0) || str::from_utf8(it).is_err()),
        };
        let value = match bytes {
            Some(bytes) => Source::Binary {
                mime_type: mime_type
                    .get_or_insert_with(|| media_types::BYTES.into())
                    .clone(),
                data: BASE64_STANDARD.encode(bytes),
            },
            None => Source::Text(Template::Literal(self.file_text(entry)?.into())),
        };
        let span = entry.value.span;
        Some(SourceSpec::File(Spanned { value, span }))
    }

    fn uri(&mut self, entry: &Entry) -> Option<UriSpec> {
        if let Some(mistake) = placeholder::unquoted(&entry.value) {
            self.report(mistake);
            return None;
        }
        let Spanned { value, span } = self.text(entry)?;
        let template = value.parse::<UriTemplate>().map_err(|error| {
            Diagnostic::error(codes::INVALID_URI, span, error.problem).help(error.fix)
        });
        Some(UriSpec {
            template: self.ok(template)?,
            node: entry.value.clone(),
        })
    }

    fn own_uri(&mut self, entry: &Entry) -> Option<UriSpec> {
        let uri = self.uri(entry)?;
        let is_scheme = |text: &str| {
            text.starts_with(|c: char| c.is_ascii_alphabetic())
                && text
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
        };
        let text = entry.value.text()?;
        if !text.split_once(':').is_some_and(|it| is_scheme(it.0)) {
            let message = format!("{} does not start with a scheme", quoted(text));
            let error = Diagnostic::error(codes::INVALID_URI, uri.span(), message);
            self.report(error.help("put one of your own before it, as in `docs://guide`"));
            return None;
        }
        Some(uri)
    }

    fn resource_annotations(&mut self, entry: &Entry) -> Spanned<Map<String, Value>> {
        let section = self.section(&entry.value, keys::RESOURCE_ANNOTATIONS);
        let read = |key: Spanned<&'static str>| {
            let entry = section.filled(key.value)?;
            let value = match key.value {
                "audience" => {
                    let texts = self.texts(&section, "audience").into_iter();
                    let words = Vec::from_iter(texts.map(|it| it.value));
                    let are_known = words.iter().all(|it| keys::AUDIENCES.contains(&&**it));
                    self.expect(
                        entry,
                        "`user`, `assistant` or both",
                        are_known.then_some(words),
                    )?
                    .into()
                }
                "priority" => {
                    let number = Some(self.number(entry)?);
                    let is_in_range = |it: f64| (0.0..=1.0).contains(&it);
                    let number = number.filter(|it| it.as_f64().is_some_and(is_in_range));
                    self.expect(entry, "a number from 0 to 1", number)?.into()
                }
                _ => {
                    let time = entry.value.text().filter(|it| Format::DateTime.accepts(it));
                    self.expect(entry, "a time such as `2026-03-14T09:00:00Z`", time)?
                        .into()
                }
            };
            Some((key.value.to_owned(), value))
        };
        Spanned {
            value: section.keys().filter_map(read).collect(),
            span: entry.span,
        }
    }
}

/// Whether a node is a list or a map that is no template for text.
fn is_json(node: &Node) -> bool {
    node.scalar().is_none() && !is_operator(node) && placeholder::unquoted(node).is_none()
}
