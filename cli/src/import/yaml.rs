//! Writes JSON values as block YAML that every reader, of 1.1 or 1.2, reads back unchanged.

use std::fmt::Write;

use serde_json::{Number, Value};

/// The column that folded text and one-line lists stay within.
const WIDTH: usize = 100;
/// YAML allows 1024 characters in a key that has no `?` before it.
const LONGEST_PLAIN_KEY: usize = 1000;
/// Keys whose entries have a line each even when they are few, since people add and remove them.
const FIELD_LISTS: [&str; 4] = ["input", "output", "properties", "http"];

/// Prints a map. Its sections, and the entries of `types` and `tools`, are set apart.
pub fn print(document: &Value) -> String {
    Printer::default().document(document)
}

/// As [`print`], with each small map on one line, such as `{ type: string, optional: true }`.
pub fn print_compact(document: &Value) -> String {
    let printer = Printer {
        is_compact: true,
        ..Printer::default()
    };
    printer.document(document)
}

#[derive(Default)]
struct Printer {
    text: String,
    is_compact: bool,
}

impl Printer {
    fn document(mut self, document: &Value) -> String {
        self.collection(document, 0, false);
        self.text
    }

    /// Writes a map or list that is not empty. `after_dash` is whether its first line has begun.
    fn collection(&mut self, collection: &Value, depth: usize, after_dash: bool) {
        let entries: Vec<(Option<&str>, &Value)> = match collection {
            Value::Object(map) => map
                .iter()
                .map(|(key, it)| (Some(key.as_str()), it))
                .collect(),
            _ => crate::json_schema::list(collection)
                .iter()
                .map(|it| (None, it))
                .collect(),
        };
        let is_spaced = entries.iter().any(|(_, it)| it.is_object());
        for (index, (key, value)) in entries.into_iter().enumerate() {
            if index > 0 && (depth == 0 || depth == 1 && is_spaced) {
                self.text.push('\n');
            }
            if index > 0 || !after_dash {
                self.indent(depth);
            }
            match key.map(|it| scalar(it, false)) {
                Some(key) if key.len() > LONGEST_PLAIN_KEY => {
                    self.text += &format!("? {key}\n");
                    self.indent(depth);
                    self.text.push(':');
                }
                Some(key) => self.text += &format!("{key}:"),
                None => self.text.push('-'),
            }
            self.value(value, depth + 1, key);
        }
    }

    /// Writes what follows a key or a dash, through the end of its last line.
    fn value(&mut self, value: &Value, depth: usize, key: Option<&str>) {
        let line = self.text.rsplit('\n').next().unwrap_or_default();
        let room = WIDTH.saturating_sub(line.chars().count() + 1);
        if let Some(text) = value.as_str() {
            let is_prose = matches!(key, Some("description" | "instructions"));
            if text.contains('\n') && fits_a_block(text) {
                return self.literal(text, depth);
            } else if is_prose
                && text.chars().count() > room
                && text.trim() == text
                && text.chars().all(is_printable)
            {
                return self.folded(text, depth);
            }
        }
        if let Some(word) = word(value, false) {
            self.text += &format!(" {word}\n");
        } else if let Some(line) = one_line_list(value, room) {
            self.text += &format!(" {line}\n");
        } else if self.is_compact
            && depth > 2
            && !key.is_some_and(|it| FIELD_LISTS.contains(&it))
            && let Some(line) = one_line_map(value, room)
        {
            self.text += &format!(" {line}\n");
        } else {
            self.text.push(if key.is_some() { '\n' } else { ' ' });
            self.collection(value, depth, key.is_none());
        }
    }

    fn literal(&mut self, text: &str, depth: usize) {
        // Otherwise the reader takes the first line's spaces for indentation.
        let indentation = if text.trim_start_matches('\n').starts_with([' ', '\t']) {
            "2"
        } else {
            ""
        };
        let chomping = if text.ends_with('\n') { "" } else { "-" };
        self.text += &format!(" |{indentation}{chomping}\n");
        text.lines().for_each(|line| self.line(line, depth));
    }

