//! Reads valid JSON into generated types in one pass, checking as it goes.
//!
//! The reader never says why it gave up: the checker then parses the text and finds every issue.

pub mod fields;
mod impls;
mod macros;
mod union;

use jiter::{Jiter, JiterError, Peek};
use serde::de::DeserializeOwned;

use crate::check::Checker;
use crate::json::MAX_DEPTH;
use crate::json::number::Number;
use crate::json::tree::{Fault, Node, Parser};
use crate::rule::{Subject, Verdict};
use crate::shape::{Kind, Side};

/// A shape in generated code.
pub type Shape = &'static crate::shape::Shape<'static>;

/// The reader gave up.
#[derive(Debug)]
pub struct Reject;

pub type Result<T> = std::result::Result<T, Reject>;

impl From<JiterError> for Reject {
    fn from(_: JiterError) -> Self {
        Self
    }
}

impl From<Fault> for Reject {
    fn from(_: Fault) -> Self {
        Self
    }
}

/// A Rust type that holds the values of some shapes.
pub trait Read: Sized {
    /// Reads the next value. [`read_value`] has followed the references in `shape`.
    fn read(reader: &mut Reader<'_>, shape: Shape) -> Result<Self>;
}

/// A position in JSON text.
pub struct Reader<'j> {
    json: Jiter<'j>,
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
            json: Jiter::new(text),
            side,
            depth: 0,
            verified: None,
            lookahead: text.len().saturating_mul(4),
        };
        let value = read(&mut reader)?;
        reader.json.finish()?;
        Ok(value)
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
        let text = self.json.known_str()?;
        match values.iter().position(|value| value.is_text(text)) {
            Some(index) => Ok(Listed::At(index)),
            None if open => Ok(Listed::Not(text.to_owned())),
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
        let mut ahead = self.json.clone();
        let mut parser = self.parser();
        let node = parser.value(&mut ahead)?;
        let mut checker = Checker::new(self.side);
        // The reader would meet a repeated key's first value too, which the checker never saw.
        if parser.saw_repeat || !checker.accepts(shape, &node) {
            return Err(Reject);
        }
        self.verified = Some(Box::new((ahead.current_index(), checker)));
        Ok(())
    }

    /// The checker that has accepted the next value, if one has.
    fn verifier(&mut self) -> Result<Option<&Checker>> {
        self.json.peek()?;
        let (at, verified) = (self.json.current_index(), self.verified.as_deref());
        Ok(verified
            .filter(|(end, _)| at < *end)
            .map(|(_, checker)| checker))
    }

    fn parser(&self) -> Parser {
        Parser {
            depth: self.depth,
            ..Parser::default()
        }
    }

    fn tree(&mut self) -> Result<Node> {
        Ok(self.parser().value(&mut self.json)?)
    }

    #[inline]
    fn number(&mut self) -> Result<Number> {
        let peek = self.json.peek()?;
        let number = Number::read(&mut self.json, peek)?;
        number.is_finite().then_some(number).ok_or(Reject)
    }

    /// Steps into an array or past an item, and says whether the item at `index` exists.
    #[inline]
    fn next_item(&mut self, index: usize) -> Result<bool> {
        let next = match index {
            0 => self.descend()?.next_array()?,
            _ => self.json.array_step()?,
        };
        self.depth -= usize::from(next.is_none());
        Ok(next.is_some())
    }

    /// Steps into an object or past a value, and gives the next key.
    #[inline]
    fn next_key(&mut self, first: bool) -> Result<Option<&str>> {
        if first {
            self.descend()?;
        }
        let key = match first {
            true => self.json.next_object()?,
            false => self.json.next_key()?,
        };
        self.depth -= usize::from(key.is_none());
        Ok(key)
    }

    #[inline]
    fn descend(&mut self) -> Result<&mut Jiter<'j>> {
        self.depth += 1;
        (self.depth <= MAX_DEPTH)
            .then_some(&mut self.json)
            .ok_or(Reject)
    }
}

#[inline]
fn apply_rules(shape: Shape, subject: Subject<'_>) -> Result<()> {
    let holds = shape
        .rules
        .iter()
        .all(|rule| rule.judge(subject) == Verdict::Accepted);
    holds.then_some(()).ok_or(Reject)
}
