use std::collections::HashSet;

use crate::lint::{Check, Finding, Lint, Subject};
use crate::wording::quoted;

pub const LINT: Lint = Lint {
    code: "unused-service",
    summary: "No binding sends a request to a service.",
    reason: "\
It is left over, or a file's `service` sends its requests to another by mistake. The variables that
it names must still be set before the server starts.",
    bad: "\
services:
  tickets: { url: https://tickets.example.com }
tools:
  list_tickets:
    description: List tickets.
",
    good: "\
services:
  tickets: { url: https://tickets.example.com }
tools:
  list_tickets:
    description: List tickets.
    http: GET /tickets
",
    check: Check::Project(check),
};

fn check(&Subject { model, .. }: &Subject) -> Vec<Finding> {
    let used: HashSet<_> = model.used_services().map(|it| &it.name).collect();
    let unused = model
        .services
        .iter()
        .filter(|it| !used.contains(&it.value.name));
    let findings = unused.map(|service| {
        let message = format!(
            "no binding uses the service {}",
            quoted(&service.value.name)
        );
        Finding::new(
            service.span,
            message,
            "name it in a binding's `service`, or remove it",
        )
    });
    findings.collect()
}
