//! What every generated type can do.

use serde::Serialize;
use serde::de::{Deserialize, DeserializeOwned, Deserializer, Error};
use serde_json::Value;

use toolspec_core::Side;
use toolspec_core::read::{
    self, Read, StaticShape as Shape, read_converted, read_default, read_value,
};

use crate::refusal::{Issue, Refusal};
use crate::value::{self, Verbatim};

/// A type generated from a spec. It accepts a value exactly when its published schema does.
///
/// Only generated code implements this. The type's `Deserialize` makes the same checks as
/// [`from_json`](Self::from_json), which is faster and gives its issues as data.
pub trait SpecType: Read + Serialize + DeserializeOwned + Send + Sync + 'static {
    #[doc(hidden)]
    const SHAPE: Shape;
    #[doc(hidden)]
    const SIDE: Side = Side::Input;
    /// The published schema, if the type is flat enough to be shown to a user as a form.
    #[doc(hidden)]
    const SCHEMA: Option<&'static str> = None;

    /// Parses and checks JSON text, and fills in defaults.
    fn from_json(json: impl AsRef<[u8]>) -> Result<Self, Refusal> {
        read::parse(Self::SHAPE, json.as_ref(), Self::SIDE).map_err(Refusal::new)
    }

    /// As [`from_json`](Self::from_json), but as a client reads a result: keys that a newer server
    /// added are ignored, unless the spec says `additionalProperties: false`.
    fn from_output_json(json: impl AsRef<[u8]>) -> Result<Self, Refusal> {
        read::parse(Self::SHAPE, json.as_ref(), Side::Output).map_err(Refusal::new)
    }

    /// Reads JSON from elsewhere as a binding reads an answer. An object with no
    /// `additionalProperties` loses the keys that it does not declare, at any depth. Null in an
    /// optional field that is not nullable is absent, and a union is its tagged member, or else the
    /// fitting member that keeps most keys. What is left is checked.
    ///
    /// In a handler, `.map_err(ToolError::upstream_invalid)?` tells the client what did not fit.
    fn from_lenient_json(json: impl AsRef<[u8]>) -> Result<Self, Refusal> {
        let trimmed = read::trimmed(Self::SHAPE, &String::from_utf8_lossy(json.as_ref()));
        Self::from_output_json(trimmed.map_err(Refusal::new)?)
    }

    /// Checks a value that was built in code.
    fn check(&self) -> Result<(), Refusal> {
        self.to_json().map(drop)
    }

    /// Checks the value, and writes it as JSON text.
    fn to_json(&self) -> Result<String, Refusal> {
        let json = serde_json::to_string(self).map_err(not_json)?;
        read::validate(Self::SHAPE, json.as_bytes(), Self::SIDE).map_err(Refusal::new)?;
        Ok(json)
    }
}

fn not_json(error: serde_json::Error) -> Refusal {
    Refusal::at("$", "json", format!("cannot be written as JSON: {error}"))
}

/// The body of a generated `Deserialize`.
pub fn deserialize<'de, T: SpecType, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    let json = Verbatim::deserialize(deserializer)?.0.to_string();
    T::from_json(json).map_err(|refusal| {
        let issues: Vec<_> = refusal.issues().iter().map(Issue::to_string).collect();
        Error::custom(issues.join("; "))
    })
}

/// The body of a generated `FromStr`: the text as a string, or else as the JSON of another value.
pub fn from_spelling<T: SpecType>(text: &str) -> Result<T, Refusal> {
    let is_other_json = || value::parse(text).is_ok_and(|it| !it.is_string());
    match T::from_json(Value::from(text).to_string()) {
        Err(_) if !T::SHAPE.is_string() && is_other_json() => T::from_json(text),
        as_string => as_string,
    }
}

/// The fields of `value` that its base has, for a base whose fields it redeclares with other types.
pub fn project<T: SpecType, Base: SpecType>(value: &T) -> Result<Base, Refusal> {
    let mut value = serde_json::to_value(value).map_err(not_json)?;
    if let Value::Object(entries) = &mut value
        && Base::SHAPE.has_only_fields()
    {
        entries.retain(|key, _| Base::SHAPE.field(key).is_some());
    }
    Base::from_json(value.to_string())
}

/// The default of the field at this index.
pub fn default<Object: SpecType, T: Read>(index: usize) -> T {
    read_default(Object::SHAPE, index, read_value).expect("the compiler has checked it")
}

/// The default of the field at this index, which holds a `rust.type`.
pub fn converted_default<Object: SpecType, T: DeserializeOwned>(index: usize) -> T {
    let default = read_default(Object::SHAPE, index, read_converted);
    default.expect("a default in the spec must convert to its rust.type")
}
