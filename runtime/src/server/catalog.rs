//! The tools that a server offers, and their listing.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use super::names::{DuplicateTool, UnknownTool, intern};
use super::revision::Revision;
use super::tool::{Needs, Tool};

/// Tools in the order that they are listed. Each revision's listing is built on first use.
#[derive(Clone)]
pub(super) struct Catalog {
    tools: Vec<Tool>,
    by_name: HashMap<&'static str, usize>,
    /// A copy of a tool for each of its old names, which knows that it was called so.
    by_old_name: HashMap<&'static str, Tool>,
    listings: [OnceLock<Arc<str>>; Revision::COUNT],
    /// What handlers can call: these tools, the private ones, and those that were filtered out.
    all: Arc<BTreeMap<&'static str, Tool>>,
}

impl Catalog {
    pub fn new(tools: Vec<Tool>) -> Result<Self, DuplicateTool> {
        let mut all = BTreeMap::new();
        let needed = Needs::of(&tools).flat_map(|needs| &needs.private_tools);
        for tool in tools.iter().chain(needed) {
            // A private tool may be both given and needed.
            let is_same = |other: &Tool| tool.0.is_private && Arc::ptr_eq(&tool.0, &other.0);
            if (all.insert(tool.name(), tool.clone())).is_some_and(|other| !is_same(&other)) {
                return Err(DuplicateTool(tool.name()));
            }
        }
        let listed = tools.into_iter().filter(|tool| !tool.0.is_private);
        Ok(Self::of_distinct(listed.collect(), Arc::new(all)))
    }

    /// This catalog, listing some of its tools or changed copies of them.
    pub fn relisted(&self, tools: Vec<Tool>) -> Self {
        Self::of_distinct(tools, Arc::clone(&self.all))
    }

    fn of_distinct(tools: Vec<Tool>, all: Arc<BTreeMap<&'static str, Tool>>) -> Self {
        Self {
            by_name: tools.iter().map(Tool::name).zip(0..).collect(),
            by_old_name: tools.iter().rev().flat_map(under_old_names).collect(),
            tools,
            listings: Default::default(),
            all,
        }
    }

    /// Lets handlers call these too, unless other tools have their names.
    pub fn add_private(&mut self, tools: &[Tool]) {
        for tool in tools {
            if !self.all.contains_key(tool.name()) {
                Arc::make_mut(&mut self.all).insert(tool.name(), tool.clone());
            }
        }
    }

    /// A tool that a handler can call.
    pub fn listed_or_not(&self, name: &str) -> Option<&Tool> {
        self.all.get(name)
    }

    /// Every tool that a handler can call.
    #[cfg(feature = "bindings")]
    pub fn all(&self) -> impl Iterator<Item = &Tool> {
        self.all.values()
    }

    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.tools.iter().map(Tool::name)
    }

    /// The tool with this name, or else the first that had it.
    pub fn get(&self, name: &str) -> Option<&Tool> {
        let current = self.by_name.get(name).map(|&index| &self.tools[index]);
        current.or_else(|| self.by_old_name.get(name))
    }

    pub fn find(&self, name: &str) -> Result<&Tool, UnknownTool> {
        self.get(name)
            .ok_or_else(|| UnknownTool::new(name, self.names()))
    }

    pub fn filter(&self, keep: impl Fn(&Tool) -> bool) -> Self {
        let kept = self.tools.iter().filter(|tool| keep(tool));
        self.relisted(kept.cloned().collect())
    }

    pub fn only(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self, UnknownTool> {
        let names = names
            .into_iter()
            .map(|name| match self.find(name.as_ref())? {
                tool if tool.0.called_as.is_none() => Ok(tool.name()),
                tool => Err(UnknownTool::renamed(name.as_ref(), tool.name())),
            })
            .collect::<Result<HashSet<_>, _>>()?;
        Ok(self.filter(|tool| names.contains(tool.name())))
    }

    /// The array of tools that `tools/list` answers with, as compact JSON.
    pub fn listing(&self, revision: Revision) -> &str {
        self.listings[revision as usize].get_or_init(|| {
            let tools = self.tools.iter();
            let tools: Vec<_> = tools.map(|tool| revision.tool(tool.definition())).collect();
            format!("[{}]", tools.join(",")).into()
        })
    }
}

fn under_old_names(tool: &Tool) -> impl Iterator<Item = (&'static str, Tool)> {
    let old_names = tool.0.outdated.iter().flat_map(|it| &it.renamed_from);
    (old_names.map(|old| intern(old)))
        .map(|old| (old, tool.clone().edit(|it| it.called_as = Some(old))))
}
