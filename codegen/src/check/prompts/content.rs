//! Checks the content that a spec writes out for a prompt or a resource.

use serde_json::Value;
use toolspec_core::content::Source;
use toolspec_core::template::{Key, Placeholder, Scope};
use toolspec_core::uri_template::ENV_PREFIX;

use crate::check::Draft;
use crate::check::template::{Templates, invalid, label};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::model::{Side, Tool};
use crate::source::Spanned;
use crate::spec::{Role, SourceSpec, UriSpec, Use};

/// Checks the content of one prompt or resource.
pub(super) struct Sources<'a>(pub Templates<'a>);

impl Sources<'_> {
    /// `place` ends "a secret cannot stand in".
    pub fn check(&mut self, source: &SourceSpec, place: &str) -> Spanned<Source> {
        let (value, span, uses) = match source {
            SourceSpec::File(file) => return file.clone(),
            SourceSpec::Text(text) => (
                Source::Text(text.value.clone()),
                text.span,
                text.uses.clone(),
            ),
            SourceSpec::Resource(uri) => (
                Source::Resource(uri.template.clone()),
                uri.span(),
                uses(uri),
            ),
        };
        self.0.check_uses(&uses);
        for used in &uses {
            if let Placeholder::Env(name) = &used.placeholder
                && self.0.variable(name).is_some_and(|it| it.secret)
            {
                let name = label(&used.placeholder);
                let error = invalid(
                    used,
                    format!("{name} is a secret, which cannot stand in {place}"),
                );
                self.0.report(
                    error.help("clients would read it; use it only in a service or a binding"),
                );
            }
        }
        Spanned { value, span }
    }

    /// Whether a template has `{$}`.
    pub fn takes_rest(&self) -> bool {
        (self.0.uses.iter()).any(|it| it.placeholder == Placeholder::Rest)
    }

    /// Hands over the mistakes, and gives the arguments that `{$}` leaves out, if it is used.
    pub fn finish(self, mistakes: &mut Vec<Diagnostic>) -> Vec<String> {
        let named = self.takes_rest().then(|| self.0.named());
        mistakes.extend(self.0.diagnostics);
        named.unwrap_or_default()
    }
}

/// The variables of an embedded URI. A message may be left out, so they may be optional.
fn uses(uri: &UriSpec) -> Vec<Use> {
    let used = |(name, span): (&str, _)| Use {
        placeholder: match name.strip_prefix(ENV_PREFIX) {
            Some(variable) => Placeholder::Env(variable.to_owned()),
            None => Placeholder::Argument(vec![Key::Name(name.to_owned())]),
        },
        span,
        role: Role::Value,
        guards: Vec::new(),
    };
    uri.variables().map(used).collect()
}

/// The mistake, if content that is the same for every request does not fit the `output`.
pub(super) fn breaks_output(
    draft: &Draft,
    tool: &Tool,
    content: &Spanned<Source>,
) -> Option<Diagnostic> {
    // The shapes can be relied on only when the types have no mistakes.
    let output = tool.output.as_ref().filter(|_| !draft.has_errors())?;
    let problem = match &content.value {
        Source::Text(template) if template.placeholders().is_empty() => {
            let nothing = &Default::default();
            let scope = Scope {
                arguments: nothing,
                named: &[],
                env: nothing,
            };
            match serde_json::from_str::<Value>(&template.text(&scope).ok()??) {
                Ok(value) => {
                    let shape = output.definition.shape();
                    let refusal = draft
                        .model
                        .shapes
                        .check(shape, &value, Side::Output)
                        .err()?;
                    let issue = refusal.issues().first()?;
                    format!(
                        "does not fit the `output`, at {}: {}",
                        issue.path(),
                        issue.message()
                    )
                }
                Err(error) => format!("is not JSON, which the `output` needs: {error}"),
            }
        }
        Source::Binary { .. } => "is not text, so it cannot fit the `output`".to_owned(),
        Source::Text(_) | Source::Resource(_) => return None,
    };
    let message = format!("this content {}", crate::wording::printable(&problem));
    Some(
        Diagnostic::error(codes::INVALID_RESULT, content.span, message)
            .related(output.span, "the output is declared here")
            .help("fix the content, or remove `output`"),
    )
}
