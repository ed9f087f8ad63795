//! Puts declared errors into the model, and resolves their codes.

use toolspec_core::nearest;

use super::{MAX_SUGGESTIONS, Resolver};
use crate::check::names::Place;
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::model::{DeclaredError, ErrorId, Side};
use crate::source::Spanned;
use crate::spec::ErrorSpec;
use crate::wording::quoted;

impl Resolver<'_> {
    pub(super) fn declare_error(&mut self, spec: ErrorSpec) -> ErrorId {
        let id = ErrorId(self.draft.model.errors.len());
        self.error_ids.insert(spec.code.value.clone(), id);
        let data = spec
            .data
            .map(|it| self.signature_at(Place::ErrorData(id), it, Side::Output));
        self.draft.model.errors.push(DeclaredError {
            code: spec.code.value,
            code_name: spec.code_name,
            ident: String::new(),
            span: spec.code.span,
            docs: spec.docs,
            retryable: spec.retryable,
            data,
        });
        id
    }

    /// The errors with these codes, each once.
    pub(super) fn errors(&mut self, codes: &[Spanned<String>]) -> Vec<ErrorId> {
        let mut ids = Vec::new();
        for code in codes {
            ids.extend(self.error(code).filter(|id| !ids.contains(id)));
        }
        ids
    }

    fn error(&mut self, code: &Spanned<String>) -> Option<ErrorId> {
        if let Some(&id) = self.error_ids.get(&code.value) {
            return Some(id);
        }
        if let Some(spec) = self.imports.errors.remove(&code.value) {
            return Some(self.declare_error(spec));
        }
        if !self.may_be_unread(&code.value) {
            let mistake = self.unknown_error(code);
            self.draft.diagnostics.push(mistake);
        }
        None
    }

    fn unknown_error(&self, Spanned { value, span }: &Spanned<String>) -> Diagnostic {
        let own = self.draft.model.errors.iter().map(|it| &*it.code);
        let known = own.chain(self.imports.errors.keys().map(String::as_str));
        let meant = (self.draft.diagnostics.len() < MAX_SUGGESTIONS).then(|| nearest(value, known));
        let message = format!("unknown error {}", quoted(value));
        let error = |message| Diagnostic::error(codes::UNKNOWN_ERROR, *span, message);
        match meant.flatten() {
            Some(meant) => error(format!("{message}, did you mean {}?", quoted(meant))),
            None => error(message).help(format!(
                "declare it at the top of a file: {}",
                quoted(&format!("errors: {{ {value}: {{ description: .. }} }}"))
            )),
        }
    }
}
