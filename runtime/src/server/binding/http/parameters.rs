//! Parameters as names and values, in each of OpenAPI's styles.

use std::borrow::Cow;
use std::collections::HashSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use toolspec_core::Refusal;
use toolspec_core::binding::{Parameter, Style};
use toolspec_core::template::{Scope, as_text, items};

/// All but RFC 3986's unreserved characters.
pub const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// In a name, APIs expect `$`, as in `$filter`, to stay as it is, and a cookie's name is not decoded.
const NAME: &AsciiSet = &RESERVED.remove(b'$').remove(b'!').remove(b'*');

/// A parameter that is present, or one key of a `...`.
pub struct Given<'a> {
    pub name: Cow<'a, str>,
    pub value: Cow<'a, Value>,
    pub written: &'a Parameter,
}

/// A name and its value, which is the `items` with `separator` between them.
#[derive(Clone)]
pub struct Pair {
    pub name: String,
    items: Vec<String>,
    separator: char,
}

/// The `written` parameters that are present. Of a `...`, no key may be one that `is_set`.
pub fn given<'a>(
    written: &'a [Parameter],
    scope: &Scope<'a>,
    is_set: impl Fn(&str) -> bool,
) -> Result<Vec<Given<'a>>, Refusal> {
    let mut given = Vec::with_capacity(written.len());
    for written in written {
        match (&written.name, written.value.value(scope)?) {
            (_, None) => {}
            (Some(name), Some(value)) => {
                let name = name.into();
                given.push(Given {
                    name,
                    value,
                    written,
                });
            }
            (None, Some(object)) => {
                let Value::Object(entries) = object.into_owned() else {
                    continue;
                };
                for (key, value) in entries {
                    if is_set(&key) {
                        return Err(written.value.refuse_key(&key));
                    }
                    let (name, value) = (key.into(), Cow::Owned(value));
                    given.push(Given {
                        name,
                        value,
                        written,
                    });
                }
            }
        }
    }
    Ok(given)
}

/// Whether one of `written` has this name.
pub fn names(written: &[Parameter], name: &str) -> bool {
    written.iter().any(|it| it.name.as_deref() == Some(name))
}

/// The pairs of a query, a form or a `Cookie` header, after those `inherited` that they do not
/// replace. No key of the caller's may be the name of another parameter, or one that `is_inherited`.
pub fn pairs(
    written: &[Parameter],
    scope: &Scope<'_>,
    mut inherited: Vec<Pair>,
    is_inherited: impl Fn(&str) -> bool,
) -> Result<Vec<Pair>, Refusal> {
    let inherited_names: HashSet<_> = inherited.iter().map(|it| it.name.clone()).collect();
    let is_set =
        |key: &str| names(written, key) || is_inherited(key) || inherited_names.contains(key);
    let mut pairs = Vec::new();
    for given in given(written, scope, is_set)? {
        inherited.retain(|pair| pair.name != given.name);
        if let (Style::Exploded, Value::Object(entries)) = (&given.written.style, &*given.value)
            && let Some(key) = entries
                .keys()
                .find(|key| **key != given.name && is_set(key))
        {
            return Err(given.written.value.refuse_key(key));
        }
        given.add_pairs(&mut pairs);
    }
    inherited.append(&mut pairs);
    Ok(inherited)
}

impl Given<'_> {
    pub fn add_pairs(&self, pairs: &mut Vec<Pair>) {
        let (name, value) = (&*self.name, &*self.value);
        match (&self.written.style, value) {
            (_, Value::Null) => {}
            (Style::Json, _) => pairs.push(Pair::new(name, value.to_string())),
            (Style::DeepObject, _) => add_deep(name.to_owned(), value, pairs),
            (&Style::Delimited(separator), _) => {
                let (name, items) = (name.to_owned(), flattened(value));
                pairs.extend((!items.is_empty()).then_some(Pair {
                    name,
                    items,
                    separator,
                }));
            }
            (_, Value::Object(entries)) => {
                (entries.iter()).for_each(|(key, value)| add_repeated(key, value, pairs));
            }
            _ => add_repeated(name, value, pairs),
        }
    }
}

fn add_repeated(name: &str, value: &Value, pairs: &mut Vec<Pair>) {
    let texts = items(value).iter().filter_map(as_text);
    pairs.extend(texts.map(|text| Pair::new(name, text)));
}

/// OpenAPI stops at one level. Deeper ones are as PHP, Rails and `qs` read them.
fn add_deep(name: String, value: &Value, pairs: &mut Vec<Pair>) {
    match value {
        Value::Object(entries) => {
            (entries.iter()).for_each(|(key, it)| add_deep(format!("{name}[{key}]"), it, pairs));
        }
        Value::Array(items) => {
            (items.iter().zip(0..))
                .for_each(|(it, at)| add_deep(format!("{name}[{at}]"), it, pairs));
        }
        scalar => add_repeated(&name, scalar, pairs),
    }
}

/// A list's items, an object's keys and values in turn, or another value alone.
pub fn flattened(value: &Value) -> Vec<String> {
    match value {
        Value::Object(_) => keyed(value)
            .flat_map(|(key, text)| [key.into(), text.into()])
            .collect(),
        _ => items(value)
            .iter()
            .filter_map(as_text)
            .map(Cow::into_owned)
            .collect(),
    }
}

/// An object's keys, with the text of each value that is not null.
pub fn keyed(object: &Value) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
    let entries = object.as_object().into_iter().flatten();
    entries.filter_map(|(key, value)| Some((key.as_str(), as_text(value)?)))
}

impl Pair {
    pub fn new(name: &str, value: impl Into<String>) -> Self {
        Self {
            name: name.to_owned(),
            items: vec![value.into()],
            separator: ',',
        }
    }

    /// Its value, with nothing encoded.
    pub fn value(&self) -> String {
        self.items.join(self.separator.encode_utf8(&mut [0; 4]))
    }
}

/// `pairs` with `between` between them, and the characters of `set` encoded in values. A comma that
/// separates items is not, which tells it from one within an item.
pub fn encoded(pairs: &[Pair], set: &'static AsciiSet, between: &str) -> String {
    let mut text = String::new();
    for pair in pairs {
        if !text.is_empty() {
            text.push_str(between);
        }
        text.extend(utf8_percent_encode(&pair.name, NAME));
        text.push('=');
        for (index, item) in pair.items.iter().enumerate() {
            match pair.separator {
                _ if index == 0 => {}
                ',' => text.push(','),
                other => text.extend(utf8_percent_encode(other.encode_utf8(&mut [0; 4]), set)),
            }
            text.extend(utf8_percent_encode(item, set));
        }
    }
    text
}
