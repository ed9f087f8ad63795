use crate::lint::cost::Cost;
use crate::lint::{Check, Finding, Lint, Subject};
use crate::wording::quoted;

pub const LINT: Lint = Lint {
    code: "context-budget",
    summary: "A tool takes over 2,000 tokens of the model's context, or the server over 25,000.",
    reason: "\
A tool's name, description and input schema are sent with every request, whether or not it is used.
They cost money, and crowd out the conversation and other servers' tools.

`toolspec check --cost` lists what each tool takes. The server's total is reported once, at the tool
that takes it over the budget.",
    bad: "\
tools:
  set_preferences:
    description: Change the user's preferences.
    input:
      option_1: { type: boolean, optional: true, description: Whether this one option is on. }
      # and so on, to option_200
",
    good: "\
tools:
  set_preference:
    description: Change one of the user's preferences.
    input:
      name: { type: string, description: A name from list_preferences. }
      enabled: { type: boolean, description: Whether it is on. }
",
    check: Check::Project(check),
};

const TOOL_BUDGET: usize = 2_000;
const SERVER_BUDGET: usize = 25_000;

fn check(subject: &Subject) -> Vec<Finding> {
    let costs: Vec<_> = subject
        .model
        .public_tools()
        .map(|it| Cost::of_tool(subject.model, it).total())
        .collect();
    let total: usize = costs.iter().sum();
    let mut findings = Vec::new();
    let mut spent = 0;
    for (tool, cost) in subject.model.public_tools().zip(costs) {
        let name = quoted(&tool.name);
        if cost > TOOL_BUDGET {
            let message =
                format!("{name} takes about {cost} tokens, over the budget of {TOOL_BUDGET}");
            let help = "shorten its descriptions, or remove fields that a model seldom needs";
            findings.push(Finding::new(tool.span, message, help));
        }
        if (spent..spent + cost).contains(&SERVER_BUDGET) {
            let message = format!(
                "the tools take about {total} tokens, and pass the budget of {SERVER_BUDGET} at {name}"
            );
            let help = "see `toolspec check --cost`; trim the largest, or split the server";
            findings.push(Finding::new(tool.span, message, help));
        }
        spent += cost;
    }
    findings
}
