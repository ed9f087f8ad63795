//! An operation's request: read from the document, and then made a tool's input and binding.

mod arguments;
mod body;
mod parameter;
mod path;
mod payload;
mod style;

use std::collections::HashMap;

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use self::arguments::Arguments;
use self::body::{Body, Encoding};
use self::parameter::Parameter;
pub use self::parameter::{Declared, can_be_sent, declared};
use self::path::Path;
pub use self::style::Location;
use self::style::Style;
use super::document::Document;
use super::operation::Operation;
use super::schemas::Schemas;
use super::template;
use crate::import::spec::{Spec, Type};

/// The methods whose arguments go in the query when a binding does not name them.
const QUERY_METHODS: [&str; 3] = ["GET", "HEAD", "DELETE"];

pub struct Request {
    method: String,
    path: Path,
    parameters: Vec<Parameter>,
    body: Option<Body>,
}

impl Request {
    /// Reads the request, which has these parameters.
    pub fn read<'a>(
        document: &'a Document,
        operation: &Operation<'a>,
        declared: &[Declared<'a>],
        schemas: &mut Schemas<'a>,
    ) -> Result<Self> {
        ensure!(operation.node.value.is_object(), "it is not a map");
        let body = body::read(document, operation, declared, schemas);
        let mut parameters = Vec::new();
        for parameter in declared.iter().filter(|it| !it.is_set_elsewhere()) {
            let location = parameter.location.filter(|it| *it != Location::Form);
            parameters.extend(location.map(|it| parameter.read(it, schemas)));
        }
        let warn = |message| schemas.warnings.add(operation.node.place(), message);
        let path = Path::read(operation.path, &mut parameters, warn);
        parameters.sort_by_key(|it| it.location != Location::Path);
        Ok(Self {
            method: operation.method.clone(),
            path,
            parameters,
            body,
        })
    }

    pub fn schemas_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let parameters = self.parameters.iter_mut().map(|it| &mut it.schema);
        parameters.chain(self.body.as_mut().map(|it| &mut it.schema))
    }

    /// The tool's input, and the keys of its `http`. `convert` is given each schema, with its name.
    pub fn bind(
        &self,
        spec: &Spec,
        mut convert: impl FnMut(&str, &Value) -> Type,
    ) -> Result<(Type, Map<String, Value>)> {
        let mut arguments = Arguments::default();
        let mut http = json!({ "method": self.method, "path": null });
        for (name, value) in &self.path.query {
            http["query"][name] = template::literal(value).into();
        }
        let has_implicit_query =
            self.body.is_none() && QUERY_METHODS.contains(&self.method.as_str());
        let mut placeholders = HashMap::new();
        for (parameter, name) in self
            .parameters
            .iter()
            .zip(self.argument_names(&mut arguments))
        {
            let ty = without_null(convert(&name, &parameter.schema), spec);
            let (location, types) = (parameter.location, spec.json_types(&ty));
            arguments.add(&name, ty, parameter.required);
            if location == Location::Path {
                placeholders.insert(
                    &*parameter.name,
                    path::placeholder(parameter, &name, types)?,
                );
                continue;
            }
            let value = parameter
                .style
                .template(template::argument(&[&name]), types, location);
            let is_implicit = has_implicit_query && location == Location::Query;
            if !(is_implicit && value.is_string() && name == parameter.name) {
                http[location.section()][&parameter.name] = value;
            }
        }
        http["path"] = self.path.template(&placeholders).into();
        if let Some(body) = &self.body {
            self.bind_body(
                body,
                convert("body", &body.schema),
                &mut arguments,
                &mut http,
                spec,
            )?;
        }
        Ok((
            arguments.into_type(),
            http.as_object_mut().map(std::mem::take).unwrap_or_default(),
        ))
    }

    /// Each parameter keeps its name, unless an earlier one has it or clients refuse it.
    fn argument_names(&self, arguments: &mut Arguments) -> Vec<String> {
        let keeps_name = |it: &Parameter| {
            // The `matrix` style sends the argument's own name.
            let is_allowed =
                arguments::is_accepted(&it.name) || matches!(it.style, Style::Matrix { .. });
            is_allowed && arguments.reserve(&it.name)
        };
        let kept: Vec<bool> = self.parameters.iter().map(keeps_name).collect();
        let name = |(it, is_kept): (&Parameter, bool)| match is_kept {
            true => it.name.clone(),
            false => arguments.claim(&it.name, it.location.name()),
        };
        self.parameters.iter().zip(kept).map(name).collect()
    }

    fn bind_body(
        &self,
        body: &Body,
        ty: Type,
        arguments: &mut Arguments,
        http: &mut Value,
        spec: &Spec,
    ) -> Result<()> {
        let written = payload::bind(body, ty, arguments, spec)?;
        if let Some(media_type) = &body.content_type {
            http["headers"]["Content-Type"] = match media_type.contains('*') {
                true => {
                    let name = arguments.claim("content_type", "body");
                    let description = format!("The media type of the body, within {media_type}.");
                    arguments.add(&name, arguments::text(&description), body.required);
                    template::argument(&[&name]).into()
                }
                false => template::literal(media_type).into(),
            };
        }
        if body.encoding != Encoding::Json {
            http["encoding"] = body.encoding.name().into();
        }
        if written != payload::REST || !["POST", "PUT", "PATCH"].contains(&self.method.as_str()) {
            http["body"] = written;
        }
        Ok(())
    }
}

/// A parameter that is null would send nothing, as one that is left out does.
fn without_null(ty: Type, spec: &Spec) -> Type {
    let last_nullable = spec.chain(&ty).skip(1).filter(|it| it.nullable).last();
    let mut plain = last_nullable.unwrap_or(&ty).clone();
    plain.notes.extend(ty.notes);
    plain.nullable = false;
    plain
}
