//! Templates: values and text that are made of a call's arguments and the server's variables.
//!
//! The compiler reads and checks them. Generated code holds their JSON, so what one release writes
//! every later one must read.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::path::{Step, json_path};
use crate::refusal::Refusal;

/// A value with placeholders in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Template {
    /// This value, as it is.
    Literal(Value),
    /// The placeholder's value, with its JSON type.
    Value(Placeholder),
    /// Text, which is absent when one of its values is absent or null.
    Text(Vec<Piece>),
    /// `then`, when an argument is present and neither false nor null.
    If {
        /// The argument.
        field: Vec<Key>,
        /// The value.
        then: Box<Template>,
    },
    /// The parts that are present, as one text. A list gives a part for each item.
    Join {
        /// What stands between two parts.
        separator: String,
        /// The parts.
        parts: Vec<Template>,
    },
    /// The items that are present. It is absent when it has items, and all are absent.
    List(Vec<Template>),
    /// The entries that are present. It is absent when it has entries, and all are absent.
    Object(Vec<Entry>),
}

/// What stands between braces.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Placeholder {
    /// The argument at this path, which is not empty.
    Argument(Vec<Key>),
    /// `{$}`: the arguments that no other template names, as one object.
    Rest,
    /// The variable of this name.
    Env(String),
}

/// One step of an argument's path.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Key {
    /// An object's key.
    Name(String),
    /// An array's index.
    Index(usize),
}

/// A part of a text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Piece {
    /// Text from the spec.
    Text(String),
    /// A string, number or boolean.
    Value(Placeholder),
}

/// An entry of a written object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Entry {
    /// A key and its value.
    Key(String, Template),
    /// `...`: the keys of another object.
    Spread(Template),
}

/// What placeholders stand for in one call.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    /// The checked arguments, with their defaults.
    pub arguments: &'a Map<String, Value>,
    /// The top-level arguments that a template names, which `{$}` leaves out.
    pub named: &'a [String],
    /// The variables that have a value.
    pub env: &'a Map<String, Value>,
}

impl<'a> Scope<'a> {
    /// The argument at `path`.
    pub fn argument(&self, path: &[Key]) -> Option<&'a Value> {
        let [Key::Name(first), rest @ ..] = path else {
            return None;
        };
        let step = |value: &'a Value, key: &Key| match key {
            Key::Name(name) => value.get(name),
            Key::Index(index) => value.get(index),
        };
        rest.iter().try_fold(self.arguments.get(first)?, step)
    }

    /// Whether the argument at `path` is present, and neither false nor null.
    pub fn holds(&self, path: &[Key]) -> bool {
        !matches!(
            self.argument(path),
            None | Some(Value::Null | Value::Bool(false))
        )
    }

    /// The value of `placeholder`.
    pub fn value(&self, placeholder: &Placeholder) -> Option<Cow<'a, Value>> {
        match placeholder {
            Placeholder::Argument(path) => self.argument(path).map(Cow::Borrowed),
            Placeholder::Env(name) => self.env.get(name).map(Cow::Borrowed),
            Placeholder::Rest => {
                let rest = (self.arguments.iter()).filter(|(key, _)| !self.named.contains(key));
                let rest = rest.map(|(key, value)| (key.clone(), value.clone()));
                Some(Cow::Owned(Value::Object(rest.collect())))
            }
        }
    }
}

impl Placeholder {
    /// The steps to its value in the arguments. A variable has none.
    pub fn steps(&self) -> Option<Vec<Step>> {
        let step = |key: &Key| match key {
            Key::Name(name) => Step::Key(name.clone()),
            Key::Index(index) => Step::Index(*index),
        };
        match self {
            Self::Argument(path) => Some(path.iter().map(step).collect()),
            Self::Rest => Some(Vec::new()),
            Self::Env(_) => None,
        }
    }
}

/// What is written between the braces.
impl fmt::Display for Placeholder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Env(name) => write!(f, "env.{name}"),
            Self::Rest => f.write_str("$"),
            Self::Argument(_) => {
                let path = json_path(&self.steps().unwrap_or_default());
                match path
                    .strip_prefix("$.env")
                    .filter(|it| it.starts_with(['.', '[']))
                {
                    Some(inner) => write!(f, "['env']{inner}"),
                    None => f.write_str(path.trim_start_matches(['$', '.'])),
                }
            }
        }
    }
}

