//! What an import from OpenAPI prints at its end.

use std::cmp::Reverse;
use std::fmt;
use std::path::Path;

use indexmap::IndexMap;

use toolspec_codegen::load::lint::Cost;
use toolspec_codegen::model::Model;

use crate::report::counted;

/// The most tools that OpenAI's API and VS Code take in one request.
const MOST_TOOLS: usize = 128;

/// The budget of the lint `context-budget`.
const MOST_TOKENS: usize = 25_000;

const GROUPS_SHOWN: usize = 5;

pub struct Summary {
    tools: usize,
    tokens: usize,
    /// How many tools each file has, the largest first.
    groups: Vec<(String, usize)>,
    variables: Vec<String>,
}

impl Summary {
    pub fn of(model: &Model) -> Self {
        let costs = model
            .tools
            .iter()
            .map(|it| Cost::of_tool(model, it).total());
        let mut groups: IndexMap<String, usize> = IndexMap::new();
        for tool in &model.tools {
            let stem = Path::new(&model.groups[tool.group].path)
                .file_stem()
                .unwrap_or_default();
            *groups.entry(stem.to_string_lossy().into()).or_default() += 1;
        }
        groups.sort_by_cached_key(|_, tools| Reverse(*tools));
        Self {
            tools: model.tools.len(),
            tokens: costs.sum(),
            groups: groups.into_iter().collect(),
            variables: model.env.iter().map(|it| it.name.clone()).collect(),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            tools,
            tokens,
            groups,
            variables,
        } = self;
        write!(
            f,
            "Imported {}. The listing costs a model about {tokens} tokens.",
            counted(*tools, "tool")
        )?;
        if !variables.is_empty() {
            let names = variables.join(", ");
            write!(f, "\nThe server reads {names}; see `env` in the specs.")?;
        }
        if *tools <= MOST_TOOLS && *tokens <= MOST_TOKENS {
            return Ok(());
        }
        let shown = groups
            .iter()
            .take(GROUPS_SHOWN)
            .map(|(name, tools)| format!("{name} ({tools})"));
        write!(
            f,
            "\nThat is more than clients take well: {MOST_TOOLS} tools, and {MOST_TOKENS} tokens. \
             Choose operations with `--include`.\nThe largest groups: {}.",
            shown.collect::<Vec<_>>().join(", ")
        )
    }
}
