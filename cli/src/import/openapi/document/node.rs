//! A part of a document that knows where it is.

use serde_json::Value;

use crate::json_schema::list;

/// The top-level key under which other files are copied into the document, by their paths.
pub const FILES: &str = "x-toolspec-files";

/// A value and its place. What the document does not have is null.
#[derive(Clone)]
pub struct Node<'a> {
    pub value: &'a Value,
    /// A JSON Pointer from the document's root.
    pub pointer: String,
}

impl<'a> Node<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self {
            value,
            pointer: String::new(),
        }
    }

    pub fn exists(&self) -> bool {
        !self.value.is_null()
    }

    /// This node if it exists, and otherwise the other.
    pub fn or(self, other: impl FnOnce() -> Self) -> Self {
        if self.exists() { self } else { other() }
    }

    pub fn get(&self, key: &str) -> Self {
        self.child(key, &self.value[key])
    }

    /// The node that a JSON Pointer leads to from here.
    pub fn at(&self, pointer: &str) -> Option<Self> {
        Some(Self {
            value: self.value.pointer(pointer)?,
            pointer: format!("{}{pointer}", self.pointer),
        })
    }

    /// The entries of a map, apart from extensions.
    pub fn entries(&self) -> impl Iterator<Item = (&'a str, Self)> {
        self.all_entries().filter(|(key, _)| !key.starts_with("x-"))
    }

    /// The entries of a map whose keys the author chose, and so may start with `x-`.
    pub fn all_entries(&self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = self.value.as_object().into_iter().flatten();
        entries.map(|(key, value)| (key.as_str(), self.child(key, value)))
    }

    /// The items of a list.
    pub fn items(&self) -> impl Iterator<Item = Self> {
        let items = list(self.value).iter().enumerate();
        items.map(|(at, value)| self.child(&at.to_string(), value))
    }

    /// The string under `key`, trimmed, unless nothing is left of it.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.value[key]
            .as_str()
            .map(str::trim)
            .filter(|it| !it.is_empty())
    }

    /// As [`Self::text`], for a key whose text YAML may have read as a number.
    pub fn scalar(&self, key: &str) -> Option<String> {
        let number = self.value[key].as_number().map(ToString::to_string);
        number.or(self.text(key).map(str::to_owned))
    }

    /// The strings in the list under `key`.
    pub fn texts(&self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        list(&self.value[key]).iter().filter_map(Value::as_str)
    }

    /// The keys that lead to it. In another file, the first is that file's path.
    pub fn keys(&self) -> Vec<String> {
        keys(&self.pointer)
    }

    /// What warnings call it.
    pub fn place(&self) -> String {
        Self::place_at(&self.pointer)
    }

    /// What warnings call the node at this pointer.
    pub fn place_at(pointer: &str) -> String {
        keys(pointer).join(".")
    }

    fn child(&self, key: &str, value: &'a Value) -> Self {
        Self {
            value,
            pointer: format!("{}/{}", self.pointer, escape(key)),
        }
    }
}

/// A key as it is written in a JSON Pointer.
pub fn escape(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}

fn keys(pointer: &str) -> Vec<String> {
    let keys = pointer.split('/').skip(1).skip_while(|it| *it == FILES);
    keys.map(|it| it.replace("~1", "/").replace("~0", "~"))
        .collect()
}
