//! Names the definitions, the tools' signatures, the traits and the members of unions.

use std::collections::HashMap;

use serde_json::Value;

use super::{Draft, TypesOf, target};
use crate::json::JsonTypes;
use crate::model::{
    DeclaredError, DefinitionId, ErrorId, Kind, Member, Model, Primitive, Side, Signature, Tool,
    Type, Union,
};
use crate::naming::{self, Claim, camel, snake};

/// Where a definition was written.
pub(super) enum Place {
    Declared,
    Signature {
        tool: usize,
        side: Side,
    },
    ErrorData(ErrorId),
    Inside {
        parent: DefinitionId,
        steps: Vec<Step>,
    },
}

/// The way from a type to one that is written inside it.
#[derive(Clone)]
pub(super) enum Step {
    Field {
        name: String,
        code_name: Option<String>,
    },
    Item,
    Position(usize),
    Value,
    Key,
    Member(usize),
}

/// Who wins a collision, best first. Within a class, the more idiomatic name wins.
#[derive(Clone, Copy)]
enum Class {
    Declared,
    Chosen,
    Trait,
    Signature,
    Error,
    Path,
}

/// More than any rank that a [`Claim`] starts with.
const RANKS_IN_CLASS: u8 = 8;

fn in_class(class: Class, claim: Claim) -> Claim {
    let rank = class as u8 * RANKS_IN_CLASS + claim.rank % RANKS_IN_CLASS;
    Claim { rank, ..claim }
}

pub(super) fn assign(draft: &mut Draft, types_of: &TypesOf) {
    for at in 0..draft.model.definitions.len() {
        let Kind::Union(union) = &draft.model.definitions[at].ty.kind else {
            continue;
        };
        let idents = member_idents(draft, union, types_of);
        if let Kind::Union(union) = &mut draft.model.definitions[at].ty.kind {
            union
                .members
                .iter_mut()
                .zip(idents)
                .for_each(|(member, ident)| member.ident = ident);
        }
    }

    // Definitions come first, so that a definition's id is its place among the claims.
    let mut claims = Vec::new();
    for (id, _) in draft.model.definitions() {
        claims.push(definition_claim(draft, id, &claims));
    }
    let model = &mut draft.model;
    let first_trait = claims.len();
    claims.extend(model.groups.iter().map(|group| trait_claim(&group.path)));
    let first_error = claims.len();
    claims.extend(model.errors.iter().map(|it| error_claim(it, "Error")));
    let mut signatures = Vec::new();
    for tool in &model.tools {
        for (Signature { definition, .. }, side) in
            tool.signatures().zip([Side::Input, Side::Output])
        {
            let claim = signature_claim(tool, side);
            let needs_alias = claim.wanted != claims[definition.0].wanted;
            signatures.push(if needs_alias {
                claims.len()
            } else {
                definition.0
            });
            claims.extend(needs_alias.then_some(claim));
        }
    }

    let idents = naming::assign(&claims, "");
    let definitions = model
        .definitions
        .iter_mut()
        .map(|it| &mut it.ident)
        .zip(0..);
    let traits = model
        .groups
        .iter_mut()
        .map(|it| &mut it.ident)
        .zip(first_trait..);
    let sides = model
        .tools
        .iter_mut()
        .flat_map(|it| std::iter::once(&mut it.input).chain(&mut it.output));
    for (ident, at) in definitions
        .chain(traits)
        .chain(sides.map(|it| &mut it.ident).zip(signatures))
    {
        ident.clone_from(&idents[at]);
    }
    for (error, ident) in model.errors.iter_mut().zip(&idents[first_error..]) {
        error.ident.clone_from(ident);
        if let Some(data) = &mut error.data {
            data.ident.clone_from(&idents[data.definition.0]);
        }
    }
}

/// `earlier` holds the claims of the definitions before this one, among them its parent.
fn definition_claim(draft: &Draft, id: DefinitionId, earlier: &[Claim]) -> Claim {
    let definition = &draft.model[id];
    let chosen = chosen_name(draft, &definition.ty);
    match &draft.places[id.0] {
        Place::Declared => {
            let name = definition.declared_name().unwrap_or_default();
            in_class(Class::Declared, Claim::new(name, chosen, camel))
        }
        Place::Signature { tool, side } => signature_claim(&draft.model.tools[*tool], *side),
        Place::ErrorData(error) => error_claim(&draft.model[*error], "Data"),
        Place::Inside { parent, steps } => {
            let mut path = in_class(Class::Path, earlier[parent.0].clone());
            for step in steps {
                let step = in_class(Class::Path, step_claim(step, &draft.model[*parent].ty));
                path.wanted += &step.wanted;
                path.key = format!("{}.{}", path.key, step.key);
                path.rank = path.rank.max(step.rank);
            }
            match chosen {
                Some(_) => in_class(Class::Chosen, Claim::new(&path.key, chosen, camel)),
                None => Claim {
                    wanted: camel(&path.wanted),
                    ..path
                },
            }
        }
    }
}

