//! Compares what a server lists with the specs' tools, prompts and resources.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::Value;
use toolspec_codegen::emit::prompt_definition;
use toolspec_codegen::model::{Model, Primitive, Prompt, Resource, Tool};

use super::finding::{Code, Finding, excerpt};
use super::schemas;
use crate::import::read_uri;
use crate::json_schema::list;

/// The most extra entries of one list that are named. A server may list each of its files.
const MAX_EXTRAS: usize = 100;

/// What a server lists. Tools and prompts are known by their names.
pub struct Listing<'a> {
    pub tools: IndexMap<&'a str, &'a Value>,
    /// The tools that are not marked read-only, in any one entry if the list repeats them.
    writers: HashSet<&'a str>,
    prompts: IndexMap<&'a str, &'a Value>,
    /// Each with its URI as listed, by the outline of that URI.
    resources: IndexMap<String, (&'a str, &'a Value)>,
    /// Whether the revision in use has `outputSchema` and `structuredContent`.
    pub has_outputs: bool,
}

impl<'a> Listing<'a> {
    /// `lists` has the entries of each list, under the key that its results have.
    pub fn new(lists: &'a Value, revision: Option<&str>) -> Self {
        let entries = |key: &str, id: &'static str| {
            let entries = list(&lists[key]).iter();
            entries.filter_map(move |it| Some((it[id].as_str()?, it)))
        };
        let resources = |key, id, is_template| {
            entries(key, id).map(move |(uri, entry)| {
                let outline = read_uri(uri, is_template).map_or(uri.to_owned(), |it| it.outline());
                (outline, (uri, entry))
            })
        };
        let writers =
            entries("tools", "name").filter(|it| it.1["annotations"]["readOnlyHint"] != true);
        let templates = resources("resourceTemplates", "uriTemplate", true);
        Self {
            tools: entries("tools", "name").collect(),
            writers: writers.map(|(name, _)| name).collect(),
            prompts: entries("prompts", "name").collect(),
            resources: resources("resources", "uri", false)
                .chain(templates)
                .collect(),
            has_outputs: revision.is_none_or(|it| it >= "2025-06-18"),
        }
    }

    pub fn marks_read_only(&self, tool: &str) -> bool {
        self.tools.contains_key(tool) && !self.writers.contains(tool)
    }

    pub fn compare_tool(&self, model: &Model, tool: &Tool) -> Vec<Finding> {
        match self.tools.get(&*tool.name) {
            Some(listed) => schemas::compare(model, tool, listed, self.has_outputs),
            None => vec![missing(tool, "it")],
        }
    }

    /// A listing gives arguments no types, so only their names and presence can be compared.
    pub fn compare_prompt(&self, model: &Model, prompt: &Prompt) -> Vec<Finding> {
        let Some(listed) = self.prompts.get(&*prompt.tool.name) else {
            return vec![missing(&prompt.tool, "it")];
        };
        let published = prompt_definition(model, prompt);
        let [ours, theirs] = [&published, listed].map(|prompt| {
            let arguments = list(&prompt["arguments"]).iter().map(|it| {
                let presence = if it["required"] == true {
                    "required"
                } else {
                    "optional"
                };
                (it["name"].to_string(), presence)
            });
            IndexMap::<_, _>::from_iter(arguments)
        });
        let names = ours
            .keys()
            .chain(theirs.keys().filter(|it| !ours.contains_key(*it)));
        let differing = names.filter(|name| ours.get(*name) != theirs.get(*name));
        let findings = differing.map(|name| {
            let [ours, theirs] = [&ours, &theirs].map(|it| *it.get(name).unwrap_or(&"absent"));
            let message = format!("the argument {name} is {theirs}, and {ours} in the spec");
            differs(&prompt.tool, message)
        });
        findings.collect()
    }

    pub fn compare_resource(&self, resource: &Resource) -> Vec<Finding> {
        let uri = &resource.uri.value;
        let Some((_, listed)) = self.resources.get(&uri.outline()) else {
            return vec![missing(&resource.tool, &uri.to_string())];
        };
        let essence = |it: &str| it.split(';').next().map(|it| it.trim().to_lowercase());
        let (ours, theirs) = (resource.mime_type.as_deref(), &listed["mimeType"]);
        let other = ours.filter(|it| essence(it) != theirs.as_str().and_then(essence));
        let message = |ours| format!("its mimeType is {theirs}, and {ours:?} in the spec");
        Vec::from_iter(other.map(|it| differs(&resource.tool, message(it))))
    }

    /// A warning for each entry that the specs do not have.
    pub fn extras(&self, model: &Model) -> Vec<Finding> {
        let tools: HashSet<&str> = model.public_tools().map(|it| &*it.name).collect();
        let prompts: HashSet<&str> = model.prompts.iter().map(|it| &*it.tool.name).collect();
        let uris = || model.resources.iter().map(|it| &it.uri.value);
        let outlines: HashSet<String> = uris().map(|it| it.outline()).collect();
        let templates = Vec::from_iter(uris().filter(|it| !it.is_exact()));
        // A server may list the URIs that one of its templates stands for.
        let is_instance =
            |uri: &str| !uri.contains('{') && templates.iter().any(|it| it.matches(uri).is_some());
        let resources = self.resources.iter().filter(|it| !outlines.contains(it.0));
        let resources = resources
            .map(|(_, (uri, _))| uri)
            .filter(|it| !is_instance(it));
        [
            extra(
                Primitive::Tool,
                self.tools.keys().filter(|it| !tools.contains(*it)),
            ),
            extra(
                Primitive::Prompt,
                self.prompts.keys().filter(|it| !prompts.contains(*it)),
            ),
            extra(Primitive::Resource, resources),
        ]
        .concat()
    }
}

fn missing(tool: &Tool, what: &str) -> Finding {
    let message = format!("the server does not list {what}");
    Finding::new(
        Code::Missing(tool.primitive),
        tool.primitive,
        &tool.name,
        message,
    )
}

fn differs(tool: &Tool, message: String) -> Finding {
    Finding::new(Code::SchemaDiffers, tool.primitive, &tool.name, message)
}

fn extra<'a>(primitive: Primitive, mut names: impl Iterator<Item = &'a &'a str>) -> Vec<Finding> {
    let finding =
        |name: &str, message: &str| Finding::new(Code::Extra(primitive), primitive, name, message);
    let first = names.by_ref().take(MAX_EXTRAS);
    let mut findings =
        Vec::from_iter(first.map(|it| finding(&excerpt(it), "the specs do not have it")));
    if let more @ 1.. = names.count() {
        findings.push(finding(
            "",
            &format!("it lists {more} more that the specs do not have"),
        ));
    }
    findings
}
