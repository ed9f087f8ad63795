//! Structs: their fields, laid out as gofmt would, and the getters that give defaults.

use serde::Serialize;
use serde_json::Value;
use toolspec_core::table::Constraint;

use super::enums::Underlying;
use super::layout::{Holder, Layout};
use super::symbols::{Symbol, Symbols};
use super::{comment, literal, names};
use crate::model::{Field, Kind, Object, Presence, Type};
use crate::naming::Claim;

/// A field of a Go struct.
pub struct Row {
    pub doc: String,
    pub name: String,
    pub ty: String,
    pub tag: Option<String>,
}

/// A method that gives a field, or its default.
#[derive(Serialize)]
pub struct Getter {
    name: String,
    field: String,
    returns: String,
    /// What follows the field in the test for its absence.
    absent: &'static str,
    default: String,
    present: String,
}

/// The struct type with these fields.
pub fn body(rows: &[Row]) -> String {
    if rows.is_empty() {
        return "struct{}".to_owned();
    }
    // A field with a comment stands alone, so only those with none are aligned.
    let together = |a: &Row, b: &Row| a.doc.is_empty() && b.doc.is_empty();
    let sections = rows.chunk_by(together).map(|rows| {
        let width = |cell: fn(&Row) -> usize| rows.iter().map(cell).max().unwrap_or(0);
        let (names, types) = (width(|row| row.name.len()), width(|row| row.ty.len()));
        let line = |Row { doc, name, ty, tag }: &Row| match tag {
            Some(tag) => format!("{doc}\t{name:names$} {ty:types$} {tag}\n"),
            None => format!("{doc}\t{name:names$} {ty}\n"),
        };
        rows.iter().map(line).collect::<String>()
    });
    format!("struct {{\n{}}}", sections.collect::<Vec<_>>().join("\n"))
}

/// The fields of a tuple's struct.
pub fn tuple_rows(layout: &Layout<'_>, items: &[Type]) -> Vec<Row> {
    let row = |(at, item): (usize, &Type)| Row {
        doc: comment::documented("\t", "", &item.docs, &limits(layout, item).join(", ")),
        name: format!("Item{at}"),
        ty: layout.go_type(item),
        tag: None,
    };
    items.iter().enumerate().map(row).collect()
}

/// The fields of an object's struct.
pub fn object_rows(layout: &Layout<'_>, object: &Object) -> Vec<Row> {
    let row = |(field, name): (&Field, String)| {
        let tag = tag(field);
        let mut notes = Vec::new();
        if tag.is_none() {
            notes.push(format!("key: {}", Value::from(&*field.name)));
        }
        if let Presence::Default(value) = &field.presence {
            notes.push(format!("default: {value}"));
        }
        notes.extend(limits(layout, &field.ty));
        Row {
            doc: comment::documented("\t", "", &field.ty.docs, &notes.join(", ")),
            name,
            ty: layout.go_type_in(layout.field_holder(field), &field.ty),
            tag,
        }
    };
    let extra = object.extra.kept().map(|ty| {
        let lead = format!("{} holds the other keys.", names::EXTRA_FIELD);
        Row {
            doc: comment::documented("\t", &lead, &ty.docs, &limits(layout, ty).join(", ")),
            name: names::EXTRA_FIELD.to_owned(),
            ty: format!("map[string]{}", layout.go_type(ty)),
            tag: Some("`json:\"-\"`".to_owned()),
        }
    });
    fields(object).into_iter().map(row).chain(extra).collect()
}

