//! Reads valid JSON in one pass, checking as it goes.
//!
//! The reader never says why it gave up: the checker then parses the text and finds every issue.

mod cursor;
mod fields;
mod impls;
mod trim;
mod union;
mod untyped;

use std::borrow::Cow;

use jiter::Peek;
use serde::de::DeserializeOwned;

use self::cursor::Cursor;
pub use self::fields::{Fields, Key, ReadFn, read_default};
pub use self::trim::trimmed;
pub use self::untyped::{normalized, validate};
use crate::check::Checker;
use crate::json::MAX_DEPTH;
use crate::json::tree::{Node, Parser};
use crate::refusal::{Issue, Refusal};
use crate::shape::{Kind, Shape, Side};
use crate::shape::{Subject, Verdict};

/// A shape in generated code.
pub type StaticShape = &'static Shape<'static>;

/// The reader gave up.
#[derive(Debug)]
pub struct Reject;

/// A value, unless the reader gave up.
pub type Result<T> = std::result::Result<T, Reject>;

/// A Rust type that holds the values of some shapes.
pub trait Read: Sized {
    /// Reads the next value. [`read_value`] has followed the references in `shape`.
    fn read(reader: &mut Reader<'_>, shape: StaticShape) -> Result<Self>;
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
    /// The value at this index.
    At(usize),
    /// Another string, which an open enum accepts.
    Not(String),
}

/// Reads JSON text as a `T`, or finds all that is wrong with it.
#[inline]
pub fn parse<T: Read>(shape: StaticShape, json: &[u8], side: Side) -> Checked<T> {
    let read = |json: &[u8]| Reader::document(json, side, |it| read_value(it, shape));
    match read(json) {
        Ok(value) => Ok(value),
        Err(_) => read(&explain(shape, json, side)?).map_err(|_| unconvertible_default()),
    }
}

type Checked<T> = std::result::Result<T, Refusal>;

/// Finds why the reader gave up. If the text is valid after all, it has a repeated key, and this
/// gives the text with only the last of each.
#[cold]
fn explain(shape: &Shape<'_>, json: &[u8], side: Side) -> Checked<Vec<u8>> {
    let node = Node::parse(json)?;
    Checker::new(side).check(shape, &node)?;
    Ok(node.to_vec())
}

/// The reader can fail on a value that the checker accepts in only this way.
#[cold]
fn unconvertible_default() -> Refusal {
    let message = "a default in the spec cannot be converted to its rust.type";
    Issue::new(Vec::new(), "conversion", message.to_owned()).into()
}

/// Reads the next value as a generated type or a standard one.
#[inline]
pub fn read_value<T: Read>(reader: &mut Reader<'_>, shape: StaticShape) -> Result<T> {
    let shape = reader.enter(shape)?;
    T::read(reader, shape)
}

/// Reads the next value, through serde, as a type that holds a `rust.type`.
pub fn read_converted<T: DeserializeOwned>(
    reader: &mut Reader<'_>,
    shape: StaticShape,
) -> Result<T> {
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
    pub fn listed(&mut self, shape: &Shape<'_>) -> Result<Listed> {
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
    pub fn tag(&mut self, shape: &Shape<'_>) -> Result<()> {
        let shape = self.enter(shape)?;
        self.listed(shape).map(drop)
    }

    /// Steps to the item of a tuple at this index, and gives its shape.
    pub fn item<'a>(&mut self, shape: &Shape<'a>, index: usize) -> Result<&'a Shape<'a>> {
        let Kind::Tuple(items) = shape.kind else {
            return Err(Reject);
        };
        self.next_item(index)?.then(|| &items[index]).ok_or(Reject)
    }

    /// Steps out of a tuple.
    pub fn end_tuple(&mut self, shape: &Shape<'_>) -> Result<()> {
        match shape.kind {
            Kind::Tuple(items) if !self.next_item(items.len())? => Ok(()),
            _ => Err(Reject),
        }
    }

    /// Follows references, and has the checker judge what the reader cannot.
    #[inline]
    fn enter<'s, 'a>(&mut self, mut shape: &'s Shape<'a>) -> Result<&'s Shape<'a>> {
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
    fn verify(&mut self, shape: &Shape<'_>) -> Result<()> {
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
fn apply_rules(shape: &Shape<'_>, subject: Subject<'_>) -> Result<()> {
    for rule in shape.rules {
        if rule.judge(subject) != Verdict::Accepted {
            return Err(Reject);
        }
    }
    Ok(())
}
