//! Makes the tools of the operations, and the types that they use.

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::document::Document;
use super::lenient;
use super::operation::Operation;
use super::request::{Declared, Request};
use super::response::Response;
use super::schemas::Schemas;
use super::schemas::sides::{self, Sides, View};
use super::template;
use crate::import::convert::Converter;
use crate::import::names::Names;
use crate::import::schema::Definitions;
use crate::import::spec::{Kind, Spec, Tool, Type};
use crate::import::warnings::Warnings;

/// What is read of one operation.
struct Exchange<'a> {
    operation: &'a Operation<'a>,
    request: Request,
    response: Option<Response>,
}

/// The spec, with no settings yet. `parameters` has those of each operation, and `skip` is told of
/// each tool that cannot be made, and why.
pub fn spec<'a>(
    document: &'a Document,
    operations: &'a [Operation<'a>],
    parameters: &[Vec<Declared<'a>>],
    strict_outputs: bool,
    warnings: &mut Warnings,
    skip: &mut impl FnMut(&str, &str),
) -> Spec {
    let mut schemas = Schemas::new(document, warnings);
    let mut exchanges = Vec::new();
    for (operation, declared) in operations.iter().zip(parameters) {
        match Request::read(document, operation, declared, &mut schemas) {
            Ok(request) => {
                let response = Response::read(document, operation, &mut schemas);
                exchanges.push(Exchange {
                    operation,
                    request,
                    response,
                });
            }
            Err(error) => skip(&operation.name, &format!("{error:#}")),
        }
    }
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for Exchange {
        request, response, ..
    } in &mut exchanges
    {
        inputs.extend(request.schemas_mut());
        outputs.extend(response.as_mut().map(|it| &mut it.schema));
    }
    let view = if strict_outputs {
        View::StrictOutput
    } else {
        View::LenientOutput
    };
    let mut names = Names::default();
    let Sides { bodies, in_inputs } = sides::split(schemas, inputs, outputs, view, &mut names);
    let mut spec = with_types(bodies, names, warnings);

    let mut converter = Converter::new(&spec.definitions, warnings).with_inheritance();
    let mut tools = IndexMap::new();
    for exchange in &exchanges {
        match tool(exchange, &spec, &mut converter) {
            Ok(tool) => drop(tools.insert(exchange.operation.name.clone(), tool)),
            Err(error) => skip(&exchange.operation.name, &format!("{error:#}")),
        }
    }
    spec.tools = tools;
    if !strict_outputs {
        lenient::loosen_outputs(&mut spec, &in_inputs);
    }
    for Exchange {
        operation,
        response,
        ..
    } in &exchanges
    {
        response
            .iter()
            .for_each(|it| bind_output(&mut spec, &operation.name, it, strict_outputs));
    }
    spec
}

fn with_types(bodies: Map<String, Value>, names: Names, warnings: &mut Warnings) -> Spec {
    let (definitions, cyclic) = Definitions::without_cycles(bodies);
    for name in cyclic {
        warnings.add(name, "read a schema that is defined as itself as `any`");
    }
    let mut converter = Converter::new(&definitions, warnings).with_inheritance();
    let types = definitions
        .iter()
        .map(|(name, body)| (name.clone(), convert(&mut converter, name, body)));
    Spec {
        header: Map::new(),
        types: types.collect(),
        tools: IndexMap::new(),
        close: true,
        names,
        definitions,
    }
}

/// The tool, whose output is still the type of the response.
fn tool(exchange: &Exchange, spec: &Spec, converter: &mut Converter) -> anyhow::Result<Tool> {
    let Exchange {
        operation,
        request,
        response,
    } = exchange;
    let mut convert = |name: &str, schema: &Value| {
        convert(converter, &format!("{}.{name}", operation.name), schema)
    };
    let (input, http) = request.bind(spec, &mut convert)?;
    let mut details = operation.details();
    details.insert("http".to_owned(), http.into());
    let output = response.as_ref().map(|it| convert("output", &it.schema));
    Ok(Tool {
        details,
        input,
        output,
    })
}

fn bind_output(spec: &mut Spec, name: &str, response: &Response, is_strict: bool) {
    let ty = spec.tools.get_mut(name).and_then(|it| it.output.take());
    let Some((output, result)) = ty.and_then(|it| response.output(it, is_strict, spec)) else {
        return;
    };
    let tool = &mut spec.tools[name];
    tool.output = Some(output);
    let http = &mut tool.details["http"];
    if let Some(accept) = &response.accept {
        http["headers"]["Accept"] = template::literal(accept).into();
    }
    if let Some(result) = result {
        http["result"] = result;
    }
}

fn convert(converter: &mut Converter, name: &str, schema: &Value) -> Type {
    let mut ty = converter.named(name, schema);
    remove_hidden_fields(&mut ty);
    ty
}

/// Removes the fields that belong to the other side.
fn remove_hidden_fields(ty: &mut Type) {
    if let Kind::Object(object) = &mut ty.kind {
        let marks = [View::Input, View::StrictOutput].map(View::hidden_mark);
        object
            .fields
            .retain(|it| !marks.iter().any(|mark| it.ty.notes.contains_key(*mark)));
    }
    ty.children_mut()
        .into_iter()
        .for_each(|(_, it)| remove_hidden_fields(it));
}
