use toolspec_core::binding::Upstream;

use crate::lint::{Check, Finding, Lint};
use crate::model::Tool;
use crate::naming;
use crate::wording::quoted;

pub const LINT: Lint = Lint {
    code: "contradictory-annotations",
    summary: "A read-only tool is also marked destructive, is named for deleting, or is bound to DELETE, PUT or PATCH.",
    reason: "\
Clients run a read-only tool without asking, and do not look at `destructiveHint` when they do. If
the wrong hint is the one believed, data is lost with nobody's approval.",
    bad: "\
tools:
  empty_bin:
    description: Remove the tickets in the bin for good.
    annotations: { readOnlyHint: true, destructiveHint: true }
",
    good: "\
tools:
  empty_bin:
    description: Remove the tickets in the bin for good.
    annotations: { destructiveHint: true }
",
    check: Check::Tool(check),
};

fn check(tool: &Tool) -> Option<Finding> {
    tool.hint("readOnlyHint").filter(|&read_only| read_only)?;
    let name = naming::snake(&tool.name);
    let and = match name.split('_').next() {
        _ if tool.hint("destructiveHint") == Some(true) => "`destructiveHint`".to_owned(),
        Some(verb @ ("delete" | "destroy" | "erase" | "purge")) => {
            format!("\"{verb}\" in its name")
        }
        _ => match &tool.binding.as_ref()?.value.upstream {
            // Searches and GraphQL queries use POST.
            Upstream::Http(http) if ["DELETE", "PUT", "PATCH"].contains(&&*http.method) => {
                format!("the method {}", http.method)
            }
            _ => return None,
        },
    };
    let message = format!("{} has both `readOnlyHint` and {and}", quoted(&tool.name));
    let help = "keep `readOnlyHint: true` only if the tool changes nothing";
    Some(Finding::new(tool.annotations.as_ref()?.span, message, help))
}
