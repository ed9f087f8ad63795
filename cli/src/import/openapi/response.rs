//! An operation's successful responses, as a tool's output.

use serde_json::{Value, json};

use super::document::{Document, Node};
use super::media::Media;
use super::operation::Operation;
use super::schemas::Schemas;
use crate::import::spec::{Extra, Field, Kind, Object, Spec, Type};
use crate::json_schema::JsonTypes;

/// What an operation answers when it succeeds, where that is JSON with a schema.
pub struct Response {
    pub schema: Value,
    /// The media type to ask for, unless it is the usual one.
    pub accept: Option<String>,
    /// Whether another status has no body.
    may_be_empty: bool,
    /// Whether the document says `*/*`, under which a string is more likely plain text.
    may_be_text: bool,
}

impl Response {
    pub fn read<'a>(
        document: &'a Document,
        operation: &Operation<'a>,
        schemas: &mut Schemas<'a>,
    ) -> Option<Self> {
        if operation.method == "HEAD" {
            return None;
        }
        let responses = operation.node.get("responses");
        let mut successes: Vec<_> = responses
            .entries()
            .filter(|it| it.0.starts_with('2'))
            .collect();
        // Beside a redirect, `default` describes errors.
        if successes.is_empty() && !responses.entries().any(|it| it.0.starts_with('3')) {
            successes.extend(responses.entries().filter(|it| it.0 == "default"));
        }
        let mut response = Self {
            schema: Value::Null,
            accept: None,
            may_be_empty: false,
            may_be_text: false,
        };
        let mut members = Vec::new();
        for (status, written) in successes {
            let warn = |error| {
                schemas
                    .warnings
                    .add(written.place(), format!("left out the output: {error:#}"))
            };
            let node = document.follow(written.clone()).map_err(warn).ok()?;
            let Some((media_type, schema)) =
                content(document, operation, &node).filter(|_| status != "204")
            else {
                response.may_be_empty = true;
                continue;
            };
            match Media::of(media_type) {
                _ if !schema.exists()
                    || schema.value["type"] == "file"
                    || schema.value["format"] == "binary" =>
                {
                    return None;
                }
                Media::Json => {}
                Media::NamedJson => response.accept = Some(media_type.to_owned()),
                Media::Any => response.may_be_text = true,
                Media::Form | Media::Multipart | Media::Text | Media::Binary => return None,
            }
            let member = schemas.schema(&schema, node.pointer != written.pointer);
            members.extend((!members.contains(&member)).then_some(member));
        }
        response.schema = match members.len() {
            0 | 1 => members.pop()?,
            _ => json!({ "anyOf": members }),
        };
        Some(response)
    }

    /// The output for a response of this type, and the binding's `result` if it needs one. There is
    /// none if the type says nothing, or would refuse an empty response.
    pub fn output(
        &self,
        mut ty: Type,
        is_strict: bool,
        spec: &Spec,
    ) -> Option<(Type, Option<Value>)> {
        let types = spec.json_types(&ty).without(JsonTypes::NULL);
        if matches!(spec.resolve(&ty).kind, Kind::Any)
            || self.may_be_text && types == JsonTypes::STRING
        {
            return None;
        }
        // An empty response is read as `{}`, or as `[]` for a list.
        let accepts_empty = spec
            .alternatives(&ty)
            .into_iter()
            .any(|it| it.object().is_some() && it.fields().iter().all(|field| !field.required));
        let name = match types {
            JsonTypes::ARRAY => "items",
            _ if self.may_be_empty && !accepts_empty => return None,
            _ if spec.is_object(&ty) => {
                ty.notes.clear();
                return Some((ty, None));
            }
            _ => "value",
        };
        ty.nullable |= !is_strict;
        let field = Field {
            name: name.to_owned(),
            ty,
            required: true,
        };
        let object = Kind::Object(Object::new(vec![field], Extra::Open));
        Some((
            Type::new(object, json!({ "type": "object" })),
            Some(json!({ name: "$" })),
        ))
    }
}

/// The preferred media type of a response that has a body, and its schema.
fn content<'a>(
    document: &'a Document,
    operation: &Operation<'a>,
    response: &Node<'a>,
) -> Option<(&'a str, Node<'a>)> {
    let schema = response.get("schema");
    if !schema.exists() {
        let content = response.get("content");
        let media_types = content
            .entries()
            .map(|(media_type, it)| (media_type, it.get("schema")));
        return media_types.min_by_key(|(media_type, _)| rank(media_type));
    }
    let produces = operation.media_types("produces", document);
    let media_type = produces.into_iter().min_by_key(|it| rank(it));
    Some((media_type.unwrap_or(super::media::JSON), schema))
}

/// A form is no use as a response, so anything that may be JSON comes before it.
fn rank(media_type: &str) -> (bool, Media) {
    let media = Media::of(media_type);
    (matches!(media, Media::Form | Media::Multipart), media)
}