    fn folded(&mut self, text: &str, depth: usize) {
        self.text += " >-\n";
        let room = WIDTH.saturating_sub(2 * depth).max(WIDTH / 2);
        let mut line = String::new();
        for word in text.split(' ') {
            // A break reads as one space only between two characters that are not spaces.
            let may_break = !word.is_empty() && !line.is_empty() && !line.ends_with(' ');
            if may_break && line.chars().count() + word.chars().count() >= room {
                self.line(&std::mem::take(&mut line), depth);
            } else if !line.is_empty() {
                line.push(' ');
            }
            line += word;
        }
        self.line(&line, depth);
    }

    fn line(&mut self, line: &str, depth: usize) {
        if !line.is_empty() {
            self.indent(depth);
        }
        self.text += line;
        self.text.push('\n');
    }

    fn indent(&mut self, depth: usize) {
        self.text.extend(std::iter::repeat_n("  ", depth));
    }
}

/// A map of scalars and lists of scalars, if it fits in `room` columns.
fn one_line_map(value: &Value, room: usize) -> Option<String> {
    let map = value.as_object()?;
    let is_long = |it: &Value| {
        it.as_str()
            .is_some_and(|text| text.chars().nth(room).is_some())
    };
    if map.values().any(is_long) {
        return None;
    }
    let mut entries = Vec::new();
    for (key, value) in map {
        let value = word(value, true).or_else(|| one_line_list(value, room))?;
        entries.push(format!("{}: {value}", scalar(key, true)));
    }
    Some(format!("{{ {} }}", entries.join(", "))).filter(|it| it.chars().count() <= room)
}

/// A list of scalars, if it fits in `room` columns.
fn one_line_list(value: &Value, room: usize) -> Option<String> {
    let words: Vec<String> = value
        .as_array()?
        .iter()
        .map(|it| word(it, true))
        .collect::<Option<_>>()?;
    (words.iter().map(|it| it.chars().count() + 2).sum::<usize>() <= room)
        .then(|| format!("[{}]", words.join(", ")))
}

/// A scalar or an empty collection, on one line.
fn word(value: &Value, in_brackets: bool) -> Option<String> {
    match value {
        Value::String(text) => Some(scalar(text, in_brackets)),
        Value::Number(value) => Some(number(value)),
        Value::Array(items) if !items.is_empty() => None,
        Value::Object(map) if !map.is_empty() => None,
        _ => Some(value.to_string()),
    }
}

/// YAML 1.1 reads an exponent only after a point, and with a sign.
fn number(number: &Number) -> String {
    let text = number.to_string();
    let Some((digits, exponent)) = text.split_once('e') else {
        return text;
    };
    let point = if digits.contains('.') { "" } else { ".0" };
    let sign = if exponent.starts_with(['+', '-']) {
        ""
    } else {
        "+"
    };
    format!("{digits}{point}e{sign}{exponent}")
}

fn scalar(text: &str, in_brackets: bool) -> String {
    if is_plain(text, in_brackets) {
        return text.to_owned();
    }
    if text.contains(['\\', '"']) && text.chars().all(is_printable) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let mut quoted = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(character.escape_default()),
            _ if is_printable(character) => quoted.push(character),
            _ => write!(quoted, "\\u{:04X}", u32::from(character)).expect("strings take any text"),
        }
    }
    quoted + "\""
}

/// Whether the text can stand unquoted. No number, date or time starts with a letter.
fn is_plain(text: &str, in_brackets: bool) -> bool {
    const RETYPED: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    text.starts_with(|it: char| it.is_alphabetic() || "$/_".contains(it))
        && text.contains(char::is_alphabetic)
        && text.chars().all(is_printable)
        && text.trim_end() == text
        && !text.ends_with(':')
        && !text.contains(": ")
        && !text.contains(" #")
        && !(in_brackets && text.contains([',', ':', '?', '[', ']', '{', '}']))
        && !RETYPED.iter().any(|it| it.eq_ignore_ascii_case(text))
}

/// Blocks have no escapes, and would take the blank lines after them for their own.
fn fits_a_block(text: &str) -> bool {
    !text.trim().is_empty()
        && !text.ends_with("\n\n")
        && text
            .chars()
            .all(|it| is_printable(it) || it == '\n' || it == '\t')
}

/// Whether every reader takes the character as itself. YAML 1.1 breaks lines at the first two.
fn is_printable(character: char) -> bool {
    !character.is_control()
        && !['\u{2028}', '\u{2029}', '\u{feff}', '\u{fffe}', '\u{ffff}'].contains(&character)
}
