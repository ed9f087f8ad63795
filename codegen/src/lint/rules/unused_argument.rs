use crate::codes;
use crate::lint::{Check, Lint};

pub const LINT: Lint = Lint {
    code: codes::UNUSED_ARGUMENT,
    summary: "No message of a prompt uses one of its arguments.",
    reason: "\
The client asks the user for it, and what the user types never reaches the model. A prompt that has
a handler is left alone.",
    bad: "\
prompts:
  review:
    description: Review a branch.
    input:
      branch: { type: string, description: The branch's name. }
    messages:
      - user: Review the branch.
",
    good: "\
prompts:
  review:
    description: Review a branch.
    input:
      branch: { type: string, description: The branch's name. }
    messages:
      - user: Review the branch {branch}.
",
    check: Check::Reported,
};
