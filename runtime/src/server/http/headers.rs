//! What MCP asks of a request's headers.
//!
//! No error here repeats a header's value, which may be a copy of an argument.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::header::{ACCEPT, CONTENT_TYPE};
use http::{HeaderMap, StatusCode};
use rmcp::ErrorData;
use rmcp::model::ProtocolVersion;
use toolspec_core::Number;
use toolspec_core::split::members;

use super::response::Rejection;
use crate::server::Server;
use crate::server::mirrored::MirroredField;
use crate::server::protocol::decode::{CallParams, Message, Operation};
use crate::server::revision::Revision;

pub const JSON: &str = "application/json";
pub const EVENT_STREAM: &str = "text/event-stream";
const VERSION: &str = "MCP-Protocol-Version";
pub const METHOD: &str = "Mcp-Method";
pub const NAME: &str = "Mcp-Name";

/// Whether the client takes this media type. With no `Accept`, it takes any.
pub fn accepts(headers: &HeaderMap, media_type: &str) -> bool {
    let lists = headers.get_all(ACCEPT).iter();
    let mut ranges = (lists.filter_map(|list| list.to_str().ok())).flat_map(|list| list.split(','));
    let covers = |range: &str| match range.strip_suffix('*') {
        Some("*/") => true,
        Some(main_type) => media_type.starts_with(&main_type.to_ascii_lowercase()),
        None => range.eq_ignore_ascii_case(media_type),
    };
    !headers.contains_key(ACCEPT) || ranges.any(|range| covers(essence(range)))
}

pub fn require_accept(headers: &HeaderMap, media_type: &str) -> Result<(), Rejection> {
    if accepts(headers, media_type) {
        return Ok(());
    }
    let message = format!("the Accept header must allow {media_type}");
    Err(Rejection::new(StatusCode::NOT_ACCEPTABLE, message))
}

pub fn require_json_body(headers: &HeaderMap) -> Result<(), Rejection> {
    let content_type = headers.get(CONTENT_TYPE).and_then(|it| it.to_str().ok());
    if content_type.is_some_and(|it| essence(it).eq_ignore_ascii_case(JSON)) {
        return Ok(());
    }
    let message = format!("the Content-Type header must be {JSON}");
    Err(Rejection::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, message))
}

/// A media type without its parameters.
fn essence(media_type: &str) -> &str {
    media_type.split(';').next().unwrap_or_default().trim()
}

/// The revision that the headers name. Clients from before the header was defined send none.
pub fn revision(headers: &HeaderMap) -> Result<Revision, ErrorData> {
    let Some(version) = single(headers, VERSION)? else {
        return Ok(Revision::Mar2025);
    };
    Revision::named(version).ok_or_else(|| {
        let version: ProtocolVersion =
            serde_json::from_value(version.into()).expect("any string is a version");
        ErrorData::unsupported_protocol_version(version, Revision::versions())
    })
}

/// Holds the headers to the message that they came with, and gives their revision.
pub fn check(
    headers: &HeaderMap,
    message: &Message,
    server: &Server,
) -> Result<Revision, ErrorData> {
    let request = match message {
        Message::Request(request) => request,
        Message::Response { .. } => return revision(headers),
        Message::Notification { method, .. } => {
            let revision = revision(headers)?;
            if revision >= Revision::Jul2026 {
                require(headers, METHOD, method, "the method")?;
            }
            return Ok(revision);
        }
    };
    if let Operation::Initialize(_) = request.operation {
        // The handshake settles the revision, whichever one the client began by naming.
        if headers.contains_key(METHOD) {
            require(headers, METHOD, &request.method, "the method")?;
        }
        return Ok(Revision::Mar2025);
    }
    let declared = request.meta.protocol_version();
    if let Some(declared) = &declared {
        require(headers, VERSION, declared.as_str(), "the version in _meta")?;
    }
    let revision = revision(headers)?;
    // Without a version in `_meta` the request is refused for that, which says more.
    if revision >= Revision::Jul2026 && declared.is_some() {
        require(headers, METHOD, &request.method, "the method")?;
        if let Some((name, what)) = request.name() {
            compare(NAME, decoded(headers, NAME)?.as_deref(), name, what)?;
        }
        if let Operation::CallTool(call) = &request.operation {
            check_call(headers, call, server)?;
        }
    }
    Ok(revision)
}

