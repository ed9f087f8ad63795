//! A type of the spec language.

use serde_json::{Value, json};

use crate::json_schema::{Keywords, both, is_trivial};

/// A type, and the JSON Schema that it stands for.
#[derive(Clone)]
pub struct Type {
    pub kind: Kind,
    /// Keywords such as `minimum`, which the language shares with JSON Schema.
    pub constraints: Keywords,
    /// What goes under `schema:`.
    pub rule: Option<Value>,
    /// A schema that says the same as the three above, for where the language cannot.
    pub source: Value,
    pub nullable: bool,
    /// Its description and the like, and a field's default.
    pub notes: Keywords,
}

/// Tells a type from an equal one by its address, so it lasts only until the spec is changed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TypeId(*const Type);

/// A type's structure.
#[derive(Clone)]
pub enum Kind {
    Any,
    Scalar(&'static str),
    Named(String),
    Enum { values: Vec<Value>, open: bool },
    Array(Box<Type>),
    Tuple(Vec<Type>),
    Object(Object),
    Union { exclusive: bool, members: Vec<Type> },
}

/// An object, which is a map if it has no fields and is not closed.
#[derive(Clone)]
pub struct Object {
    pub fields: Vec<Field>,
    pub extra: Extra,
    /// The type of its keys.
    pub keys: Option<Box<Type>>,
    /// A named object whose fields it has too. Only a tool's input has one.
    pub base: Option<Box<Type>>,
}

/// What an object does with keys that are not fields.
#[derive(Clone)]
pub enum Extra {
    /// It accepts them, but only because the schema did not say otherwise.
    Open,
    Closed,
    /// They are meant to be there, with values of this type.
    Kept(Box<Type>),
}

/// A field of an object.
#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub ty: Type,
    pub required: bool,
}

impl Type {
    pub fn new(kind: Kind, source: Value) -> Self {
        Self {
            kind,
            constraints: Keywords::new(),
            rule: None,
            source,
            nullable: false,
            notes: Keywords::new(),
        }
    }

    pub fn id(&self) -> TypeId {
        TypeId(self)
    }

    /// Any JSON value.
    pub fn any() -> Self {
        Self::new(Kind::Any, json!({}))
    }

    /// Any JSON value that `schema` accepts.
    pub fn untyped(schema: Value) -> Self {
        Self {
            rule: Some(schema.clone()).filter(|it| !is_trivial(it)),
            ..Self::new(Kind::Any, schema)
        }
    }

    /// Any object that `schema` accepts.
    fn untyped_object(schema: Value) -> Self {
        Self {
            kind: Kind::Object(Object::new(Vec::new(), Extra::any())),
            ..Self::untyped(schema)
        }
    }

    /// Says all of it under `schema:`, as a map if its values are objects.
    pub fn make_untyped(&mut self, is_object: bool) {
        let untyped = match is_object {
            true => Self::untyped_object(self.source.take()),
            false => Self::untyped(self.source.take()),
        };
        *self = Self {
            nullable: self.nullable,
            notes: std::mem::take(&mut self.notes),
            ..untyped
        };
    }

    /// Adds keywords to its rule.
    pub fn with_rule(mut self, keywords: Keywords) -> Self {
        self.add_rule(keywords);
        self
    }

    /// The same, in place.
    pub fn add_rule(&mut self, keywords: Keywords) {
        self.rule = match self.rule.take() {
            rule if keywords.is_empty() => rule,
            None => Some(keywords.into()),
            Some(Value::Object(mut rule)) if keywords.keys().all(|it| !rule.contains_key(it)) => {
                rule.extend(keywords);
                Some(rule.into())
            }
            Some(rule) => Some(both(&rule, &keywords.into())),
        };
        if self.rule.as_ref().is_some_and(needs_other_keys) {
            self.keep_other_keys();
        }
    }

    /// Makes an object that is open by default open on purpose.
    pub fn keep_other_keys(&mut self) {
        if let Kind::Object(object) = &mut self.kind
            && matches!(object.extra, Extra::Open)
        {
            object.extra = Extra::any();
        }
    }

