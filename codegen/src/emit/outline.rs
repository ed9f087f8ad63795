//! Bindings on one line, for people.

use toolspec_core::binding::{Expansion, Group, PathPiece, Upstream};
use toolspec_core::template::{Piece, Placeholder, Template, as_text};

/// A request's method and path, or a command line.
pub fn upstream(upstream: &Upstream) -> String {
    match upstream {
        Upstream::Http(http) => {
            let path: String = http.path.iter().map(path_piece).collect();
            format!("{} {path}", http.method)
        }
        Upstream::Command(command) => {
            let groups = command.groups.iter().map(group);
            let words: Vec<_> = [word(&command.program)].into_iter().chain(groups).collect();
            words.join(" ")
        }
    }
}

/// A template as text with its placeholders. What has a condition is in brackets.
pub(super) fn template(written: &Template) -> String {
    let all = |templates: &[Template]| templates.iter().map(template).collect::<Vec<_>>();
    match written {
        Template::Literal(value) => as_text(value).unwrap_or_default().into_owned(),
        Template::Value(value) => braced("", value, ""),
        Template::Text(pieces) => (pieces.iter())
            .map(|piece| match piece {
                Piece::Text(text) => text.clone(),
                Piece::Value(value) => braced("", value, ""),
            })
            .collect(),
        Template::If { then, .. } => format!("[{}]", template(then)),
        Template::Join { separator, parts } => all(parts).join(separator),
        Template::List(items) => all(items).join(" "),
        Template::Object(_) => "{..}".to_owned(),
    }
}

fn path_piece(piece: &PathPiece) -> String {
    match piece {
        PathPiece::Text(text) => text.clone(),
        PathPiece::Value {
            placeholder,
            expansion,
            explode,
        } => {
            let operator = match expansion {
                Expansion::Simple => "",
                Expansion::Segments => "+",
                Expansion::Label => ".",
                Expansion::Matrix => ";",
            };
            braced(operator, placeholder, if *explode { "*" } else { "" })
        }
    }
}

fn group(group: &Group) -> String {
    let words: Vec<_> = group.arguments.iter().map(|it| word(&it.value)).collect();
    match words.len() > 1 || !group.conditions.is_empty() {
        true => format!("[{}]", words.join(" ")),
        false => words.concat(),
    }
}

/// One argument, in quotes if it would otherwise look like several.
fn word(written: &Template) -> String {
    match template(written) {
        text if text.is_empty() || text.contains(char::is_whitespace) => format!("{text:?}"),
        text => text,
    }
}

fn braced(before: &str, placeholder: &Placeholder, after: &str) -> String {
    format!("{{{before}{placeholder}{after}}}")
}
