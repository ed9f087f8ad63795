//! A request's body, in each `encoding`.

use std::hash::{BuildHasher, RandomState};

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use serde_json::Value;
use toolspec_core::Step;
use toolspec_core::binding::{Body, Parameter, Style};
use toolspec_core::template::{Scope, Template, as_text, items};

use super::parameters::{self, Given, RESERVED};
use crate::server::binding::media::BYTES;
use crate::server::binding::refuse::{self, refused};
use crate::server::error::ToolError;

const JSON: &str = "application/json";
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// The body's media type and its bytes, unless it is absent.
pub fn encode(body: &Body, scope: &Scope<'_>) -> Result<Option<(String, Vec<u8>)>, ToolError> {
    let (media_type, bytes) = match body {
        Body::Json(template) => {
            let json = match (template.value(scope).map_err(refused)?, template) {
                (Some(value), _) => Some(value.to_string()),
                (None, Template::Object(_)) => Some("{}".to_owned()),
                (None, Template::List(_)) => Some("[]".to_owned()),
                (None, _) => None,
            };
            (JSON, json.map(String::into_bytes))
        }
        Body::Form(fields) => {
            let pairs = parameters::pairs(fields, scope, Vec::new(), |_| false).map_err(refused)?;
            let form = parameters::encoded(&pairs, RESERVED, "&");
            ("application/x-www-form-urlencoded", Some(form.into_bytes()))
        }
        Body::Multipart(fields) => return multipart(fields, scope).map(Some),
        Body::Text(template) => {
            let text = template.text(scope).map_err(refused)?;
            (
                "text/plain; charset=utf-8",
                text.map(|it| it.into_owned().into_bytes()),
            )
        }
        Body::Binary(template) => {
            let text = template.text(scope).map_err(refused)?;
            (
                BYTES,
                text.map(|text| decode(&text, template, None)).transpose()?,
            )
        }
    };
    Ok(bytes.map(|bytes| (media_type.to_owned(), bytes)))
}

/// `text` came from `template`, or from its item at `index`. The `base64` program wraps its lines.
fn decode(text: &str, template: &Template, index: Option<usize>) -> Result<Vec<u8>, ToolError> {
    let text: String = text.split_ascii_whitespace().collect();
    BASE64
        .decode(text)
        .map_err(|_| match template.placeholders().first() {
            Some(it) => refuse::value(it, index.map(Step::Index).as_slice(), "must be base64"),
            None => ToolError::internal("the binding's own value is no base64".to_owned()),
        })
}

/// reqwest's own forms are streams, which a dry run cannot show and a redirect cannot send again.
struct Multipart {
    boundary: String,
    bytes: Vec<u8>,
}

fn multipart(fields: &[Parameter], scope: &Scope<'_>) -> Result<(String, Vec<u8>), ToolError> {
    // No caller can guess the boundary, since each `RandomState` has new keys.
    let [high, low] = [0, 1].map(|half| RandomState::new().hash_one(half));
    let mut form = Multipart {
        boundary: format!("{high:016x}{low:016x}"),
        bytes: Vec::new(),
    };
    let is_set = |key: &str| parameters::names(fields, key);
    for field in parameters::given(fields, scope, is_set).map_err(refused)? {
        form.add_field(&field, scope)?;
    }
    let Multipart {
        boundary,
        mut bytes,
    } = form;
    bytes.extend(format!("--{boundary}--\r\n").bytes());
    Ok((format!("multipart/form-data; boundary={boundary}"), bytes))
}

impl Multipart {
    fn add_field(&mut self, field: &Given<'_>, scope: &Scope<'_>) -> Result<(), ToolError> {
        let (name, value) = (&*field.name, &*field.value);
        let (filename, media_type, is_base64) = match &field.written.style {
            Style::Exploded => (&None, &None, false),
            Style::Part {
                filename,
                content_type,
                base64,
            } => (filename, content_type, *base64),
            style => {
                let mut pairs = Vec::new();
                field.add_pairs(&mut pairs);
                for pair in pairs {
                    let media_type = (*style == Style::Json).then_some(JSON);
                    self.add(&pair.name, None, media_type, pair.value().as_bytes());
                }
                return Ok(());
            }
        };
        if let Some(template) = media_type {
            let has_control = |text: &str| text.contains(char::is_control);
            refuse::bad_text(template, scope, has_control, "must be a media type")?;
        }
        let value_of = |template: &Option<Template>| match template {
            Some(it) => Ok::<_, ToolError>(
                it.value(scope)
                    .map_err(refused)?
                    .unwrap_or_default()
                    .into_owned(),
            ),
            None => Ok(Value::Null),
        };
        let (is_file, filenames, media_types) = (
            filename.is_some(),
            value_of(filename)?,
            value_of(media_type)?,
        );
        for (index, item) in items(value).iter().enumerate() {
            let Some(text) = as_text(item) else { continue };
            // A list of names gives each file its own.
            let own = |all| as_text(Value::as_array(all).map_or(Some(all), |it| it.get(index))?);
            let filename = is_file.then(|| own(&filenames).unwrap_or(name.into()));
            let usual = match item {
                Value::Array(_) | Value::Object(_) => Some(JSON),
                _ => (is_file || is_base64).then_some(BYTES),
            };
            let bytes = match is_base64 {
                true => decode(
                    &text,
                    &field.written.value,
                    value.is_array().then_some(index),
                )?,
                false => text.into_owned().into_bytes(),
            };
            self.add(
                name,
                filename.as_deref(),
                own(&media_types).as_deref().or(usual),
                &bytes,
            );
        }
        Ok(())
    }

    fn add(&mut self, name: &str, filename: Option<&str>, media_type: Option<&str>, bytes: &[u8]) {
        let (boundary, name) = (&self.boundary, quoted(name));
        let mut head = format!("--{boundary}\r\nContent-Disposition: form-data; name={name}");
        head.extend(filename.map(|it| format!("; filename={}", quoted(it))));
        head.extend(media_type.map(|it| format!("\r\nContent-Type: {}", it.trim())));
        for piece in [head.as_bytes(), b"\r\n\r\n", bytes, b"\r\n"] {
            self.bytes.extend_from_slice(piece);
        }
    }
}

/// As browsers write a name. Many parsers also take a backslash as an escape.
fn quoted(name: &str) -> String {
    let escaped = name.chars().map(|character| match character {
        '\\' => r"\\".to_owned(),
        '"' | '\0'..='\x1f' | '\x7f' => format!("%{:02X}", u32::from(character)),
        other => other.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
