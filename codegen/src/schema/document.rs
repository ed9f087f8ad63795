//! One JSON Schema document.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::{Value, json};
use toolspec_core::table::{
    Bound, Constraint, Enum, Extra, Kind, Object, Presence, ShapeId, Union,
};

use super::conjunction::{add_keyword, conjoin, tighten};
use super::{Schema, embed, sharing};
use crate::model::{DefinitionId, Docs, Model, Side};

/// Definitions nested deeper than this go under `$defs`, since JSON parsers limit nesting.
const MAX_INLINE_DEPTH: usize = 16;

/// Where the declared types that a document uses are written.
#[derive(Clone, Copy)]
pub enum Names<'m> {
    /// In place.
    Inlined,
    /// Under `$defs`, by their names.
    Kept,
    /// In other documents, at these URI references.
    Linked(&'m HashMap<DefinitionId, String>),
}

pub struct Document<'m> {
    model: &'m Model,
    side: Side,
    names: Names<'m>,
    shared: HashSet<DefinitionId>,
    /// The definitions being written in place, outermost first.
    inlining: Vec<DefinitionId>,
    keys: HashMap<DefinitionId, String>,
    rule_keys: HashMap<String, String>,
    /// The one rule whose `$defs` stand among the document's own. Two could share an anchor.
    adopted: Option<Value>,
    unwritten: VecDeque<DefinitionId>,
    defs: Schema,
}

impl<'m> Document<'m> {
    pub fn new(model: &'m Model, side: Side, names: Names<'m>) -> Self {
        Self {
            model,
            side,
            names,
            shared: HashSet::new(),
            inlining: Vec::new(),
            keys: HashMap::new(),
            rule_keys: HashMap::new(),
            adopted: None,
            unwritten: VecDeque::new(),
            defs: Schema::new(),
        }
    }

    /// The document for an input or an output, whose root always has `type` and `properties`.
    pub fn object(mut self, root: DefinitionId) -> Schema {
        self.shared = sharing::shared(self.model, root, |id| self.link(id).is_some());
        let mut schema = self.root(root);
        schema.shift_insert(0, "type".to_owned(), "object".into());
        schema.entry("properties").or_insert_with(|| json!({}));
        self.finish(schema)
    }

    /// The document for any definition.
    pub fn any(mut self, root: DefinitionId) -> Schema {
        self.shared = sharing::shared(self.model, root, |id| self.link(id).is_some());
        let mut schema = self.definition(root);
        if self.model.shapes[root.shape()].nullable {
            schema = or_null(schema);
        }
        self.finish(schema)
    }

    /// A definition written in place even where it only refers to another, so that clients find
    /// its fields at the root.
    fn root(&mut self, id: DefinitionId) -> Schema {
        let chain: Vec<ShapeId> = self.model.shapes.chain(id.shape()).collect();
        let mut schema = self.structure(chain[chain.len() - 1]);
        for shape in chain.into_iter().rev() {
            self.constrain(&mut schema, shape);
            annotate(&mut schema, self.model.docs(shape));
        }
        schema
    }

    fn finish(mut self, mut schema: Schema) -> Schema {
        while let Some(id) = self.unwritten.pop_front() {
            let definition = self.definition(id);
            self.defs[&self.keys[&id]] = definition.into();
        }
        if !self.defs.is_empty() {
            schema.insert("$defs".to_owned(), self.defs.into());
        }
        schema
    }

    /// The schema of a definition, without `nullable`, which each reference repeats.
    fn definition(&mut self, id: DefinitionId) -> Schema {
        self.inlining.push(id);
        let mut schema = self.structure(id.shape());
        self.constrain(&mut schema, id.shape());
        self.inlining.pop();
        annotate(&mut schema, self.model.docs(id.shape()));
        schema
    }

    fn shape(&mut self, shape: ShapeId) -> Value {
        let mut schema = self.structure(shape);
        self.constrain(&mut schema, shape);
        if self.model.shapes[shape].nullable {
            schema = or_null(schema);
        }
        annotate(&mut schema, self.model.docs(shape));
        schema.into()
    }

    fn structure(&mut self, shape: ShapeId) -> Schema {
        match &self.model.shapes[shape].kind {
            Kind::Any => Schema::new(),
            Kind::Boolean => typed("boolean", []),
            Kind::Integer => typed("integer", []),
            Kind::Number => typed("number", []),
            Kind::String => typed("string", []),
            Kind::Array(items) => typed("array", [("items", self.shape(*items))]),
            Kind::Map(values) => typed("object", [("additionalProperties", self.others(*values))]),
            Kind::Ref(target) => self.reference(DefinitionId::of(*target)),
            Kind::Tuple(items) => self.tuple(items),
            Kind::Object(object) => self.fields(object),
            Kind::Enum(list) => enumeration(list),
            Kind::Union(union) => self.union(union),
        }
    }

