use crate::codes;
use crate::lint::{Check, Rule};

pub const RULE: Rule = Rule {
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
    check: Check::Reported,
};