    /// Whether its kind is all that there is to it.
    pub fn is_bare(&self) -> bool {
        self.constraints.is_empty()
            && self.rule.is_none()
            && !self.nullable
            && self.notes.is_empty()
    }

    /// Whether it is an object whose values all have exactly its fields.
    pub fn is_closed_with_all_required(&self) -> bool {
        self.object().is_some_and(|it| {
            matches!(it.extra, Extra::Closed) && it.fields.iter().all(|field| field.required)
        })
    }

    /// The named type that it refers to.
    pub fn name(&self) -> Option<&str> {
        match &self.kind {
            Kind::Named(name) => Some(name),
            _ => None,
        }
    }

    /// Its fields and other keys, if it is an object.
    pub fn object(&self) -> Option<&Object> {
        match &self.kind {
            Kind::Object(object) => Some(object),
            _ => None,
        }
    }

    /// Its fields, if it is an object.
    pub fn fields(&self) -> &[Field] {
        self.object().map_or(&[], |it| &it.fields)
    }

    /// The types written directly inside it.
    pub fn children(&self) -> Vec<&Type> {
        match &self.kind {
            Kind::Array(items) => vec![items],
            Kind::Tuple(members) | Kind::Union { members, .. } => members.iter().collect(),
            Kind::Object(Object {
                fields,
                extra,
                keys,
                base,
            }) => {
                let kept = if let Extra::Kept(ty) = extra {
                    Some(&**ty)
                } else {
                    None
                };
                fields
                    .iter()
                    .map(|it| &it.ty)
                    .chain(kept)
                    .chain(keys.as_deref())
                    .chain(base.as_deref())
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    /// The same, to be changed, each with the keys that lead to it in a spec.
    pub fn children_mut(&mut self) -> Vec<(Vec<String>, &mut Type)> {
        fn listed<'a>(key: &str, types: &'a mut [Type]) -> Vec<(Vec<String>, &'a mut Type)> {
            types
                .iter_mut()
                .enumerate()
                .map(|(at, ty)| (vec![key.to_owned(), at.to_string()], ty))
                .collect()
        }
        match &mut self.kind {
            Kind::Array(items) => vec![(vec!["items".to_owned()], items)],
            Kind::Tuple(items) => listed("prefixItems", items),
            Kind::Union { exclusive, members } => listed(union_key(*exclusive), members),
            Kind::Object(Object {
                fields,
                extra,
                keys,
                base,
            }) => {
                let fields = fields
                    .iter_mut()
                    .map(|it| (vec!["properties".to_owned(), it.name.clone()], &mut it.ty));
                let kept = if let Extra::Kept(ty) = extra {
                    Some(ty)
                } else {
                    None
                };
                let others = [
                    ("additionalProperties", kept),
                    ("propertyNames", keys.as_mut()),
                    ("extends", base.as_mut()),
                ];
                let others = others
                    .into_iter()
                    .filter_map(|(key, ty)| Some((vec![key.to_owned()], &mut **ty?)));
                fields.chain(others).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Object {
    pub fn new(fields: Vec<Field>, extra: Extra) -> Self {
        Self {
            fields,
            extra,
            keys: None,
            base: None,
        }
    }
}

impl Extra {
    /// Other keys are kept, whatever their values.
    pub fn any() -> Self {
        Self::Kept(Box::new(Type::any()))
    }
}

/// The key that holds a union's members.
pub fn union_key(exclusive: bool) -> &'static str {
    if exclusive { "oneOf" } else { "anyOf" }
}

/// Whether a rule may have a use for keys that are not fields.
fn needs_other_keys(rule: &Value) -> bool {
    let keywords = [
        "$ref",
        "properties",
        "patternProperties",
        "unevaluatedProperties",
    ];
    crate::json_schema::descendants(rule).any(|it| keywords.iter().any(|key| it.get(key).is_some()))
}
