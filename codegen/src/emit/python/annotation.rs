//! Types as annotations.

use std::collections::HashSet;

use serde_json::Value;
use toolspec_core::table::{Enum, Kind, ShapeId};

use super::deferred;
use super::expr::{Expr, whole};
use super::imports::Imports;
use super::names::type_name;
use crate::model::{DefinitionId, Model};

/// A Python type, and the metadata that `Annotated` gives it.
pub struct Annotation {
    pub base: Expr,
    pub metadata: Vec<Expr>,
}

/// Writes annotations for `models.py`, and notes what that must import.
pub struct Annotator<'m> {
    pub model: &'m Model,
    pub imports: Imports,
    /// Constants that read better written in place than under a name.
    inlined: HashSet<DefinitionId>,
    /// The definitions that pydantic must not follow a reference to while it builds another.
    deferred: HashSet<DefinitionId>,
    /// A class makes pydantic strict, and an alias must ask for it.
    pub in_class: bool,
}

impl<'m> Annotator<'m> {
    pub fn new(model: &'m Model, imports: Imports) -> Self {
        let ids = model.definitions().map(|(id, _)| id);
        let mut inlined: HashSet<_> = ids.filter(|&id| is_anonymous_constant(model, id)).collect();
        for (id, definition) in model.definitions() {
            if let Kind::Union(_) = model.shapes[id.shape()].kind {
                for member in definition.ty.references() {
                    inlined.remove(&member);
                }
            }
        }
        Self {
            model,
            imports,
            inlined,
            deferred: deferred::definitions(model),
            in_class: false,
        }
    }

    /// Whether the definition has no name in Python.
    pub fn is_inlined(&self, id: DefinitionId) -> bool {
        self.inlined.contains(&id)
    }

    /// A shape as one expression.
    pub fn expr(&mut self, shape: ShapeId) -> Expr {
        let mut annotation = self.annotation(shape, self.model.shapes[shape].nullable);
        annotation.metadata.extend(self.notes(shape));
        self.annotated(annotation)
    }

    pub fn annotated(&mut self, Annotation { base, mut metadata }: Annotation) -> Expr {
        if metadata.is_empty() {
            return base;
        }
        metadata.insert(0, base);
        Expr::subscript(&self.imports.get("Annotated"), metadata)
    }

    /// The annotation of a shape. `or_none` decides whether it takes `None`, in place of `nullable`.
    pub fn annotation(&mut self, shape: ShapeId, or_none: bool) -> Annotation {
        let mut annotation = self.kind(shape);
        let limits = self.model.shapes[shape].limits();
        let may_refuse_none = !(annotation.metadata.is_empty()
            && limits.enums.is_empty()
            && limits.schemas.is_empty());
        annotation.metadata.extend(self.rules(shape));
        if or_none {
            // Such metadata goes inside the union, so that it never sees `None`.
            if may_refuse_none {
                annotation = self.annotated(annotation).into();
            }
            annotation.base = Expr::union([annotation.base, Expr::atom("None")]);
        }
        annotation
    }

    fn kind(&mut self, shape: ShapeId) -> Annotation {
        let mut import = |name| Expr::Atom(self.imports.get(name)).into();
        match &self.model.shapes[shape].kind {
            Kind::Any => import("Json"),
            Kind::Boolean if self.in_class => Expr::atom("bool").into(),
            Kind::Boolean => import("StrictBool"),
            Kind::Integer => import("Integer"),
            Kind::Number => import("Number"),
            Kind::String => Expr::atom("str").into(),
            Kind::Array(item) => self.container("Array", *item),
            Kind::Map(value) => self.container("Map", *value),
            Kind::Ref(target) => match DefinitionId::of(*target) {
                id if self.is_inlined(id) => self.annotation(*target, false),
                id => self.reference(id),
            },
            Kind::Tuple(items) => {
                let mut exprs: Vec<_> = items.iter().map(|&item| self.expr(item)).collect();
                exprs.extend(items.is_empty().then(|| Expr::atom("()")));
                Annotation {
                    base: Expr::subscript("tuple", exprs),
                    metadata: vec![self.call("Exactly", [Expr::atom(items.len())])],
                }
            }
            Kind::Enum(list) => self.enumeration(list),
            Kind::Union(union) => {
                let members: Vec<_> = union.members.iter().map(|it| self.expr(it.shape)).collect();
                Annotation {
                    base: Expr::union(members.clone()),
                    metadata: vec![self.choice(union, members)],
                }
            }
            Kind::Object(_) => unreachable!("an object is a class, and only ever referred to"),
        }
    }

    fn container(&mut self, alias: &'static str, inner: ShapeId) -> Annotation {
        Expr::subscript(&self.imports.get(alias), [self.expr(inner)]).into()
    }

    fn reference(&mut self, id: DefinitionId) -> Annotation {
        let base = Expr::Atom(type_name(&self.model[id].ident));
        let mut metadata = Vec::new();
        if self.deferred.contains(&id) {
            metadata.push(self.call("Deferred", [base.clone().after("lambda: ")]));
        }
        Annotation { base, metadata }
    }

    /// Pydantic's `Literal` takes `True` for `1`, so it is enough only for strings.
    fn enumeration(&mut self, list: &Enum) -> Annotation {
        let fits_literal = |value: &&Value| match value {
            Value::Number(number) => whole(number).is_some(),
            _ => value.is_string() || value.is_boolean(),
        };
        let (literals, others): (Vec<_>, Vec<_>) = list.values.iter().partition(fits_literal);
        let mut members = Vec::new();
        if !literals.is_empty() {
            let literals = literals.into_iter().map(Expr::json);
            members.push(Expr::subscript(&self.imports.get("Literal"), literals));
        }
        members.extend(others.into_iter().map(|value| match value {
            Value::Array(_) => Expr::subscript("list", [Expr::Atom(self.imports.get("Json"))]),
            Value::Object(_) => map_of(Expr::Atom(self.imports.get("Json"))),
            Value::Number(_) => Expr::atom("float"),
            _ => Expr::atom("None"),
        }));
        members.extend(list.open.then(|| Expr::atom("str")));
        let mut annotation = Annotation::from(Expr::union(members));
        if list.open || !list.values.iter().all(Value::is_string) {
            let open = list.open.then(|| Expr::atom("open=True"));
            let arguments = list.values.iter().map(Expr::json).chain(open);
            annotation.metadata.push(self.call("Choice", arguments));
        }
        annotation
    }

    /// A call of something that is imported.
    pub fn call(&mut self, name: &'static str, items: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::call(&self.imports.get(name), items)
    }
}

impl From<Expr> for Annotation {
    fn from(base: Expr) -> Self {
        let metadata = Vec::new();
        Self { base, metadata }
    }
}

pub fn map_of(value: Expr) -> Expr {
    Expr::subscript("dict", [Expr::atom("str"), value])
}

fn is_anonymous_constant(model: &Model, id: DefinitionId) -> bool {
    let kind = &model.shapes[id.shape()].kind;
    model[id].declared_name().is_none()
        && matches!(kind, Kind::Enum(list) if list.values.len() == 1 && !list.open)
}
