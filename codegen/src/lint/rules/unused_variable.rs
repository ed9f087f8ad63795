use crate::lint::{Check, Finding, Lint, Subject};
use crate::wording::quoted;

pub const LINT: Lint = Lint {
    code: "unused-variable",
    summary: "No template names a variable, and there is no handler to read it.",
    reason: "\
A variable reaches an API or a program only where a template names it. A token that is declared and
never sent shows up later, as `upstream_unauthorized`.",
    bad: "\
env:
  GH_TOKEN: { description: An access token., secret: true }
tools:
  list_issues:
    description: List the open issues.
    command: [gh, issue, list]
",
    good: "\
env:
  GH_TOKEN: { description: An access token., secret: true }
tools:
  list_issues:
    description: List the open issues.
    command:
      run: [gh, issue, list]
      env: { GH_TOKEN: \"{env.GH_TOKEN}\" }
",
    check: Check::Project(check),
};

fn check(&Subject { model, .. }: &Subject) -> Vec<Finding> {
    if model.has_handlers() {
        return Vec::new();
    }
    let unused = model.env.iter().filter(|it| !it.is_in_template);
    let findings = unused.map(|variable| {
        let message = format!("nothing uses the variable {}", quoted(&variable.name));
        let help = format!(
            "put `{{env.{}}}` in a service's `headers` or a command's `env`, or remove it",
            variable.name,
        );
        Finding::new(variable.span, message, help)
    });
    findings.collect()
}
