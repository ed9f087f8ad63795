use crate::graph::reachable;
use crate::lint::{Check, Finding, Lint, Subject};
use crate::model::{Definition, Tool};
use crate::wording::quoted;

pub const LINT: Lint = Lint {
    code: "unused-type",
    summary: "No tool uses a named type.",
    reason: "\
It is usually left over from an edit, or a field that was meant to use it does not. It is still
generated in every language. A project with types and no tools is left alone, and so are
imported types.",
    bad: "\
types:
  State: { enum: [open, closed], description: Whether work goes on. }
tools:
  list_tickets:
    description: List tickets.
",
    good: "\
types:
  State: { enum: [open, closed], description: Whether work goes on. }
tools:
  list_tickets:
    description: List tickets.
    input:
      state: State
",
    check: Check::Project(check),
};

fn check(&Subject { model, .. }: &Subject) -> Vec<Finding> {
    let signatures = model.callables().flat_map(Tool::signatures);
    let has_users = signatures.clone().next().is_some();
    let signatures = signatures.chain(model.errors.iter().flat_map(|error| &error.data));
    let used = reachable(model, signatures.map(|signature| signature.definition));
    let finding = |(id, definition): (_, &Definition)| {
        let name = definition
            .declared_name()
            .filter(|_| !definition.is_imported)?;
        (has_users && !used.contains(&id)).then(|| {
            let message = format!("no tool uses the type {}", quoted(name));
            Finding::new(definition.ty.span, message, "use it or remove it")
        })
    };
    model.definitions().filter_map(finding).collect()
}
