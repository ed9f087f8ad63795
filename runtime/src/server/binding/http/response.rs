//! A service's response.

use std::borrow::Cow;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use mime::Mime;
use nom_rfc8288::complete::{LinkData, link_lenient};
use reqwest::header::{CONTENT_TYPE, HeaderMap, LINK, RETRY_AFTER};
use reqwest::{StatusCode, Url};

use super::token::Token;
use crate::server::binding::answer::{Answer, after_sending, with_start};
use crate::server::binding::media;
use crate::server::content::Content;
use crate::server::error::ToolError;
use crate::server::secret::mask;

/// Media types outside `text/*` that are text, by their subtype or its suffix, without any `x-`.
const TEXT_SUBTYPES: [&str; 14] = [
    "csv",
    "graphql",
    "javascript",
    "json",
    "json-seq",
    "jsonl",
    "jwt",
    "ndjson",
    "sh",
    "sql",
    "toml",
    "www-form-urlencoded",
    "xml",
    "yaml",
];
/// Those that are binary even when a body happens to read as text.
const BINARY_SUBTYPES: [&str; 4] = ["octet-stream", "pdf", "protobuf", "x-protobuf"];

pub struct Response {
    /// The service, as the subject of a sentence.
    pub(super) who: String,
    pub(super) url: Url,
    pub(super) status: StatusCode,
    pub(super) headers: HeaderMap,
    /// Of a failure, only its start.
    pub(super) body: Vec<u8>,
    /// Why a redirect was not followed.
    pub(super) note: Option<String>,
    pub(super) is_idempotent: bool,
    /// Held so that it is still masked when another call has replaced it.
    pub(super) token: Option<Arc<Token>>,
}

impl Response {
    fn media_type(&self) -> Option<Mime> {
        self.headers.get(CONTENT_TYPE)?.to_str().ok()?.parse().ok()
    }

    /// Whether a body of this type is text. APIs name types of their own, such as
    /// `application/vnd.github.diff`, so for one that is not known the body decides.
    fn is_text(&self, media_type: &Mime) -> bool {
        let subtype = media_type.suffix().unwrap_or(media_type.subtype()).as_str();
        let is_binary =
            |it: char| it == char::REPLACEMENT_CHARACTER || it.is_control() && !it.is_whitespace();
        match media_type.type_().as_str() {
            "text" => true,
            _ if TEXT_SUBTYPES.contains(&subtype.trim_start_matches("x-")) => true,
            _ if BINARY_SUBTYPES.contains(&subtype) => false,
            "application" | "message" | "multipart" => !self.text().contains(is_binary),
            _ => false,
        }
    }

    /// The URL without the parts that may hold credentials.
    fn public_url(&self) -> String {
        let (origin, path) = (self.url.origin().ascii_serialization(), self.url.path());
        mask(&format!("{origin}{path}")).into_owned()
    }
}

impl Answer for Response {
    fn status(&self) -> Option<i32> {
        Some(self.status.as_u16().into())
    }

    fn summary(&self) -> String {
        let (code, reason) = (self.status.as_u16(), self.status.canonical_reason());
        let status = reason.map_or(code.to_string(), |reason| format!("{code} {reason}"));
        format!("{} answered {status}.", self.who)
    }

    fn error(&self) -> Option<ToolError> {
        let code = match self.status.as_u16() {
            200..300 => return None,
            401 => "upstream_unauthorized",
            403 => "forbidden",
            404 | 410 => "not_found",
            409 | 412 => "conflict",
            429 => "rate_limited",
            500.. => "upstream_failed",
            _ => "upstream_refused",
        };
        let wait = self.header(RETRY_AFTER.as_str());
        let wait = wait.map(|wait| format!("Retry-After: {wait}."));
        let told = [self.note.clone(), wait, Some(self.text().into_owned())];
        let told: Vec<_> = told.into_iter().flatten().collect();
        let error = ToolError::new(code, with_start(&self.summary(), &told.join("\n")));
        Some(match code {
            "rate_limited" => error.retryable(),
            "upstream_failed" => after_sending(error, self.is_idempotent),
            _ => error,
        })
    }

    fn text(&self) -> Cow<'_, str> {
        let charset = |media_type: Mime| {
            Encoding::for_label(media_type.get_param(mime::CHARSET)?.as_str().as_bytes())
        };
        let encoding = self.media_type().and_then(charset).unwrap_or(UTF_8);
        encoding.decode(&self.body).0
    }

    fn content(&self) -> Content {
        if self.body.is_empty() {
            return Content::text(self.summary());
        }
        let declared = self.media_type();
        let binary_type = match &declared {
            Some(it) => (!self.is_text(it)).then(|| it.essence_str()),
            None => media::guess(&self.body),
        };
        match binary_type {
            Some(it) => media::content(&self.body, &mask(it), &self.public_url()),
            None => Content::text(mask(&self.text())),
        }
    }

    fn resource(&self) -> Content {
        match self.media_type() {
            Some(media_type) if self.is_text(&media_type) => {
                let essence = mask(media_type.essence_str());
                Content::resource(self.public_url(), mask(&self.text()), essence)
            }
            _ if self.body.is_empty() => Content::default(),
            _ => self.content(),
        }
    }

    fn header(&self, name: &str) -> Option<String> {
        let values = self.headers.get_all(name).into_iter();
        let values: Vec<_> = values
            .map(|it| String::from_utf8_lossy(it.as_bytes()))
            .collect();
        (!values.is_empty()).then(|| values.join(", "))
    }

    fn link(&self, relation: &str, parameter: Option<&str>) -> Option<String> {
        let header = self.header(LINK.as_str())?;
        let has_relation = |link: &LinkData<'_>| {
            let rel = link
                .params
                .iter()
                .find(|it| it.key.eq_ignore_ascii_case("rel"));
            let relations = rel.and_then(|it| it.val.as_deref()).unwrap_or_default();
            (relations.split_ascii_whitespace()).any(|it| it.eq_ignore_ascii_case(relation))
        };
        let links = link_lenient::<nom_language::error::VerboseError<_>>(&header).ok()?;
        let url = self
            .url
            .join(links.into_iter().flatten().find(has_relation)?.url)
            .ok()?;
        match parameter {
            Some(name) => url
                .query_pairs()
                .find(|(key, _)| key == name)
                .map(|it| it.1.into()),
            None => Some(url.into()),
        }
    }
}
