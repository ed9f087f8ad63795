//! Reads what follows a `\` or a `[`, where the `u` flag and Annex B differ most.

use regex_syntax::hir::ClassUnicode;

use super::class;
use super::parse::{Parsed, Parser, leading_number};
use super::tree::Node;

/// Something in brackets. Only a code point, which may be a surrogate, can end a range.
enum Item {
    Point(u32),
    Set(ClassUnicode),
}

impl Item {
    fn into_class(self) -> ClassUnicode {
        match self {
            Self::Point(point) => class::span(point, point),
            Self::Set(class) => class,
        }
    }
}

impl Parser<'_> {
    /// What follows a `\` outside brackets.
    pub fn escape_or_reference(&mut self) -> Parsed<Node> {
        let mut numbers = self.referred_groups()?;
        if numbers.is_empty() {
            let class = self.escape(false)?.into_class();
            return Ok(Node::Class(self.folded(class)));
        }
        if self.flags.ignore_case {
            return Err("a back-reference inside `(?i:..)` is not supported".to_owned());
        }
        // A group has no text until it closes. Of several with one name, at most one has any.
        numbers.retain(|number| !self.enclosing.contains(&Some(*number)));
        Ok(Node::Sequence(
            numbers.into_iter().map(Node::Reference).collect(),
        ))
    }

    /// The groups that `\1` or `\k<name>` stands for, or none if this is another escape.
    fn referred_groups(&mut self) -> Parsed<Vec<usize>> {
        if let Some((number, rest)) = leading_number(self.rest)
            && !self.rest.starts_with('0')
            && number <= self.groups.len() as u64
        {
            self.rest = rest;
            return Ok(vec![number as usize]);
        }
        if !self.rest.starts_with("k<") || !self.has_named_groups() {
            return Ok(Vec::new());
        }
        self.eat("k<");
        let name = self.take_until('>').ok_or(r"`\k<` is never closed")?;
        let named = (1..).zip(&self.groups).filter(|(_, it)| **it == Some(name));
        let numbers: Vec<usize> = named.map(|(number, _)| number).collect();
        if numbers.is_empty() {
            return Err(format!("no group is named {name:?}"));
        }
        Ok(numbers)
    }

    fn has_named_groups(&self) -> bool {
        self.groups.iter().any(Option::is_some)
    }

    /// What follows a `[`.
    pub fn bracketed(&mut self) -> Parsed<ClassUnicode> {
        let negated = self.eat("^");
        let mut parts = Vec::new();
        while !self.eat("]") {
            let start = self.rest;
            let first = self.item()?;
            if self.rest.starts_with("-]") || !self.eat("-") {
                parts.push(first.into_class());
                continue;
            }
            match (first, self.item()?) {
                (Item::Point(first), Item::Point(last)) if first <= last => {
                    parts.push(class::span(first, last));
                }
                (first @ Item::Set(_), last) | (first, last @ Item::Set(_)) if !self.unicode => {
                    parts.extend([first, Item::Point('-'.into()), last].map(Item::into_class));
                }
                _ => {
                    let range = &start[..start.len() - self.rest.len()];
                    return Err(format!("the range {range:?} is out of order"));
                }
            }
        }
        let class = self.folded(ClassUnicode::new(
            parts.iter().flat_map(|it| it.iter().copied()),
        ));
        Ok(if negated {
            class::complement(&class)
        } else {
            class
        })
    }

    fn item(&mut self) -> Parsed<Item> {
        match self.take().ok_or("a `[` is never closed")? {
            '\\' => self.escape(true),
            literal => Ok(Item::Point(literal.into())),
        }
    }

    fn escape(&mut self, in_brackets: bool) -> Parsed<Item> {
        let start = self.rest;
        let letter = self.take().ok_or(r"it ends with a lone `\`")?;
        if let Some(set) = self.named_set(letter)? {
            let negated = letter.is_ascii_uppercase();
            return Ok(Item::Set(if negated {
                class::complement(&set)
            } else {
                set
            }));
        }
        let point = match letter {
            'b' => Some(0x08),
            't' => Some(0x09),
            'n' => Some(0x0a),
            'v' => Some(0x0b),
            'f' => Some(0x0c),
            'r' => Some(0x0d),
            'c' => self.control(in_brackets),
            'x' => self.hexadecimal(2),
            'u' => self.unicode_escape(),
            '0' if leading_number(self.rest).is_none() => Some(0),
            '0'..='7' if !self.unicode => Some(self.octal(letter)),
            '-' if in_brackets => Some(letter.into()),
            _ => r"^$\.*+?()[]{}|/".contains(letter).then_some(letter.into()),
        };
        match point {
            Some(point) => Ok(Item::Point(point)),
            None if self.unicode || (letter == 'k' && self.has_named_groups()) => {
                Err(format!(r"`\{letter}` is no valid escape here"))
            }
            // Annex B reads this backslash as itself, and drops any other that escapes nothing.
            None if letter == 'c' => {
                self.rest = start;
                Ok(Item::Point('\\'.into()))
            }
            None => Ok(Item::Point(letter.into())),
        }
    }

    /// The set of `\d`, `\s`, `\w` or `\p{..}`, in either case.
    fn named_set(&mut self, letter: char) -> Parsed<Option<ClassUnicode>> {
        Ok(Some(match letter.to_ascii_lowercase() {
            'd' => class::of(class::DIGIT),
            's' => class::of(class::SPACE),
            'w' => self.folded(class::of(class::WORD)),
            'p' if self.unicode && self.eat("{") => {
                let set = self.take_until('}').and_then(class::property);
                set.ok_or(r"`\p{..}` names no Unicode property")?
            }
            _ => return Ok(None),
        }))
    }

    fn control(&mut self, in_brackets: bool) -> Option<u32> {
        let next = self.rest.chars().next()?;
        let legacy = in_brackets && !self.unicode && (next.is_ascii_digit() || next == '_');
        (next.is_ascii_alphabetic() || legacy).then(|| {
            self.take();
            u32::from(next) % 32
        })
    }

    fn hexadecimal(&mut self, digits: usize) -> Option<u32> {
        let (number, rest) = self.rest.split_at_checked(digits)?;
        let number = hexadecimal(number)?;
        self.rest = rest;
        Some(number)
    }

    /// `{1F600}`, `00E9`, or the two halves of a surrogate pair.
    fn unicode_escape(&mut self) -> Option<u32> {
        if self.unicode && self.eat("{") {
            return hexadecimal(self.take_until('}')?).filter(|point| *point <= char::MAX.into());
        }
        let lead = self.hexadecimal(4)?;
        let after_lead = self.rest;
        if (0xd800..0xdc00).contains(&lead)
            && self.eat(r"\u")
            && let Some(trail @ 0xdc00..0xe000) = self.hexadecimal(4)
        {
            return Some(0x10000 + ((lead - 0xd800) << 10) + (trail - 0xdc00));
        }
        self.rest = after_lead;
        Some(lead)
    }

    /// Up to three digits, as long as they fit in a byte.
    fn octal(&mut self, first: char) -> u32 {
        let mut number = u32::from(first) - u32::from('0');
        for _ in 0..2 {
            match self.rest.chars().next().and_then(|it| it.to_digit(8)) {
                Some(digit) if number < 32 => number = number * 8 + digit,
                _ => break,
            }
            self.take();
        }
        number
    }
}

fn hexadecimal(digits: &str) -> Option<u32> {
    u32::from_str_radix(digits, 16)
        .ok()
        .filter(|_| !digits.starts_with('+'))
}
