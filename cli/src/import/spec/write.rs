//! Turns a spec into the document that is printed.

use serde_json::{Map, Value, json};

use super::types::union_key;
use super::{Extra, Field, Kind, Object, Spec, Tool, Type};

/// The keys of a tool, in the order that they are written.
const TOOL_KEYS: [&str; 11] = [
    "title",
    "description",
    "deprecated",
    "annotations",
    "openInput",
    "input",
    "output",
    "http",
    "examples",
    "icons",
    "meta",
];

/// An enum with more values than this is written after its description.
const LONG_LIST: usize = 8;

/// Writes the types of one input, output or named type. What can be left out depends on the
/// sides that use it: inputs are closed by default, and outputs open.
struct Writer<'a> {
    spec: &'a Spec,
    in_input: bool,
    in_output: bool,
}

impl Spec {
    /// The whole file.
    pub fn document(&self) -> Value {
        let tools = || self.tools.values();
        let inputs = self.names_reached(tools().map(|it| &it.input));
        let outputs = self.names_reached(tools().flat_map(|it| &it.output));

        let mut document = Map::from_iter([("toolspec".to_owned(), json!(1))]);
        document.extend(self.header.clone());
        for name in &self.used_types() {
            let writer = Writer {
                spec: self,
                in_input: inputs.contains(name),
                in_output: outputs.contains(name),
            };
            document.entry("types").or_insert(json!({}))[name] = writer.ty(&self.types[name]);
        }
        let tools = self
            .tools
            .iter()
            .map(|(name, tool)| (name.clone(), self.tool(tool)));
        document.insert("tools".to_owned(), tools.collect());
        document.into()
    }

    /// A named type as it is written when both inputs and outputs use it.
    pub fn shape(&self, name: &str) -> Value {
        let writer = Writer {
            spec: self,
            in_input: true,
            in_output: true,
        };
        writer.ty(&self.types[name])
    }

    /// Whether the object accepts keys that are not fields, as a part of an input.
    pub fn stays_open(&self, object: &Object) -> bool {
        match object.extra {
            Extra::Open => !self.close,
            Extra::Closed => false,
            Extra::Kept(_) => true,
        }
    }

    fn tool(&self, tool: &Tool) -> Value {
        let mut keys = tool.details.clone();
        for (side, ty) in tool.sides() {
            let writer = Writer {
                spec: self,
                in_input: side == "input",
                in_output: side == "output",
            };
            let Kind::Object(object) = &ty.kind else {
                keys.insert(side.to_owned(), writer.ty(ty));
                continue;
            };
            if writer.in_input && self.stays_open(object) {
                keys.insert("openInput".to_owned(), true.into());
            }
            let fields = (!object.fields.is_empty()).then(|| writer.fields(&object.fields));
            let written = match (fields, object.base.as_ref().map(|it| writer.ty(it))) {
                (Some(fields), Some(base)) => Some(json!([fields, base])),
                (fields, base) => fields.or(base),
            };
            keys.extend(written.map(|it| (side.to_owned(), it)));
        }
        TOOL_KEYS
            .into_iter()
            .filter_map(|key| keys.remove_entry(key))
            .collect()
    }
}

impl Writer<'_> {
    fn ty(&self, ty: &Type) -> Value {
        self.entry(ty, Map::new())
    }

    fn fields(&self, fields: &[Field]) -> Value {
        let entry = |field: &Field| {
            let presence = match field.ty.notes.get("default") {
                Some(default) => Some(("default".to_owned(), default.clone())),
                None => (!field.required).then(|| ("optional".to_owned(), true.into())),
            };
            (
                field.name.clone(),
                self.entry(&field.ty, Map::from_iter(presence)),
            )
        };
        fields.iter().map(entry).collect()
    }

    /// What is short comes first, so that nested types do not separate a type from its description.
    fn entry(&self, ty: &Type, presence: Map<String, Value>) -> Value {
        let (mut keys, nested) = self.kind(ty);
        let mut constraints = Vec::from_iter(ty.constraints.clone());
        constraints.sort_by_key(|(key, _)| key.starts_with("max") || key == "exclusiveMaximum");
        keys.extend(constraints);
        keys.extend(ty.nullable.then(|| ("nullable".to_owned(), true.into())));
        keys.extend(presence);
        keys.extend(
            ty.notes
                .clone()
                .into_iter()
                .filter(|(key, _)| key != "default"),
        );
        keys.extend(nested);
        keys.extend(
            ty.rule
                .as_ref()
                .map(|it| ("schema".to_owned(), self.spec.definitions.document(it))),
        );
        match keys.get("type") {
            Some(name) if keys.len() == 1 => name.clone(),
            _ => keys.into(),
        }
    }

    /// The keys that say what a type is: those that come first, and those that hold other types.
    fn kind(&self, ty: &Type) -> (Map<String, Value>, Map<String, Value>) {
        let list = |types: &[Type]| types.iter().map(|it| self.ty(it)).collect::<Value>();
        let (first, nested) = match &ty.kind {
            Kind::Any if ty.rule.is_some() => (json!({}), json!({})),
            Kind::Any => (json!({ "type": "any" }), json!({})),
            Kind::Scalar(name) => (json!({ "type": name }), json!({})),
            Kind::Named(name) => (json!({ "type": name }), json!({})),
            Kind::Enum { values, open: true } => {
                (json!({ "enum": values, "open": true }), json!({}))
            }
            Kind::Enum { values, .. } if values.len() == 1 => {
                (json!({ "const": values[0] }), json!({}))
            }
            Kind::Enum { values, .. } if values.len() > LONG_LIST => {
                (json!({}), json!({ "enum": values }))
            }
            Kind::Enum { values, .. } => (json!({ "enum": values }), json!({})),
            Kind::Array(items) => match self.ty(items) {
                name @ Value::String(_) => (json!({ "type": "array", "items": name }), json!({})),
                items => (json!({ "type": "array" }), json!({ "items": items })),
            },
            Kind::Tuple(items) => (
                json!({ "type": "array" }),
                json!({ "prefixItems": list(items) }),
            ),
            Kind::Object(object) => self.object(object),
            Kind::Union { exclusive, members } => {
                (json!({}), json!({ union_key(*exclusive): list(members) }))
            }
        };
        let keys = |value| {
            if let Value::Object(keys) = value {
                keys
            } else {
                Map::new()
            }
        };
        (keys(first), keys(nested))
    }

    fn object(&self, object: &Object) -> (Value, Value) {
        let is_map = object.fields.is_empty() && matches!(object.extra, Extra::Kept(_));
        let others = match &object.extra {
            Extra::Kept(ty) => Some(self.ty(ty)).map(|it| {
                if it == "any" && !is_map {
                    true.into()
                } else {
                    it
                }
            }),
            Extra::Open => (self.in_input && self.spec.stays_open(object)).then_some(true.into()),
            Extra::Closed => self.in_output.then_some(false.into()),
        };
        let (mut first, mut nested) = (json!({}), json!({}));
        match is_map {
            true => first["type"] = "object".into(),
            false => nested["properties"] = self.fields(&object.fields),
        }
        let keys = object.keys.as_ref().map(|it| self.ty(it));
        for (key, value) in [("additionalProperties", others), ("propertyNames", keys)] {
            match value {
                Some(name @ Value::String(_)) if is_map => first[key] = name,
                Some(value) => nested[key] = value,
                None => {}
            }
        }
        (first, nested)
    }
}
