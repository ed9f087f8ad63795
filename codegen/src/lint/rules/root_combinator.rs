use crate::codes;
use crate::lint::subject::Subject;
use crate::lint::{Check, Finding, Lint};
use crate::model::{Kind, Tool, Type};
use crate::schema::tool_definition;

pub const LINT: Lint = Lint {
    code: codes::ROOT_COMBINATOR,
    summary: "An input is published with `anyOf`, `oneOf` or `allOf` at its root.",
    reason: "\
OpenAI's and Anthropic's APIs are reported to refuse the whole request for one such tool. Put the
union in a field, or serve with `--client`, which publishes it as one object.",
    bad: "\
types:
  Target:
    description: The ticket to open.
    oneOf:
      - properties: { id: { type: integer, description: Its number. } }
      - properties: { title: { type: string, description: Its heading. } }
tools:
  open_ticket:
    description: Open a ticket.
    input: Target
",
    good: "\
types:
  Target:
    description: The ticket to open.
    oneOf:
      - properties: { id: { type: integer, description: Its number. } }
      - properties: { title: { type: string, description: Its heading. } }
tools:
  open_ticket:
    description: Open a ticket.
    input:
      target: Target
",
    check: Check::Project(check),
};

fn check(subject: &Subject) -> Vec<Finding> {
    let model = subject.model;
    let may_combine =
        |ty: &Type| matches!(ty.kind, Kind::Union(_)) || !ty.constraints.schemas.is_empty();
    let finding = |tool: &Tool| {
        (model.chain(&model[tool.input.definition].ty)).find(|ty| may_combine(ty))?;
        let root = &tool_definition(model, tool)["inputSchema"];
        let keywords = ["oneOf", "anyOf", "allOf"];
        let keyword = keywords.iter().find(|it| root.get(it).is_some())?;
        let message = format!(
            "this input is published with `{keyword}` at its root, which several clients refuse"
        );
        let help = "put the type in a field of the input, or make a tool of each alternative";
        Some(Finding::new(tool.input.span, message, help))
    };
    model.public_tools().filter_map(finding).collect()
}
