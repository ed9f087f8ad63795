//! A body as arguments, and as the `body` of a binding.

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::arguments::{self, Arguments};
use super::body::{Body, Encoding};
use super::style::{Location, Style};
use crate::import::openapi::media::Media;
use crate::import::openapi::template;
use crate::import::spec::{Extra, Field, Kind, Spec, Type};
use crate::json_schema::JsonTypes;

/// The template of all the arguments that no other names.
pub const REST: &str = "{$}";

/// Adds the body's arguments, and gives the binding's `body`.
pub fn bind(body: &Body, mut ty: Type, arguments: &mut Arguments, spec: &Spec) -> Result<Value> {
    let is_form = matches!(body.encoding, Encoding::Form | Encoding::Multipart);
    if is_form && matches!(spec.resolve(&ty).kind, Kind::Any) {
        ty.source = json!({ "type": "object" });
        ty.make_untyped(true);
    }
    ensure!(
        !is_form || spec.json_types(&ty).without(JsonTypes::NULL) == JsonTypes::OBJECT,
        "its body is a form, and the schema of that is not an object"
    );
    if has_arguments_for_fields(&ty, arguments, spec) {
        return Ok(bind_fields(body, &ty, arguments, spec));
    }
    let name = arguments.claim("body", "content");
    let written = match is_form {
        true => nested_form(body, &ty, &name, spec),
        false => template::argument(&[&name]).into(),
    };
    if let Some(description) = &body.description {
        ty.notes
            .entry("description")
            .or_insert(description.as_str().into());
    }
    // A model need not write `{}` to a request that takes no more.
    let is_free = spec
        .chain(&ty)
        .all(|it| it.constraints.is_empty() && it.rule.is_none())
        && spec
            .resolve(&ty)
            .object()
            .is_some_and(|it| it.fields.is_empty());
    if is_free && body.required {
        ty.notes.insert("default".to_owned(), json!({}));
    }
    arguments.add(&name, ty, body.required && !is_free);
    Ok(written)
}

/// Whether the body is a plain object, and the name of each field can be that of an argument.
fn has_arguments_for_fields(ty: &Type, arguments: &Arguments, spec: &Spec) -> bool {
    let is_free = |it: &Field| arguments::is_accepted(&it.name) && !arguments.is_taken(&it.name);
    spec.chain(ty)
        .all(|it| it.constraints.is_empty() && it.rule.is_none())
        && spec.resolve(ty).object().is_some_and(|it| {
            !matches!(it.extra, Extra::Kept(_))
                && it.keys.is_none()
                && it.fields.iter().all(is_free)
        })
}

fn bind_fields(body: &Body, ty: &Type, arguments: &mut Arguments, spec: &Spec) -> Value {
    let object = spec.resolve(ty);
    let fields = object.fields();
    let name = spec.chain(ty).filter_map(Type::name).last();
    let name = name.filter(|_| !object.nullable && !fields.is_empty());
    name.inspect(|it| arguments.extend(it));
    for field in fields {
        arguments.reserve(&field.name);
        if name.is_none() {
            arguments.add(&field.name, field.ty.clone(), field.required);
        }
    }
    if fields.is_empty() {
        return json!({});
    } else if body.encoding == Encoding::Json {
        return REST.into();
    }
    let mut written = Map::new();
    for field in fields {
        let filename = || {
            let mut ty = arguments::text(&format!("The name of the file in `{}`.", field.name));
            ty.notes
                .insert("default".to_owned(), field.name.as_str().into());
            let name = arguments.claim(&format!("{}_filename", field.name), "part");
            arguments.add(&name, ty, false);
            template::argument(&[&name])
        };
        let value = form_field(
            body,
            field,
            template::argument(&[&field.name]),
            filename,
            spec,
        );
        written.extend(value.is_object().then(|| (field.name.clone(), value)));
    }
    if written.is_empty() {
        return REST.into();
    } else if written.len() < fields.len() {
        written.shift_insert(0, "...".to_owned(), REST.into());
    }
    written.into()
}

/// A form that is made of the one argument `name`.
fn nested_form(body: &Body, ty: &Type, name: &str, spec: &Spec) -> Value {
    let fields = spec.alternatives(ty).into_iter().flat_map(Type::fields);
    let fields: IndexMap<_, _> = fields.map(|it| (&it.name, it)).collect();
    let entry = |field: &Field| {
        let value = template::argument(&[name, &field.name]);
        (
            field.name.clone(),
            form_field(body, field, value, || template::literal(&field.name), spec),
        )
    };
    let written: Map<_, _> = fields.into_values().map(entry).collect();
    match written.values().any(Value::is_object) {
        true => written.into(),
        false => json!({ "...": template::argument(&[name]) }),
    }
}

/// The template of one field of a form. It is `value` alone where the usual way of writing it
/// serves.
fn form_field(
    body: &Body,
    field: &Field,
    value: String,
    filename: impl FnOnce() -> String,
    spec: &Spec,
) -> Value {
    let types = spec.json_types(&field.ty).without(JsonTypes::NULL);
    let encoding = body.fields.get(&field.name);
    let content_type = encoding.and_then(|it| it.content_type.as_deref());
    let mut part = match content_type.map(Media::of) {
        _ if body.encoding == Encoding::Multipart && is_file(&field.ty, spec) => {
            json!({ "value": value, "filename": filename(), "base64": true })
        }
        Some(Media::Json) if types == JsonTypes::OBJECT && body.encoding == Encoding::Multipart => {
            return value.into();
        }
        Some(_) if body.encoding == Encoding::Multipart => json!({ "value": value }),
        _ => {
            return encoding.map_or(Style::Exploded, |it| it.style).template(
                value,
                types,
                Location::Form,
            );
        }
    };
    if let Some(content_type) = content_type {
        part["contentType"] = template::literal(content_type).into();
    }
    part
}

/// Whether the type is a file, or a list of them.
fn is_file(ty: &Type, spec: &Spec) -> bool {
    let is_binary = |ty: &Type| {
        spec.chain(ty)
            .any(|it| it.constraints.get("format") == Some(&json!("binary")))
    };
    match &spec.resolve(ty).kind {
        Kind::Array(items) => is_binary(items),
        _ => is_binary(ty),
    }
}
