//! The URIs of resources: the part of RFC 6570 that can be matched as well as expanded.

mod atom;

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use self::atom::Atom;
use crate::template::{Scope, as_text};

/// The longest URI that is matched against a template. Most HTTP servers have the same limit.
pub const MAX_URI_BYTES: usize = 8192;

/// What starts the name of a variable that comes from the environment.
pub const ENV_PREFIX: &str = "env.";

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');
const RESERVED_IN_PATH: &AsciiSet = &RESERVED.remove(b'/');

/// A URI that may have `{segment}` and `{+path}` in it, and `{?a,b}` at its end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct UriTemplate {
    pieces: Vec<Piece>,
    query: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Piece {
    Text(String),
    Segment(String),
    Path(String),
}

/// Why a text is no URI template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// What is wrong.
    pub problem: String,
    /// How to fix it.
    pub fix: &'static str,
}

impl UriTemplate {
    /// The variables that every URI has, in the order written.
    pub fn required(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Text(_) => None,
            Piece::Segment(name) | Piece::Path(name) => Some(name.as_str()),
        })
    }

    /// Every variable, with those of the query last.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.required().chain(self.query())
    }

    /// The variables of the `{?..}` at its end.
    pub fn query(&self) -> impl Iterator<Item = &str> {
        self.query.iter().map(String::as_str)
    }

    /// The same template with no `{?..}`.
    #[must_use]
    pub fn without_query(&self) -> Self {
        Self {
            pieces: self.pieces.clone(),
            query: Vec::new(),
        }
    }

    /// Whether it has no variables, and so stands for one URI.
    pub fn is_exact(&self) -> bool {
        self.variables().next().is_none()
    }

    /// A text that is the same for two templates that match the same URIs.
    pub fn outline(&self) -> String {
        let pieces = self.pieces.iter().map(|piece| match piece {
            Piece::Text(text) => text,
            Piece::Segment(_) => "{}",
            Piece::Path(_) => "{+}",
        });
        let mut query = self.query.clone();
        query.sort_unstable();
        format!("{}{{?{}}}", String::from_iter(pieces), query.join(","))
    }

    /// The URI for these values, unless a required one is absent or null. A template that is one
    /// variable takes its value as the whole URI.
    pub fn expand(&self, scope: &Scope<'_>) -> Option<String> {
        let value = |name: &str| match name.strip_prefix(ENV_PREFIX) {
            Some(variable) => as_text(scope.env.get(variable)?),
            None => as_text(scope.arguments.get(name)?),
        };
        if let ([Piece::Segment(name) | Piece::Path(name)], []) = (&*self.pieces, &*self.query) {
            return value(name).map(Into::into);
        }
        let mut uri = String::new();
        for piece in &self.pieces {
            match piece {
                Piece::Text(text) => uri.push_str(text),
                Piece::Segment(name) => uri.extend(utf8_percent_encode(&value(name)?, RESERVED)),
                Piece::Path(name) => {
                    uri.extend(utf8_percent_encode(&value(name)?, RESERVED_IN_PATH));
                }
            }
        }
        let present = (self.query.iter()).filter_map(|name| Some((name, value(name)?)));
        for (at, (name, value)) in present.enumerate() {
            uri.extend([if at == 0 { "?" } else { "&" }, name, "="]);
            uri.extend(utf8_percent_encode(&value, RESERVED));
        }
        Some(uri)
    }

    /// The decoded text of each variable, if `uri` has this form. Where it can be divided in several
    /// ways, earlier variables take the most.
    pub fn matches(&self, uri: &str) -> Option<Map<String, Value>> {
        if uri.len() > MAX_URI_BYTES {
            return None;
        }
        let (path, query) = match uri.split_once('?') {
            Some(parts) if !self.query.is_empty() => parts,
            _ => (uri, ""),
        };
        let parameters = query.split('&').filter(|it| !it.is_empty());
        let parameters = parameters.map(|it| it.split_once('=').unwrap_or((it, "")));
        let found = self.divide(path.as_bytes())?.into_iter();
        let found = self.required().zip(found.map(|range| &path[range]));
        let mut values = Map::new();
        for (name, text) in found.chain(parameters) {
            let text = percent_decode_str(text).decode_utf8().ok()?;
            let is_known = self.variables().any(|it| it == name);
            if !is_known || values.insert(name.to_owned(), text.into()).is_some() {
                return None;
            }
        }
        Some(values)
    }

    /// Whether some values would expand this template to a URI that `other` matches.
    pub fn may_expand_to_match(&self, other: &Self) -> bool {
        let takes_query = !other.query.is_empty();
        if takes_query && !self.query.iter().all(|it| other.query.contains(it)) {
            return false;
        }
        // A template that is one variable can be any URI.
        let is_any = matches!(self.pieces[..], [Piece::Segment(_) | Piece::Path(_)]);
        let mut own = self.atoms();
        if takes_query && let Some(end) = own.iter().position(|it| *it == Atom::Byte(b'?')) {
            own.truncate(end);
        }
        is_any || Atom::overlap(&own, &other.atoms())
    }

    /// Whether it matches every URI that `other` does.
    pub fn covers(&self, other: &Self) -> bool {
        if let [Piece::Text(own), ..] = &self.pieces[..]
            && !matches!(&other.pieces[..], [Piece::Text(text), ..] if text.starts_with(own))
        {
            return false;
        }
        // No fixed text has a control character, and only a path takes a `#`.
        let path = String::from_iter(other.pieces.iter().map(|piece| match piece {
            Piece::Text(text) => text,
            Piece::Segment(_) => "\x01",
            Piece::Path(_) => "\x01##\x01",
        }));
        let query = Vec::from_iter(other.query().map(|name| format!("{name}=\x01")));
        let with_query = (!query.is_empty()).then(|| format!("{path}?{}", query.join("&")));
        (with_query.iter().chain([&path])).all(|uri| self.matches(uri).is_some())
    }

    fn atoms(&self) -> Vec<Atom> {
        let atoms = |piece: &Piece| match piece {
            Piece::Text(text) => text.bytes().map(Atom::Byte).collect(),
            Piece::Segment(_) => vec![Atom::Segment],
            Piece::Path(_) => vec![Atom::Path],
        };
        self.pieces.iter().flat_map(atoms).collect()
    }

    /// Where each variable is. The time is linear in the URI, where backtracking's would not be.
    fn divide(&self, uri: &[u8]) -> Option<Vec<Range<usize>>> {
        if matches!(self.pieces.first(), Some(Piece::Text(it)) if !uri.starts_with(it.as_bytes())) {
            return None;
        }
        // `fits[piece][at]` says whether the pieces from that one on match `uri[at..]`.
        let mut fits = vec![vec![false; uri.len() + 1]; self.pieces.len() + 1];
        fits[self.pieces.len()][uri.len()] = true;
        for (index, piece) in self.pieces.iter().enumerate().rev() {
            for at in (0..uri.len()).rev() {
                fits[index][at] = match piece {
                    Piece::Text(text) => {
                        uri[at..].starts_with(text.as_bytes()) && fits[index + 1][at + text.len()]
                    }
                    _ => piece.takes(uri[at]) && (fits[index + 1][at + 1] || fits[index][at + 1]),
                };
            }
        }
        if !fits[0][0] {
            return None;
        }
        let (mut ranges, mut start) = (Vec::new(), 0);
        for (piece, rest) in self.pieces.iter().zip(&fits[1..]) {
            if let Piece::Text(text) = piece {
                start += text.len();
                continue;
            }
            let most = uri[start..].iter().take_while(|&&it| piece.takes(it));
            let end = (start + 1..=start + most.count()).rfind(|&end| rest[end])?;
            ranges.push(start..end);
            start = end;
        }
        Some(ranges)
    }

    fn push_expression(&mut self, inside: &str) -> Result<(), SyntaxError> {
        let name = |name: &str| {
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
            match !name.is_empty() && !name.starts_with('.') && name.chars().all(is_allowed) {
                true => Ok(name.to_owned()),
                false => Err(SyntaxError {
                    problem: format!("`{{{}}}` cannot stand in a URI", inside.escape_debug()),
                    fix: "write `{field}` for a segment, `{+field}` for a path with slashes, \
                        or `{?a,b}` at the end for a query",
                }),
            }
        };
        if let Some(names) = inside.strip_prefix('?') {
            self.query = names.split(',').map(name).collect::<Result<_, _>>()?;
            return Ok(());
        }
        if matches!(self.pieces.last(), Some(Piece::Segment(_) | Piece::Path(_))) {
            return Err(SyntaxError {
                problem: "nothing in the URI says where one variable ends and the next begins"
                    .into(),
                fix: "put a `/` between them",
            });
        }
        self.pieces.push(match inside.strip_prefix('+') {
            Some(inside) => Piece::Path(name(inside)?),
            None => Piece::Segment(name(inside)?),
        });
        Ok(())
    }
}

