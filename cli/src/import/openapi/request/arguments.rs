//! A tool's arguments, as they are gathered.

use serde_json::json;
use toolspec_codegen::model::naming::snake;

use crate::import::names::UniqueNames;
use crate::import::spec::{Extra, Field, Kind, Object, Type};

/// Anthropic's API refuses a request with a longer name of an argument.
const LONGEST_NAME: usize = 64;

#[derive(Default)]
pub struct Arguments {
    names: UniqueNames,
    fields: Vec<Field>,
    base: Option<Type>,
}

/// Whether clients accept this as the name of an argument. Some drop a tool that has a
/// `page[size]`.
pub fn is_accepted(name: &str) -> bool {
    let is_allowed = |it: char| it.is_ascii_alphanumeric() || "_.-".contains(it);
    (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(is_allowed)
}

impl Arguments {
    /// Takes the name as it is, and says whether it was free.
    pub fn reserve(&mut self, name: &str) -> bool {
        self.names.insert(name.to_owned())
    }

    /// A free name that clients accept. One that is taken gets `qualifier` after it.
    pub fn claim(&mut self, wanted: &str, qualifier: &str) -> String {
        let mut name = if is_accepted(wanted) {
            wanted.to_owned()
        } else {
            snake(wanted)
        };
        name.truncate(LONGEST_NAME - "_filename_100".len());
        match self.reserve(&name) {
            true => name,
            false => self.names.claim(&format!("{name}_{qualifier}"), "_"),
        }
    }

    /// Adds an argument whose name was reserved or claimed.
    pub fn add(&mut self, name: &str, ty: Type, required: bool) {
        self.fields.push(Field {
            name: name.to_owned(),
            ty,
            required,
        });
    }

    /// Adds the fields of a named object, whose names were reserved.
    pub fn extend(&mut self, name: &str) {
        self.base = Some(Type::new(Kind::Named(name.to_owned()), json!({})));
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.fields.iter().any(|it| it.name == name)
    }

    /// The tool's input.
    pub fn into_type(self) -> Type {
        let object = Object {
            base: self.base.map(Box::new),
            ..Object::new(self.fields, Extra::Closed)
        };
        Type::new(Kind::Object(object), json!({ "type": "object" }))
    }
}

/// The type of an argument of text that the import adds.
pub fn text(description: &str) -> Type {
    let mut ty = Type::new(Kind::Scalar("string"), json!({ "type": "string" }));
    ty.notes
        .insert("description".to_owned(), description.into());
    ty
}
