//! Divides a spec among files: the settings, the shared types, and a file for each group of tools.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use crate::import::names::UniqueNames;
use crate::import::report::Files;
use crate::import::spec::{Spec, Type};
use crate::import::yaml;

/// Within every file system's limit, with room for a number.
const LONGEST_STEM: usize = 80;

/// Where a tool goes.
pub struct Placement {
    pub group: String,
    pub service: String,
}

/// The settings go in the file `name`. `placements` has an entry for each tool.
pub fn files(spec: &Spec, name: &str, placements: &HashMap<String, Placement>) -> Files {
    let mut settings = spec.document();
    let mut section = |key: &str| match settings.as_object_mut().and_then(|it| it.shift_remove(key))
    {
        Some(Value::Object(entries)) => entries,
        _ => Map::new(),
    };
    let (types, tools) = (section("types"), section("tools"));
    let mut groups: IndexMap<&str, Group> = IndexMap::new();
    for (name, tool) in tools {
        let Placement { group, service } = &placements[&name];
        groups
            .entry(group)
            .or_default()
            .tools
            .push((name, service, tool));
    }
    let mut shared = Map::new();
    let homes = homes(spec, placements);
    for (name, ty) in types {
        homes[&*name]
            .map_or(&mut shared, |it| &mut groups[it].types)
            .insert(name, ty);
    }

    let (mut files, mut stems) = (Files::new(), UniqueNames::default());
    let mut add = |stem: &str, document: Value| {
        let stem: String = stem.chars().take(LONGEST_STEM).collect();
        files.insert(
            format!("{}.yaml", stems.claim(&stem, "_")),
            yaml::print_compact(&document),
        );
    };
    add(name, settings);
    if !shared.is_empty() {
        add("types", file([("types", shared.into())]));
    }
    groups
        .into_iter()
        .for_each(|(stem, group)| add(stem, group.document()));
    files
}

#[derive(Default)]
struct Group<'a> {
    /// Each with its name and its service.
    tools: Vec<(String, &'a str, Value)>,
    types: Map<String, Value>,
}

impl Group<'_> {
    /// The file has the service of most of its tools. The tools come first, as people look for
    /// those.
    fn document(self) -> Value {
        let mut uses: IndexMap<&str, usize> = IndexMap::new();
        self.tools
            .iter()
            .for_each(|(_, service, _)| *uses.entry(service).or_default() += 1);
        let usual = uses
            .into_iter()
            .rev()
            .max_by_key(|(_, uses)| *uses)
            .map(|(it, _)| it);
        let tool = |(name, service, mut tool): (String, &str, Value)| {
            let own = (Some(service) != usual).then_some(service);
            tool["http"] = binding(tool["http"].take(), own);
            (name, tool)
        };
        let tools: Map<_, _> = self.tools.into_iter().map(tool).collect();
        let types = (!self.types.is_empty()).then(|| ("types", self.types.into()));
        file(
            [("service", json!(usual)), ("tools", tools.into())]
                .into_iter()
                .chain(types),
        )
    }
}

/// The binding with its own service, if it has one, and in the short form where that serves.
fn binding(mut http: Value, service: Option<&str>) -> Value {
    let Value::Object(keys) = &mut http else {
        return http;
    };
    if let Some(service) = service {
        keys.shift_insert(0, "service".to_owned(), service.into());
    }
    match (keys.len(), http["method"].as_str(), http["path"].as_str()) {
        (2, Some(method), Some(path)) => format!("{method} {path}").into(),
        _ => http,
    }
}

fn file<'a>(sections: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    [("toolspec", json!(1))]
        .into_iter()
        .chain(sections)
        .collect()
}

/// For each named type, the one group that uses it, or `None` if several do.
fn homes<'a>(
    spec: &'a Spec,
    placements: &'a HashMap<String, Placement>,
) -> HashMap<&'a str, Option<&'a str>> {
    let mut homes = HashMap::new();
    let mut pending: Vec<(&Type, Option<&str>)> = Vec::new();
    for (name, tool) in &spec.tools {
        pending.extend(
            tool.sides()
                .map(|(_, ty)| (ty, Some(&*placements[name].group))),
        );
    }
    while let Some((ty, group)) = pending.pop() {
        pending.extend(ty.children().into_iter().map(|it| (it, group)));
        let Some(name) = ty.name() else { continue };
        // A type's home changes at most twice, so each is visited at most twice.
        let before = homes.get(name).copied();
        let after = before.map_or(group, |it: Option<&str>| it.filter(|_| it == group));
        if before != Some(after) {
            homes.insert(name, after);
            pending.push((&spec.types[name], after));
        }
    }
    homes
}
