//! Finds values in JSON text by their paths, without building a tree of it.

use std::cell::OnceCell;

use toolspec_core::binding::Selector;
use toolspec_core::split::{self, Entry, SyntaxError};

/// The text of a JSON value whose syntax has been checked.
pub struct Json<'j> {
    text: &'j str,
    /// Kept, since several paths start from one object.
    entries: OnceCell<Vec<Entry<'j>>>,
}

/// What a path finds.
pub enum Found<'j> {
    One(&'j str),
    /// The path has a `[*]`.
    Many(Vec<&'j str>),
}

impl<'j> Json<'j> {
    pub fn checked(text: &'j str) -> Result<Self, SyntaxError> {
        let entries = split::entries(text)?.unwrap_or_default().into();
        let text = text.trim_ascii();
        Ok(Self { text, entries })
    }

    /// For a part of another [`Json`].
    pub fn part(text: &'j str) -> Self {
        let entries = OnceCell::new();
        Self { text, entries }
    }

    pub fn find(&self, path: &[Selector]) -> Option<Found<'j>> {
        let Some((selector, rest)) = path.split_first() else {
            return Some(Found::One(self.text));
        };
        let found = match selector {
            Selector::Name(name) => self.entries().iter().rfind(|(key, _)| key == name)?.1,
            Selector::Index(index) => {
                let items = self.items()?;
                let at = usize::try_from(index.unsigned_abs()).ok()?;
                let at = if *index < 0 {
                    items.len().checked_sub(at)?
                } else {
                    at
                };
                *items.get(at)?
            }
            Selector::All => {
                let values = || self.entries().iter().map(|(_, value)| *value).collect();
                let all = (self.text.starts_with('{').then(values)).or_else(|| self.items())?;
                let found = all.into_iter().filter_map(|it| Self::part(it).find(rest));
                return Some(Found::Many(found.flat_map(Found::into_vec).collect()));
            }
        };
        Self::part(found).find(rest)
    }

    /// Its items, if it is an array.
    pub fn items(&self) -> Option<Vec<&'j str>> {
        let is_array = self.text.starts_with('[');
        is_array.then(|| split::items(self.text, usize::MAX).ok()?)?
    }

    fn entries(&self) -> &[Entry<'j>] {
        let split = || split::entries(self.text).ok().flatten();
        self.entries.get_or_init(|| split().unwrap_or_default())
    }
}

impl<'j> Found<'j> {
    pub fn into_vec(self) -> Vec<&'j str> {
        match self {
            Self::One(value) => vec![value],
            Self::Many(values) => values,
        }
    }
}
