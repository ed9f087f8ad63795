//! Which Go type holds each type of the model, and what it is called.

use std::collections::{HashMap, HashSet};

use super::names;
use crate::model::{
    DeclaredError, DefinitionId, Field, Kind, Model, Presence, Signature, Tool, Type,
};

/// The most scalars that a struct holds before other structs hold it by pointer. Without a limit,
/// a few dozen types that each use the next twice would outgrow memory.
const LARGEST_INLINE: usize = 1024;

/// The Go types of a model.
pub struct Layout<'a> {
    pub model: &'a Model,
    /// The Go names of definitions, tools' aliases and errors, by their names in the model.
    idents: HashMap<&'a str, String>,
    /// How many scalars each definition holds in place.
    sizes: Vec<Option<usize>>,
    /// The enums of fixed tags, which get no Go type because no struct has such a field.
    fixed_tags: HashSet<DefinitionId>,
}

/// How a struct holds a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    /// As it is.
    Plain,
    /// By pointer.
    Pointer,
    /// In a `toolspec.Patch`.
    Patch,
}

/// What implements a union's interface for one member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberForm {
    /// This definition's type.
    Definition(DefinitionId),
    /// A type of its own, defined as the member's.
    Defined,
    /// A struct around the value, which cannot have methods or would not tell the members apart.
    Wrapped,
}

impl<'a> Layout<'a> {
    pub fn new(model: &'a Model) -> Self {
        let definitions = model.definitions.iter().map(|it| it.ident.as_str());
        let aliases = aliases(model).map(|alias| alias.ident.as_str());
        let errors = model.errors.iter().map(|error| error.ident.as_str());
        let wanted: Vec<&str> = definitions.chain(aliases).chain(errors).collect();
        let claims = wanted.iter().map(|&it| names::claim(it.to_owned(), 0));
        let idents = names::assign(names::PACKAGE_LEVEL, claims);
        let mut layout = Self {
            model,
            idents: wanted.into_iter().zip(idents).collect(),
            sizes: vec![None; model.definitions.len()],
            fixed_tags: fixed_tags(model),
        };
        for (id, _) in model.definitions() {
            layout.measure(id);
        }
        layout
    }

    /// The definitions that get a Go type.
    pub fn definitions(&self) -> impl Iterator<Item = DefinitionId> {
        let ids = self.model.definitions().map(|(id, _)| id);
        ids.filter(|id| !self.fixed_tags.contains(id))
    }

    /// The Go name of a definition.
    pub fn name(&self, id: DefinitionId) -> &str {
        &self.idents[self.model[id].ident.as_str()]
    }

    /// The Go name of a tool's input or output.
    pub fn signature(&self, signature: &Signature) -> &str {
        &self.idents[signature.ident.as_str()]
    }

    /// The Go name of a declared error.
    pub fn error(&self, error: &DeclaredError) -> &str {
        &self.idents[error.ident.as_str()]
    }

    /// The names of all types, but for those of unions' members.
    pub fn type_names(&self) -> impl Iterator<Item = &str> {
        let aliases = aliases(self.model).map(|alias| self.signature(alias));
        let errors = self.model.errors.iter().map(|error| self.error(error));
        self.definitions()
            .map(|id| self.name(id))
            .chain(aliases)
            .chain(errors)
    }

    /// The definition of which this one is a mere alias, or else itself.
    pub fn original(&self, mut id: DefinitionId) -> DefinitionId {
        while let ty = &self.model[id].ty
            && let Kind::Ref(target) = ty.kind
            && !self.model.shapes[ty.shape].is_constrained()
        {
            id = target;
        }
        id
    }

    /// Whether the Go type is an interface, and so can have no methods of its own.
    pub fn is_interface(&self, ty: &Type) -> bool {
        matches!(self.model.resolve(ty).kind, Kind::Any | Kind::Union(_))
    }

    /// The Go type of `ty` where it is present and not null.
    pub fn bare(&self, ty: &Type) -> String {
        match &ty.kind {
            Kind::Any => "any".to_owned(),
            Kind::Boolean => "bool".to_owned(),
            Kind::Integer => "int64".to_owned(),
            Kind::Number => "float64".to_owned(),
            Kind::String => "string".to_owned(),
            Kind::Array(item) => format!("[]{}", self.go_type(item)),
            Kind::Map(value) => format!("map[string]{}", self.go_type(value)),
            Kind::Ref(id) => self.name(*id).to_owned(),
            Kind::Tuple(_) | Kind::Object(_) | Kind::Enum(_) | Kind::Union(_) => {
                unreachable!("only a definition has this kind")
            }
        }
    }