    fn reference(&mut self, id: DefinitionId) -> Schema {
        if let Some(link) = self.link(id) {
            return Schema::from_iter([("$ref".to_owned(), link.into())]);
        }
        let definition = &self.model[id];
        let keeps_name = definition.recursive || matches!(self.names, Names::Kept);
        let is_referred = (keeps_name && definition.declared_name().is_some())
            || self.shared.contains(&id)
            || self.inlining.contains(&id)
            || self.inlining.len() >= MAX_INLINE_DEPTH;
        if !is_referred {
            return self.definition(id);
        }
        if !self.keys.contains_key(&id) {
            let is_safe = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
            let name = definition
                .declared_name()
                .filter(|it| it.chars().all(is_safe));
            let key = self.reserve(name.unwrap_or(&definition.ident));
            self.keys.insert(id, key);
            self.unwritten.push_back(id);
        }
        pointer(&self.keys[&id])
    }

    /// The other document that holds a definition. It allows null if the definition is nullable,
    /// as every reference to that does.
    fn link(&self, id: DefinitionId) -> Option<&'m str> {
        match self.names {
            Names::Linked(links) => links.get(&id).map(String::as_str),
            Names::Inlined | Names::Kept => None,
        }
    }

    /// Whether `key` under `$defs` is unused, and no named type could come to want it.
    fn is_free(&self, key: &str) -> bool {
        let mut declared = self.model.definitions().map(|(_, it)| it.declared_name());
        !self.defs.contains_key(key) && declared.all(|name| name != Some(key))
    }

    /// Takes a free key under `$defs`.
    fn reserve(&mut self, name: &str) -> String {
        let mut key = name.to_owned();
        while self.defs.contains_key(&key) {
            key = format!("{key}_{}", self.defs.len());
        }
        self.defs.insert(key.clone(), Value::Null);
        key
    }

    fn tuple(&mut self, items: &[ShapeId]) -> Schema {
        let schemas: Vec<Value> = items.iter().map(|&item| self.shape(item)).collect();
        // Some clients refuse an array without `items`, and others read nothing else.
        let rest = match schemas.split_first() {
            Some((first, others))
                if first.to_string().len() < 200 && others.iter().all(|it| it == first) =>
            {
                first.clone()
            }
            _ => json!({}),
        };
        let count = json!(items.len());
        let keywords = [
            ("items", rest),
            ("minItems", count.clone()),
            ("maxItems", count),
        ];
        let mut schema = typed("array", keywords);
        if !schemas.is_empty() {
            schema.shift_insert(1, "prefixItems".to_owned(), schemas.into());
        }
        schema
    }

    fn fields(&mut self, object: &Object) -> Schema {
        let mut properties = Schema::new();
        let mut required = Vec::new();
        for field in object.fields() {
            let mut schema = self.shape(field.shape);
            match &field.presence {
                Presence::Required => required.push(json!(field.name)),
                Presence::Optional => {}
                Presence::Default(value) => schema["default"] = value.clone(),
            }
            properties.insert(field.name.clone(), schema);
        }
        let mut schema = typed("object", [("properties", properties.into())]);
        if !required.is_empty() {
            schema.insert("required".to_owned(), required.into());
        }
        let others = match object.extra() {
            Extra::Kept(values) => self.others(values),
            extra if extra.refuses(self.side) => false.into(),
            Extra::Unstated | Extra::Refused => return schema,
        };
        schema.insert("additionalProperties".to_owned(), others);
        schema
    }

    /// The value of `additionalProperties`.
    fn others(&mut self, values: ShapeId) -> Value {
        let schema = self.shape(values);
        if schema == json!({}) {
            true.into()
        } else {
            schema
        }
    }

    fn union(&mut self, union: &Union) -> Schema {
        let keyword = if union.is_exclusive(self.side) {
            "oneOf"
        } else {
            "anyOf"
        };
        let members = union.members.iter().map(|member| self.shape(member.shape));
        Schema::from_iter([(keyword.to_owned(), members.collect())])
    }

    /// Adds the shape's own constraints to `schema`, which may have those of a type that it narrows.
    fn constrain(&mut self, schema: &mut Schema, shape: ShapeId) {
        let (lower, upper) = (Bound::is_tighter_lower, Bound::is_tighter_upper);
        for constraint in &self.model.shapes[shape].constraints {
            let keyword = constraint.keyword();
            match constraint {
                Constraint::MinLength(count)
                | Constraint::MinItems(count)
                | Constraint::MinProperties(count) => {
                    tighten(schema, keyword, &(*count).into(), lower);
                }
                Constraint::MaxLength(count)
                | Constraint::MaxItems(count)
                | Constraint::MaxProperties(count) => {
                    tighten(schema, keyword, &(*count).into(), upper);
                }
                Constraint::Minimum(bound) | Constraint::ExclusiveMinimum(bound) => {
                    tighten(schema, keyword, bound, lower);
                }
                Constraint::Maximum(bound) | Constraint::ExclusiveMaximum(bound) => {
                    tighten(schema, keyword, bound, upper);
                }
                Constraint::MultipleOf(divisor) => add_keyword(schema, keyword, json!(divisor)),
                Constraint::Pattern(pattern) => add_keyword(schema, keyword, json!(pattern.source)),
                Constraint::Format(format) => add_keyword(schema, keyword, json!(format.name())),
                Constraint::UncheckedFormat(name) => add_keyword(schema, keyword, json!(name)),
                Constraint::UniqueItems => add_keyword(schema, keyword, json!(true)),
                Constraint::PropertyNames(keys) => add_keyword(schema, keyword, self.shape(*keys)),
                Constraint::Enum(values) => {
                    let listed = schema.get("enum").and_then(Value::as_array);
                    if listed.is_some_and(|listed| values.iter().all(|it| listed.contains(it))) {
                        schema.shift_remove("enum");
                    }
                    conjoin(schema, Schema::from_iter([among(values)]));
                }
                Constraint::Schema(rule) => conjoin(schema, self.rule(rule.document())),
            }
        }
    }

    /// What stands for a `schema:` document inside this one.
    fn rule(&mut self, written: &Value) -> Schema {
        let mut rule = embed::normalised(written);
        if !embed::has_references(&mut rule) {
            rule.shift_remove("$defs");
            return rule;
        }
        if let Some((body, defs)) = embed::apart_from_defs(&rule) {
            if self.adopted.is_none() && defs.keys().all(|key| self.is_free(key)) {
                self.adopted = Some(written.clone());
                self.defs.extend(defs);
            }
            if self.adopted.as_ref() == Some(written) {
                return body;
            }
        }
        let text = written.to_string();
        if !self.rule_keys.contains_key(&text) {
            let key = self.reserve("Rule");
            embed::relocate(&mut rule, &key);
            self.defs[&key] = rule.into();
            self.rule_keys.insert(text.clone(), key);
        }
        pointer(&self.rule_keys[&text])
    }
}

