//! `enum` and `const`.

use std::collections::HashMap;

use serde_json::Value;

use super::Form;
use super::reader::{Reader, Section};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::json::{JsonTypes, canonical};
use crate::model::Enum;
use crate::source::{Span, Spanned};
use crate::wording::quoted_json;
use crate::yaml::{Expect, Node};

impl Reader<'_> {
    /// A named type with `enum` or `const` beside it.
    pub(super) fn narrowed(&mut self, name: Spanned<String>, section: &Section) -> Form {
        let is_open = self.flag(section, "open");
        if let Some(open) = section.get("open").filter(|_| is_open) {
            let message = "`open` cannot widen a named type";
            let error = Diagnostic::error(codes::MISPLACED_KEY, open.span, message);
            self.report(error.help("remove `open`, or write `type: string`"));
        }
        Form::Named(name)
    }

    pub(super) fn enumeration(
        &mut self,
        built_in: &str,
        section: &Section,
        nodes: &[Node],
    ) -> Option<Form> {
        let mut allowed = JsonTypes::named(built_in)?;
        let open = self.flag(section, "open");
        if let Some(key) = section
            .get("open")
            .filter(|_| open && !allowed.covers(JsonTypes::STRING))
        {
            let message = format!("`open` admits any string, which `type: {built_in}` does not");
            self.report(
                Diagnostic::error(codes::MISPLACED_KEY, key.span, message)
                    .help("remove one of them"),
            );
        }
        let expect = Expect::among(allowed);
        if section.get("nullable").is_some() {
            allowed = allowed | JsonTypes::NULL;
        }
        let values = distinct_values(nodes, self.diagnostics, |node| {
            let value = node.to_json_as(expect)?;
            if allowed.covers(JsonTypes::of(&value)) {
                return Ok(value);
            }
            let message = format!("{} does not fit `type: {built_in}`", quoted_json(&value));
            Err(
                Diagnostic::error(codes::INVALID_ENUM, node.span, message).help(match value {
                    Value::Null => "add `nullable: true`, or put it in quotes if it is text",
                    _ => "remove `type` to allow values of several types",
                }),
            )
        })?;
        Some(Form::Enum(Enum { values, open }))
    }
}

/// The values of an `enum`, unless one cannot be read or is repeated.
pub(crate) fn distinct_values(
    nodes: &[Node],
    diagnostics: &mut Vec<Diagnostic>,
    read: impl Fn(&Node) -> Result<Value, Diagnostic>,
) -> Option<Vec<Value>> {
    let mut seen: HashMap<String, Span> = HashMap::new();
    let mut values = Vec::with_capacity(nodes.len());
    for node in nodes {
        match read(node).map(|value| (seen.insert(canonical(&value), node.span), value)) {
            Ok((None, value)) => values.push(value),
            Ok((Some(earlier), value)) => {
                let message = format!("the value {} is listed twice", quoted_json(&value));
                let error = Diagnostic::error(codes::INVALID_ENUM, node.span, message);
                diagnostics.push(error.related(earlier, "also listed here"));
            }
            Err(mistake) => diagnostics.push(mistake),
        }
    }
    (values.len() == nodes.len()).then_some(values)
}
