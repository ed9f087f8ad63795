//! An operation's body: the media type that is sent, and its schema.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::parameter::Declared;
use super::style::{Location, Style};
use crate::import::openapi::document::{Document, Node};
use crate::import::openapi::media::{self, Media};
use crate::import::openapi::operation::Operation;
use crate::import::openapi::prose;
use crate::import::openapi::schemas::Schemas;

/// A binding's `encoding`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Json,
    Form,
    Multipart,
    Text,
    Binary,
}

pub struct Body {
    pub encoding: Encoding,
    /// The `Content-Type`, unless it is the usual one of the encoding.
    pub content_type: Option<String>,
    pub required: bool,
    pub description: Option<String>,
    pub schema: Value,
    /// How the fields of a form are written, where the document says.
    pub fields: HashMap<String, FieldEncoding>,
}

pub struct FieldEncoding {
    pub style: Style,
    pub content_type: Option<String>,
}

impl FieldEncoding {
    fn read(node: &Node, encoding: Encoding, schemas: &mut Schemas) -> Self {
        let has_style = (node.get("style").exists() || node.get("explode").exists())
            && (encoding == Encoding::Form || schemas.document.has_styles_in_multipart());
        // Of a list of types, or one with a `*`, none is known to be right.
        let content_type = node
            .text("contentType")
            .filter(|it| !it.contains([',', '*']));
        let style = match content_type.map(Media::of) {
            _ if has_style => Style::read(node, Location::Form, schemas.warnings),
            Some(Media::Json) if encoding == Encoding::Form => Style::Json,
            _ => Style::Exploded,
        };
        let content_type = content_type.filter(|_| !has_style).map(str::to_owned);
        Self {
            style,
            content_type,
        }
    }
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Form => "form",
            Self::Multipart => "multipart",
            Self::Text => "text",
            Self::Binary => "binary",
        }
    }
}

/// The body that `requestBody` describes, or in 2.0 the parameters in `body` or `formData`.
pub fn read<'a>(
    document: &'a Document,
    operation: &Operation<'a>,
    declared: &[Declared<'a>],
    schemas: &mut Schemas<'a>,
) -> Option<Body> {
    let written = operation.node.get("requestBody");
    if written.exists() {
        let holder = document.follow(written.clone()).unwrap_or_else(|error| {
            let message = format!("read the body as any JSON: {error:#}");
            schemas.warnings.add(written.place(), message);
            written.clone()
        });
        let (content, is_shared) = (holder.get("content"), holder.pointer != written.pointer);
        let preferred = content.entries().min_by_key(|(it, _)| Media::of(it));
        let unread = || holder.text("$ref").map(|_| (media::JSON, content.clone()));
        let (media_type, media) = preferred.or_else(unread)?;
        return Some(of_schema(&holder, media_type, &media, is_shared, schemas));
    }
    let consumes = operation.media_types("consumes", document);
    if let Some(Declared { node, .. }) = declared.iter().rfind(|it| it.location.is_none()) {
        let media_type = consumes
            .into_iter()
            .min_by_key(|it| Media::of(it))
            .unwrap_or(media::JSON);
        return Some(of_schema(node, media_type, node, false, schemas));
    }
    let fields: Vec<_> = declared
        .iter()
        .filter(|it| it.location == Some(Location::Form))
        .collect();
    (!fields.is_empty()).then(|| of_form_data(&fields, &consumes, schemas))
}

/// `holder` says whether the body is required, and `media` has its schema.
fn of_schema<'a>(
    holder: &Node,
    media_type: &str,
    media: &Node<'a>,
    is_shared: bool,
    schemas: &mut Schemas<'a>,
) -> Body {
    let node = media.get("schema");
    let is_file = node.text("format") == Some("binary") || node.text("type") == Some("file");
    let named = Some(media_type.trim().to_owned());
    let (encoding, content_type) = match Media::of(media_type) {
        Media::Any if is_file => (Encoding::Binary, None),
        Media::Json | Media::Any => (
            Encoding::Json,
            named.filter(|it| it.contains(';') && !it.contains('*')),
        ),
        Media::NamedJson => (Encoding::Json, named),
        Media::Form if node.text("type") != Some("string") => (Encoding::Form, None),
        Media::Multipart => (Encoding::Multipart, None),
        Media::Text | Media::Form => (
            Encoding::Text,
            named.filter(|it| it != "text/plain" && it != "text/*"),
        ),
        Media::Binary => (Encoding::Binary, named.filter(|it| it != media::BYTES)),
    };
    let description = holder
        .text("description")
        .or(node.text("description"))
        .map(prose::tidy);
    let is_text = node.text("type") == Some("string") && !is_file;
    let schema = match encoding {
        Encoding::Binary => {
            let description = description.as_deref().unwrap_or("The file");
            json!({ "type": "string", "format": "binary", "description": description })
        }
        Encoding::Text if !is_text => {
            let sentence = format!("Written as {}.", media::essence(media_type));
            let description = prose::with_sentence(description.as_deref(), &sentence);
            json!({ "type": "string", "description": description })
        }
        Encoding::Multipart if is_file => {
            let message = "gave the one file of a multipart body the name \"file\"";
            schemas.warnings.add(node.place(), message);
            let file = json!({ "type": "string", "format": "binary" });
            json!({ "type": "object", "properties": { "file": file }, "required": ["file"] })
        }
        _ if node.exists() => schemas.schema(&node, is_shared),
        _ => json!({}),
    };
    let field = |(name, node)| {
        (
            String::from(name),
            FieldEncoding::read(&node, encoding, schemas),
        )
    };
    Body {
        encoding,
        content_type,
        required: holder.value["required"] == true,
        description,
        schema,
        fields: media.get("encoding").all_entries().map(field).collect(),
    }
}

fn of_form_data<'a>(
    declared: &[&Declared<'a>],
    consumes: &[&str],
    schemas: &mut Schemas<'a>,
) -> Body {
    let takes = |media| consumes.iter().any(|it| Media::of(it) == media);
    let is_file = |it: &&Declared| {
        it.node.value["type"] == "file" || it.node.value["items"]["type"] == "file"
    };
    let is_multipart =
        declared.iter().any(is_file) || takes(Media::Multipart) && !takes(Media::Form);
    let (mut properties, mut required, mut fields) = (json!({}), Vec::new(), HashMap::new());
    for it in declared {
        let parameter = it.read(Location::Form, schemas);
        properties[&it.name] = parameter.schema;
        required.extend(parameter.required.then_some(&it.name));
        fields.insert(
            parameter.name,
            FieldEncoding {
                style: parameter.style,
                content_type: None,
            },
        );
    }
    Body {
        encoding: if is_multipart {
            Encoding::Multipart
        } else {
            Encoding::Form
        },
        content_type: None,
        required: !required.is_empty(),
        description: None,
        schema: json!({ "type": "object", "properties": properties, "required": required }),
        fields,
    }
}
