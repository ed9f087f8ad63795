//! Types, and the definitions that name them.

use serde_json::{Map, Number, Value};
use toolspec_core::table::ShapeId;
pub use toolspec_core::table::{Enum, Presence};
pub use toolspec_core::{Format, Side};

use crate::pattern::Pattern;
use crate::source::{Span, Spanned};

/// An index into the model's definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefinitionId(pub usize);

/// A type with a name in generated code: a declared one, or an object, enum, union or tuple that
/// was written in place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Definition {
    /// Its name in every language: ASCII, upper camel case, unique, and never `Self`.
    pub ident: String,
    /// Where it comes from.
    pub origin: Origin,
    /// What it is. Only here can the kind be an object, an enum, a union or a tuple.
    ///
    /// `ty.nullable` is repeated on every reference to the definition, so the generated type itself
    /// never holds that null.
    pub ty: Type,
    /// Whether it can contain itself.
    pub recursive: bool,
    /// Whether it is declared in an imported file.
    pub is_imported: bool,
}

/// Where a definition comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// Under `types`, with this name.
    Declared(String),
    /// Written in place. The reference to it has the `docs` too, and alone has `nullable` and `rust`.
    Anonymous {
        /// `Output` inside a tool's output, so that it ignores unknown keys when read by itself.
        side: Side,
    },
}

/// What a value must be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Type {
    /// Its structure.
    pub kind: Kind,
    /// Whether null is accepted whatever the kind and constraints say. Never set where they accept
    /// it already, as `any` does.
    pub nullable: bool,
    /// For the checker and the lints, which need their positions. Emitters read the shape table.
    pub(crate) constraints: Constraints,
    /// Its docs at this place. A declared type's own docs are not copied to references.
    pub docs: Docs,
    /// `rust.type`, which parses as a Rust type.
    pub rust: Option<String>,
    /// Where it was written: the key of a field or a declared type.
    pub span: Span,
    /// Its place in the model's shape table.
    pub shape: ShapeId,
}

/// A type's structure.
#[derive(Clone, Debug)]
pub enum Kind {
    /// Any JSON value.
    Any,
    /// `true` or `false`.
    Boolean,
    /// A whole number in 64 signed bits.
    Integer,
    /// A double.
    Number,
    /// Text.
    String,
    /// Any number of these.
    Array(Box<Type>),
    /// An object with any keys, and these values.
    Map(Box<Type>),
    /// A definition. References alone, or through unions alone, never form a cycle.
    Ref(DefinitionId),
    /// Exactly these items.
    Tuple(Vec<Type>),
    /// An object with known fields.
    Object(Object),
    /// One of some values.
    Enum(Enum),
    /// One of some types.
    Union(Union),
}

/// The constraints of a type, as the spec wrote them. On a reference, they narrow the definition's.
///
/// Each is the JSON Schema keyword of that name, and so applies only to values of its own JSON type.
#[derive(Clone, Debug, Default)]
pub(crate) struct Constraints {
    pub min_length: Option<u64>,
    pub max_length: Option<u64>,
    pub pattern: Option<Spanned<Pattern>>,
    /// As written; [`Self::checked_format`] tells whether it is enforced.
    pub format: Option<Spanned<String>>,
    pub minimum: Option<Number>,
    pub maximum: Option<Number>,
    pub exclusive_minimum: Option<Number>,
    pub exclusive_maximum: Option<Number>,
    pub multiple_of: Option<Number>,
    pub min_items: Option<u64>,
    pub max_items: Option<u64>,
    pub unique_items: bool,
    pub min_properties: Option<u64>,
    pub max_properties: Option<u64>,
    /// A type that only strings satisfy. Keys stay strings in generated code.
    pub property_names: Option<Box<Type>>,
    /// `enum` or `const` beside a named type: the value must also be one of these.
    pub enum_values: Option<Vec<Value>>,
    /// `schema:` documents: the type's own, and those of the objects that it extends.
    pub schemas: Vec<Spanned<Value>>,
}

/// The title, description and other notes of a type or a tool.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Docs {
    /// A name for people.
    pub title: Option<Spanned<String>>,
    /// What it is for.
    pub description: Option<Spanned<String>>,
    /// Values of the type. A tool's examples are on the tool.
    pub examples: Vec<Value>,
    /// Set when deprecated, to the reason if one was given and otherwise to `""`.
    pub deprecated: Option<String>,
    /// The `x-*` keys.
    pub extensions: Map<String, Value>,
}

/// An object with known fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Object {
    /// Its fields, those of its bases first.
    pub fields: Vec<Field>,
    /// What it does with other keys.
    pub extra: Extra,
    /// Every object that it extends or joins, directly or not.
    pub bases: Vec<DefinitionId>,
}

/// What an object does with keys that are not fields.
#[derive(Clone, Debug)]
pub enum Extra {
    /// The spec does not say: refused in an input, and ignored by whoever reads an output.
    Unstated,
    /// `additionalProperties: false`.
    Refused,
    /// They are kept, and their values have this type.
    Kept(Box<Type>),
}

/// A field of an object.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its key on the wire.
    pub name: String,
    /// Its `renamedFrom`.
    pub old_names: Vec<Spanned<String>>,
    /// Its `name` key: what generated code calls it.
    pub code_name: Option<String>,
    /// Its type, with its docs and its position.
    pub ty: Type,
    /// Whether it may be left out.
    pub presence: Presence,
    /// Whether it is a union's tag with just one value, which generated code then supplies.
    pub fixed_tag: bool,
}