    /// The Go type of `ty` where it is present. Null is nil.
    pub fn go_type(&self, ty: &Type) -> String {
        self.go_type_in(self.holder(ty, false), ty)
    }

    /// The Go type that holds `ty` in this way.
    pub fn go_type_in(&self, holder: Holder, ty: &Type) -> String {
        let bare = self.bare(ty);
        match holder {
            Holder::Plain => bare,
            Holder::Pointer => format!("*{bare}"),
            Holder::Patch => format!("toolspec.Patch[{bare}]"),
        }
    }

    /// How `field` is held, so that absent, null and zero can be told apart.
    pub fn field_holder(&self, field: &Field) -> Holder {
        self.holder(&field.ty, field.presence != Presence::Required)
    }

    /// How `ty` is held, where it may be `absent` or not.
    pub fn holder(&self, ty: &Type, absent: bool) -> Holder {
        let is_large = matches!(ty.kind, Kind::Ref(id) if self.sizes[id.0] > Some(LARGEST_INLINE));
        match self.model.resolve(ty).kind {
            _ if absent && ty.nullable => Holder::Patch,
            Kind::Any if absent => Holder::Patch,
            Kind::Any | Kind::Array(_) | Kind::Map(_) | Kind::Union(_) => Holder::Plain,
            _ if absent || ty.nullable || is_large => Holder::Pointer,
            _ => Holder::Plain,
        }
    }

    /// The form of each member of the definition, if it is a union.
    pub fn member_forms(&self, id: DefinitionId) -> Vec<MemberForm> {
        let Kind::Union(union) = &self.model[id].ty.kind else {
            return Vec::new();
        };
        let alone = |ty: &Type| match ty.kind {
            _ if ty.nullable || self.is_interface(ty) => MemberForm::Wrapped,
            Kind::Ref(id) => MemberForm::Definition(self.original(id)),
            _ => MemberForm::Defined,
        };
        let forms: Vec<_> = union.members.iter().map(|it| alone(&it.ty)).collect();
        let mut uses: HashMap<DefinitionId, usize> = HashMap::new();
        for form in &forms {
            if let MemberForm::Definition(id) = form {
                *uses.entry(*id).or_default() += 1;
            }
        }
        let apart = |form| match form {
            MemberForm::Definition(id) if uses[&id] > 1 => MemberForm::Wrapped,
            form => form,
        };
        forms.into_iter().map(apart).collect()
    }

    /// Fills in the size of a definition, after those that it holds in place.
    fn measure(&mut self, id: DefinitionId) -> usize {
        if let Some(size) = self.sizes[id.0] {
            return size;
        }
        let ty = &self.model[id].ty;
        let size = match &ty.kind {
            Kind::Ref(target) => self.measure(*target),
            Kind::Tuple(items) => items.iter().map(|item| self.size_of(item, false)).sum(),
            Kind::Object(object) => (object.fields.iter())
                .map(|field| self.size_of(&field.ty, field.presence != Presence::Required))
                .sum(),
            _ => 1,
        };
        self.sizes[id.0] = Some(size);
        size
    }

    fn size_of(&mut self, ty: &Type, absent: bool) -> usize {
        match ty.kind {
            Kind::Ref(id) if !absent && !ty.nullable => match self.measure(id) {
                size @ 1..=LARGEST_INLINE => size,
                _ => 1,
            },
            _ => 1,
        }
    }
}

/// The inputs and outputs that name a type with another name.
pub fn aliases(model: &Model) -> impl Iterator<Item = &Signature> {
    let signatures = model.callables().flat_map(Tool::signatures);
    signatures.filter(|it| model[it.definition].ident != it.ident)
}

/// The types of the tags that generated code supplies.
fn fixed_tags(model: &Model) -> HashSet<DefinitionId> {
    let fields = model.definitions.iter().flat_map(|it| match &it.ty.kind {
        Kind::Object(object) => object.fields.as_slice(),
        _ => &[],
    });
    let tags = fields.filter(|field| field.fixed_tag);
    tags.flat_map(|field| field.ty.references()).collect()
}
