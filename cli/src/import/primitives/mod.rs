//! Turns listed prompts and resources into the sections `prompts` and `resources`.
//!
//! A listing has no messages and no content, so each becomes a method of the handler trait.

mod uri;

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value, json};
use toolspec_codegen::load::keys::{self, Keys};

pub use self::uri::read as read_uri;
use super::compile::compile;
use super::names::UniqueNames;
use super::warnings::Warnings;
use super::{details, yaml};
use crate::json_schema::list;

/// A server that lists more fixed URIs is listing its data, such as a folder's files.
const MAX_FIXED_RESOURCES: usize = 1000;

/// The keys of an entry, in the order that they are written.
const KEY_ORDER: [&str; 8] = [
    "title",
    "description",
    "uri",
    "mimeType",
    "annotations",
    "input",
    "icons",
    "meta",
];

type Entry = Map<String, Value>;

/// The prompts and resources of a listing, by their names, as a spec writes them.
#[derive(Default)]
pub struct Primitives {
    pub prompts: Map<String, Value>,
    pub resources: Map<String, Value>,
    /// A warning for each that was left out.
    pub skipped: Vec<String>,
}

impl Primitives {
    /// Reads the lists under `prompts`, `resources` and `resourceTemplates`.
    pub fn read(listing: &Value, warnings: &mut Warnings) -> Self {
        let mut primitives = Self::default();
        for (number, listed) in (1..).zip(list(&listing["prompts"])) {
            let added = primitives.add_prompt(listed, warnings);
            primitives.note_failure("prompt", number, listed, added);
        }

        let mut fixed = list(&listing["resources"]);
        if fixed.len() > MAX_FIXED_RESOURCES {
            primitives.skipped.push(format!(
                "skipped {} resources, since the limit is {MAX_FIXED_RESOURCES}: declare one whose \
                 `uri` has a variable in their place",
                std::mem::take(&mut fixed).len()
            ));
        }
        let mut taken = Taken::default();
        let templates = list(&listing["resourceTemplates"]);
        for (uri_key, entries) in [("uri", fixed), ("uriTemplate", templates)] {
            for (number, listed) in (1..).zip(entries) {
                let added = primitives.add_resource(listed, uri_key, &mut taken, warnings);
                primitives.note_failure("resource", number, listed, added);
            }
        }
        primitives
    }

    pub fn is_empty(&self) -> bool {
        self.prompts.is_empty() && self.resources.is_empty()
    }

    /// The sections that have an entry.
    pub fn sections(&self) -> impl Iterator<Item = (String, Value)> {
        let sections = [("prompts", &self.prompts), ("resources", &self.resources)];
        let filled = sections.into_iter().filter(|(_, it)| !it.is_empty());
        filled.map(|(key, entries)| (key.to_owned(), entries.clone().into()))
    }

    fn add_prompt(&mut self, listed: &Value, warnings: &mut Warnings) -> Result<()> {
        let name = listed["name"].as_str().context("it has no name")?;
        ensure!(
            !self.prompts.contains_key(name),
            "an earlier one has this name"
        );
        let place = format!("prompts.{name}");
        let input = arguments(&listed["arguments"], &place, warnings)?;
        let details = details(listed, keys::PROMPT, "arguments", &place, warnings);
        let needed = Entry::from_iter([("input".to_owned(), input.into())]);
        let entry = compiled("prompts", name, needed, details, warnings)?;
        self.prompts.insert(name.to_owned(), entry);
        Ok(())
    }

    fn add_resource(
        &mut self,
        listed: &Value,
        uri_key: &str,
        taken: &mut Taken,
        warnings: &mut Warnings,
    ) -> Result<()> {
        let written = listed[uri_key].as_str();
        let written = written.with_context(|| format!("it has no `{uri_key}`"))?;
        let uri = uri::read(written, uri_key == "uriTemplate")?;
        ensure!(
            taken.uris.insert(uri.outline()),
            "an earlier one has the URI {written:?}"
        );

        // Clients know a resource by its URI, so its name can change.
        let listed_name = listed["name"].as_str().unwrap_or_default();
        let name = taken.names.claim(&resource_name(listed_name), " ");
        let place = format!("resources.{name}");
        if uri.to_string() != written {
            warnings.add(&place, "wrote the URI in the form that a spec has");
        }
        let mut details = details(listed, keys::RESOURCE, uri_key, &place, warnings);
        if name != listed_name {
            warnings.add(
                &place,
                "changed a name that was missing, repeated or too long",
            );
            details.entry("title").or_insert(json!(listed_name));
        }

        let required = uri.required().count();
        let input = (uri.variables().enumerate())
            .map(|(at, name)| (name.to_owned(), string_field(at < required, Map::new())));
        let needed = Entry::from_iter([
            ("uri".to_owned(), json!(uri)),
            ("input".to_owned(), input.collect()),
        ]);
        let entry = compiled("resources", &name, needed, details, warnings)?;
        self.resources.insert(name, entry);
        Ok(())
    }

