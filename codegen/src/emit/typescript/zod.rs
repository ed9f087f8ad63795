//! The types of the Zod schemas that `support/zod.js` makes of shapes.

use serde_json::Value;
use toolspec_core::table::{Enum, Extra, Field, Kind, Object, Presence, ShapeId, Union, View};

use super::literal;
use super::names::{Stage, TypeNames};
use super::types::literal_union;
use crate::graph::components;
use crate::model::{self, Definition, DefinitionId, Model};

/// tsc gives up on schemas' types that are some dozens deep, so a longer chain is cut at each such height.
const MAX_HEIGHT: usize = 12;

/// The type of a definition's schema, by its name.
pub fn of_name(model: &Model, id: DefinitionId) -> String {
    format!("typeof {}", model[id].ident)
}

/// Prints the types of schemas.
pub struct SchemaTypes<'a> {
    model: &'a Model,
    names: &'a TypeNames<'a>,
    /// For each definition, how many schemas' types are spelt out inside one another in its own.
    heights: Vec<usize>,
}

impl<'a> SchemaTypes<'a> {
    pub fn new(model: &'a Model, names: &'a TypeNames<'a>) -> Self {
        let spelt_out = |definition: &Definition| {
            let is_choice = matches!(definition.ty.kind, model::Kind::Union(_));
            let members = definition.ty.children().into_iter().filter(|_| is_choice);
            let members = members.filter(|it| matches!(it.kind, model::Kind::Ref(_)));
            let others = definition.ty.references().filter(|&it| !is_lazy(model, it));
            let all = members.flat_map(|it| it.references()).chain(others);
            all.map(|it| it.0).collect()
        };
        let edges: Vec<Vec<usize>> = model.definitions.iter().map(spelt_out).collect();
        let mut heights = vec![0; edges.len()];
        for at in components(&edges).into_iter().flat_map(|it| it.nodes) {
            let inner = edges[at].iter().map(|&it| heights[it] % MAX_HEIGHT);
            heights[at] = inner.max().unwrap_or(0) + 1;
        }
        Self {
            model,
            names,
            heights,
        }
    }

    pub fn definition(&self, id: DefinitionId) -> String {
        self.non_null(id.shape())
    }

    /// For a place inside a value.
    fn placed(&self, id: ShapeId) -> String {
        match self.model.shapes[id].kind {
            Kind::Ref(target) if is_lazy(self.model, DefinitionId::of(target)) => {
                self.or_null(id, format!("z.ZodLazy<{}>", self.opaque(target)))
            }
            _ => self.bounded(id),
        }
    }

    fn bounded(&self, id: ShapeId) -> String {
        let schema = match self.model.shapes[id].kind {
            Kind::Ref(target) if self.heights[target.0] == MAX_HEIGHT => self.opaque(target),
            _ => self.non_null(id),
        };
        self.or_null(id, schema)
    }

    /// A type that tells only what a definition's schema takes and gives.
    fn opaque(&self, target: ShapeId) -> String {
        let [parsed, written] = self.stages(DefinitionId::of(target));
        format!("z.ZodType<{parsed}, {written}>")
    }

    fn or_null(&self, id: ShapeId, schema: String) -> String {
        match self.model.shapes[id].nullable {
            true => format!("z.ZodNullable<{schema}>"),
            false => schema,
        }
    }

    fn stages(&self, id: DefinitionId) -> [&str; 2] {
        [Stage::Parsed, Stage::Written].map(|stage| self.names.of(stage, id))
    }

    fn non_null(&self, id: ShapeId) -> String {
        if let Some(values) = View::new(&self.model.shapes, id).limits.enums.first() {
            let (values, open) = (values.to_vec(), false);
            return self.enumeration(&Enum { values, open });
        }
        match &self.model.shapes[id].kind {
            Kind::Any => "z.ZodUnknown".to_owned(),
            Kind::Boolean => "z.ZodBoolean".to_owned(),
            Kind::Integer | Kind::Number => "z.ZodNumber".to_owned(),
            Kind::String => "z.ZodString".to_owned(),
            Kind::Array(item) => format!("z.ZodArray<{}>", self.placed(*item)),
            Kind::Map(value) => format!("z.ZodRecord<z.ZodString, {}>", self.placed(*value)),
            Kind::Ref(target) => of_name(self.model, DefinitionId::of(*target)),
            Kind::Tuple(items) => {
                let items: Vec<_> = items.iter().map(|&it| self.placed(it)).collect();
                format!("z.ZodTuple<[{}], null>", items.join(", "))
            }
            // Only a definition is an object.
            Kind::Object(object) => self.object(DefinitionId::of(id), object),
            Kind::Enum(list) => self.enumeration(list),
            Kind::Union(union) => self.union(union),
        }
    }

    fn object(&self, id: DefinitionId, object: &Object) -> String {
        let field = |field: &Field| {
            let (name, schema) = (literal::property(&field.name), self.placed(field.shape));
            match field.presence {
                Presence::Required => format!("  {name}: {schema};\n"),
                Presence::Optional => format!("  {name}: z.ZodOptional<{schema}>;\n"),
                Presence::Default(_) => format!("  {name}: z.ZodDefault<{schema}>;\n"),
            }
        };
        let fields = match object.fields() {
            [] => "{ [key in never]: never }".to_owned(),
            fields => format!("{{\n{}}}", fields.iter().map(field).collect::<String>()),
        };
        let others = match object.extra() {
            Extra::Unstated | Extra::Refused => "z.core.$strict".to_owned(),
            Extra::Kept(_) => {
                let values = |name| format!("{{ [key: string]: {name}[string] }}");
                let [parsed, written] = self.stages(id).map(values);
                format!("{{ out: {parsed}; in: {written} }}")
            }
        };
        format!("z.ZodObject<{fields}, {others}>")
    }

    fn enumeration(&self, list: &Enum) -> String {
        let (values, ty) = (&list.values, literal_union(list));
        if list.open || values.iter().any(|it| it.is_array() || it.is_object()) {
            format!("z.ZodType<{ty}, {ty}>")
        } else if values.len() > 1 && values.iter().all(Value::is_string) {
            format!("z.ZodEnum<{{ [value in {ty}]: value }}>")
        } else {
            format!("z.ZodLiteral<{ty}>")
        }
    }

    fn union(&self, union: &Union) -> String {
        let shapes = &self.model.shapes;
        let members = || union.members.iter().map(|it| it.shape);
        let is_object = |id| {
            let view = View::new(shapes, id);
            !shapes[id].nullable && shapes.object(id).is_some() && view.listed().is_none()
        };
        match &union.tag {
            Some(tag) if members().all(is_object) => {
                let tag = literal::string(tag);
                let options: Vec<_> = members().map(|id| self.non_null(id)).collect();
                format!("z.ZodDiscriminatedUnion<[{}], {tag}>", options.join(", "))
            }
            _ => {
                let options: Vec<_> = members().map(|id| self.bounded(id)).collect();
                format!("z.ZodUnion<[{}]>", options.join(", "))
            }
        }
    }
}

/// Whether a use of the definition inside a value is a `ZodLazy`.
fn is_lazy(model: &Model, id: DefinitionId) -> bool {
    model[DefinitionId::of(model.shapes.resolve(id.shape()))].recursive
}