impl Piece {
    /// Whether a variable's text may have this byte.
    fn takes(&self, byte: u8) -> bool {
        matches!(self, Self::Path(_)) || Atom::Segment.takes(byte)
    }
}

impl FromStr for UriTemplate {
    type Err = SyntaxError;

    fn from_str(mut rest: &str) -> Result<Self, SyntaxError> {
        let refuse = |problem: &str, fix| {
            let problem = problem.to_owned();
            Err(SyntaxError { problem, fix })
        };
        let mut template = Self {
            pieces: Vec::new(),
            query: Vec::new(),
        };
        while !rest.is_empty() {
            if !template.query.is_empty() {
                return refuse("the URI goes on after its query", "put `{?..}` at the end");
            }
            let (text, expression) = rest.split_at(rest.find(['{', '}']).unwrap_or(rest.len()));
            if !text.bytes().all(|byte| byte.is_ascii_graphic()) {
                let fix = "percent-encode the others, as `%20` for a space";
                return refuse("a URI can have only visible ASCII characters", fix);
            }
            if !text.is_empty() {
                template.pieces.push(Piece::Text(text.to_owned()));
            }
            if expression.is_empty() {
                break;
            }
            let parts = expression
                .strip_prefix('{')
                .and_then(|it| it.split_once('}'));
            let Some((inside, after)) = parts else {
                let fix = "close each `{` with a `}`; a brace itself is `%7B` or `%7D`";
                return refuse("a brace in the URI has no partner", fix);
            };
            template.push_expression(inside)?;
            rest = after;
        }
        let has_query = |piece: &Piece| matches!(piece, Piece::Text(text) if text.contains('?'));
        if !template.query.is_empty() && template.pieces.iter().any(has_query) {
            return refuse("the URI has two queries", "remove the `?` before `{?..}`");
        }
        Ok(template)
    }
}

impl fmt::Display for UriTemplate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for piece in &self.pieces {
            match piece {
                Piece::Text(text) => f.write_str(text)?,
                Piece::Segment(name) => write!(f, "{{{name}}}")?,
                Piece::Path(name) => write!(f, "{{+{name}}}")?,
            }
        }
        if !self.query.is_empty() {
            write!(f, "{{?{}}}", self.query.join(","))?;
        }
        Ok(())
    }
}

impl TryFrom<String> for UriTemplate {
    type Error = SyntaxError;

    fn try_from(text: String) -> Result<Self, SyntaxError> {
        text.parse()
    }
}

impl From<UriTemplate> for String {
    fn from(template: UriTemplate) -> Self {
        template.to_string()
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.problem)
    }
}

#[cfg(test)]
mod tests;