fn typed<const N: usize>(name: &str, keywords: [(&str, Value); N]) -> Schema {
    let keywords = [("type", name.into())].into_iter().chain(keywords);
    keywords
        .map(|(keyword, value)| (keyword.to_owned(), value))
        .collect()
}

fn pointer(key: &str) -> Schema {
    Schema::from_iter([("$ref".to_owned(), format!("#/$defs/{key}").into())])
}

fn enumeration(list: &Enum) -> Schema {
    let all = |test: fn(&Value) -> bool| list.values.iter().all(test);
    let types = [
        ("string", all(Value::is_string)),
        ("boolean", all(Value::is_boolean)),
        ("integer", all(Value::is_i64)),
        ("number", all(Value::is_number)),
    ];
    let common = types.into_iter().find(|(_, is_common)| *is_common);
    let mut schema = common.map_or_else(Schema::new, |(name, _)| typed(name, []));
    schema.extend([among(&list.values)]);
    match list.open {
        true => Schema::from_iter([("anyOf".to_owned(), json!([schema, { "type": "string" }]))]),
        false => schema,
    }
}

fn among(values: &[Value]) -> (String, Value) {
    match values {
        [only] => ("const".to_owned(), only.clone()),
        _ => ("enum".to_owned(), values.into()),
    }
}

/// Allows null too. Annotations move out of the `anyOf`, because clients look for them beside it.
fn or_null(schema: Schema) -> Schema {
    let is_note = |key: &str| {
        matches!(key, "title" | "description" | "examples" | "deprecated") || key.starts_with("x-")
    };
    let (notes, mut rest): (Schema, Schema) = match schema.keys().any(|key| is_note(key)) {
        true => schema.into_iter().partition(|(key, _)| is_note(key)),
        false => (Schema::new(), schema),
    };
    let is_bare = rest.len() == 1;
    let mut members = match rest.get_mut("anyOf") {
        Some(Value::Array(members)) if is_bare => std::mem::take(members),
        _ => vec![rest.into()],
    };
    members.push(typed("null", []).into());
    [("anyOf".to_owned(), members.into())]
        .into_iter()
        .chain(notes)
        .collect()
}

/// Adds `docs`, which replace those of a named type that was written in place.
pub fn annotate(schema: &mut Schema, docs: &Docs) {
    let title = docs.title.as_ref().map(|title| title.value.clone());
    for (keyword, text) in [("description", description(docs)), ("title", title)] {
        if let Some(text) = text {
            schema.shift_remove(keyword);
            let is_typed = schema.keys().next().is_some_and(|first| first == "type");
            schema.shift_insert(usize::from(is_typed), keyword.to_owned(), text.into());
        }
    }
    if !docs.examples.is_empty() {
        schema.insert("examples".to_owned(), docs.examples.clone().into());
    }
    if docs.deprecated.is_some() {
        schema.insert("deprecated".to_owned(), true.into());
    }
    schema.extend(docs.extensions.clone());
}

/// The description, with the reason for a deprecation, which has no keyword of its own.
pub fn description(docs: &Docs) -> Option<String> {
    match (docs.text(), docs.deprecated.as_deref()) {
        (text, None | Some("")) => text.map(str::to_owned),
        (None, Some(reason)) => Some(format!("Deprecated: {reason}")),
        (Some(text), Some(reason)) => Some(format!("{}\n\nDeprecated: {reason}", text.trim_end())),
    }
}
