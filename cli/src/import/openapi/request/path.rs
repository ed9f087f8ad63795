//! An operation's path, with the habits that documents bring to it from routers.

use std::collections::HashMap;

use anyhow::{Result, bail};
use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use super::parameter::Parameter;
use super::style::{Location, Style};
use crate::import::openapi::template;
use crate::json_schema::JsonTypes;

const NOT_IN_A_PATH: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');

/// A key of `paths`.
pub struct Path {
    pieces: Vec<Piece>,
    /// The parameters that the key itself fixes, as in `/search?type=user`.
    pub query: Vec<(String, String)>,
}

enum Piece {
    Text(String),
    Variable(String),
}

impl Path {
    /// Reads the path, and makes its variables and the parameters agree. `warn` is told where they
    /// did not.
    pub fn read(
        written: &str,
        parameters: &mut Vec<Parameter>,
        mut warn: impl FnMut(String),
    ) -> Self {
        // A fragment only tells two operations apart, and `{?a,b}` repeats the query parameters.
        let written = ["#", "{?"]
            .iter()
            .fold(written.trim(), |it, end| it.split(end).next().unwrap_or(it));
        let (path, query) = written.split_once('?').unwrap_or((written, ""));
        let query = fixed_query(query, parameters);
        let (mut pieces, mut used) = (Vec::new(), Vec::new());
        let path = with_braces(path, parameters);
        let mut rest = &*path;
        while let Some((text, (variable, after))) = rest
            .split_once('{')
            .and_then(|(text, it)| Some((text, it.split_once('}')?)))
        {
            let at = bind(variable, parameters, &mut warn);
            pieces.extend([
                Piece::Text(text.to_owned()),
                Piece::Variable(parameters[at].name.clone()),
            ]);
            used.push(parameters[at].name.clone());
            rest = after;
        }
        pieces.push(Piece::Text(rest.to_owned()));
        parameters.retain(|it| {
            let is_unused = it.location == Location::Path && !used.contains(&it.name);
            if is_unused {
                warn(format!(
                    "dropped the parameter {:?}, which is not in the path",
                    it.name
                ));
            }
            !is_unused
        });
        Self { pieces, query }
    }

    /// The binding's `path`, given the placeholder of each parameter by its name.
    pub fn template(&self, placeholders: &HashMap<&str, String>) -> String {
        let piece = |piece: &Piece| match piece {
            Piece::Text(text) => utf8_percent_encode(text, NOT_IN_A_PATH).to_string(),
            Piece::Variable(name) => placeholders[name.as_str()].clone(),
        };
        self.pieces.iter().map(piece).collect()
    }
}

/// The placeholder for a parameter of these types, which is the argument `name`.
pub fn placeholder(parameter: &Parameter, name: &str, types: JsonTypes) -> Result<String> {
    let is_scalar = !types.overlaps(JsonTypes::ARRAY | JsonTypes::OBJECT);
    let (operator, explode) = match parameter.style {
        Style::Label { explode } => (".", explode),
        Style::Matrix { explode } => (";", explode),
        _ if is_scalar && parameter.spans_segments => ("+", false),
        Style::Exploded => ("", types.overlaps(JsonTypes::OBJECT)),
        style if is_scalar || style == Style::Delimited(',') => ("", false),
        _ => bail!("a binding cannot write the parameter {name:?} in a path in that style"),
    };
    let star = if explode && !is_scalar { "*" } else { "" };
    Ok(format!(
        "{{{operator}{}{star}}}",
        template::argument_path(&[name])
    ))
}

/// The path with a leading slash, and with `{id}` for the `:id` of a declared parameter.
fn with_braces(path: &str, parameters: &[Parameter]) -> String {
    let is_declared = |name: &&str| {
        parameters
            .iter()
            .any(|it| it.location == Location::Path && it.name == *name)
    };
    let segments = path.strip_prefix('/').unwrap_or(path).split('/');
    let segment = |text: &str| match text.strip_prefix(':').filter(is_declared) {
        Some(name) => format!("/{{{name}}}"),
        None => format!("/{text}"),
    };
    segments.map(segment).collect()
}

/// The index of the parameter that a variable stands for, which is added if there is none.
fn bind(variable: &str, parameters: &mut Vec<Parameter>, warn: &mut impl FnMut(String)) -> usize {
    // Routers write `{id:[0-9]+}`, and `{key+}`, `{*key}` or `{name=shelves/*}` for several
    // segments.
    let name = variable
        .split([':', '='])
        .next()
        .unwrap_or(variable)
        .trim_matches(['+', '*']);
    let spans_segments = variable.contains('=')
        && (variable.contains('/') || variable.contains("**"))
        || !variable.contains([':', '=']) && name != variable;
    let find = |name: &str| {
        parameters
            .iter()
            .position(|it| it.location == Location::Path && it.name == name)
    };
    let at = find(variable).or_else(|| find(name)).unwrap_or_else(|| {
        warn(format!(
            "added the parameter {name:?}, which the path has, as a string"
        ));
        parameters.push(Parameter::undeclared(name));
        parameters.len() - 1
    });
    parameters[at].spans_segments |= spans_segments;
    at
}

/// The fixed parameters of a query in a path. Its variables become query parameters.
fn fixed_query(query: &str, parameters: &mut Vec<Parameter>) -> Vec<(String, String)> {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let mut fixed = Vec::new();
    for pair in query.split('&').filter(|it| !it.is_empty()) {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        let name = decoded(name);
        let is_declared = |it: &Parameter| it.location == Location::Query && it.name == name;
        let Some(variable) = value.strip_prefix('{').and_then(|it| it.strip_suffix('}')) else {
            parameters.retain(|it| !is_declared(it));
            fixed.push((name, decoded(value)));
            continue;
        };
        if !parameters.iter().any(is_declared) {
            let at = bind(variable, parameters, &mut drop);
            (parameters[at].location, parameters[at].name) = (Location::Query, name);
        }
    }
    fixed
}
