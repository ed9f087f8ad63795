//! Finds what is valid but likely to mislead a model or to fail in a client.

pub mod cost;
mod field;
mod levels;
mod patterns;
mod prose;
mod rules;
mod subject;

pub use toolspec_core::dialect::Client;

use self::field::FieldView;
use self::levels::Levels;
pub use self::rules::LINTS;
use self::subject::Subject;
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::model::{Model, Tool};
use crate::source::Span;
use crate::wording::{listed, quoted};

/// A lint, with its page of the manual.
pub struct Lint {
    /// Its stable name.
    pub code: &'static str,
    /// What it finds, in one line of Markdown.
    pub summary: &'static str,
    /// Why that matters and what exactly counts, in Markdown.
    pub reason: &'static str,
    /// A spec that it flags, without the line `toolspec: 1`.
    pub bad: &'static str,
    /// The same spec, fixed.
    pub good: &'static str,
    check: Check,
}

/// What a lint looks at.
enum Check {
    Field(fn(&FieldView) -> Option<Finding>),
    Tool(fn(&Tool) -> Option<Finding>),
    Project(fn(&Subject) -> Vec<Finding>),
    /// Nothing: the compiler has reported it already, and only its level is decided here.
    Reported,
}

/// One finding of a lint, before it is given a level.
struct Finding {
    span: Span,
    message: String,
    help: String,
}

impl Finding {
    fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            span,
            message: message.into(),
            help: help.into(),
        }
    }
}

/// The lint with this code.
pub fn find(code: &str) -> Option<&'static Lint> {
    LINTS.iter().copied().find(|rule| rule.code == code)
}

/// Adds the lints of `model` to `diagnostics`, and gives every warning the level that the specs set.
/// The tools are held to the limits of the clients that the specs name, and of `more_clients`.
pub fn run(model: &Model, more_clients: &[Client], diagnostics: &mut Vec<Diagnostic>) {
    let levels = Levels::of(model);
    let subject = Subject::new(model, more_clients);
    for rule in LINTS.iter().filter(|rule| levels.is_ever_on(rule.code)) {
        let findings = match rule.check {
            Check::Field(check) => subject.fields().iter().filter_map(check).collect(),
            Check::Tool(check) => model.tools.iter().filter_map(check).collect(),
            Check::Project(check) => check(&subject),
            Check::Reported => Vec::new(),
        };
        diagnostics.extend(findings.into_iter().map(|found| {
            Diagnostic::warning(rule.code, found.span, found.message).help(found.help)
        }));
    }
    diagnostics.retain_mut(|diagnostic| levels.apply(diagnostic));
}

/// The errors for rules and clients that do not exist. The model need not be free of errors.
pub(crate) fn unknown_names(model: &Model) -> Vec<Diagnostic> {
    let rules: Vec<_> = LINTS.iter().map(|rule| rule.code).collect();
    let clients = Client::ALL.map(Client::name);
    let tools = model.callables().flat_map(|tool| &tool.lint);
    let named_rules = model.lint.iter().chain(tools).map(|setting| &setting.rule);
    let named_rules = named_rules.map(|name| (name, codes::UNKNOWN_LINT, "lint", &rules[..]));
    let named_clients = model.clients.iter();
    let named_clients = named_clients.map(|it| (it, codes::UNKNOWN_CLIENT, "client", &clients[..]));
    let mut errors = Vec::new();
    for (name, code, kind, known) in named_rules.chain(named_clients) {
        if known.contains(&name.value.as_str()) {
            continue;
        }
        let mut message = format!("unknown {kind} {}", quoted(&name.value));
        if let Some(meant) = toolspec_core::nearest(&name.value, known.iter().copied()) {
            message += &format!(", did you mean `{meant}`?");
        }
        let help = format!("the {kind}s are {}", listed(known.iter().copied()));
        errors.push(Diagnostic::error(code, name.span, message).help(help));
    }
    errors
}
