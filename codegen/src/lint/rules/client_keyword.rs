use crate::lint::{Check, Finding, Lint, Subject};
use crate::model::Tool;
use crate::wording::{listed, quoted};

pub const LINT: Lint = Lint {
    code: "client-keyword",
    summary: "A tool has constraints that a client refuses or drops, unless it is served in that dialect.",
    reason: "\
A refused keyword fails the request. A dropped one is still enforced, but the model has not been
told of it. `serve --client NAME` and the files in `generated/clients/` move such constraints into
the description: once every such client gets its dialect, allow this rule.",
    bad: "\
clients: [codex]
tools:
  list_tickets:
    description: List tickets.
    input:
      limit: { type: integer, maximum: 50, description: Most tickets to list. }
",
    good: "\
clients: [codex]
lint: { client-keyword: allow } # Codex starts the server with `serve --client codex`.
tools:
  list_tickets:
    description: List tickets.
    input:
      limit: { type: integer, maximum: 50, description: Most tickets to list. }
",
    check: Check::Project(check),
};

fn check(subject: &Subject) -> Vec<Finding> {
    let finding = |(index, tool): (usize, &Tool)| {
        let mut losses = Vec::new();
        for (client, dialect) in subject.dialects() {
            let moved = &dialect[index].moved;
            if !moved.is_empty() {
                losses.push(format!(
                    "{client}: {}",
                    listed(moved.iter().map(String::as_str))
                ));
            }
        }
        (!losses.is_empty()).then(|| {
            let name = quoted(&tool.name);
            let message = format!("{name} has keywords that are refused or dropped by {}", losses.join("; by "));
            let help = "serve with `--client NAME`, which moves them into descriptions, then allow this lint";
            Finding::new(tool.span, message, help)
        })
    };
    subject
        .model
        .public_tools()
        .enumerate()
        .filter_map(finding)
        .collect()
}
