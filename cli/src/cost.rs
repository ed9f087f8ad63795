//! The report of `toolspec check --cost`.

use std::cmp::Reverse;

use toolspec_codegen::load::lint::Cost;
use toolspec_codegen::model::Model;

/// A table of each tool's estimated tokens, the largest first.
pub fn report(model: &Model) -> String {
    let mut rows: Vec<_> = model
        .public_tools()
        .map(|it| (Cost::of_tool(model, it), &*it.name))
        .collect();
    rows.sort_by_key(|(cost, _)| Reverse(cost.total()));
    let all = Cost {
        description: rows.iter().map(|(cost, _)| cost.description).sum(),
        input: rows.iter().map(|(cost, _)| cost.input).sum(),
    };
    rows.push((all, "(all tools, estimated)"));
    let mut table = "tokens  description   input  tool\n".to_owned();
    for (cost @ Cost { description, input }, name) in rows {
        table += &format!("{:6}  {description:11}  {input:6}  {name}\n", cost.total());
    }
    table
}
