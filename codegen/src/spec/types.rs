//! A type or a field, and the keys that any of them may have.

use super::keys::{self, MAX_NAME_LENGTH};
use super::reader::{Reader, Section};
use super::{FieldSpec, Form, Position, TypeSpec, Written};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::model::Docs;
use crate::source::Span;
use crate::wording::quoted;
use crate::yaml::{Entry, Node};

/// Bounds how deep the parser of a `rust.type` can recurse.
const MAX_RUST_PUNCTUATION: usize = 32;

impl Reader<'_> {
    /// The type that is the entry's value.
    pub(super) fn type_under(&mut self, entry: &Entry) -> TypeSpec {
        self.type_at(&entry.value, entry.span, Position::Other)
    }

    pub(super) fn type_at(&mut self, node: &Node, span: Span, position: Position) -> TypeSpec {
        self.type_and_keys(node, span, position).0
    }

    pub(super) fn field(&mut self, entry: &Entry) -> FieldSpec {
        let (mut ty, section) = self.type_and_keys(&entry.value, entry.span, Position::Field);
        let optional = self.flag(&section, "optional");
        let default = section.get("default");
        if let Some(key) = section
            .get("optional")
            .filter(|_| optional && default.is_some())
        {
            let message = "`optional` cannot stand beside `default`";
            self.report(
                Diagnostic::error(codes::MISPLACED_KEY, key.span, message).help(
                    "a field with a default may be left out already: remove `optional`, \
                     or remove `default` for the handler to see its absence",
                ),
            );
        }
        let is_completed = self.flag(&section, "complete");
        ty.written.complete =
            (section.get("complete")).and_then(|it| is_completed.then_some(it.span));
        ty.written.default = default.map(|it| it.value.clone());
        let is_unclear = section
            .get("optional")
            .is_some_and(|it| it.value.boolean().is_none())
            || entry
                .value
                .entry("required")
                .is_some_and(|it| it.value.boolean() == Some(false));
        FieldSpec {
            name: entry.key.to_string(),
            old_names: self.texts(&section, "renamedFrom"),
            optional: optional || is_unclear,
            ty,
        }
    }

    fn type_and_keys<'n>(
        &mut self,
        node: &'n Node,
        span: Span,
        position: Position,
    ) -> (TypeSpec, Section<'n>) {
        let mut written = Written {
            node: Some(node.clone()),
            ..Written::default()
        };
        if node.entries().is_none() {
            let section = Section::default();
            let form = self
                .form(Some(node), &section, span, position, &mut written)
                .unwrap_or(Form::Broken);
            return (
                TypeSpec {
                    written,
                    ..TypeSpec::new(form, span)
                },
                section,
            );
        }
        let section = self.section(node, keys::TYPE);
        for key in section.keys() {
            let is_field_only = keys::TYPE.get(key.value).is_some_and(|it| it.field_only);
            if is_field_only && position != Position::Field {
                let message = format!(
                    "`{}` belongs to a field, and this type is not one",
                    key.value
                );
                self.report(
                    Diagnostic::error(codes::MISPLACED_KEY, key.span, message).help(format!(
                        "move it to the field that uses this type: `{{ type: Name, {}: .. }}`",
                        key.value
                    )),
                );
            }
        }
        let name = section.get("type").map(|it| &it.value);
        let mut form = self
            .form(name, &section, span, position, &mut written)
            .unwrap_or(Form::Broken);
        if let (Form::Object(object), Some(required)) = (&mut form, node.entry("required")) {
            object.incomplete |= required.value.items().is_some();
        }
        written.name = self.code_name(&section);
        let examples = section.filled("examples").and_then(|it| self.list(it));
        written.examples = examples.unwrap_or_default().to_vec();
        let property_names = section.get("propertyNames");
        let ty = TypeSpec {
            span,
            form,
            nullable: self.flag(&section, "nullable"),
            constraints: self.constraints(&section, &mut written),
            property_names: property_names
                .map(|it| Box::new(self.type_at(&it.value, it.span, Position::Key))),
            docs: self.docs(&section),
            rust: section.get("rust").and_then(|it| self.rust_type(it)),
            written,
        };
        (ty, section)
    }

    /// What is said of a tool or a type, apart from its examples.
    pub(super) fn docs(&mut self, section: &Section) -> Docs {
        let deprecated =
            section
                .filled("deprecated")
                .and_then(|entry| match entry.value.boolean() {
                    Some(is_deprecated) => is_deprecated.then(String::new),
                    None => self.text(entry).map(|reason| reason.value),
                });
        Docs {
            title: self.optional_text(section, "title"),
            description: self.optional_text(section, "description"),
            examples: Vec::new(),
            deprecated,
            extensions: self.json_entries(section.extensions.iter().copied()),
        }
    }

    /// The `name` key.
    pub(super) fn code_name(&mut self, section: &Section) -> Option<String> {
        let name = self.optional_text(section, "name")?;
        let is_identifier = name
            .value
            .trim_start_matches('_')
            .starts_with(|c: char| c.is_ascii_alphabetic())
            && name.value.len() <= MAX_NAME_LENGTH
            && name
                .value
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if !is_identifier {
            let message = format!(
                "generated code cannot call anything {}",
                quoted(&name.value)
            );
            self.report(
                Diagnostic::error(codes::INVALID_NAME, name.span, message).help(
                    "`name` is an identifier of ASCII letters, \
                     digits and `_`; a name for people goes in `title`",
                ),
            );
        }
        is_identifier.then_some(name.value)
    }

    fn rust_type(&mut self, entry: &Entry) -> Option<String> {
        let is_map = entry.value.entries().map(|_| ());
        self.expect(entry, "a map such as `{ type: uuid::Uuid }`", is_map)?;
        let section = self.section(&entry.value, keys::RUST);
        let entry = self.required(&section, "type", entry.span)?;
        let text = entry.value.text().filter(|it| is_owned_rust_type(it));
        let kind = "an owned Rust type such as `u16` or `uuid::Uuid`";
        self.expect(entry, kind, text.map(str::to_owned))
    }
}

fn is_owned_rust_type(text: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || " _:<>,()[];".contains(c);
    let punctuation = text.matches(['<', '(', '[', ' ']).count();
    text.chars().all(is_plain)
        && punctuation <= MAX_RUST_PUNCTUATION
        && matches!(
            syn::parse_str(text),
            Ok(syn::Type::Path(_) | syn::Type::Tuple(_) | syn::Type::Array(_))
        )
}
