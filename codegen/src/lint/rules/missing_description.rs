use crate::lint::field::FieldView;
use crate::lint::{Check, Finding, Lint, Subject};
use crate::model::{Kind, Primitive, Tool, Variable};
use crate::wording::quoted;

pub const LINT: Lint = Lint {
    code: "missing-description",
    summary: "A tool, a prompt, a resource, a field or a variable has no description.",
    reason: "\
A model chooses a tool, and fills in its fields, from their descriptions. With only a name to go by,
it guesses. A variable's description is what a server prints when the variable is missing.

A field needs no description of its own when its named type or its items have one, or when it has
just one possible value, as a union's tag does.",
    bad: "\
tools:
  close_ticket:
    input:
      id: integer
",
    good: "\
types:
  TicketId: { type: integer, description: The number in the ticket's heading. }
tools:
  close_ticket:
    description: Close a ticket and tell the person who opened it.
    input:
      id: TicketId
",
    check: Check::Project(|subject: &Subject| {
        let tools = subject.model.callables().filter_map(tool);
        tools
            .chain(subject.fields().iter().filter_map(field))
            .chain(subject.model.env.iter().filter_map(variable))
            .collect()
    }),
};

fn tool(tool: &Tool) -> Option<Finding> {
    tool.docs
        .text()
        .is_none_or(|it| it.trim().is_empty())
        .then(|| {
            let noun = tool.primitive.noun();
            let message = format!("the {noun} {} has no description", quoted(&tool.name));
            let help = match tool.primitive {
                Primitive::Resource => "say what it holds",
                Primitive::Tool | Primitive::Prompt => "say what it does, and when to use it",
            };
            Finding::new(tool.span, message, help)
        })
}

fn variable(variable: &Variable) -> Option<Finding> {
    let description = variable.description.as_deref().unwrap_or_default();
    description.trim().is_empty().then(|| {
        let message = format!("the variable {} has no description", quoted(&variable.name));
        Finding::new(
            variable.span,
            message,
            "say what to set it to, and where to get that",
        )
    })
}

fn field(view: &FieldView) -> Option<Finding> {
    let is_constant =
        matches!(&view.leaf().kind, Kind::Enum(it) if it.values.len() == 1 && !it.open);
    (view.description.is_none() && !is_constant && !view.field.fixed_tag).then(|| {
        let message = format!("the field {} has no description", quoted(&view.field.name));
        Finding::new(
            view.field.ty.span,
            message,
            "add `description:`, here or to its named type",
        )
    })
}
