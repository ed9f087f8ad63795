//! Turns a JSON Schema into a type that accepts the same values.
//!
//! Each construct takes the keywords that it can express. What is left becomes the type's rule.

mod all_of;
mod array;
mod object;
mod union;
mod values;

use serde_json::{Value, json};

use super::schema::Definitions;
use super::spec::{Extra, Kind, Type};
use super::warnings::{ACCEPTS_NOTHING, Warnings};
use crate::json_schema::{
    JsonTypes, Keywords, Scope, descendants, is_trivial, keywords_of, reference, referenced, scope,
    take, type_keyword,
};

/// How deep conversions that copy keywords may nest. Copies of copies multiply.
const MAX_NESTED_COPIES: usize = 3;

/// Converts the schemas of one import.
pub struct Converter<'a> {
    definitions: &'a Definitions,
    warnings: &'a mut Warnings,
    /// The tool's side or the definition that is being converted, then the fields on the way down.
    place: Vec<String>,
    nested_copies: usize,
    /// Whether `allOf` is inheritance: one member's `additionalProperties` spares the others' fields.
    inherits: bool,
}

impl<'a> Converter<'a> {
    pub fn new(definitions: &'a Definitions, warnings: &'a mut Warnings) -> Self {
        Self {
            definitions,
            warnings,
            place: Vec::new(),
            nested_copies: 0,
            inherits: false,
        }
    }

    /// Reads `allOf` as OpenAPI's authors and generators do. In JSON Schema, a closed base refuses
    /// the fields that are added to it.
    pub fn with_inheritance(self) -> Self {
        Self {
            inherits: true,
            ..self
        }
    }

    /// Converts a tool's `input` or `output`, unless it accepts no object.
    pub fn signature(&mut self, tool: &str, side: &str, schema: &Value) -> Option<Type> {
        if !self.definitions.types(schema).covers(JsonTypes::OBJECT) {
            return None;
        }
        // A recursive type is published twice: at the root, and as the definition that it refers to.
        let mut names = descendants(schema).filter_map(referenced);
        let mut keywords = match names.find(|it| self.definitions[it] == *schema) {
            Some(name) => Keywords::from_iter([("$ref".to_owned(), reference(name))]),
            None => keywords_of(schema),
        };
        keywords.insert("type".to_owned(), "object".into());
        let mut ty = self.named(&format!("{tool}.{side}"), &keywords.into());
        ty.notes.shift_remove("default");
        // Anywhere else this is a map, but here it is a tool without arguments.
        if let Kind::Object(object) = &mut ty.kind
            && side == "input"
            && ty.source == json!({ "type": "object" })
        {
            object.extra = Extra::Open;
        }
        Some(ty)
    }

    /// Converts the schema that warnings call `name`, inside the one being converted.
    pub fn named(&mut self, name: &str, schema: &Value) -> Type {
        self.place.push(name.to_owned());
        let ty = self.convert(schema);
        self.place.pop();
        ty
    }

    fn convert(&mut self, schema: &Value) -> Type {
        let outer_copies = self.nested_copies;
        let mut keywords = self.flatten(schema);
        let notes = take(&mut keywords, |it| scope(it) == Scope::Note);
        let assertions = Value::from(keywords);
        let types = self.definitions.types(&assertions);
        let mut ty = self.shape(&assertions, types);
        self.nested_copies = outer_copies;
        // `false` and `not: {}` accept nothing on purpose.
        if ty.source == false && !assertions.get("not").is_some_and(is_trivial) {
            self.warnings.add(self.place.join("."), ACCEPTS_NOTHING);
        }

        let has_own_null = match &ty.kind {
            Kind::Any | Kind::Named(_) | Kind::Enum { .. } => {
                self.definitions.accepts_null(&ty.source)
            }
            _ => false,
        };
        ty.nullable = types.covers(JsonTypes::NULL) && !has_own_null;
        ty.notes.extend(notes);
        ty
    }

    /// The type of the values that `schema` accepts, which are among `types`. It may leave out null.
    fn shape(&mut self, schema: &Value, types: JsonTypes) -> Type {
        if types == JsonTypes::NONE {
            return Type::untyped(false.into());
        }
        if types == JsonTypes::NULL {
            return values::enumeration(vec![Value::Null]);
        }
        if let Some(ty) = self.listed(schema) {
            return ty;
        }
        let mut keywords = keywords_of(schema);
        if !take(&mut keywords, all_of::is_unevaluated).is_empty() {
            // These depend on every keyword around them, so the rule must repeat those.
            let mut typed = self.shape(&keywords.into(), types);
            typed.keep_other_keys();
            return Type {
                rule: Some(schema.clone()),
                source: schema.clone(),
                ..typed
            };
        }
        if let Some(name) = referenced(schema) {
            // No rule takes null away from a nullable type.
            if self.definitions.accepts_null(&self.definitions[name])
                && !types.covers(JsonTypes::NULL)
            {
                return Type::untyped(schema.clone());
            }
            keywords.shift_remove("$ref");
            return Type::new(Kind::Named(name.to_owned()), schema.clone()).with_rule(keywords);
        }
        if let Some(ty) = self.union(schema, types) {
            return ty;
        }
        match types | JsonTypes::NULL {
            JsonTypes::ALL => Type::untyped(schema.clone()),
            _ => self.by_json_type(schema, types.without(JsonTypes::NULL)),
        }
    }

    /// One type for each of `types`, with the keywords that apply to it.
    fn by_json_type(&mut self, schema: &Value, types: JsonTypes) -> Type {
        let mut general = keywords_of(schema);
        general.retain(|keyword, _| keyword != "type" && scope(keyword) == Scope::Any);
        let members = type_keyword::each(types).map(|json_type| {
            let name = json_type.name();
            let mut own = keywords_of(schema);
            own.retain(
                |keyword, _| matches!(scope(keyword), Scope::Of(it) if it.covers(json_type)),
            );
            let mut source = Keywords::from_iter([("type".to_owned(), name.into())]);
            source.extend(own.clone());
            match json_type {
                JsonTypes::ARRAY => self.array(source.into()),
                JsonTypes::OBJECT => self.object(source.into()),
                _ => Type {
                    constraints: own,
                    ..Type::new(Kind::Scalar(name), source.into())
                },
            }
        });
        match <[Type; 1]>::try_from(members.collect::<Vec<_>>()) {
            Ok([mut only]) => {
                only.source
                    .as_object_mut()
                    .into_iter()
                    .for_each(|it| it.extend(general.clone()));
                only.with_rule(general)
            }
            Err(members) => Type::new(
                Kind::Union {
                    exclusive: false,
                    members,
                },
                schema.clone(),
            )
            .with_rule(general),
        }
    }

    /// Whether keywords may be copied here. If so, the copy counts until this schema is converted.
    fn may_copy(&mut self) -> bool {
        self.nested_copies += 1;
        self.nested_copies <= MAX_NESTED_COPIES
    }
}
