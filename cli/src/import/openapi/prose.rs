//! Descriptions, as a model reads them.

use serde_json::Value;
use toolspec_core::template::as_text;

/// A longer default says too little for its tokens.
const LONGEST_DEFAULT: usize = 200;

/// The text with one kind of line end, and no spaces at the end of a line.
pub fn tidy(text: &str) -> String {
    let lines: Vec<&str> = text.trim().lines().map(str::trim_end).collect();
    lines.join("\n")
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
