//! Reads a value by its shape alone, for tools that have no generated types.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::impls::any_value;
use super::{Checked, Fields, Key, Listed, Reader, Reject, Result, apply_rules, explain};
use crate::shape::{Field, Kind, Literal, Presence, Rule, Shape, Side, Subject};

/// Checks JSON text. It gives the answer that [`check`](crate::check) does, and sooner for a valid
/// value.
pub fn validate(shape: &Shape<'_>, json: &[u8], side: Side) -> Checked<()> {
    match Reader::document(json, side, |reader| read(reader, shape)) {
        Ok(_) => Ok(()),
        Err(_) => crate::check::check(shape, json, side),
    }
}

/// Whether the reader accepts `json` as an output.
pub(super) fn fits(shape: &Shape<'_>, json: &str) -> bool {
    Reader::document(json.as_bytes(), Side::Output, |reader| read(reader, shape)).is_ok()
}

/// Checks JSON text, and gives the very text that the shape's generated type would write for it:
/// with defaults filled in, and keys in that type's order.
pub fn normalized(shape: &Shape<'_>, json: &[u8], side: Side) -> Checked<String> {
    let rewrite = |json: &[u8]| {
        let value = Reader::document(json, side, |reader| read(reader, shape))?;
        serde_json::to_string(&value).map_err(|_| Reject)
    };
    rewrite(json).or_else(|_| {
        rewrite(&explain(shape, json, side)?).map_err(|_| super::unconvertible_default())
    })
}

/// What a generated type would hold. Strings borrow from the text.
enum Data<'v> {
    Null,
    Boolean(bool),
    Integer(i64),
    Number(f64),
    Text(Cow<'v, str>),
    Listed(Literal<'v>),
    Any(Box<Value>),
    Array(Vec<Self>),
    Object(Vec<(Cow<'v, str>, Self)>),
}

fn read<'v, 'a: 'v>(reader: &mut Reader<'v>, outer: &Shape<'a>) -> Result<Data<'v>> {
    if outer.nullable && reader.json.null()? {
        return Ok(Data::Null);
    }
    // A generated type makes this check by converting. Here only the checker can.
    let converts = |rule: &Rule<'_>| matches!(rule, Rule::ConvertsTo(..));
    if outer.chain().any(|shape| shape.rules.iter().any(converts)) {
        reader.verify(outer)?;
    }
    let shape = reader.enter(outer)?;
    Ok(match shape.kind {
        Kind::Any => Data::Any(Box::new(any_value(reader)?)),
        Kind::Boolean => Data::Boolean(reader.json.boolean()?),
        Kind::Integer | Kind::Number => {
            let number = reader.json.number()?;
            apply_rules(shape, Subject::Number(number))?;
            match shape.kind {
                Kind::Integer => Data::Integer(number.as_i64().ok_or(Reject)?),
                _ => Data::Number(number.as_f64()),
            }
        }
        Kind::String => {
            let text = reader.json.string()?;
            apply_rules(shape, Subject::Text(&text))?;
            Data::Text(text)
        }
        Kind::Enum { values, .. } => match reader.listed(shape)? {
            Listed::At(index) => Data::Listed(values[index]),
            Listed::Not(text) => Data::Text(text.into()),
        },
        Kind::Array(item) => {
            let mut items = Vec::new();
            while reader.next_item(items.len())? {
                items.push(read(reader, item)?);
            }
            apply_rules(shape, Subject::Items(items.len()))?;
            Data::Array(items)
        }
        Kind::Tuple(shapes) => {
            let mut items = Vec::with_capacity(shapes.len());
            for index in 0..shapes.len() {
                let item = reader.item(shape, index)?;
                items.push(read(reader, item)?);
            }
            reader.end_tuple(shape)?;
            Data::Array(items)
        }
        Kind::Map(values) => {
            let mut entries = BTreeMap::new();
            while let Some(key) = reader.next_key(entries.is_empty())? {
                entries.insert(key, read(reader, values)?);
            }
            Data::Object(entries.into_iter().collect())
        }
        Kind::Object(..) => object(reader, shape)?,
        Kind::Union(..) => {
            let (_, member) = reader.member(shape)?;
            read(reader, member)?
        }
        Kind::Named(_) => unreachable!("`enter` follows references"),
    })
}

fn object<'v, 'a: 'v>(reader: &mut Reader<'v>, shape: &Shape<'a>) -> Result<Data<'v>> {
    let fields = shape.fields();
    let mut values: Vec<Option<Data<'v>>> = fields.iter().map(|_| None).collect();
    let mut extra = BTreeMap::new();
    let mut keys = Fields::of(shape)?;
    while let Some(key) = keys.next(reader)? {
        match key {
            Key::Field(index, shape) => values[index] = Some(read(reader, shape)?),
            Key::Extra(key, shape) => drop(extra.insert(Cow::Owned(key), read(reader, shape)?)),
        }
    }
    let (mut entries, mut tags) = (Vec::with_capacity(fields.len() + extra.len()), 0);
    for (field, value) in fields.iter().zip(values) {
        let Some(value) = value.map_or_else(|| absent(field), |it| Ok(Some(it)))? else {
            continue;
        };
        let at = if field.is_fixed_tag {
            tags
        } else {
            entries.len()
        };
        entries.insert(at, (field.name.into(), value));
        tags += usize::from(field.is_fixed_tag);
    }
    entries.extend(extra);
    Ok(Data::Object(entries))
}

/// The value of a field that was left out.
fn absent<'v, 'a: 'v>(field: &Field<'a>) -> Result<Option<Data<'v>>> {
    match field.presence {
        Presence::Required { .. } => Err(Reject),
        Presence::Optional => Ok(None),
        Presence::Default { json } => {
            Reader::document(json.as_bytes(), Side::Input, |it| read(it, &field.shape)).map(Some)
        }
    }
}

impl Serialize for Data<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> std::result::Result<S::Ok, S::Error> {
        match self {
            Self::Null => out.serialize_unit(),
            Self::Boolean(value) => value.serialize(out),
            Self::Integer(value) => value.serialize(out),
            Self::Number(value) => value.serialize(out),
            Self::Text(value) => value.serialize(out),
            Self::Listed(value) => value.serialize(out),
            Self::Any(value) => value.serialize(out),
            Self::Array(items) => items.serialize(out),
            Self::Object(entries) => out.collect_map(entries.iter().map(|(key, it)| (key, it))),
        }
    }
}
