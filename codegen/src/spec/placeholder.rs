//! The placeholders in a text.

use std::ops::Range;

use toolspec_core::binding::Selector;
use toolspec_core::template::{Key, Placeholder};

use super::json_path::{self, find_unquoted};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::wording::quoted;
use crate::yaml::Node;

/// How to write a brace that is not part of a placeholder.
pub(crate) const BRACE_HELP: &str =
    "for a brace itself write `{{` or `}}`, or put the whole text in `{ literal: .. }`";

/// A part of a text.
pub(super) enum Token<'a> {
    /// Text that is not empty, with `{{` and `}}` made single.
    Text(String),
    /// What stands between two braces, and where it is with them.
    Braces(&'a str, Span),
}

/// Splits the text of `node`, from the byte `start` on.
pub(super) fn tokens(node: &Node, start: usize) -> Result<Vec<Token<'_>>, Diagnostic> {
    let text = node.scalar().map_or("", |it| &it.text);
    let unpaired = |range: Range<usize>, message: &str| {
        Diagnostic::error(codes::INVALID_PLACEHOLDER, node.span_of(range), message).help(BRACE_HELP)
    };
    let (mut tokens, mut plain, mut at) = (Vec::new(), String::new(), start);
    while let Some(found) = text[at..].find(['{', '}']) {
        plain.push_str(&text[at..at + found]);
        at += found;
        let (brace, rest) = text[at..].split_at(1);
        if rest.starts_with(brace) {
            plain.push_str(brace);
            at += 2;
        } else if brace == "}" {
            return Err(unpaired(at..at + 1, "this `}` closes no placeholder"));
        } else {
            let length = find_unquoted(rest, '}')
                .ok_or_else(|| unpaired(at..at + 1, "this `{` is never closed"))?;
            tokens.extend((!plain.is_empty()).then(|| Token::Text(std::mem::take(&mut plain))));
            let span = node.span_of(at..at + length + 2);
            tokens.push(Token::Braces(&rest[..length], span));
            at += length + 2;
        }
    }
    plain.push_str(&text[at..]);
    tokens.extend((!plain.is_empty()).then_some(Token::Text(plain)));
    Ok(tokens)
}

/// The mistake, if `tokens` have `${env.NAME}`, as a shell would. The `$` would be sent, and
/// nothing but a refused credential would show it.
pub(super) fn dollar_before_variable(tokens: &[Token<'_>]) -> Option<Diagnostic> {
    tokens.windows(2).find_map(|pair| match pair {
        [Token::Text(text), Token::Braces(name, span)]
            if text.ends_with('$') && name.starts_with("env.") =>
        {
            let variable = quoted(&format!("{{{name}}}"));
            let message = format!("the `$` before {variable} would be part of the text");
            let help = "remove it; to keep it, write `{ join: \"\", parts: [..] }` with the \
                        variable as a part of its own";
            Some(Diagnostic::error(codes::INVALID_PLACEHOLDER, *span, message).help(help))
        }
        _ => None,
    })
}

/// Reads what stands between two braces.
pub(super) fn parse(text: &str, span: Span) -> Result<Placeholder, Diagnostic> {
    if text == "$" {
        return Ok(Placeholder::Rest);
    }
    let is_variable = text.starts_with("env.") || text.starts_with("env[");
    match argument_path(text) {
        Some(path) if !is_variable => Ok(Placeholder::Argument(path)),
        Some(path) => match &path[..] {
            [_, Key::Name(name)] => Ok(Placeholder::Env(name.clone())),
            _ => Err(not_a_placeholder(text, span)),
        },
        None => Err(not_a_placeholder(text, span)),
    }
}

/// Reads a JSONPath without its `$` that leads to one value.
fn argument_path(text: &str) -> Option<Vec<Key>> {
    if text.starts_with("$.") || text.starts_with("$[") {
        return None;
    }
    let dot = if text.starts_with('[') { "" } else { "." };
    let key = |selector| match selector {
        Selector::Name(name) => Some(Key::Name(name)),
        Selector::Index(index) => usize::try_from(index).ok().map(Key::Index),
        Selector::All => None,
    };
    let path = json_path::parse(&format!("${dot}{text}")).ok()?;
    path.into_iter().map(key).collect()
}

fn not_a_placeholder(text: &str, span: Span) -> Diagnostic {
    let braced = |text: &str| quoted(&format!("{{{text}}}"));
    let unprefixed = text.trim().trim_start_matches(['$', '+']);
    let meant = unprefixed
        .strip_prefix('.')
        .filter(|_| text.starts_with('$'));
    let meant = meant.unwrap_or(unprefixed);
    let help = if meant != text && argument_path(meant).is_some() {
        // GraphQL and awk have a name between braces and spaces.
        match text.starts_with(char::is_whitespace) {
            true => format!("write {}; {BRACE_HELP}", braced(meant)),
            false => format!("write {}", braced(meant)),
        }
    } else if text.contains("[*]") || text.contains("[-") {
        "a placeholder names one value, by keys and by indices from 0".to_owned()
    } else {
        format!("an argument is `{{name}}`, `{{a.b}}` or `{{['a b']}}`; {BRACE_HELP}")
    };
    let message = format!("{} is not a placeholder", braced(text));
    Diagnostic::error(codes::INVALID_PLACEHOLDER, span, message).help(help)
}

/// The mistake, if `node` is a placeholder with no quotes, which YAML reads as a map.
pub(super) fn unquoted(node: &Node) -> Option<Diagnostic> {
    let [entry] = node.entries()? else {
        return None;
    };
    // An omitted value has its key's span, and only a map in braces starts before its first key.
    if entry.value.span != entry.span || node.span.start == entry.span.start {
        return None;
    }
    let written = format!("{{{}}}", entry.key);
    let message = format!(
        "YAML reads {} as a map, so it needs quotes",
        quoted(&written)
    );
    let error = Diagnostic::error(codes::INVALID_PLACEHOLDER, node.span, message);
    Some(error.help(format!("write {}", quoted(&format!("\"{written}\"")))))
}
