//! Templates: values with placeholders in them.

use serde_json::Value;
use toolspec_core::binding::{Expansion, PathPiece};
use toolspec_core::template::{Entry as ObjectEntry, Key, Piece, Placeholder, Template};

use super::keys;
use super::placeholder::{self, Token};
use super::reader::{Reader, Section};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::wording::quoted;
use crate::yaml::{Content, Entry, Expect, Node};

/// The key that adds another object's keys.
pub(super) const SPREAD: &str = "...";

/// A template, and its placeholders for the checker. A part with a mistake is null.
#[derive(Debug)]
pub(crate) struct TemplateSpec<T = Template> {
    pub value: T,
    pub span: Span,
    /// In the order written.
    pub uses: Vec<Use>,
}

/// One placeholder, or the field of an `if`.
#[derive(Clone, Debug)]
pub(crate) struct Use {
    pub placeholder: Placeholder,
    pub span: Span,
    pub role: Role,
    /// The fields of the `if`s around it, which are present wherever it is used.
    pub guards: Vec<Vec<Key>>,
}

/// What a placeholder's value is used as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A value of any type.
    Value,
    /// A part of the longer text that is written here.
    InText(Span),
    /// One of the `parts` of a `join`.
    Joined,
    /// The object after `...`.
    Spread,
    /// A part of a path or a URI.
    Segment,
    /// The field of an `if`.
    Condition,
}

impl Use {
    /// The path of its argument.
    pub fn path(&self) -> Option<&[Key]> {
        match &self.placeholder {
            Placeholder::Argument(path) => Some(path),
            Placeholder::Rest | Placeholder::Env(_) => None,
        }
    }

    /// Whether it is the call's arguments or one of them, and not a variable.
    pub fn is_argument(&self) -> bool {
        !matches!(self.placeholder, Placeholder::Env(_))
    }
}

/// Whether a map is a `literal`, an `if` or a `join`, and not an object.
pub(super) fn is_operator(node: &Node) -> bool {
    let has = |key| node.entry(key).is_some();
    (has("literal") && node.entries().is_some_and(|it| it.len() == 1))
        || (has("if") && has("then"))
        || (has("join") && has("parts"))
}

impl Reader<'_> {
    /// A template for any JSON. `expect` says how to read a scalar that is not in an object.
    pub(super) fn template(&mut self, node: &Node, expect: Expect) -> TemplateSpec {
        self.template_as(node, expect, Role::Value)
    }

    /// The template after `...`, which gives an object.
    pub(super) fn spread(&mut self, node: &Node) -> TemplateSpec {
        self.template_as(node, Expect::Anything, Role::Spread)
    }

    /// A template that gives text, so that a list or an object cannot be written.
    pub(super) fn text_template(&mut self, node: &Node) -> TemplateSpec {
        if node.items().is_some() {
            self.report(node.mismatch("this", "text"));
        } else if node.entries().is_some()
            && !is_operator(node)
            && placeholder::unquoted(node).is_none()
        {
            self.report(node.mismatch("this", "text").help(
                "the maps that give text are `{ if: FIELD, then: .. }`, \
                 `{ join: \" \", parts: [..] }` and `{ literal: .. }`",
            ));
        }
        self.template(node, Expect::Text)
    }

    /// A path or a URI: the text of `node` from the byte `start` on, with RFC 6570's operators.
    pub(super) fn uri_template(
        &mut self,
        node: &Node,
        start: usize,
    ) -> TemplateSpec<Vec<PathPiece>> {
        let mut walk = Walk::new(self);
        let tokens = walk.reader.ok(placeholder::tokens(node, start));
        let pieces = tokens.into_iter().flatten().filter_map(|token| {
            let (text, span) = match token {
                Token::Text(text) => return Some(PathPiece::Text(text)),
                Token::Braces(text, span) => (text, span),
            };
            let (expansion, text) = match text.split_at_checked(1) {
                Some(("+", rest)) => (Expansion::Segments, rest),
                Some((".", rest)) => (Expansion::Label, rest),
                Some((";", rest)) => (Expansion::Matrix, rest),
                _ => (Expansion::Simple, text),
            };
            let name = text.strip_suffix('*');
            Some(PathPiece::Value {
                placeholder: walk.placeholder(name.unwrap_or(text), span, Role::Segment)?,
                expansion,
                explode: name.is_some(),
            })
        });
        TemplateSpec {
            value: pieces.collect(),
            span: node.span,
            uses: walk.uses,
        }
    }

    /// The field that the `if` of a map names.
    pub(super) fn condition(&mut self, section: &Section, span: Span) -> Option<Use> {
        let node = &self.required(section, "if", span)?.value;
        let braced = node
            .text()
            .and_then(|it| it.strip_prefix('{')?.strip_suffix('}'));
        let unquoted = placeholder::unquoted(node).and(node.entries());
        let error = |message: &str| {
            Diagnostic::error(codes::INVALID_PLACEHOLDER, node.span, message.to_owned())
        };
        if let Some(field) = braced.or(unquoted.map(|it| &*it[0].key)) {
            let fix = format!("write {}", quoted(&format!("if: {field}")));
            self.report(error("`if` takes an argument's name, with no braces").help(fix));
            return None;
        }
        let field = self.text_at(node, "`if`")?;
        match placeholder::parse(&field.value, node.span) {
            Ok(placeholder @ Placeholder::Argument(_)) => Some(Use {
                placeholder,
                span: node.span,
                role: Role::Condition,
                guards: Vec::new(),
            }),
            _ => {
                self.report(error("`if` takes the name of one argument").help(
                    "it cannot compare values or test a variable; \
                     text with an unset variable is left out already",
                ));
                None
            }
        }
    }

    fn template_as(&mut self, node: &Node, expect: Expect, role: Role) -> TemplateSpec {
        let mut walk = Walk::new(self);
        TemplateSpec {
            value: walk.value(node, expect, role),
            span: node.span,
            uses: walk.uses,
        }
    }
}

