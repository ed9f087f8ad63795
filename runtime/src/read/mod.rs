//! Reads valid JSON into generated types in one pass, checking as it goes.
//!
//! The reader never says why it gave up: the checker then parses the text and finds every issue.

mod cursor;
pub mod fields;
mod impls;
mod macros;
mod union;

use std::borrow::Cow;

use jiter::Peek;
use serde::de::DeserializeOwned;

use self::cursor::Cursor;
use crate::check::Checker;
use crate::json::MAX_DEPTH;
use crate::json::tree::{Node, Parser};
use crate::rule::{Subject, Verdict};
use crate::shape::{Kind, Side};

/// A shape in generated code.
pub type Shape = &'static crate::shape::Shape<'static>;

/// The reader gave up.
#[derive(Debug)]
pub struct Reject;

pub type Result<T> = std::result::Result<T, Reject>;

/// A Rust type that holds the values of some shapes.
pub trait Read: Sized {
    /// Reads the next value. [`read_value`] has followed the references in `shape`.
    fn read(reader: &mut Reader<'_>, shape: Shape) -> Result<Self>;
}

/// A position in JSON text.
pub struct Reader<'j> {
    json: Cursor<'j>,
    side: Side,
    depth: usize,
    /// What the checker has accepted ahead of the reader: where it ends, and the members chosen.
    verified: Option<Box<(usize, Checker)>>,
    /// The bytes that may still be skipped in search of tags.
    lookahead: usize,
}

/// One value of an enum.
pub enum Listed {
    At(usize),
    Not(String),
}

/// Reads the next value as a generated type or a standard one.
#[inline]
pub fn read_value<T: Read>(reader: &mut Reader<'_>, shape: Shape) -> Result<T> {
    let shape = reader.enter(shape)?;
    T::read(reader, shape)
}

/// Reads the next value, through serde, as a type that holds a `rust.type`.
pub fn read_converted<T: DeserializeOwned>(reader: &mut Reader<'_>, shape: Shape) -> Result<T> {
    let node = reader.tree()?;
    let mut checker = Checker::new(reader.side);
    if !checker.accepts(shape, &node) {
        return Err(Reject);
    }
    serde_json::from_value(checker.complete_for_serde(shape, &node)).map_err(|_| Reject)
}

impl<'j> Reader<'j> {
    /// Reads a whole document.
    #[inline]
    pub(crate) fn document<T>(
        text: &'j [u8],
        side: Side,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut reader = Self {
            json: Cursor::new(str::from_utf8(text).map_err(|_| Reject)?),
            side,
            depth: 0,
            verified: None,
            lookahead: text.len().saturating_mul(4),
        };
        let value = read(&mut reader)?;
        reader.json.is_at_end().then_some(value).ok_or(Reject)
    }

    /// Reads the next value as one of an enum's.
    pub fn listed(&mut self, shape: Shape) -> Result<Listed> {
        let Kind::Enum { values, open } = shape.kind else {
            return Err(Reject);
        };
        if self.json.peek()? != Peek::String {
            let node = self.tree()?;
            let index = values.iter().position(|value| value.equals(&node));
            return index.map(Listed::At).ok_or(Reject);
        }
        let text = self.json.string()?;
        match values.iter().position(|value| value.is_text(&text)) {
            Some(index) => Ok(Listed::At(index)),
            None if open => Ok(Listed::Not(text.into_owned())),
            None => Err(Reject),
        }
    }

    /// Reads past a tag that has only one value.
    pub fn tag(&mut self, shape: Shape) -> Result<()> {
        let shape = self.enter(shape)?;
        self.listed(shape).map(drop)
    }

    /// Steps to the item of a tuple at this index, and gives its shape.
    pub fn item(&mut self, shape: Shape, index: usize) -> Result<Shape> {
        let Kind::Tuple(items) = shape.kind else {
            return Err(Reject);
        };
        self.next_item(index)?.then(|| &items[index]).ok_or(Reject)
    }

    /// Steps out of a tuple.
    pub fn end_tuple(&mut self, shape: Shape) -> Result<()> {
        match shape.kind {
            Kind::Tuple(items) if !self.next_item(items.len())? => Ok(()),
            _ => Err(Reject),
        }
    }

    /// Follows references, and has the checker judge what the reader cannot.
    #[inline]
    fn enter(&mut self, mut shape: Shape) -> Result<Shape> {
        if shape.nullable && self.json.peek()? == Peek::Null {
            return Ok(shape);
        }
        loop {
            if shape.needs_tree {
                self.verify(shape)?;
            }
            match shape.kind {
                Kind::Named(link) => shape = link.target(),
                _ => return Ok(shape),
            }
        }
    }

    /// Has the checker accept the next value, unless it is inside one that was accepted already.
    #[cold]
    fn verify(&mut self, shape: Shape) -> Result<()> {
        if self.verifier()?.is_some() {
            return Ok(());
        }
        let mut ahead = self.json.fork();
        let mut parser = self.parser();
        let node = ahead.with_jiter(|json| parser.value(json))?;
        let mut checker = Checker::new(self.side);
        // The reader would meet a repeated key's first value too, which the checker never saw.
        if parser.saw_repeat || !checker.accepts(shape, &node) {
            return Err(Reject);
        }
        self.verified = Some(Box::new((ahead.position(), checker)));
        Ok(())
    }

    /// The checker that has accepted the next value, if one has.
    fn verifier(&mut self) -> Result<Option<&Checker>> {
        self.json.peek()?;
        let (at, verified) = (self.json.position(), self.verified.as_deref());
        Ok(verified
            .filter(|(end, _)| at < *end)
            .map(|(_, checker)| checker))
    }

    /// A parser for the next value.
    fn parser(&self) -> Parser {
        Parser {
            depth: self.depth,
            offset: self.json.position(),
            saw_repeat: false,
        }
    }

    fn tree(&mut self) -> Result<Node> {
        let mut parser = self.parser();
        self.json.with_jiter(|json| parser.value(json))
    }

    /// Steps into an array or past an item, and says whether the item at `index` exists.
    #[inline]
    fn next_item(&mut self, index: usize) -> Result<bool> {
        if index == 0 {
            self.descend()?;
        }
        let exists = self.json.next_item(index == 0)?;
        self.depth -= usize::from(!exists);
        Ok(exists)
    }

    /// Steps into an object or past a value, and gives the next key.
    #[inline(always)]
    fn next_key(&mut self, first: bool) -> Result<Option<Cow<'j, str>>> {
        if first {
            self.descend()?;
        }
        let key = self.json.next_key(first)?;
        self.depth -= usize::from(key.is_none());
        Ok(key)
    }

    #[inline]
    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        (self.depth <= MAX_DEPTH).then_some(()).ok_or(Reject)
    }
}

/// Inlined, so that only the rules for this kind of subject are compiled in.
#[inline(always)]
fn apply_rules(shape: Shape, subject: Subject<'_>) -> Result<()> {
    for rule in shape.rules {
        if rule.judge(subject) != Verdict::Accepted {
            return Err(Reject);
        }
    }
    Ok(())
}
