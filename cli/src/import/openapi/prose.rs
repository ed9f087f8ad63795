//! Descriptions, as a model reads them.

use serde_json::Value;
use toolspec_core::template::as_text;

/// A longer default says too little for its tokens.
const LONGEST_DEFAULT: usize = 200;

/// The text with one kind of line end, no spaces at the end of a line, and no targets of links.
pub fn tidy(text: &str) -> String {
    let lines: Vec<String> = text
        .trim()
        .lines()
        .map(|it| without_links(it.trim_end()))
        .collect();
    lines.join("\n")
}

/// Each Markdown link as its text alone. A model cannot follow the URL, which costs many tokens.
fn without_links(mut rest: &str) -> String {
    let mut plain = String::new();
    while let Some((before, after)) = rest.split_once("](") {
        let is_url = ["http://", "https://", "/", "#"]
            .iter()
            .any(|it| after.starts_with(it));
        match before.rsplit_once('[').filter(|_| is_url) {
            Some((lead, text)) => {
                let Some(end) = closing_parenthesis(after) else {
                    break;
                };
                plain.extend([lead.strip_suffix('!').unwrap_or(lead), text]);
                rest = &after[end + 1..];
            }
            None => {
                plain.extend([before, "]("]);
                rest = after;
            }
        }
    }
    plain + rest
}

/// Where a parenthesis that was opened before the text is closed.
fn closing_parenthesis(text: &str) -> Option<usize> {
    let mut depth = 1_usize;
    text.bytes().position(|byte| {
        depth = depth + usize::from(byte == b'(') - usize::from(byte == b')');
        depth == 0
    })
}

/// A summary and then a description, unless one of them says all that the other does.
pub fn joined(summary: Option<&str>, description: Option<&str>) -> Option<String> {
    let holds = |whole: &str, part: &str| {
        (whole.to_lowercase()).contains(part.to_lowercase().trim_end_matches('.'))
    };
    match (summary.map(tidy), description.map(tidy)) {
        (Some(summary), Some(description)) if holds(&description, &summary) => Some(description),
        (Some(summary), Some(description)) if !holds(&summary, &description) => {
            Some(format!("{summary}\n\n{description}"))
        }
        (summary, description) => summary.or(description),
    }
}

/// The text with a sentence after it.
pub fn with_sentence(text: Option<&str>, sentence: &str) -> String {
    match text {
        None => sentence.to_owned(),
        Some(text) if text.contains('\n') => format!("{text}\n\n{sentence}"),
        Some(text) if text.ends_with(['.', '!', '?', '。']) => format!("{text} {sentence}"),
        Some(text) => format!("{text}. {sentence}"),
    }
}

/// The sentence that tells a default, unless that is empty or the description tells it already.
pub fn default_sentence(default: &Value, description: Option<&str>) -> Option<String> {
    let text = as_text(default)?;
    let is_told =
        description.is_some_and(|it| it.to_lowercase().contains("default") && it.contains(&*text));
    let is_empty = ["", "[]", "{}"].contains(&text.trim());
    (!is_told && !is_empty && text.len() <= LONGEST_DEFAULT).then(|| format!("Default: {text}."))
}
