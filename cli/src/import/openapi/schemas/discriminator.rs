//! `discriminator`: which schemas a value may be, and the values of the tag that choose each.
//!
//! It stands beside a `oneOf` or `anyOf` that lists them, or on a base that they name in `allOf`.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::tag::TagField;
use crate::import::openapi::document::{Document, Node};
use crate::import::warnings::Warnings;
use crate::json_schema::{Keywords, Scope, list, scope};

const UNIONS: [&str; 2] = ["oneOf", "anyOf"];

/// Which named schemas build on which.
pub struct Hierarchy<'a> {
    document: &'a Document,
    /// By the pointer of a schema, those that name it in their `allOf`.
    subtypes: HashMap<String, Vec<Node<'a>>>,
}

/// The union that a schema with a discriminator stands for.
pub struct Variants<'a> {
    /// `oneOf`, or `anyOf` if no tag tells the members apart.
    pub keyword: &'static str,
    pub members: Vec<Variant<'a>>,
    /// Whether every member inherits the schema's other keywords.
    are_subtypes: bool,
}

/// One member of such a union.
pub struct Variant<'a> {
    pub node: Node<'a>,
    /// The tag and its values, unless the member's own schema requires just those.
    pub tag: Option<(String, Vec<Value>)>,
}

impl Variants<'_> {
    /// Removes the keywords that the members take the place of.
    pub fn remove_replaced(&self, keywords: &mut Keywords) {
        keywords.retain(|key, _| match self.are_subtypes {
            true => scope(key) == Scope::Note,
            false => !UNIONS.contains(&key.as_str()),
        });
    }
}

impl<'a> Hierarchy<'a> {
    pub fn new(document: &'a Document) -> Self {
        let mut subtypes: HashMap<_, Vec<_>> = HashMap::new();
        for (_, entry) in document.schemas().all_entries() {
            let Ok(schema) = document.follow(entry) else {
                continue;
            };
            for base in targets(document, &schema.value["allOf"]).flatten() {
                subtypes
                    .entry(base.pointer)
                    .or_default()
                    .push(schema.clone());
            }
        }
        Self { document, subtypes }
    }

    /// Whether the schema stands for a choice between its own subtypes.
    pub fn is_base(&self, schema: &Node) -> bool {
        let inherits = |member: Node<'a>| self.inherits(member, &schema.pointer);
        match UNIONS.iter().find_map(|it| schema.value.get(it)) {
            Some(members) => targets(self.document, members).flatten().any(inherits),
            None => tag_name(&schema.value["discriminator"]).is_some(),
        }
    }

