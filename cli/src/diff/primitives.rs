//! Changes to prompts and resources.
//!
//! Each holds a tool, so those that both versions have are compared by `tools`, as the only tools of
//! a copy of each model. This module pairs them, and adds what a tool does not have.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};
use toolspec_codegen::emit::{prompt_definition, resource_definition};
use toolspec_codegen::model::sample::Slot;
use toolspec_codegen::model::{
    DefinitionId, Kind, Model, Presence, Primitive, Prompt, Resource, Side, Tool, Type,
};
use toolspec_core::table::View;

use super::change::{Change, Code};
use super::old_names::FieldNames;
use super::resources;
use super::tools::{self, Extent};
use crate::import;

/// Every change to the prompts, and then to the resources.
pub fn compare(models: [&Model; 2], extent: Extent) -> Vec<Change> {
    if (models.iter()).all(|it| it.prompts.is_empty() && it.resources.is_empty()) {
        return Vec::new();
    }
    let listed = (extent == Extent::Published).then(|| models.map(as_listed));
    let models = [0, 1].map(|at| {
        let listed = listed.as_ref().and_then(|it| it[at].as_ref());
        listed.unwrap_or(models[at])
    });
    let marked = |primitive: Primitive, changes: Vec<Change>| {
        let kind = Some(primitive.noun());
        changes.into_iter().map(move |it| Change { kind, ..it })
    };
    let prompts = marked(Primitive::Prompt, prompts(models, extent));
    let resources = marked(Primitive::Resource, resources(models, extent));
    prompts.chain(resources).collect()
}

/// What a listing says of the model's prompts and resources, where every field is a string.
fn as_listed(model: &Model) -> Option<Model> {
    let resources = |is_exact: bool| -> Value {
        let listed = (model.resources.iter()).filter(|it| it.uri.value.is_exact() == is_exact);
        listed.map(resource_definition).collect()
    };
    let prompts = model.prompts.iter().map(|it| prompt_definition(model, it));
    let listing = json!({
        "prompts": prompts.collect::<Value>(),
        "resources": resources(true),
        "resourceTemplates": resources(false),
    });
    import::model_from_json(&listing.to_string()).ok()
}

fn prompts(models @ [old, new]: [&Model; 2], extent: Extent) -> Vec<Change> {
    let by_name = new.prompts.iter().map(|it| (&it.tool.name, it));
    let mut unpaired: HashMap<&String, &Prompt> = by_name.collect();
    let (mut changes, mut pairs) = (Vec::new(), Vec::new());
    for prompt in &old.prompts {
        let Some(other) = unpaired.remove(&prompt.tool.name) else {
            changes.push(removed(&prompt.tool, Code::PromptRemoved));
            continue;
        };
        pairs.push([&prompt.tool, &other.tool]);
        if prompt.data().messages != other.data().messages {
            let message = "messages changed".to_owned();
            changes.push(Change::new(&prompt.tool.name, Code::TextChanged, message));
        }
    }
    changes.extend(compare_as_tools(models, &pairs, extent));
    let only_new = (new.prompts.iter()).filter(|it| unpaired.contains_key(&it.tool.name));
    changes.extend(only_new.map(|it| added(&it.tool, Code::PromptAdded)));
    changes
}

fn resources([old, new]: [&Model; 2], extent: Extent) -> Vec<Change> {
    let pairing = resources::pair(&old.resources, &new.resources);
    let only_old = pairing.removed.iter();
    let mut changes = Vec::from_iter(only_old.map(|it| removed(&it.tool, Code::ResourceRemoved)));
    changes.extend(pairing.pairs.iter().flat_map(|&it| resources::compare(it)));
    changes.extend(resources::overtaken(&pairing.pairs, &new.resources));

    let as_seen = new.with_field_names(&old_variable_names(new, &pairing.pairs));
    let tools = Vec::from_iter(pairing.pairs.iter().map(|pair| pair.map(|it| &it.tool)));
    changes.extend(compare_as_tools([old, &as_seen], &tools, extent));
    changes.extend((pairing.added.iter()).map(|it| added(&it.tool, Code::ResourceAdded)));
    changes
}

/// A client sends a variable of a URI's path by its position, so it is compared under its old name.
fn old_variable_names(new: &Model, pairs: &[[&Resource; 2]]) -> FieldNames {
    let mut names = FieldNames::new();
    for [old, other] in pairs {
        let uris = [&old.uri.value, &other.uri.value];
        if resources::keeps_paths(uris) {
            let input = View::new(&new.shapes, other.tool.input.definition.shape());
            let renamed = (uris[1].required().zip(uris[0].required()))
                .map(|(new, old)| (new.to_owned(), old.to_owned()));
            let object = names.entry(DefinitionId::of(input.base())).or_default();
            object.extend(renamed);
        }
    }
    names
}

/// The changes to the tools of each pair, under the old one's name.
fn compare_as_tools(models: [&Model; 2], pairs: &[[&Tool; 2]], extent: Extent) -> Vec<Change> {
    let [old, new] = [0, 1].map(|at| {
        let mut model = models[at].clone();
        model.tools = Vec::from_iter(pairs.iter().map(|pair| {
            let mut tool = pair[at].clone();
            tool.name.clone_from(&pair[0].name);
            tool
        }));
        model
    });
    let mut changes = tools::compare(&old, &new, extent);
    // The server's own changes are listed with the tools.
    changes.retain(|it| !it.tool.is_empty());
    allow_any_text(&old, &new, &mut changes);
    changes
}

/// Every argument is sent as text, so a field that becomes a plain string refuses nothing new,
/// whatever its type was.
fn allow_any_text(old: &Model, new: &Model, changes: &mut [Change]) {
    let mut plain_strings = HashSet::new();
    for (own, tool) in old.tools.iter().zip(&new.tools) {
        let Kind::Object(input) = &new.resolve(&new[tool.input.definition].ty).kind else {
            continue;
        };
        let old_input = View::new(&old.shapes, own.input.definition.shape());
        for field in &input.fields {
            let was_required = old_input
                .field(&field.name)
                .is_some_and(|it| it.is_required());
            let stays_optional = field.presence != Presence::Required;
            if takes_any_text(new, &field.ty) && (was_required || stays_optional) {
                let place = Change::new(&tool.name, Code::InputWidened, String::new());
                let place = place.at(Side::Input, [Slot::Key(&field.name)]);
                plain_strings.insert((place.tool, place.path));
            }
        }
    }
    for change in changes
        .iter_mut()
        .filter(|it| it.code == Code::InputNarrowed)
    {
        if plain_strings.contains(&(change.tool.clone(), change.path.clone())) {
            (change.code, change.breaking, change.witness) = (Code::InputWidened, false, None);
        }
    }
}

fn takes_any_text(model: &Model, ty: &Type) -> bool {
    let is_unlimited = |ty: &Type| model.shapes[ty.shape].constraints.is_empty();
    matches!(model.resolve(ty).kind, Kind::String) && model.chain(ty).all(is_unlimited)
}

fn removed(tool: &Tool, code: Code) -> Change {
    Change::new(&tool.name, code, "was removed".to_owned()).breaking_if(true)
}

fn added(tool: &Tool, code: Code) -> Change {
    Change::new(&tool.name, code, "was added".to_owned())
}
