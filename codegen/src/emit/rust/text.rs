//! Rust source text: identifiers, literals and doc comments, in which users' text stays text.

use std::fmt::Write;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;
use serde_json::Value;

use crate::emit::wrap::wrapped_where;
use crate::model::Docs;

/// The most characters in one string literal, which leaves room for its indentation.
const MAX_PIECE: usize = 72;
/// JSON that is nested deeper than this is not indented further.
const MAX_JSON_INDENT: usize = 12;
/// The columns that a piece of JSON and its indentation share.
const JSON_WIDTH: usize = 88;
/// The most bytes in a line of a doc comment, unless it has no place to break.
const COMMENT_WIDTH: usize = 88;

/// Strict and reserved, in any edition.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// Formats each group of items, with a blank line between the groups.
pub fn items(groups: Vec<TokenStream>) -> String {
    let groups = groups.into_iter().filter(|group| !group.is_empty());
    let printed = groups.map(|group| {
        prettyplease::unparse(&syn::parse2(group).expect("the emitter writes whole items"))
    });
    printed.collect::<Vec<_>>().join("\n")
}

/// `name`, escaped if it is a keyword.
pub fn ident(name: &str) -> Ident {
    match name {
        "self" | "super" | "crate" => Ident::new(&format!("{name}_"), Span::call_site()),
        _ if KEYWORDS.contains(&name) => Ident::new_raw(name, Span::call_site()),
        _ => Ident::new(name, Span::call_site()),
    }
}

pub fn index(index: usize) -> Literal {
    Literal::usize_unsuffixed(index)
}

/// A number as Rust prints it.
pub fn number(number: impl std::fmt::Debug) -> TokenStream {
    format!("{number:?}")
        .parse()
        .expect("a printed number is a literal")
}

