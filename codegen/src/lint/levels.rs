//! Decides whether a finding is dropped, a warning or an error.

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostic, Severity};
use crate::model::{LintLevel, LintSetting, Model, Tool};
use crate::source::Span;

/// The levels that a project and its tools set.
pub(super) struct Levels<'a> {
    model: &'a Model,
    /// The start of each tool, and of each other section, which ends the tool before it.
    sections: BTreeMap<Span, Option<&'a Tool>>,
}

impl<'a> Levels<'a> {
    pub fn of(model: &'a Model) -> Self {
        let declared = model
            .definitions
            .iter()
            .filter(|it| it.declared_name().is_some());
        let instructions = model.server.instructions.iter().map(|it| it.span);
        let others = declared.map(|it| it.ty.span).chain(instructions);
        let others = others.chain(model.errors.iter().map(|it| it.span));
        let others = others.chain(model.env.iter().map(|it| it.span));
        let others = others.chain(model.services.iter().map(|it| it.span));
        let tools = model.callables().map(|tool| (tool.span, Some(tool)));
        Self {
            model,
            sections: others.map(|span| (span, None)).chain(tools).collect(),
        }
    }

    /// Whether the rule's findings count anywhere.
    pub fn is_ever_on(&self, code: &str) -> bool {
        let mut by_tools = self
            .model
            .callables()
            .filter_map(|it| level(&it.lint, code));
        level(&self.model.lint, code) != Some(LintLevel::Allow)
            || by_tools.any(|level| level != LintLevel::Allow)
    }

    /// Gives a warning its level, and says whether it is kept. A tool's levels hold for what is
    /// written inside it; a named type may serve many tools, and has the project's.
    pub fn apply(&self, diagnostic: &mut Diagnostic) -> bool {
        if diagnostic.severity == Severity::Error {
            return true;
        }
        let Diagnostic { code, span, .. } = *diagnostic;
        let section = self.sections.range(..=span).next_back();
        let tool = section.and_then(|(start, tool)| tool.filter(|_| start.file == span.file));
        let own = tool.and_then(|tool| level(&tool.lint, code));
        match own.or_else(|| level(&self.model.lint, code)) {
            Some(LintLevel::Allow) => return false,
            Some(LintLevel::Deny) => diagnostic.severity = Severity::Error,
            Some(LintLevel::Warn) | None => {}
        }
        true
    }
}

fn level(settings: &[LintSetting], code: &str) -> Option<LintLevel> {
    let setting = settings.iter().find(|setting| setting.rule.value == code);
    setting.map(|setting| setting.level)
}
