//! `models.py`: a class for each object, and an alias for every other definition.

use std::collections::{HashMap, HashSet};

use minijinja::{Value as Context, context};
use serde_json::Value;
use toolspec_core::table::{Extra, Field, Kind, Presence, ShapeId, ShapeTable};

use super::annotation::{Annotation, Annotator, map_of};
use super::expr::Expr;
use super::imports::{Imports, Needs};
use super::names::{self, type_name};
use super::text::{docstring, prose};
use super::{deferred, order, render};
use crate::model::{self, Definition, DefinitionId, Model, Side, Type};

/// `models.py`.
pub struct Module {
    pub text: String,
    /// The types that it defines.
    pub names: Vec<String>,
    pub needs: Needs,
}

pub fn module(model: &Model) -> Module {
    let signatures = || model.callables().flat_map(|tool| tool.signatures());
    let idents = model.definitions.iter().map(|it| &it.ident);
    let idents = idents.chain(signatures().map(|it| &it.ident));
    let mut writer = Writer {
        annotator: Annotator::new(model, Imports::new(idents.cloned().collect())),
        model,
        roles: roles(model),
        written: HashSet::new(),
    };
    let (mut names, mut items) = (Vec::new(), Vec::new());
    for id in order::definitions(model) {
        if !writer.annotator.is_inlined(id) {
            names.push(type_name(&model[id].ident));
            items.push(writer.definition(&model[id]));
        }
        writer.written.insert(id);
    }
    for signature in signatures().filter(|it| it.ident != model[it.definition].ident) {
        let target = Expr::Atom(type_name(&model[signature.definition].ident));
        let statement = writer.plain_alias(&signature.ident, &target);
        let docstring = docstring(&writer.roles[signature.ident.as_str()], 0);
        names.push(signature.ident.clone());
        items.push(context! { statement, docstring });
    }
    let imports = writer.annotator.imports;
    let context = context! { items, imports => imports.sections() };
    Module {
        text: render(include_str!("templates/models.py.jinja"), context),
        names,
        needs: imports.needs(),
    }
}

/// What can be said of each tool's input and output and each error's data, by their names.
fn roles(model: &Model) -> HashMap<&str, String> {
    let roles = model.callables().flat_map(|tool| {
        let roles = ["arguments", "output"].map(|role| format!("The {role} of `{}`.", tool.name));
        tool.signatures().map(|it| it.ident.as_str()).zip(roles)
    });
    let data = model.errors.iter().filter_map(|error| {
        let role = format!("The data of the error `{}`.", error.code);
        Some((error.data.as_ref()?.ident.as_str(), role))
    });
    data.chain(roles).collect()
}

struct Writer<'m> {
    model: &'m Model,
    annotator: Annotator<'m>,
    roles: HashMap<&'m str, String>,
    written: HashSet<DefinitionId>,
}