impl Template {
    /// Its value, unless that is absent.
    ///
    /// # Errors
    ///
    /// When `...` would add a key of the caller's that the object around it sets.
    pub fn value<'a>(&'a self, scope: &Scope<'a>) -> Result<Option<Cow<'a, Value>>, Refusal> {
        let owned = |value| Some(Cow::Owned(value));
        Ok(match self {
            Self::Literal(value) => Some(Cow::Borrowed(value)),
            Self::Value(placeholder) => scope.value(placeholder),
            Self::Text(pieces) => {
                let mut text = String::new();
                for piece in pieces {
                    match piece.text(scope) {
                        Some(piece) => text.push_str(&piece),
                        None => return Ok(None),
                    }
                }
                owned(text.into())
            }
            Self::If { field, then } if scope.holds(field) => then.value(scope)?,
            Self::If { .. } => None,
            Self::Join { separator, parts } => {
                let parts = present(parts, scope)?;
                let parts: Vec<_> = parts.iter().flat_map(items).filter_map(as_text).collect();
                (!parts.is_empty()).then(|| Cow::Owned(parts.join(separator).into()))
            }
            Self::List(written) => match present(written, scope)? {
                items if items.is_empty() && !written.is_empty() => None,
                items => owned(items.into()),
            },
            Self::Object(entries) => match object(entries, scope)? {
                object if object.is_empty() && !entries.is_empty() => None,
                object => owned(object.into()),
            },
        })
    }

    /// Its value as text, which for a list or an object is its JSON. Null is absent.
    ///
    /// # Errors
    ///
    /// As for [`Self::value`].
    pub fn text<'a>(&'a self, scope: &Scope<'a>) -> Result<Option<Cow<'a, str>>, Refusal> {
        Ok(self.value(scope)?.and_then(into_text))
    }

    /// Every placeholder in it, in the order written.
    pub fn placeholders(&self) -> Vec<&Placeholder> {
        match self {
            Self::Literal(_) => Vec::new(),
            Self::Value(placeholder) => vec![placeholder],
            Self::Text(pieces) => pieces.iter().filter_map(Piece::placeholder).collect(),
            Self::If { then, .. } => then.placeholders(),
            Self::Join { parts, .. } | Self::List(parts) => {
                parts.iter().flat_map(Self::placeholders).collect()
            }
            Self::Object(entries) => (entries.iter())
                .flat_map(|(Entry::Key(_, value) | Entry::Spread(value))| value.placeholders())
                .collect(),
        }
    }

    /// The JSONPath of the argument that gave this template its key `key`.
    pub fn path_of_key(&self, key: &str) -> String {
        let placeholders = self.placeholders();
        let steps = placeholders.into_iter().find_map(Placeholder::steps);
        let mut steps = steps.unwrap_or_default();
        steps.push(Step::Key(key.to_owned()));
        json_path(&steps)
    }

    /// The refusal of `key`, which the caller put in this template's object and the spec also sets.
    pub fn refuse_key(&self, key: &str) -> Refusal {
        let message = "the server sets this key itself, so leave it out";
        Refusal::at(&self.path_of_key(key), "invalid", message)
    }
}

impl Piece {
    /// Its text, unless its value is absent or null.
    pub fn text<'a>(&'a self, scope: &Scope<'a>) -> Option<Cow<'a, str>> {
        match self {
            Self::Text(text) => Some(Cow::Borrowed(text)),
            Self::Value(placeholder) => into_text(scope.value(placeholder)?),
        }
    }

    /// Its placeholder, if it is one.
    pub fn placeholder(&self) -> Option<&Placeholder> {
        match self {
            Self::Text(_) => None,
            Self::Value(placeholder) => Some(placeholder),
        }
    }
}

/// A string as it is, and any other value as JSON. Null has no text.
pub fn as_text(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(Cow::Borrowed(text)),
        // A compiled `number` cannot tell 10 from 10.0, and people write the first.
        Value::Number(number) if number.is_f64() => {
            let text = number.to_string();
            Some(text.strip_suffix(".0").unwrap_or(&text).to_owned().into())
        }
        other => Some(Cow::Owned(other.to_string())),
    }
}

/// The items of a list, or else the value alone.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        other => std::slice::from_ref(other),
    }
}

fn into_text(value: Cow<'_, Value>) -> Option<Cow<'_, str>> {
    match value {
        Cow::Borrowed(value) => as_text(value),
        Cow::Owned(Value::String(text)) => Some(Cow::Owned(text)),
        Cow::Owned(value) => as_text(&value).map(|text| Cow::Owned(text.into_owned())),
    }
}

fn present(templates: &[Template], scope: &Scope<'_>) -> Result<Vec<Value>, Refusal> {
    let values = (templates.iter()).filter_map(|template| template.value(scope).transpose());
    values.map(|value| Ok(value?.into_owned())).collect()
}

fn object(entries: &[Entry], scope: &Scope<'_>) -> Result<Map<String, Value>, Refusal> {
    let is_written = |key: &str| {
        (entries.iter()).any(|entry| matches!(entry, Entry::Key(written, _) if written == key))
    };
    let mut object = Map::new();
    for entry in entries {
        match entry {
            Entry::Key(key, value) => {
                if let Some(value) = value.value(scope)? {
                    object.insert(key.clone(), value.into_owned());
                }
            }
            Entry::Spread(other) => {
                let Some(Value::Object(added)) = other.value(scope)?.map(Cow::into_owned) else {
                    continue;
                };
                for (key, value) in added {
                    if is_written(&key) || object.contains_key(&key) {
                        return Err(other.refuse_key(&key));
                    }
                    object.insert(key, value);
                }
            }
        }
    }
    Ok(object)
}