    /// What a reference in the `allOf` at `holder` points at, if that is a choice between subtypes
    /// and the holder is one of them.
    pub fn base_of(&self, holder: &str, reference: &str) -> Option<Node<'a>> {
        let base = self
            .document
            .resolve(reference)
            .and_then(|it| self.document.follow(it))
            .ok()?;
        let is_subtype = |it: &Node| it.pointer == holder;
        let is_choice = ["discriminator", "oneOf", "anyOf"]
            .iter()
            .any(|it| base.value.get(it).is_some());
        let is_inherited = is_choice
            && (self
                .subtypes
                .get(&base.pointer)
                .is_some_and(|it| it.iter().any(is_subtype))
                || self
                    .mapped(&base.value["discriminator"])
                    .iter()
                    .any(|(_, it)| is_subtype(it)));
        (is_inherited && self.is_base(&base)).then_some(base)
    }

    /// The union that the schema at `pointer` stands for, if it or its members have a
    /// discriminator.
    pub fn variants(
        &self,
        keywords: &Keywords,
        pointer: &str,
        warnings: &mut Warnings,
    ) -> Option<Variants<'a>> {
        let own = keywords
            .get("discriminator")
            .filter(|it| tag_name(it).is_some());
        let (discriminator, members) = match UNIONS.iter().find_map(|it| keywords.get(*it)) {
            Some(members) => {
                let members: Vec<Node> = targets(self.document, members).collect::<Option<_>>()?;
                (
                    own.or_else(|| self.inherited_discriminator(&members))?,
                    members,
                )
            }
            None => (own?, self.implied_members(own?, pointer)?),
        };
        let (tag, mapped) = (tag_name(discriminator)?, self.mapped(discriminator));
        let are_subtypes = members.iter().all(|it| self.inherits(it.clone(), pointer));
        let (mut seen, mut is_distinct) = (HashSet::new(), true);
        let variant = |node: Node<'a>| {
            // A list or a scalar has no field to be its tag, and its type tells it apart.
            if node.text("type").is_some_and(|it| it != "object") {
                return Variant { node, tag: None };
            }
            let field = TagField::of(self.document, &node, tag);
            let keys = mapped.iter().filter(|(_, it)| it.pointer == node.pointer);
            let values = field.values_for(&node, keys.map(|(key, _)| *key).collect());
            is_distinct &= values.iter().all(|it| seen.insert(it.clone()));
            let is_own = field.is_required && field.values == Some(&values) && !self.is_base(&node);
            Variant {
                node,
                tag: (!is_own).then(|| (tag.to_owned(), values)),
            }
        };
        let members: Vec<Variant> = members.into_iter().map(variant).collect();
        if !is_distinct {
            let message = "the `discriminator` does not give each member values of its own";
            warnings.add(Node::place_at(pointer), message);
        }
        let keyword = if is_distinct { "oneOf" } else { "anyOf" };
        (!members.is_empty()).then_some(Variants {
            keyword,
            members,
            are_subtypes,
        })
    }

    /// The members of a base with no list of them: those of its mapping, and its subtypes. It is
    /// one itself where nothing says which values the tag has.
    fn implied_members(&self, discriminator: &Value, pointer: &str) -> Option<Vec<Node<'a>>> {
        let base = self.document.root().at(pointer)?;
        let mut members: Vec<Node> = self
            .mapped(discriminator)
            .into_iter()
            .map(|it| it.1)
            .collect();
        let is_member = members.is_empty()
            && TagField::of(self.document, &base, tag_name(discriminator)?)
                .values
                .is_none();
        let (mut pending, mut visited) = (vec![pointer], HashSet::from([pointer]));
        while let Some(next) = pending.pop() {
            for subtype in self.subtypes.get(next).into_iter().flatten() {
                pending.extend(Some(&*subtype.pointer).filter(|it| visited.insert(it)));
                members.push(subtype.clone());
            }
        }
        if members.is_empty() {
            return None;
        }
        members.extend(is_member.then_some(base));
        let mut seen = HashSet::new();
        members.retain(|it| seen.insert(it.pointer.clone()));
        Some(members)
    }

    /// The discriminator of a base that all the members build on.
    fn inherited_discriminator(&self, members: &[Node<'a>]) -> Option<&'a Value> {
        let bases = self.document.lineage(members.first()?.clone());
        let base = bases.into_iter().find(|base| {
            tag_name(&base.value["discriminator"]).is_some()
                && members.iter().all(|it| {
                    it.pointer != base.pointer && self.inherits(it.clone(), &base.pointer)
                })
        });
        Some(&base?.value["discriminator"])
    }

    /// Each value of a mapping, with its schema, which is given by a reference or by its name.
    fn mapped<'d>(&self, discriminator: &'d Value) -> Vec<(&'d str, Node<'a>)> {
        let entry = |(value, target): (&'d String, &Value)| {
            let target = target.as_str()?;
            let node = self
                .document
                .resolve(target)
                .unwrap_or_else(|_| self.document.schemas().get(target));
            Some((
                value.as_str(),
                self.document.follow(node).ok().filter(Node::exists)?,
            ))
        };
        discriminator["mapping"]
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(entry)
            .collect()
    }

    fn inherits(&self, schema: Node<'a>, base: &str) -> bool {
        self.document
            .lineage(schema)
            .iter()
            .any(|it| it.pointer == base)
    }
}

/// In 2.0 a discriminator is the name alone.
fn tag_name(discriminator: &Value) -> Option<&str> {
    discriminator
        .as_str()
        .or(discriminator["propertyName"].as_str())
}

/// What each schema of a list refers to, if it is a reference.
fn targets<'a>(document: &'a Document, schemas: &Value) -> impl Iterator<Item = Option<Node<'a>>> {
    let target = |schema: &Value| {
        document
            .follow(document.resolve(schema["$ref"].as_str()?).ok()?)
            .ok()
    };
    list(schemas).iter().map(target)
}
