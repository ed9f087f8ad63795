use std::collections::HashSet;

use crate::lint::{Check, Finding, Lint, Subject};
use crate::model::{DeclaredError, ErrorId};
use crate::wording::quoted;

pub const LINT: Lint = Lint {
    code: "unused-error",
    summary: "No tool lists a declared error.",
    reason: "\
A caller learns from a tool's `errors` what to catch, and `diff` compares those lists. A project with
errors and no tools is left alone.",
    bad: "\
errors:
  busy: { description: The index is being rebuilt. }
tools:
  list_tickets:
    description: List tickets.
",
    good: "\
errors:
  busy: { description: The index is being rebuilt. }
tools:
  list_tickets:
    description: List tickets.
    errors: [busy]
",
    check: Check::Project(check),
};

fn check(&Subject { model, .. }: &Subject) -> Vec<Finding> {
    let used: HashSet<&ErrorId> = model.callables().flat_map(|it| &it.errors).collect();
    let finding = |(index, error): (usize, &DeclaredError)| {
        (model.callables().next().is_some() && !used.contains(&ErrorId(index))).then(|| {
            let message = format!("no tool lists the error {}", quoted(&error.code));
            let help = "add it to the `errors` of each tool that gives it, or remove it";
            Finding::new(error.span, message, help)
        })
    };
    model
        .errors
        .iter()
        .enumerate()
        .filter_map(finding)
        .collect()
}
