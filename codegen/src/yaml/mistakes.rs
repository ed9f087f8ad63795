//! What to tell an author whose file is not the YAML that they meant.

use granit_parser::{ErrorKind, ScanError};

use super::{Entry, MAX_DEPTH, Node};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::wording::quoted;

/// The parser's error, with its likely cause.
pub(super) fn explain(error: &ScanError, span: Span, text: &str) -> Diagnostic {
    if let Some(mistake) = lookalike(span, text).or_else(|| leading_placeholder(span, text)) {
        return mistake;
    }
    if text[span.start..].starts_with("```") {
        return syntax(span, "this is a Markdown fence, which is not YAML")
            .help("remove this line and the one that closes it");
    }
    let help = match error.kind() {
        ErrorKind::RecursionLimitExceeded => return too_deep(span),
        ErrorKind::TabNotAllowed
        | ErrorKind::TabInBlockIndentation
        | ErrorKind::TabAtBlockScalarStart
        | ErrorKind::TabInIndentation
        | ErrorKind::TabInPlainScalar => {
            return syntax(span, "a tab cannot indent YAML").help("indent with spaces");
        }
        ErrorKind::MappingValueNotAllowed | ErrorKind::InvalidColonPlacement => {
            "put a text that contains `: ` in quotes; if this is a key, check its indentation"
        }
        ErrorKind::UnknownQuotedScalarEscape => {
            "use single quotes, where a backslash is an ordinary character: '^\\d+$'"
        }
        ErrorKind::UnknownAnchor => {
            "an anchor must come before its alias, in the same file; \
             put a text that starts with `*` in quotes"
        }
        ErrorKind::ExpectedFlowMappingSeparator | ErrorKind::ExpectedFlowSequenceSeparator => {
            "close each `{` and `[`, and inside them put a \
             text that contains any of `,:[]{}` in quotes"
        }
        ErrorKind::PlainScalarStartsWithDashFlowIndicator => "put a lone dash in quotes: `\"-\"`",
        ErrorKind::UnexpectedCharacter { .. } => "if this starts a text, put the text in quotes",
        _ => "check the indentation, quotes and brackets on this line and the one before",
    };
    syntax(span, error.info()).help(help)
}

/// Finds a character that only looks like YAML's space or colon, as text from a web page or an input
/// method has. The parser notices on the same line, or on the next that is not blank or a comment.
fn lookalike(error: Span, text: &str) -> Option<Diagnostic> {
    let mut lines = text[..error.start]
        .rmatch_indices('\n')
        .map(|(at, _)| at + 1)
        .chain([0])
        .filter(|&line| {
            !text[line..]
                .trim_start_matches(' ')
                .starts_with(['\r', '\n', '#'])
        })
        .take(2);
    lines.find_map(|line| {
        let key = text[line..].trim_start_matches([' ', '-']);
        let rest = key.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c));
        let rest = rest.strip_prefix(':').unwrap_or(rest);
        let found = rest.chars().next()?;
        let (name, plain) = match found {
            '\u{a0}' => ("a no-break space", "space"),
            '\u{3000}' => ("a full-width space", "space"),
            '\u{ff1a}' => ("a full-width colon", "colon and a space"),
            _ => return None,
        };
        let start = text.len() - rest.len();
        let span = Span {
            start,
            end: start + found.len_utf8(),
            ..error
        };
        let message = format!(
            "this is {name} (U+{:04X}), which YAML reads as part of a text",
            u32::from(found)
        );
        Some(syntax(span, message).help(format!("type an ordinary {plain}")))
    })
}

/// Finds a text that starts with a placeholder and has no quotes, such as `{env.URL}/v1`. The parser
/// reads a map, and stops at what follows it.
fn leading_placeholder(error: Span, text: &str) -> Option<Diagnostic> {
    let before = text[..error.start].trim_end_matches(' ');
    let is_in_name = |it: char| it.is_alphanumeric() || "_-.$".contains(it);
    let inside = before.strip_suffix('}')?;
    let lead = inside.trim_end_matches(is_in_name);
    if lead.len() == inside.len() || !lead.ends_with(" {") {
        return None;
    }
    let span = Span {
        start: lead.len() - 1,
        end: before.len(),
        ..error
    };
    let placeholder = quoted(&text[span.start..span.end]);
    let message = format!("YAML reads {placeholder} as a map, so this text needs quotes");
    let error = Diagnostic::error(codes::INVALID_PLACEHOLDER, span, message);
    Some(error.help("put the whole text in quotes"))
}

pub(super) fn syntax(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(codes::YAML_SYNTAX, span, message)
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    let message = format!("the file passes the limit of {MAX_DEPTH} levels of nesting");
    Diagnostic::error(codes::LIMIT_EXCEEDED, span, message)
        .help("declare inner types under `types`, and use their names")
}

pub(super) fn unquoted_comma(cut: &Entry, rest: &Node) -> Diagnostic {
    let message = format!(
        "a comma ends the value of {}, leaving {} as a key with no value; the text needs quotes",
        quoted(&cut.key),
        rest.describe(),
    );
    Diagnostic::error(codes::UNQUOTED_COMMA, rest.span, message)
        .help("put the whole text in quotes, or if this is a key, give it a value")
}