/// The getters of the struct called `owner`.
pub fn getters(
    layout: &Layout<'_>,
    symbols: &Symbols,
    owner: &str,
    object: &Object,
) -> Vec<Getter> {
    let fields = fields(object);
    let defaulted = fields
        .iter()
        .filter_map(|(field, name)| match &field.presence {
            Presence::Default(value) => Some((*field, name, value)),
            _ => None,
        });
    let taken: Vec<&String> = fields.iter().map(|(_, name)| name).collect();
    let claims = (defaulted.clone()).map(|(_, name, _)| names::claim(format!("Get{name}"), 0));
    let getter = |((field, ident, value), name): ((&Field, &String, &Value), String)| {
        let returns = layout.go_type(&field.ty);
        let is_pointer = layout.holder(&field.ty, false) == Holder::Pointer;
        let (absent, present) = match layout.field_holder(field) {
            Holder::Patch if is_pointer => (".IsZero()", format!("v.{ident}.Value")),
            Holder::Patch => (".IsZero()", format!("v.{ident}.OrZero()")),
            Holder::Pointer if !is_pointer => (" == nil", format!("*v.{ident}")),
            Holder::Pointer | Holder::Plain => (" == nil", format!("v.{ident}")),
        };
        let default = constant(layout, symbols, &field.ty, value).unwrap_or_else(|| {
            let (key, text) = (literal::string(&field.name), literal::json(value));
            format!("shape.Default[{returns}](shape{owner}, {key}, {text})")
        });
        Getter {
            name,
            field: ident.clone(),
            returns,
            absent,
            default,
            present,
        }
    };
    let names = names::assign(&taken, claims);
    defaulted.zip(names).map(getter).collect()
}

impl Getter {
    /// Whether it needs the support package to build the default.
    pub fn parses(&self) -> bool {
        self.default.starts_with("shape.")
    }
}

/// A type's own constraints, as the spec words them, for a comment.
pub fn limits(layout: &Layout<'_>, ty: &Type) -> Vec<String> {
    let note = |constraint: &Constraint| {
        let value = match constraint {
            Constraint::MinLength(count)
            | Constraint::MaxLength(count)
            | Constraint::MinItems(count)
            | Constraint::MaxItems(count)
            | Constraint::MinProperties(count)
            | Constraint::MaxProperties(count) => count.to_string(),
            Constraint::Minimum(number)
            | Constraint::ExclusiveMinimum(number)
            | Constraint::Maximum(number)
            | Constraint::ExclusiveMaximum(number)
            | Constraint::MultipleOf(number) => number.to_string(),
            Constraint::Pattern(pattern) => pattern.source.clone(),
            Constraint::Format(format) => format.name().to_owned(),
            Constraint::UncheckedFormat(name) => name.clone(),
            Constraint::UniqueItems => "true".to_owned(),
            Constraint::Enum(values) => Value::from(values.as_slice()).to_string(),
            // These are too long for a comment.
            Constraint::PropertyNames(_) | Constraint::Schema(_) => return None,
        };
        Some(format!("{}: {value}", constraint.keyword()))
    };
    let constraints = &layout.model.shapes[ty.shape].constraints;
    constraints.iter().filter_map(note).collect()
}

/// The fields that the struct has, with their names.
fn fields(object: &Object) -> Vec<(&Field, String)> {
    let fields = object.fields.iter().filter(|field| !field.fixed_tag);
    let claim = |it: &Field| Claim::new(&it.name, it.code_name.as_deref(), names::exported);
    let names = names::assign(names::STRUCT_LEVEL, fields.clone().map(claim));
    fields.zip(names).collect()
}

/// The struct tag, if one can hold the key. It is for readers and other tools: marshalling goes by
/// the shape.
fn tag(field: &Field) -> Option<String> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"$-./:@_".contains(&byte);
    let fits = field.name.bytes().all(is_plain) && !matches!(&*field.name, "" | "-");
    let option = match field.presence {
        Presence::Required => "",
        _ => ",omitzero",
    };
    fits.then(|| format!("`json:\"{}{option}\"`", field.name))
}

/// `value` as a constant of the Go type of `ty`, where it has one.
fn constant(layout: &Layout<'_>, symbols: &Symbols, ty: &Type, value: &Value) -> Option<String> {
    let kind = &layout.model.resolve(ty).kind;
    if value.is_null() && (ty.nullable || matches!(kind, Kind::Any)) {
        return Some("nil".to_owned());
    }
    match (kind, &ty.kind) {
        _ if ty.nullable => None,
        (Kind::Boolean | Kind::Number | Kind::String, _) => Some(literal::scalar(value)),
        (Kind::Integer, _) => value.is_i64().then(|| literal::scalar(value)),
        (Kind::Enum(list), Kind::Ref(id)) => {
            let (id, at) = (
                layout.original(*id),
                list.values.iter().position(|it| it == value)?,
            );
            Some(match layout.model[id].ty.kind {
                Kind::Enum(_) => symbols.get(id, Symbol::Constant(at)).to_owned(),
                _ => Underlying::of(list).constant(value),
            })
        }
        _ => None,
    }
}
