//! A declared error.

use super::ErrorSpec;
use super::keys::{self, MAX_NAME_LENGTH};
use super::reader::Reader;
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::source::Spanned;
use crate::wording::quoted;
use crate::yaml::Entry;

/// Clients read more than a code from these errors, so a spec cannot give them another meaning.
const RESERVED_CODES: [&str; 2] = ["internal", "invalid_arguments"];

impl Reader<'_> {
    pub(super) fn error(&mut self, entry: &Entry) -> ErrorSpec {
        self.error_code(entry);
        let error = self.section(&entry.value, keys::ERROR);
        let description = self.required(&error, "description", entry.span);
        if let Some(description) = description {
            let text = description.value.text().filter(|it| !it.trim().is_empty());
            self.expect(description, "text", text);
        }
        ErrorSpec {
            code: Spanned {
                value: entry.key.to_string(),
                span: entry.span,
            },
            code_name: self.code_name(&error),
            docs: self.docs(&error),
            retryable: self.flag(&error, "retryable"),
            data: error.filled("data").map(|it| self.signature(it)),
        }
    }

    fn error_code(&mut self, entry: &Entry) {
        let help = if RESERVED_CODES.contains(&&*entry.key) {
            "every server gives this code by itself, so choose another".to_owned()
        } else if !keys::is_tool_name(&entry.key) {
            format!(
                "a code has 1 to {MAX_NAME_LENGTH} ASCII letters, digits, \
                 `_`, `-` and `.`, such as `no_such_ticket`"
            )
        } else {
            return;
        };
        let message = format!("{} cannot be the code of an error", quoted(&entry.key));
        self.report(Diagnostic::error(codes::INVALID_NAME, entry.span, message).help(help));
    }
}
