//! The part of JSONPath that specs use: names, indices and `[*]`.

use rsonpath_syntax::{Index, Segment};
use toolspec_core::binding::{Path, Selector};

/// Why a text is not such a path.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum PathError {
    Syntax,
    /// It has a filter, a slice, `..` or several selectors in one bracket.
    Unsupported,
}

/// Reads a path that starts with `$`.
pub(super) fn parse(text: &str) -> Result<Path, PathError> {
    // A filter can nest, and is refused before the parser recurses into it.
    if find_unquoted(text, '?').is_some() || text.starts_with("$..") {
        return Err(PathError::Unsupported);
    }
    let query = rsonpath_syntax::parse(&bracketed(text)).map_err(|_| PathError::Syntax)?;
    let selector = |segment: &Segment| {
        use rsonpath_syntax::Selector::{Index as At, Name, Wildcard};
        match segment.selectors().as_slice() {
            _ if segment.is_descendant() => None,
            [Name(name)] => Some(Selector::Name(name.unquoted().to_owned())),
            [At(Index::FromStart(index))] => Some(Selector::Index(i64::from(*index))),
            [At(Index::FromEnd(index))] => Some(Selector::Index(-(index.as_u64() as i64))),
            [Wildcard] => Some(Selector::All),
            _ => None,
        }
    };
    let selectors = query.segments().iter().map(selector);
    selectors
        .collect::<Option<_>>()
        .ok_or(PathError::Unsupported)
}

/// Whether a name with this character needs no quotes. JSONPath itself wants them for `-`, `$` and
/// `@`, which the names of parameters often have.
fn is_bare(character: char) -> bool {
    character.is_alphanumeric() || "_-$@".contains(character)
}

/// `text` with each `.name` written as `['name']`.
fn bracketed(mut text: &str) -> String {
    let mut written = String::new();
    while let Some(dot) = find_unquoted(text, '.') {
        let after = &text[dot + 1..];
        let rest = after.trim_start_matches(is_bare);
        written.push_str(&text[..dot]);
        match &after[..after.len() - rest.len()] {
            name if name.is_empty() || written.ends_with('.') => written.extend([".", name]),
            name => written.extend(["['", name, "']"]),
        }
        text = rest;
    }
    written + text
}

/// Where `wanted` first stands outside the quotes of a name.
pub(super) fn find_unquoted(text: &str, wanted: char) -> Option<usize> {
    let mut quote = None;
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        match (quote, character) {
            (None, _) if character == wanted => return Some(at),
            (None, '\'' | '"') => quote = Some(character),
            (Some(_), '\\') => _ = characters.next(),
            (Some(open), _) if character == open => quote = None,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_indices_and_wildcards_are_read() {
        let name = |it: &str| Selector::Name(it.to_owned());
        for (text, path) in [
            ("$", vec![]),
            ("$.a-b.$top", vec![name("a-b"), name("$top")]),
            (r"$['a.b\'?'].名", vec![name("a.b'?"), name("名")]),
            ("$[0][-1]", vec![Selector::Index(0), Selector::Index(-1)]),
            ("$.*[*]", vec![Selector::All, Selector::All]),
        ] {
            assert_eq!(parse(text), Ok(path), "{text}");
        }
    }

    #[test]
    fn other_texts_are_refused() {
        for text in ["", "a", "$a", "$.", "$.a b", "$[a]", "$['a"] {
            assert_eq!(parse(text), Err(PathError::Syntax), "{text}");
        }
        for text in ["$..a", "$.a..b", "$[1:2]", "$[0,1]", "$[?@.a > 1.5]"] {
            assert_eq!(parse(text), Err(PathError::Unsupported), "{text}");
        }
    }
}