fn check_call(headers: &HeaderMap, call: &CallParams, server: &Server) -> Result<(), ErrorData> {
    let Some(tool) = server.0.catalog.get(&call.name) else {
        return Ok(());
    };
    let fields = tool.0.definition.mirrored();
    let mut arguments = Cow::Borrowed(&*call.arguments);
    // A header repeats its field under any of that field's names.
    if let Some(outdated) = tool.0.outdated.as_ref().filter(|_| !fields.is_empty()) {
        let mut updated = arguments.as_bytes().to_vec();
        outdated.update(&mut updated, &mut Default::default());
        arguments = String::from_utf8(updated).expect("JSON is UTF-8").into();
    }
    (fields.iter()).try_for_each(|field| check_mirrored(headers, field, &arguments))
}

fn check_mirrored(
    headers: &HeaderMap,
    field: &MirroredField,
    arguments: &str,
) -> Result<(), ErrorData> {
    let header = decoded(headers, &field.header)?;
    let argument = (field.path.iter())
        .try_fold(arguments, |object, key| members(object, [key]).ok()??[0])
        .filter(|json| !json.starts_with(['n', '[', '{']));
    let what = format!("the argument {}", field.path.join("."));
    let expected = match (argument, header.as_deref()) {
        (None, None) => return Ok(()),
        (None, Some(_)) => {
            let message = format!("the {} header is there, but not {what}", field.header);
            return Err(ErrorData::header_mismatch(message, None));
        }
        (Some(json), _) if json.starts_with('"') => match serde_json::from_str(json) {
            Ok(text) => Cow::Owned(text),
            // The tool's own checks say what is wrong with it.
            Err(_) => return Ok(()),
        },
        (Some(json), Some(header)) if is_same_number(json, header) => return Ok(()),
        (Some(json), _) => Cow::Borrowed(json),
    };
    compare(&field.header, header.as_deref(), &expected, &what)
}

/// `42.0` matches `42`.
fn is_same_number(left: &str, right: &str) -> bool {
    let number = |text: &str| {
        let integer = text.parse().map(Number::Int).ok();
        integer.or_else(|| text.parse().map(Number::Float).ok())
    };
    number(left).is_some_and(|left| Some(left) == number(right))
}

fn require(headers: &HeaderMap, name: &str, expected: &str, what: &str) -> Result<(), ErrorData> {
    compare(name, single(headers, name)?, expected, what)
}

fn compare(name: &str, sent: Option<&str>, expected: &str, what: &str) -> Result<(), ErrorData> {
    let message = match sent {
        Some(sent) if sent == expected => return Ok(()),
        Some(_) => format!("the {name} header does not match {what}"),
        None => format!("the {name} header is missing: it must repeat {what}"),
    };
    Err(ErrorData::header_mismatch(message, None))
}

/// The value of a header that may be sent only once.
pub fn single<'a>(headers: &'a HeaderMap, name: &str) -> Result<Option<&'a str>, ErrorData> {
    let mut values = headers.get_all(name).iter().map(|value| value.to_str());
    let fault = match (values.next().transpose(), values.next()) {
        (Ok(value), None) => return Ok(value),
        (Err(_), _) => "is not printable ASCII",
        (_, Some(_)) => "is sent more than once",
    };
    let message = format!("the {name} header {fault}");
    Err(ErrorData::header_mismatch(message, None))
}

/// The text of a header, which a client wraps as `=?base64?..?=` when a header cannot carry it.
fn decoded<'a>(headers: &'a HeaderMap, name: &str) -> Result<Option<Cow<'a, str>>, ErrorData> {
    let value = single(headers, name)?;
    let Some(encoded) = value.and_then(|it| it.strip_prefix("=?base64?")?.strip_suffix("?="))
    else {
        return Ok(value.map(Cow::Borrowed));
    };
    let bytes = BASE64_STANDARD.decode(encoded).ok();
    let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok());
    text.map(|text| Some(text.into())).ok_or_else(|| {
        ErrorData::header_mismatch(format!("the {name} header is not Base64 of UTF-8"), None)
    })
}