/// An `Option` expression.
pub fn option(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(None), |value| quote!(Some(#value)))
}

/// A `&str` expression. Long text is a `concat!` of pieces, so that each fits on a line.
pub fn string(text: &str) -> TokenStream {
    let pieces: Vec<Literal> = pieces(text, MAX_PIECE).map(literal).collect();
    match pieces.as_slice() {
        [only] => quote!(#only),
        _ => quote!(::std::concat!(#(#pieces),*)),
    }
}

/// The source of a `&str` expression for compact JSON, in a statement that is indented `level` times.
///
/// An object or an array that is too long for a line has its entries on lines of their own.
pub fn json(value: &Value, level: usize) -> String {
    let mut lines = Vec::new();
    push_json_lines(&mut lines, "", value, "", 1);
    if let [(_, only)] = lines.as_slice() {
        return literal(only).to_string();
    }
    let margin = "    ".repeat(level);
    let mut source = "::std::concat!(\n".to_owned();
    for (depth, line) in lines {
        let indent = "  ".repeat(1 + depth.min(MAX_JSON_INDENT));
        let _ = writeln!(source, "{margin}{indent}{},", literal(&line));
    }
    source + &margin + ")"
}

/// Adds the lines of `value`, with `before` and `after` around it, each with its depth.
fn push_json_lines(
    lines: &mut Vec<(usize, String)>,
    before: &str,
    value: &Value,
    after: &str,
    depth: usize,
) {
    let width = MAX_PIECE.min(JSON_WIDTH - 2 * depth.min(MAX_JSON_INDENT));
    let whole = format!("{before}{value}{after}");
    let mut push = |text: &str| lines.extend(pieces(text, width).map(|it| (depth, it.to_owned())));
    let is_long = whole.len() > width;
    let (open, entries, close): (_, Vec<(String, &Value)>, _) = match value {
        Value::Object(entries) if is_long => {
            let keys = entries
                .keys()
                .map(|key| format!("{}:", Value::from(&**key)));
            ('{', keys.zip(entries.values()).collect(), '}')
        }
        Value::Array(items) if is_long && items.iter().any(Value::is_object) => (
            '[',
            items.iter().map(|it| (String::new(), it)).collect(),
            ']',
        ),
        _ => return push(&whole),
    };
    push(&format!("{before}{open}"));
    for (index, (key, value)) in entries.iter().enumerate() {
        let comma = if index + 1 < entries.len() { "," } else { "" };
        push_json_lines(lines, key, value, comma, depth + 1);
    }
    lines.push((depth, format!("{close}{after}")));
}

/// `text` in pieces of at most `width` characters, which end after a space or a comma if they can.
fn pieces(text: &str, width: usize) -> impl Iterator<Item = &str> {
    let mut rest = Some(text);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let Some((limit, _)) = text.char_indices().nth(width) else {
            return Some(text);
        };
        let gap = text[..limit].rfind([' ', ',']);
        let (piece, others) = text.split_at(gap.map_or(limit, |at| at + 1));
        rest = Some(others);
        Some(piece)
    })
}

/// A string literal, which is raw if that saves escapes.
fn literal(text: &str) -> Literal {
    let is_better_raw = text.contains(['"', '\\']) && !text.contains(is_hidden);
    let fence = ["", "#", "##"]
        .into_iter()
        .find(|it| !text.contains(&format!("\"{it}")));
    match fence.filter(|_| is_better_raw) {
        Some(fence) => format!("r{fence}\"{text}\"{fence}")
            .parse()
            .expect("the fence is free"),
        None => Literal::string(text),
    }
}

/// Doc comments for what a spec says of something, or `fallback`, which is Markdown.
pub fn docs(docs: &Docs, description: Option<&str>, fallback: &str) -> TokenStream {
    let title = docs.title.as_ref().map(|title| title.value.as_str());
    let text = description.or(title).filter(|text| !text.trim().is_empty());
    let mut markdown = text.map_or_else(|| fallback.to_owned(), as_markdown);
    if let Some(reason) = &docs.deprecated {
        let _ = write!(markdown, "\n\n**Deprecated.** {}", as_markdown(reason));
    }
    comment(&markdown)
}

pub fn comment(markdown: &str) -> TokenStream {
    let may_break = |before: &str, after: &str| {
        // Chinese and Japanese have no spaces, so they break after punctuation.
        let is_gap = after.starts_with(' ') || before.ends_with(['，', '。', '、', '；']);
        // A line that starts with a digit or with other punctuation could start a list or a heading.
        let next = after.strip_prefix(' ').unwrap_or(after);
        let next = next.strip_prefix(['`', '"', '\'', '(']).unwrap_or(next);
        is_gap && next.starts_with(char::is_alphabetic)
    };
    let lines = (markdown.trim().lines())
        .flat_map(|line| wrapped_where(line, COMMENT_WIDTH, may_break))
        .map(|line| format!(" {line}").trim_end().to_owned());
    quote!(#(#[doc = #lines])*)
}

/// `text` as a code span, on one line.
pub fn code(text: &str) -> String {
    let mut visible = String::new();
    text.chars()
        .for_each(|character| push_visibly(&mut visible, character));
    match text.is_empty() || text.contains('`') {
        true => format!("\"{}\"", as_markdown(&visible)),
        false => format!("`{visible}`"),
    }
}

/// Keeps paragraphs, lists and code spans. Nothing becomes a link, HTML or a code block, which
/// rustdoc would run as a test.
pub fn as_markdown(text: &str) -> String {
    let mut out = String::new();
    for line in text.trim().lines() {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let has_spans = !line.contains("``") && line.matches('`').count() % 2 == 0;
        let mut in_span = false;
        for (at, character) in line.char_indices() {
            in_span ^= has_spans && character == '`';
            let is_markup = match character {
                '`' => !has_spans,
                '\\' | '[' | ']' | '<' | '~' | '|' => true,
                '#' | '>' => at == 0,
                _ => false,
            };
            if is_markup && !in_span {
                out.push('\\');
            }
            push_visibly(&mut out, character);
        }
        out.push('\n');
    }
    out.trim_end().to_owned()
}

fn push_visibly(out: &mut String, character: char) {
    match is_hidden(character) {
        true => out.extend(character.escape_default()),
        false => out.push(character),
    }
}

/// Control characters, and the invisible ones that rustc and clippy refuse in source.
fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            '\u{ad}' | '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}'
        )
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use syn::punctuated::Punctuated;
    use syn::{Expr, LitStr, Token};

    use super::{as_markdown, comment, json, string};

    /// The value of a string literal, or of a `concat!` of them.
    fn evaluate(source: &str) -> String {
        let Ok(Expr::Macro(call)) = syn::parse_str(source) else {
            return syn::parse_str::<LitStr>(source).unwrap().value();
        };
        let parser = Punctuated::<LitStr, Token![,]>::parse_terminated;
        let pieces = call.mac.parse_body_with(parser).unwrap();
        pieces.iter().map(LitStr::value).collect()
    }

    #[test]
    fn text_that_is_split_over_lines_keeps_its_value() {
        let alphabet: Vec<char> = "aaaa ,\"#\\\n\r{}é😀\u{202e}".chars().collect();
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..300 {
            let text: String = (0..length)
                .map(|_| random.choice(&alphabet).unwrap())
                .collect();
            assert_eq!(evaluate(&string(&text).to_string()), text);
            let value = json!({ &text: {}, "a": [{ "b": text }, [text, 1], []] });
            assert_eq!(evaluate(&json(&value, 1)), value.to_string());
        }
    }

    #[test]
    fn a_wrapped_comment_gains_no_list_or_heading() {
        let tokens = comment(&"word - 1. # > + ".repeat(20)).to_string();
        let lines: Vec<&str> = tokens.split('"').skip(1).step_by(2).collect();
        assert!(lines.len() > 3, "{lines:?}");
        assert!(lines.iter().all(|it| it.starts_with(" word")), "{lines:?}");
    }

    #[test]
    fn descriptions_hold_no_links_html_or_code_blocks() {
        let text = "Use `a[0]`, not [b] or <i>.\n\n    indented\n```\n-      item\u{202e}";
        let expected = "Use `a[0]`, not \\[b\\] or \\<i>.\n\nindented\n\\`\\`\\`\n- item\\u{202e}";
        assert_eq!(as_markdown(text), expected);
    }
}