fn chosen_name<'a>(draft: &'a Draft, ty: &Type) -> Option<&'a str> {
    draft.written.get(&ty.span)?.name.as_deref()
}

fn step_claim(step: &Step, parent: &Type) -> Claim {
    let word = match (step, &parent.kind) {
        (Step::Field { name, code_name }, _) => {
            return Claim::new(name, code_name.as_deref(), camel);
        }
        (Step::Member(at), Kind::Union(union)) => union.members[*at].ident.clone(),
        (Step::Position(at), _) => format!("Item{}", at + 1),
        (Step::Item, _) => "Item".to_owned(),
        (Step::Key, _) => "Key".to_owned(),
        (Step::Value | Step::Member(_), _) => "Value".to_owned(),
    };
    Claim {
        key: format!("[{word}]"),
        wanted: word,
        rank: 0,
    }
}

fn signature_claim(tool: &Tool, side: Side) -> Claim {
    let (suffix, key) = match side {
        Side::Input => ("Args", "input"),
        Side::Output => ("Output", "output"),
    };
    let kind = match tool.primitive {
        Primitive::Tool => String::new(),
        other => camel(other.noun()),
    };
    let claim = Claim::new(&tool.name, tool.code_name.as_deref(), |it| {
        camel(it) + &kind + suffix
    });
    let key = format!("{}/{kind}{key}", tool.name);
    in_class(Class::Signature, Claim { key, ..claim })
}

/// The claim of an error's class or of its data. A name that ends in `suffix` gets no second one.
fn error_claim(error: &DeclaredError, suffix: &str) -> Claim {
    let claim = Claim::new(&error.code, error.code_name.as_deref(), |it| {
        let name = camel(it);
        let stem = name.strip_suffix(suffix).filter(|it| !it.is_empty());
        format!("{}{suffix}", stem.unwrap_or(&name))
    });
    let key = format!("{}/{suffix}", error.code);
    in_class(Class::Error, Claim { key, ..claim })
}

fn trait_claim(path: &str) -> Claim {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let claim = Claim::new(&stem.replace('/', "_"), None, |it| {
        camel(&snake(it)) + "Tools"
    });
    let key = path.to_owned();
    in_class(Class::Trait, Claim { key, ..claim })
}

fn member_idents(draft: &Draft, union: &Union, types_of: &TypesOf) -> Vec<String> {
    let mut claims: Vec<_> = union
        .members
        .iter()
        .map(|it| member_claim(draft, it, types_of))
        .collect();
    let mut counts: HashMap<String, usize> = HashMap::new();
    claims
        .iter()
        .for_each(|it| *counts.entry(it.key.clone()).or_default() += 1);
    // Members that only their details tell apart take their suffixes from those.
    for (claim, member) in claims.iter_mut().zip(&union.members) {
        if counts[&claim.key] > 1 {
            claim
                .key
                .extend(draft.written.get(&member.ty.span).map(|it| it.essence()));
        }
    }
    naming::assign(&claims, "")
}

fn member_claim(draft: &Draft, member: &Member, types_of: &TypesOf) -> Claim {
    let Member { ty, tags, .. } = member;
    let definition = target(ty).map(|id| &draft.model[id]);
    let own_value = match definition.map(|it| (it.declared_name(), &it.ty.kind)) {
        Some((None, Kind::Enum(it))) if it.values.len() == 1 && !it.open => it.values.first(),
        _ => None,
    };
    let word = |word: &str| Claim::new(word, None, camel);
    if let Some(name) = chosen_name(draft, ty) {
        Claim::new(name, Some(name), camel)
    } else if let [tag] = &tags[..] {
        Claim::value(tag, camel)
    } else if let Some(title) = &ty.docs.title {
        word(&title.value)
    } else if let Some((definition, name)) =
        definition.and_then(|it| Some((it, it.declared_name()?)))
    {
        word(chosen_name(draft, &definition.ty).unwrap_or(name))
    } else if let Some(value) = own_value.or(tags.iter().min_by_key(|it| Value::to_string(it))) {
        Claim::value(value, camel)
    } else {
        let json_type = types_of.get(ty).without(JsonTypes::NULL).name();
        Claim {
            wanted: camel(json_type),
            key: format!("{json_type}({})", field_names(&draft.model, ty)),
            rank: RANKS_IN_CLASS,
        }
    }
}

fn field_names(model: &Model, ty: &Type) -> String {
    let Kind::Object(object) = &model.resolve(ty).kind else {
        return String::new();
    };
    let mut names: Vec<&str> = object.fields.iter().map(|it| &*it.name).collect();
    names.sort_unstable();
    names.join(",")
}
