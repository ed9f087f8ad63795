//! Reading and writing the fields of a generated struct.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::ser::{Error, SerializeMap};

use super::{Reader, Reject, Result, Shape};
use crate::Patch;
use crate::shape::{Extra, Field, Kind, Presence, Side};

/// A position among an object's keys.
pub struct Fields {
    fields: &'static [Field<'static>],
    extra: Extra<'static>,
    /// The field after the last one seen. Keys mostly come in the order published.
    expected: usize,
    started: bool,
}

/// A key whose value comes next.
pub enum Key {
    Field(usize, Shape),
    Extra(String, Shape),
}

impl Fields {
    #[inline]
    pub fn of(shape: Shape) -> Result<Self> {
        let Kind::Object(fields, extra) = shape.kind else {
            return Err(Reject);
        };
        Ok(Self {
            fields,
            extra,
            expected: 0,
            started: false,
        })
    }

    /// The next key that the struct has a place for.
    pub fn next(&mut self, reader: &mut Reader<'_>) -> Result<Option<Key>> {
        let (index, first) = (self.expected, !self.started);
        if let Some(field) = self.fields.get(index)
            && field.is_plain
            && reader.json.skip_key(first, field.name)
        {
            if first {
                reader.descend()?;
            }
            (self.expected, self.started) = (index + 1, true);
            return Ok(Some(Key::Field(index, &field.shape)));
        }
        if !first && reader.json.skip_brace() {
            reader.depth -= 1;
            return Ok(None);
        }
        self.next_in_any_order(reader)
    }

    #[inline(never)]
    fn next_in_any_order(&mut self, reader: &mut Reader<'_>) -> Result<Option<Key>> {
        loop {
            let first = !std::mem::replace(&mut self.started, true);
            let Some(key) = reader.next_key(first)? else {
                return Ok(None);
            };
            let mut indices = (self.expected..self.fields.len()).chain(0..self.expected);
            if let Some(index) = indices.find(|&index| self.fields[index].name == key) {
                self.expected = index + 1;
                return Ok(Some(Key::Field(index, &self.fields[index].shape)));
            }
            if let Extra::Kept(shape) = self.extra {
                return Ok(Some(Key::Extra(key.into_owned(), shape)));
            }
            if self.extra.refuses(reader.side) {
                return Err(Reject);
            }
            reader.tree()?;
        }
    }
}

/// How a field's type is read: `read_value` or `read_converted`.
pub type ReadFn<T> = fn(&mut Reader<'_>, Shape) -> Result<T>;

/// The default of the field at this index.
pub fn default<T>(object: Shape, index: usize, read: ReadFn<T>) -> Result<T> {
    let field = &object.fields()[index];
    let Presence::Default { json } = field.presence else {
        return Err(Reject);
    };
    Reader::document(json.as_bytes(), Side::Input, |reader| {
        read(reader, &field.shape)
    })
}

/// Writes a tag that has only one value.
pub fn write_tag<M: SerializeMap>(map: &mut M, object: Shape, index: usize) -> Written<M> {
    let field = &object.fields()[index];
    map.serialize_entry(field.name, &field.shape.resolved().value(0))
}

/// Writes the other keys of an open object.
pub fn write_extra<M: SerializeMap, T: Serialize>(
    map: &mut M,
    object: Shape,
    extra: &BTreeMap<String, T>,
) -> Written<M> {
    extra.iter().try_for_each(|(key, value)| {
        if object.fields().iter().any(|field| field.name == key) {
            return Err(Error::custom(format_args!(
                "the extra key {key:?} is a field's name"
            )));
        }
        map.serialize_entry(key, value)
    })
}

type Written<M> = std::result::Result<(), <M as SerializeMap>::Error>;

/// A field that the struct always has: it was required, or its default stands in.
pub struct Always;

/// A field that the struct has as an `Option`.
pub struct Optional;

/// A field that the struct has as a [`Patch`].
pub struct Patched;

impl Always {
    #[inline]
    pub fn finish<T>(seen: Option<T>, object: Shape, index: usize, read: ReadFn<T>) -> Result<T> {
        match seen {
            Some(value) => Ok(value),
            None => default(object, index, read),
        }
    }

    pub fn write<M: SerializeMap, T: Serialize>(
        map: &mut M,
        object: Shape,
        index: usize,
        value: &T,
    ) -> Written<M> {
        map.serialize_entry(object.fields()[index].name, value)
    }
}

impl Optional {
    #[inline]
    pub fn finish<T>(seen: Option<T>, _: Shape, _: usize, _: ReadFn<T>) -> Result<Option<T>> {
        Ok(seen)
    }

    pub fn write<M: SerializeMap, T: Serialize>(
        map: &mut M,
        object: Shape,
        index: usize,
        value: &Option<T>,
    ) -> Written<M> {
        match value {
            Some(value) => Always::write(map, object, index, value),
            None => Ok(()),
        }
    }
}

impl Patched {
    #[inline]
    pub fn finish<T>(
        seen: Option<Option<T>>,
        _: Shape,
        _: usize,
        _: ReadFn<Option<T>>,
    ) -> Result<Patch<T>> {
        Ok(seen.map_or(Patch::Absent, Patch::from))
    }

    pub fn write<M: SerializeMap, T: Serialize>(
        map: &mut M,
        object: Shape,
        index: usize,
        value: &Patch<T>,
    ) -> Written<M> {
        Optional::write(map, object, index, &value.as_ref().into_options())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The indices of the fields in the text, if it is accepted.
    fn fields_in(text: &str) -> Option<Vec<usize>> {
        use crate::shape::Shape;
        static OBJECT: Shape<'_> = Shape::object(
            Extra::Refused,
            &[
                Field::optional("a", Shape::any()),
                Field::optional(r"b\n", Shape::any()),
                Field::optional("b\n", Shape::any()),
            ],
        );
        let read = Reader::document(text.as_bytes(), Side::Input, |reader| {
            let (mut keys, mut found) = (Fields::of(&OBJECT)?, Vec::new());
            while let Some(Key::Field(index, _)) = keys.next(reader)? {
                reader.tree()?;
                found.push(index);
            }
            assert_eq!(reader.depth, 0);
            Ok(found)
        });
        read.ok()
    }

    #[test]
    fn keys_are_matched_by_meaning_and_not_by_spelling() {
        assert_eq!(fields_in(r#"{"a":1,"b\n":1}"#), Some(vec![0, 2]));
        assert_eq!(fields_in(r#"{"\u0061":1,"b\\n":1}"#), Some(vec![0, 1]));
        assert_eq!(fields_in(r#"{ "b\n" : 1 , "a" : 1 }"#), Some(vec![2, 0]));
        for broken in [
            r#","a":1}"#,
            r#"{"a":1,}"#,
            r#"{"a"1}"#,
            "}",
            "{\"b\\\\n\":1,\"b\n\":1}",
        ] {
            assert_eq!(fields_in(broken), None, "{broken}");
        }
    }
}