/// One of some types.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Union {
    /// At least one.
    pub members: Vec<Member>,
    /// The field that tells the members apart: each requires it, and no two share a value.
    pub tag: Option<String>,
    /// `oneOf` rather than `anyOf`.
    pub exclusive: bool,
    /// Whether it stays `oneOf` in an output, where objects are open.
    pub exclusive_in_output: bool,
}

/// A member of a union.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Member {
    /// Its name among the members: ASCII, upper camel case, unique, and never `Self`.
    pub ident: String,
    /// Its type.
    pub ty: Type,
    /// The tag's values that choose it. Each is a string, a number or a boolean.
    pub tags: Vec<Value>,
}

impl DefinitionId {
    /// The definition's shape.
    pub fn shape(self) -> ShapeId {
        ShapeId(self.0)
    }

    /// The definition that a reference in the shape table leads to.
    pub fn of(target: ShapeId) -> Self {
        Self(target.0)
    }
}

impl Definition {
    /// Its name under `types`, if it was declared there.
    pub fn declared_name(&self) -> Option<&str> {
        match &self.origin {
            Origin::Declared(name) => Some(name),
            Origin::Anonymous { .. } => None,
        }
    }

    /// The side that it is read as when it is parsed by itself.
    pub fn side(&self) -> Side {
        match self.origin {
            Origin::Declared(_) => Side::Input,
            Origin::Anonymous { side } => side,
        }
    }
}

impl Type {
    /// A type with no constraints and no docs.
    pub fn new(kind: Kind, span: Span) -> Self {
        Self {
            kind,
            nullable: false,
            constraints: Constraints::default(),
            docs: Docs::default(),
            rust: None,
            span,
            // Out of range until the model is lowered.
            shape: ShapeId(usize::MAX),
        }
    }

    /// The type that `propertyNames` gives its keys.
    pub fn key_type(&self) -> Option<&Type> {
        self.constraints.property_names.as_deref()
    }

    /// Its fields, if it is an object. Like the next three, this does not follow a reference.
    pub fn fields(&self) -> &[Field] {
        match &self.kind {
            Kind::Object(object) => &object.fields,
            _ => &[],
        }
    }

    /// The type of the value that it keeps under this key.
    pub(crate) fn value_under(&self, key: &str) -> Option<&Type> {
        let field = self.fields().iter().find(|it| it.name == key);
        field.map(|it| &it.ty).or(self.other_values())
    }

    /// The type of the values that it keeps under keys that are not fields.
    pub(crate) fn other_values(&self) -> Option<&Type> {
        match &self.kind {
            Kind::Any => Some(self),
            Kind::Map(values) => Some(values),
            Kind::Object(object) => object.extra.kept(),
            _ => None,
        }
    }

    /// The type of its item at this index.
    pub(crate) fn item(&self, index: usize) -> Option<&Type> {
        match &self.kind {
            Kind::Any => Some(self),
            Kind::Array(items) => Some(items),
            Kind::Tuple(items) => items.get(index),
            _ => None,
        }
    }

    /// The types written directly inside this one. References are not followed.
    pub fn children(&self) -> Vec<&Type> {
        let mut children: Vec<&Type> = match &self.kind {
            Kind::Array(inner) | Kind::Map(inner) => vec![inner],
            Kind::Tuple(items) => items.iter().collect(),
            Kind::Object(object) => {
                let fields = object.fields.iter().map(|field| &field.ty);
                fields.chain(object.extra.kept()).collect()
            }
            Kind::Union(union) => union.members.iter().map(|member| &member.ty).collect(),
            _ => Vec::new(),
        };
        children.extend(self.constraints.property_names.as_deref());
        children
    }

    /// The same as [`Self::children`], mutably.
    pub(crate) fn children_mut(&mut self) -> Vec<&mut Type> {
        let mut children: Vec<&mut Type> = match &mut self.kind {
            Kind::Array(inner) | Kind::Map(inner) => vec![inner],
            Kind::Tuple(items) => items.iter_mut().collect(),
            Kind::Object(Object { fields, extra, .. }) => {
                let kept = match extra {
                    Extra::Kept(values) => Some(&mut **values),
                    Extra::Unstated | Extra::Refused => None,
                };
                fields.iter_mut().map(|it| &mut it.ty).chain(kept).collect()
            }
            Kind::Union(union) => union.members.iter_mut().map(|it| &mut it.ty).collect(),
            _ => Vec::new(),
        };
        children.extend(self.constraints.property_names.as_deref_mut());
        children
    }

    /// This type and all that are written inside it, parents first. References are not followed.
    pub fn descendants(&self) -> impl Iterator<Item = &Type> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// The definitions that this type or one inside it refers to, once for each reference.
    pub fn references(&self) -> impl Iterator<Item = DefinitionId> {
        self.descendants().filter_map(|ty| match ty.kind {
            Kind::Ref(id) => Some(id),
            _ => None,
        })
    }
}

impl Constraints {
    /// The format, if it is one of those that are enforced.
    pub fn checked_format(&self) -> Option<Format> {
        Format::named(&self.format.as_ref()?.value)
    }
}

impl Docs {
    /// The description's text.
    pub fn text(&self) -> Option<&str> {
        self.description.as_ref().map(|it| it.value.as_str())
    }
}

impl Object {
    /// The field with this name, for the checks that come before the shape table.
    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}

impl Extra {
    /// The type of the other keys' values, if they are kept.
    pub fn kept(&self) -> Option<&Type> {
        match self {
            Self::Kept(ty) => Some(ty),
            Self::Unstated | Self::Refused => None,
        }
    }
}
