//! One page of the reference.
//!
//! A named type is a link to its own page. An object, a union or a tuple that was written in place
//! gets a section at the end of each page that shows it, under its name in generated code.

use std::collections::{HashMap, VecDeque};

use serde_json::Value;

use super::markdown::{code, line, paragraphs, table};
use super::{TypePages, limits};
use crate::model::{
    DefinitionId, Docs, Extra, Field, Kind, Model, Object, Presence, Side, Signature, Type, Union,
};
use crate::source::Spanned;

pub struct Page<'a> {
    model: &'a Model,
    type_pages: &'a TypePages,
    blocks: Vec<String>,
    /// The heading of each section that has been linked to.
    sections: HashMap<DefinitionId, String>,
    unwritten: VecDeque<DefinitionId>,
}

impl<'a> Page<'a> {
    pub fn new(model: &'a Model, type_pages: &'a TypePages, name: &str) -> Self {
        Self {
            model,
            type_pages,
            blocks: vec![format!("# {}", code(name))],
            sections: HashMap::new(),
            unwritten: VecDeque::new(),
        }
    }

    /// The page's blocks, with the sections that they link to.
    pub fn finish(mut self) -> Vec<String> {
        if !self.unwritten.is_empty() {
            self.heading(2, "Nested types");
        }
        while let Some(id) = self.unwritten.pop_front() {
            self.heading(3, &self.sections[&id].clone());
            self.definition(id, self.model[id].side());
        }
        self.push("[All tools and types](../README.md)".to_owned());
        self.blocks
    }

    pub fn push(&mut self, block: String) {
        if !block.is_empty() {
            self.blocks.push(block);
        }
    }

    pub fn heading(&mut self, level: usize, text: &str) {
        self.push(format!("{} {text}", "#".repeat(level)));
    }

    /// No line of JSON can begin with a backtick, so nothing in it closes the fence.
    pub fn json(&mut self, value: &Value) {
        self.push(format!("```json\n{value:#}\n```"));
    }

    pub fn docs(&mut self, docs: &Docs) {
        self.push(title(docs));
        self.push(deprecation(docs));
        self.push(paragraphs(docs.text().unwrap_or_default()));
    }

    /// An input or an output is written out even where it is a named type.
    pub fn signature(&mut self, signature: &Signature, side: Side) {
        let mut id = signature.definition;
        loop {
            if let Some(link) = self.named(id) {
                self.push(format!("This is the type {link}."));
            }
            let ty = &self.model[id].ty;
            let Kind::Ref(next) = ty.kind else {
                return self.definition(id, side);
            };
            self.docs(&ty.docs);
            let rules = self.rules(ty);
            self.push(rules.join(" "));
            id = next;
        }
    }

    pub fn definition(&mut self, id: DefinitionId, side: Side) {
        let ty = &self.model[id].ty;
        self.docs(&ty.docs);
        match &ty.kind {
            Kind::Object(object) => self.object(object, side),
            Kind::Union(union) => self.union(union),
            Kind::Tuple(items) => {
                let row = |(at, ty): (usize, _)| [at.to_string(), self.name(ty), self.details(ty)];
                let rows: Vec<_> = items.iter().enumerate().map(row).collect();
                self.push(format!("An array of exactly {} items.", rows.len()));
                self.push(table(["Index", "Type", "Description"], &rows));
            }
            _ => {
                let name = self.structure(ty);
                self.push(format!("**Type:** {name}"));
            }
        }
        let mut rules = self.rules(ty);
        rules.extend(ty.nullable.then(|| "May be null.".to_owned()));
        self.push(rules.join(" "));
    }

    fn object(&mut self, object: &Object, side: Side) {
        let row = |field: &Field| {
            let (required, default) = match &field.presence {
                Presence::Required => ("yes", String::new()),
                Presence::Optional => ("no", String::new()),
                Presence::Default(value) => ("no", limits::value(value)),
            };
            let (ty, mut details) = (self.name(&field.ty), self.details(&field.ty));
            if side == Side::Input && !field.old_names.is_empty() {
                let old = format!("{details} Renamed from {}.", old_names(&field.old_names));
                details = old.trim_start().to_owned();
            }
            [code(&field.name), ty, required.to_owned(), default, details]
        };
        let mut rows: Vec<_> = object.fields.iter().map(row).collect();
        if let Some(ty) = object.extra.kept() {
            let (name, details) = (self.name(ty), self.details(ty));
            rows.push([
                "*any other*".to_owned(),
                name,
                "no".to_owned(),
                String::new(),
                details,
            ]);
        }
        self.push(match rows.is_empty() {
            true => "No fields.".to_owned(),
            false => table(
                ["Field", "Type", "Required", "Default", "Description"],
                &rows,
            ),
        });
        if side == Side::Output && matches!(object.extra, Extra::Unstated) {
            self.push("A later version may add fields.".to_owned());
        }
    }

    fn union(&mut self, union: &Union) {
        self.push(match (&union.tag, union.exclusive) {
            (Some(tag), _) => format!("One of these, as the field {} says.", code(tag)),
            (None, true) => "Exactly one of these.".to_owned(),
            (None, false) => "The first of these that matches.".to_owned(),
        });
        let rows: Vec<_> = (union.members.iter())
            .map(|it| {
                [
                    limits::values(&it.tags),
                    self.name(&it.ty),
                    self.details(&it.ty),
                ]
            })
            .collect();
        self.push(table(["Tag", "Type", "Description"], &rows));
    }