    fn note_failure(&mut self, noun: &str, number: usize, listed: &Value, added: Result<()>) {
        let name = listed["name"].as_str();
        let name = name.map_or(format!("number {number}"), |it| format!("{it:?}"));
        let skip = |error| format!("skipped the {noun} {name}: {error:#}");
        self.skipped.extend(added.err().map(skip));
    }
}

/// What the resources so far have used.
#[derive(Default)]
struct Taken {
    names: UniqueNames,
    uris: HashSet<String>,
}

/// The name as one line that is short enough for a spec, even with a number after it.
fn resource_name(listed: &str) -> String {
    const NUMBER_BYTES: usize = 6;
    let mut name = listed.replace(char::is_control, " ").trim().to_owned();
    while name.len() > keys::MAX_NAME_LENGTH - NUMBER_BYTES {
        name.pop();
    }
    match name.is_empty() {
        true => "resource".to_owned(),
        false => name,
    }
}

/// A prompt's arguments as fields. MCP gives them no type, and sends each as text.
fn arguments(listed: &Value, place: &str, warnings: &mut Warnings) -> Result<Entry> {
    ensure!(
        listed.is_array() || listed.is_null(),
        "its `arguments` are not a list"
    );
    let mut fields = Map::new();
    for argument in list(listed) {
        let Some(name) = argument["name"].as_str() else {
            bail!("an argument has no name");
        };
        let place = format!("{place}.input.{name}");
        let mut docs = Map::new();
        for (key, value) in stated(argument) {
            match (key.as_str(), value) {
                ("name", _) | ("required", Value::Bool(_)) => {}
                ("title" | "description", Value::String(_)) => {
                    docs.insert(key.clone(), value.clone());
                }
                _ => warnings.add(&place, format!("dropped the argument key {key:?}")),
            }
        }
        let field = string_field(argument["required"] == true, docs);
        ensure!(
            fields.insert(name.to_owned(), field).is_none(),
            "two arguments are named {name:?}"
        );
    }
    Ok(fields)
}

fn string_field(is_required: bool, docs: Entry) -> Value {
    if is_required && docs.is_empty() {
        return json!("string");
    }
    let mut field = Entry::from_iter([("type".to_owned(), json!("string"))]);
    field.extend((!is_required).then(|| ("optional".to_owned(), json!(true))));
    field.extend(docs);
    field.into()
}

/// The description and the like, under their keys in a spec. `own_key` is read elsewhere.
fn details(
    listed: &Value,
    keys: Keys,
    own_key: &str,
    place: &str,
    warnings: &mut Warnings,
) -> Entry {
    let mut details = Map::new();
    for (key, value) in stated(listed).filter(|(key, _)| *key != "name" && *key != own_key) {
        let spec_key = if key == "_meta" { "meta" } else { key };
        let is_published = KEY_ORDER.contains(&spec_key) && !["uri", "input"].contains(&spec_key);
        if is_published && keys.get(spec_key).is_some() {
            details.insert(spec_key.to_owned(), value.clone());
        } else {
            let message = format!("dropped the key {key:?}, which is not published");
            warnings.add(place, message);
        }
    }
    details::drop_invalid(&mut details, keys, place, warnings);
    details
}

/// SDKs that dump their own objects write null for what is absent.
fn stated(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let entries = object.as_object().into_iter().flatten();
    entries.filter(|(_, value)| !value.is_null())
}

/// An entry with the keys that are `needed`, and those of its `details` that the compiler accepts.
fn compiled(
    section: &str,
    name: &str,
    needed: Entry,
    mut details: Entry,
    warnings: &mut Warnings,
) -> Result<Value> {
    let with = |details: Entry| {
        let mut keys = Entry::from_iter(needed.clone().into_iter().chain(details));
        keys.retain(|_, value| ![json!({}), json!([]), json!("")].contains(value));
        let entry: Value = (KEY_ORDER.iter().filter_map(|key| keys.remove_entry(*key))).collect();
        let spec = json!({ "toolspec": 1, section: { name: entry } });
        compile(&yaml::print(&spec)).map(|_| entry)
    };
    with(details.clone()).or_else(|_| {
        with(Map::new())?;
        details.retain(|key, value| {
            let alone = with(Entry::from_iter([(key.clone(), value.clone())]));
            let place = format!("{section}.{name}.{key}");
            let warn = |error| warnings.add(place, format!("dropped a value, with which {error}"));
            alone.map_err(warn).is_ok()
        });
        with(details)
    })
}
