//! Users' text as Rust tokens: identifiers, literals and doc comments that stay text.

use std::fmt::Write;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

use crate::model::Docs;

/// Strict and reserved, in any edition.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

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

/// A string literal, raw where that spares escapes.
pub fn string(text: &str) -> Literal {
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
    let lines = markdown
        .trim()
        .lines()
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
fn as_markdown(text: &str) -> String {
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
    use super::as_markdown;

    #[test]
    fn descriptions_hold_no_links_html_or_code_blocks() {
        let text = "Use `a[0]`, not [b] or <i>.\n\n    indented\n```\n-      item\u{202e}";
        let expected = "Use `a[0]`, not \\[b\\] or \\<i>.\n\nindented\n\\`\\`\\`\n- item\\u{202e}";
        assert_eq!(as_markdown(text), expected);
    }
}
