use crate::lint::{Check, Finding, Lint, Subject};
use crate::model::Resource;
use crate::wording::quoted;

pub const LINT: Lint = Lint {
    code: "shadowed-resource",
    summary: "An earlier resource template matches every URI of a later one.",
    reason: "\
The first template that matches a URI answers for it, even when its input then refuses the
variables. So the later template is listed, and can never be read.",
    bad: "\
resources:
  file:
    description: A file.
    uri: repo://{+path}
    input: { path: { type: string, description: Where it is., examples: [src/main.rs] } }
  commit:
    description: A commit.
    uri: repo://commits/{hash}
    input: { hash: { type: string, description: Which one. } }
",
    good: "\
resources:
  commit:
    description: A commit.
    uri: repo://commits/{hash}
    input: { hash: { type: string, description: Which one. } }
  file:
    description: A file.
    uri: repo://{+path}
    input: { path: { type: string, description: Where it is., examples: [src/main.rs] } }
",
    check: Check::Project(check),
};

fn check(&Subject { model, .. }: &Subject) -> Vec<Finding> {
    let templates = Vec::from_iter(model.resources.iter().filter(|it| !it.uri.value.is_exact()));
    let findings = templates.iter().enumerate().filter_map(|(at, later)| {
        let covers = |it: &&&Resource| it.uri.value.covers(&later.uri.value);
        let earlier = quoted(&templates[..at].iter().find(covers)?.tool.name);
        let message = format!("the resource {earlier} comes first, and matches all these URIs");
        let help = format!("move this one above {earlier}, or change the fixed text of one");
        Some(Finding::new(later.uri.span, message, help))
    });
    findings.collect()
}
