//! A tool.

use std::time::Duration;

use serde_json::{Map, Value};
use toolspec_core::nearest;

use super::keys::{self, MAX_NAME_LENGTH};
use super::reader::{Reader, Section};
use super::{BindingSpec, ExampleSpec, Form, PrimitiveSpec, ToolSpec, TypeSpec};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::source::{Span, Spanned};
use crate::wording::quoted;
use crate::yaml::{Content, Entry, Node};

const TIME_UNITS: [(&str, f64); 4] = [("ms", 1.0), ("s", 1e3), ("m", 60e3), ("h", 3600e3)];
/// A year. Timers in several languages overflow not far beyond.
const MAX_TIMEOUT_MS: f64 = 365.0 * 24.0 * 3600e3;

impl Reader<'_> {
    pub(super) fn tool(&mut self, entry: &Entry) -> ToolSpec {
        self.tool_name(&entry.key, entry.span);
        let tool = self.section(&entry.value, keys::TOOL);
        let old_names = self.texts(&tool, "renamedFrom");
        for name in &old_names {
            self.tool_name(&name.value, name.span);
        }
        ToolSpec {
            old_names,
            annotations: tool.filled("annotations").map(|it| self.annotations(it)),
            ..self.callable(entry, &tool, PrimitiveSpec::Tool)
        }
    }

    /// The keys that a prompt or a resource may share with a tool.
    pub(super) fn callable(
        &mut self,
        entry: &Entry,
        tool: &Section,
        primitive: PrimitiveSpec,
    ) -> ToolSpec {
        let output = match tool.filled("output") {
            Some(output) => Some(self.signature(output)),
            None => tool
                .has_unknown_keys
                .then(|| TypeSpec::new(Form::Broken, entry.span)),
        };
        let meta = tool
            .get("meta")
            .and_then(|it| self.entries(&it.value, "`meta`"));
        let binding = self.binding(tool);
        let mut errors = self.texts(tool, "errors");
        errors.extend(binding.iter().flat_map(BindingSpec::error_codes));
        ToolSpec {
            name: Spanned {
                value: entry.key.to_string(),
                span: entry.span,
            },
            primitive,
            old_names: Vec::new(),
            code_name: self.code_name(tool),
            docs: self.docs(tool),
            annotations: None,
            icons: self.each(tool, "icons", Self::icon),
            meta: self.json_entries(meta.unwrap_or_default()),
            input: self.input(tool, entry.span),
            binding,
            private: self.flag(tool, "private"),
            max_result_bytes: self.max_result_bytes(tool),
            errors,
            examples: self.each(tool, "examples", |this, it| {
                this.example(it, output.is_some())
            }),
            output,
            timeout: tool.filled("timeout").and_then(|it| self.timeout(it)),
            scopes: self.scopes(tool),
            lint: self.lint(tool),
        }
    }

    fn tool_name(&mut self, name: &str, span: Span) {
        if !keys::is_tool_name(name) {
            let message = format!("{} cannot be the name of a tool", quoted(name));
            self.report(
                Diagnostic::error(codes::INVALID_NAME, span, message).help(format!(
                    "MCP allows 1 to {MAX_NAME_LENGTH} ASCII letters, digits, \
                     `_`, `-` and `.`; a name for people goes in `title`"
                )),
            );
        }
    }

    /// Reads each item of the list under `key`.
    fn each<T>(
        &mut self,
        section: &Section,
        key: &str,
        read: impl Fn(&mut Self, &Node) -> Option<T>,
    ) -> Vec<T> {
        let items = section.filled(key).and_then(|it| self.list(it));
        items
            .into_iter()
            .flatten()
            .filter_map(|item| read(self, item))
            .collect()
    }

    fn annotations(&mut self, entry: &Entry) -> Spanned<Map<String, Value>> {
        // Servers publish annotations of their own, so only a near miss of MCP's is a mistake.
        let is_from_mcp = |it: &&Entry| nearest(&it.key, keys::ANNOTATIONS.names()).is_some();
        let entries = self
            .entries(&entry.value, "`annotations`")
            .unwrap_or_default();
        let (standard, own): (Vec<&Entry>, Vec<&Entry>) = entries.iter().partition(is_from_mcp);
        let section = self.sort_keys(standard, keys::ANNOTATIONS);
        let read = |key: Spanned<&'static str>| {
            let entry = section.get(key.value)?;
            let value = match key.value {
                "title" => self.text(entry)?.value.into(),
                _ => self.boolean(entry)?.into(),
            };
            Some((key.value.to_owned(), value))
        };
        let mut value: Map<String, Value> = section.keys().filter_map(read).collect();
        value.extend(self.json_entries(own.into_iter().chain(section.extensions)));
        let span = entry.span;
        Spanned { value, span }
    }

    fn icon(&mut self, node: &Node) -> Option<Value> {
        let icon = self.section(node, keys::ICON);
        self.required(&icon, "src", node.span);
        let read = |key: Spanned<&'static str>| {
            let entry = icon.get(key.value)?;
            let text = entry.value.text();
            let value = match key.value {
                "src" => self
                    .expect(
                        entry,
                        "an `https:` or `data:` URI",
                        text.filter(|it| keys::is_icon_uri(it)),
                    )?
                    .into(),
                "theme" => self
                    .expect(
                        entry,
                        "`light` or `dark`",
                        text.filter(|it| keys::THEMES.contains(it)),
                    )?
                    .into(),
                "sizes" => self
                    .texts(&icon, "sizes")
                    .into_iter()
                    .map(|it| Value::from(it.value))
                    .collect(),
                _ => Value::from(self.text(entry)?.value),
            };
            Some((key.value, value))
        };
        Some(icon.keys().filter_map(read).collect())
    }

    fn example(&mut self, node: &Node, has_output: bool) -> Option<ExampleSpec> {
        let example = self.section(node, keys::EXAMPLE);
        let description = self
            .optional_text(&example, "description")
            .map(|it| it.value);
        let output = example.get("output");
        if let Some(output) = output.filter(|_| !has_output) {
            let message = "this example has an `output`, but the tool declares none";
            let error = Diagnostic::error(codes::INVALID_EXAMPLE, output.span, message);
            self.report(error.help("give the tool an `output`, or remove this one"));
        }
        let mut input = self.required(&example, "input", node.span)?.value.clone();
        if input.is_null() {
            input.content = Content::Map([].into());
        }
        Some(ExampleSpec {
            description,
            input,
            output: output.map(|it| it.value.clone()),
        })
    }

    fn timeout(&mut self, entry: &Entry) -> Option<Duration> {
        let kind = "a time from a millisecond to a year with its unit, \
            such as `500ms`, `30s`, `5m` or `1h30m`";
        self.expect(entry, kind, entry.value.text().and_then(duration))
    }

    pub(super) fn max_result_bytes(&mut self, section: &Section) -> Option<u64> {
        let entry = section.filled("maxResultBytes")?;
        let bytes = self.count(entry)?;
        self.expect(entry, "1 or more", (bytes > 0).then_some(bytes))
    }

    pub(super) fn scopes(&mut self, tool: &Section) -> Vec<String> {
        let is_allowed = |byte: u8| byte.is_ascii_graphic() && !b"\"\\".contains(&byte);
        let mut scopes = Vec::new();
        for Spanned { value, span } in self.texts(tool, "scopes") {
            if value.is_empty() || !value.bytes().all(is_allowed) {
                let message = format!("{} cannot be an OAuth scope", quoted(&value));
                self.report(Diagnostic::error(codes::INVALID_VALUE, span, message).help(
                    "a scope is ASCII with no spaces, \
                     quotes or backslashes; list several as `[a, b]`",
                ));
            }
            scopes.push(value);
        }
        scopes
    }
}

/// Reads `30s`, `1.5 h` or `1m30s`.
fn duration(mut text: &str) -> Option<Duration> {
    let mut milliseconds = 0.0;
    while !text.is_empty() {
        let (amount, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.')?);
        let rest = rest.trim_start();
        let (unit, scale) = TIME_UNITS.iter().find(|(unit, _)| rest.starts_with(unit))?;
        milliseconds += amount.parse::<f64>().ok()? * scale;
        text = rest[unit.len()..].trim_start();
    }
    let is_in_range = (1.0..=MAX_TIMEOUT_MS).contains(&milliseconds);
    is_in_range.then(|| Duration::from_millis(milliseconds.round() as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_needs_a_unit() {
        for (text, milliseconds) in [
            ("30s", 30_000),
            ("1.5 h", 5_400_000),
            ("1m30s", 90_000),
            ("5ms", 5),
        ] {
            assert_eq!(duration(text), Some(Duration::from_millis(milliseconds)));
        }
        for text in [
            "", "30", "0s", "-1s", "s", "1sec", "1.2.3s", "0.1ms", "99999h",
        ] {
            assert_eq!(duration(text), None, "{text}");
        }
    }
}