/// Reads one template.
struct Walk<'a, 'r> {
    reader: &'a mut Reader<'r>,
    uses: Vec<Use>,
    guards: Vec<Vec<Key>>,
}

impl<'a, 'r> Walk<'a, 'r> {
    fn new(reader: &'a mut Reader<'r>) -> Self {
        Self {
            reader,
            uses: Vec::new(),
            guards: Vec::new(),
        }
    }

    /// `role` is that of a placeholder which is the whole value.
    fn value(&mut self, node: &Node, expect: Expect, role: Role) -> Template {
        let Some(template) = self.read(node, expect, role) else {
            return Template::Literal(Value::Null);
        };
        let is_object = matches!(
            template,
            Template::Object(_) | Template::Literal(Value::Object(_))
        );
        let may_be_anything = matches!(template, Template::Value(_) | Template::If { .. });
        match role {
            Role::Spread if !is_object && !may_be_anything => {
                let error = node.mismatch("the value that gives these keys", "an object");
                let help =
                    "name an object, as in `\"{filter}\"`, or the other arguments, `\"{$}\"`";
                self.reader.report(error.help(help));
            }
            Role::Joined if is_object => self.reader.report(node.mismatch("a part", "text")),
            _ => {}
        }
        template
    }

    fn read(&mut self, node: &Node, expect: Expect, role: Role) -> Option<Template> {
        if let Some(mistake) = placeholder::unquoted(node) {
            self.reader.report(mistake);
            return None;
        }
        match &node.content {
            Content::Scalar(_) => match self.reader.ok(node.to_json_as(expect))? {
                Value::String(_) => self.text(node, role),
                other => Some(Template::Literal(other)),
            },
            Content::List(items) => {
                let items = items.iter().map(|it| self.value(it, expect, Role::Value));
                Some(Template::List(items.collect()))
            }
            Content::Map(entries) if !is_operator(node) => Some(self.object(entries)),
            Content::Map(entries) if entries.len() == 1 => {
                let literal = entries[0].value.to_json_as(expect);
                self.reader.ok(literal).map(Template::Literal)
            }
            Content::Map(_) if node.entry("if").is_some() => self.conditional(node, expect, role),
            Content::Map(_) => self.join(node),
        }
    }

    fn text(&mut self, node: &Node, role: Role) -> Option<Template> {
        let tokens = self.reader.ok(placeholder::tokens(node, 0))?;
        if let Some(mistake) = placeholder::dollar_before_variable(&tokens) {
            self.reader.report(mistake);
        }
        match &tokens[..] {
            [] => Some(Template::Literal("".into())),
            [Token::Text(text)] => Some(Template::Literal(text.as_str().into())),
            [Token::Braces(text, span)] => self.placeholder(text, *span, role).map(Template::Value),
            _ => {
                let role = Role::InText(node.span);
                let piece = |token| match token {
                    Token::Text(text) => Some(Piece::Text(text)),
                    Token::Braces(text, span) => {
                        self.placeholder(text, span, role).map(Piece::Value)
                    }
                };
                Some(Template::Text(
                    tokens.into_iter().filter_map(piece).collect(),
                ))
            }
        }
    }

    fn placeholder(&mut self, text: &str, span: Span, role: Role) -> Option<Placeholder> {
        let placeholder = self.reader.ok(placeholder::parse(text, span))?;
        if let Placeholder::Env(name) = &placeholder {
            self.reader.named_variables.push(name.clone());
        }
        self.uses.push(Use {
            placeholder: placeholder.clone(),
            span,
            role,
            guards: self.guards.clone(),
        });
        Some(placeholder)
    }

    fn object(&mut self, entries: &[Entry]) -> Template {
        let entry = |Entry { key, value, .. }: &Entry| match &**key {
            SPREAD => ObjectEntry::Spread(self.value(value, Expect::Anything, Role::Spread)),
            key => {
                let value = self.value(value, Expect::Anything, Role::Value);
                ObjectEntry::Key(key.to_owned(), value)
            }
        };
        Template::Object(entries.iter().map(entry).collect())
    }

    fn conditional(&mut self, node: &Node, expect: Expect, role: Role) -> Option<Template> {
        let section = self.reader.section(node, keys::CONDITION);
        let condition = self.reader.condition(&section, node.span)?;
        let field = condition.path()?.to_vec();
        self.uses.push(condition);
        let then = &section.get("then")?.value;
        self.guards.push(field.clone());
        let then = Box::new(self.value(then, expect, role));
        self.guards.pop();
        Some(Template::If { field, then })
    }

    fn join(&mut self, node: &Node) -> Option<Template> {
        let section = self.reader.section(node, keys::JOIN);
        let separator = self.reader.text(section.get("join")?);
        let parts = &section.get("parts")?.value;
        let parts = parts.items().unwrap_or(std::slice::from_ref(parts)).iter();
        let parts = parts.map(|it| self.value(it, Expect::Text, Role::Joined));
        Some(Template::Join {
            parts: parts.collect(),
            separator: separator?.value,
        })
    }
}
