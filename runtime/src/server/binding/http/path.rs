//! A request's path. A caller's text stays within the segments that it was given.

use std::ops::Range;

use percent_encoding::utf8_percent_encode;
use serde_json::Value;
use toolspec_core::binding::{Expansion, PathPiece};
use toolspec_core::template::{Key, Placeholder, Scope};

use super::parameters::{RESERVED, flattened, keyed};
use crate::server::binding::refuse;
use crate::server::error::ToolError;

const NO_SEGMENT: &str = "must not make a segment of the path empty, \".\" or \"..\"";

pub fn expand(pieces: &[PathPiece], scope: &Scope<'_>) -> Result<String, ToolError> {
    let mut path = String::new();
    let mut values = Vec::new();
    for piece in pieces {
        match piece {
            PathPiece::Text(text) => path.push_str(text),
            PathPiece::Value {
                placeholder,
                expansion,
                explode,
            } => {
                let start = path.len();
                let value = scope.value(placeholder).unwrap_or_default();
                path.push_str(&expanded(placeholder, &value, *expansion, *explode));
                values.push((placeholder, start..path.len()));
            }
        }
    }
    match values.into_iter().find(|(_, at)| leaves_path(&path, at)) {
        Some((placeholder, _)) => Err(refuse::value(placeholder, &[], NO_SEGMENT)),
        None => Ok(path),
    }
}

/// Whether a segment that `value` is part of would make the path name another resource.
fn leaves_path(path: &str, value: &Range<usize>) -> bool {
    let start = path[..value.start].rfind('/').map_or(0, |at| at + 1);
    let end = path[value.end..]
        .find('/')
        .map_or(path.len(), |at| value.end + at);
    (path[start..end].split('/')).any(|segment| matches!(segment, "" | "." | ".."))
}

/// As RFC 6570 has it, except that `+` leaves only the slash unencoded.
fn expanded(
    placeholder: &Placeholder,
    value: &Value,
    expansion: Expansion,
    explode: bool,
) -> String {
    let encode = |text: &str| match expansion {
        Expansion::Segments => {
            utf8_percent_encode(text, const { &RESERVED.remove(b'/') }).to_string()
        }
        _ => utf8_percent_encode(text, RESERVED).to_string(),
    };
    let has_keys = explode && value.is_object();
    let items: Vec<_> = match has_keys {
        true => {
            (keyed(value).map(|(key, text)| format!("{}={}", encode(key), encode(&text)))).collect()
        }
        false => flattened(value).iter().map(|item| encode(item)).collect(),
    };
    let prefix = match (expansion, placeholder) {
        _ if items.is_empty() => return String::new(),
        (Expansion::Simple | Expansion::Segments, _) => return items.join(","),
        (Expansion::Label, _) => ".".to_owned(),
        (Expansion::Matrix, Placeholder::Argument(path)) if !has_keys => match path.last() {
            Some(Key::Name(name)) => format!(";{}=", encode(name)),
            _ => ";".to_owned(),
        },
        (Expansion::Matrix, _) => ";".to_owned(),
    };
    format!(
        "{prefix}{}",
        items.join(if explode { &prefix } else { "," })
    )
}