impl Writer<'_> {
    fn definition(&mut self, definition: &Definition) -> Context {
        let name = type_name(&definition.ident);
        let role = || self.roles.get(definition.ident.as_str()).cloned();
        let prose = prose(&definition.ty.docs).or_else(role);
        let shape = definition.ty.shape;
        let object = match (&definition.ty.kind, &self.model.shapes[shape].kind) {
            (model::Kind::Object(written), Kind::Object(object)) => Some((written, object)),
            _ => None,
        };
        self.annotator.in_class = object.is_some();
        let Some((written, object)) = object else {
            let statement = self.alias(&name, &definition.ty);
            return context! { statement, docstring => prose.map(|it| docstring(&it, 0)) };
        };
        let mut base = self.annotator.imports.get(match definition.side() {
            Side::Input => "Model",
            Side::Output => "OutputModel",
        });
        if object.extra().kept().is_some() {
            base.push_str(", extra=\"allow\"");
        }
        let names = written.fields.iter();
        let attributes = names::attributes(names.map(|it| (&*it.name, it.code_name.as_deref())));
        let fields: Vec<_> = (object.fields().iter())
            .zip(attributes)
            .map(|(it, name)| self.field(it, &name))
            .collect();
        context! {
            name, base, fields,
            settings => self.settings(shape, object.extra()),
            docstring => prose.map(|it| docstring(&it, 4)),
        }
    }

    fn alias(&mut self, name: &str, ty: &Type) -> String {
        let model = self.model;
        // Another name for a class stays plain, so that it can be called.
        if let Some(class) = deferred::renamed_class(model, ty) {
            return self.plain_alias(name, &Expr::Atom(type_name(&model[class].ident)));
        }
        let mut annotation = self.annotator.annotation(ty.shape, false);
        let is_alias = |id: DefinitionId| {
            !self.annotator.is_inlined(id)
                && !matches!(model.shapes[id.shape()].kind, Kind::Object(_))
        };
        // Pydantic expands a plain alias at each use, which nested would take exponential time.
        if !ty.references().any(is_alias) {
            let target = self.annotator.annotated(annotation);
            return self.plain_alias(name, &target);
        }
        if ty.references().any(|id| !self.written.contains(&id)) {
            annotation.base = Expr::string(&annotation.base.to_string());
        }
        let arguments = [Expr::string(name), self.annotator.annotated(annotation)];
        let alias = self.annotator.call("TypeAliasType", arguments);
        alias.statement(0, &format!("{name} = "), "")
    }

    fn plain_alias(&mut self, name: &str, target: &Expr) -> String {
        let alias = self.annotator.imports.get("TypeAlias");
        target.statement(0, &format!("{name}: {alias} = "), "")
    }

    /// The statements about a class as a whole.
    fn settings(&mut self, shape: ShapeId, extra: Extra) -> Vec<String> {
        let extra = match extra {
            Extra::Unstated => None,
            Extra::Refused => Some("__closed__ = True".to_owned()),
            Extra::Kept(value) => {
                let after = format!(" = {}(init=False)", self.annotator.imports.get("Field"));
                Some(map_of(self.annotator.expr(value)).statement(
                    4,
                    "__pydantic_extra__: ",
                    &after,
                ))
            }
        };
        let rules = self.annotator.rules(shape);
        let rules = rules.map(|rules| rules.statement(4, "__rules__ = ", ""));
        let notes = self.annotator.notes(shape);
        let notes = notes.map(|notes| notes.statement(4, "__notes__ = ", ""));
        extra.into_iter().chain(rules).chain(notes).collect()
    }

    fn field(&mut self, field: &Field, attribute: &str) -> Context {
        let (mut annotation, default) = self.presence(field);
        let alias = (attribute != field.name).then(|| Expr::string(&field.name).named("alias"));
        let info = self.annotator.field(field.shape, Vec::from_iter(alias));
        annotation.metadata.extend(info);
        let (annotation, before) = (
            self.annotator.annotated(annotation),
            format!("{attribute}: "),
        );
        let statement = match default {
            None => annotation.statement(4, &before, ""),
            Some(Expr::Atom(default)) => annotation.statement(4, &before, &format!(" = {default}")),
            Some(default) => {
                let start = annotation.statement(4, &before, " = ");
                let last = start.rsplit("\n    ").next().unwrap_or(&start);
                let head = &start[..start.len() - last.len()];
                format!("{head}{}", default.statement(4, last, ""))
            }
        };
        context! { statement, docstring => prose(self.model.docs(field.shape)).map(|it| docstring(&it, 4)) }
    }

    /// A field's annotation, and what stands after its `=`.
    fn presence(&mut self, field: &Field) -> (Annotation, Option<Expr>) {
        let (annotator, table, shape) = (&mut self.annotator, &self.model.shapes, field.shape);
        if field.presence == Presence::Optional && !may_be_null(table, shape) {
            return (annotator.annotation(shape, true), Some(Expr::atom("None")));
        }
        let mut annotation = annotator.annotation(shape, table[shape].nullable);
        let default = match &field.presence {
            Presence::Required if field.fixed_tag.is_some() => {
                annotation.metadata.push(annotator.call("Tag", []));
                field.fixed_tag.as_ref().map(Expr::json)
            }
            Presence::Required => None,
            Presence::Optional => {
                let present = annotator.annotated(annotation);
                annotation = Expr::subscript(&annotator.imports.get("Omittable"), [present]).into();
                Some(Expr::Atom(annotator.imports.get("UNSET")))
            }
            Presence::Default(Value::Null) => {
                annotation.metadata.push(annotator.call("Nullable", []));
                Some(Expr::atom("None"))
            }
            Presence::Default(value @ (Value::Array(_) | Value::Object(_))) => {
                let arguments = [
                    Expr::json(value).named("default"),
                    Expr::atom("validate_default=True"),
                ];
                Some(annotator.call("Field", arguments))
            }
            Presence::Default(value) => Some(
                match (&table[table.resolve(shape)].kind, Expr::json(value)) {
                    (Kind::Number, Expr::Atom(digits)) if digits.parse::<i32>().is_ok() => {
                        Expr::Atom(digits + ".0")
                    }
                    (_, literal) => literal,
                },
            ),
        };
        (annotation, default)
    }
}

/// Whether the shape's annotation takes `None`, which then cannot stand for an absent field.
fn may_be_null(table: &ShapeTable, shape: ShapeId) -> bool {
    let (mut pending, mut seen) = (vec![shape], HashSet::new());
    while let Some(shape) = pending.pop() {
        match &table[shape].kind {
            _ if table[shape].nullable => return true,
            Kind::Any => return true,
            Kind::Enum(list) if list.values.contains(&Value::Null) => return true,
            Kind::Ref(target) if seen.insert(*target) => pending.push(*target),
            Kind::Union(union) => pending.extend(union.members.iter().map(|it| it.shape)),
            _ => {}
        }
    }
    false
}