    /// What a type is, in a few words.
    fn name(&mut self, ty: &Type) -> String {
        let name = self.structure(ty);
        if ty.nullable {
            name + ", or null"
        } else {
            name
        }
    }

    fn structure(&mut self, ty: &Type) -> String {
        let mut inside = |ty| match self.name(ty) {
            name if name.contains(" or ") => format!("({name})"),
            name => name,
        };
        match &ty.kind {
            Kind::Any => "any".to_owned(),
            Kind::Boolean => "boolean".to_owned(),
            Kind::Integer => "integer".to_owned(),
            Kind::Number => "number".to_owned(),
            Kind::String => "string".to_owned(),
            Kind::Object(_) => "object".to_owned(),
            Kind::Tuple(_) => "array".to_owned(),
            Kind::Array(items) => format!("array of {}", inside(items)),
            Kind::Map(values) => format!("map of {}", inside(values)),
            Kind::Union(union) => {
                limits::or(union.members.iter().map(|it| inside(&it.ty)).collect())
            }
            Kind::Enum(list) => {
                let other = list.open.then(|| "any other string".to_owned());
                limits::or(list.values.iter().map(limits::value).chain(other).collect())
            }
            Kind::Ref(id) => match self.named(*id) {
                Some(link) => link,
                None if self.is_brief(*id) => self.structure(&self.model[*id].ty),
                None => self.section(*id),
            },
        }
    }

    /// Whether an anonymous type is simple enough to need no section of its own.
    fn is_brief(&self, id: DefinitionId) -> bool {
        let ty = &self.model[id].ty;
        let is_unlimited = |ty: &Type| self.model.shapes[ty.shape].constraints.is_empty();
        let is_bare = |ty: &Type| ty.docs.text().is_none() && is_unlimited(ty);
        let is_plain = |ty: &Type| match ty.kind {
            Kind::Ref(id) => self.type_pages.contains_key(&id) && is_bare(ty),
            _ => is_bare(ty),
        };
        is_unlimited(ty)
            && match &ty.kind {
                Kind::Enum(_) => true,
                Kind::Union(union) => union.tag.is_none() && ty.descendants().skip(1).all(is_plain),
                _ => false,
            }
    }

    fn named(&self, id: DefinitionId) -> Option<String> {
        let name = self.model[id].declared_name()?;
        Some(format!("[{}](../{})", code(name), self.type_pages[&id]))
    }

    fn section(&mut self, id: DefinitionId) -> String {
        let ident = &self.model[id].ident;
        let number = self.sections.len() + 1;
        let heading = self.sections.entry(id).or_insert_with(|| {
            self.unwritten.push_back(id);
            // Anchors ignore case, so the number is what keeps them apart.
            format!("{number}. {ident}")
        });
        let anchor = heading.to_ascii_lowercase().replace(". ", "-");
        format!("[{ident}](#{anchor})")
    }

    /// The description and constraints of one use of a type, for a table's cell.
    fn details(&mut self, ty: &Type) -> String {
        let text = self.model.chain(ty).find_map(|it| it.docs.text());
        let text = text.map_or_else(|| title(&ty.docs), line);
        let mut parts = vec![deprecation(&ty.docs), text, self.rules(ty).join(" ")];
        parts.retain(|part| !part.is_empty());
        parts.join("<br>")
    }

    /// The constraints and examples of a type, and of its items, keys and values.
    fn rules(&mut self, ty: &Type) -> Vec<String> {
        let constraints = &self.model.shapes[ty.shape].constraints;
        let mut rules: Vec<_> = constraints.iter().filter_map(limits::sentence).collect();
        if !ty.docs.examples.is_empty() {
            rules.push(format!(
                "For example {}.",
                limits::values(&ty.docs.examples)
            ));
        }
        if let Some(keys) = ty.key_type() {
            let (name, details) = (self.name(keys), self.rules(keys).join(" "));
            rules.push(
                format!("*Each key:* {name}. {details}")
                    .trim_end()
                    .to_owned(),
            );
        }
        let (label, inner) = match &ty.kind {
            Kind::Array(items) => ("item", items),
            Kind::Map(values) => ("value", values),
            _ => return rules,
        };
        let text = inner.docs.text().map(line);
        let details: Vec<_> = text.into_iter().chain(self.rules(inner)).collect();
        if !details.is_empty() {
            rules.push(format!("*Each {label}:* {}", details.join(" ")));
        }
        rules
    }
}

fn title(docs: &Docs) -> String {
    let title = docs.title.as_ref().map(|title| line(&title.value));
    let title = title
        .filter(|it| !it.is_empty())
        .map(|it| format!("<b>{it}</b>"));
    title.unwrap_or_default()
}

fn deprecation(docs: &Docs) -> String {
    let reason = docs.deprecated.as_deref();
    let notice = reason.map(|reason| format!("**Deprecated.** {}", line(reason)));
    notice.unwrap_or_default().trim_end().to_owned()
}

/// The names in a `renamedFrom`.
pub fn old_names(names: &[Spanned<String>]) -> String {
    Vec::from_iter(names.iter().map(|it| code(&it.value))).join(", ")
}
