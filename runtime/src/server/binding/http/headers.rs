//! A request's headers.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, CONTROLS};
use reqwest::header::{COOKIE, HeaderMap, HeaderName, HeaderValue};
use serde_json::Value;
use toolspec_core::binding::{Parameter, Style};
use toolspec_core::template::{Placeholder, Scope};

use super::parameters::{self, Given, Pair, flattened, keyed};
use crate::server::binding::refuse;
use crate::server::error::ToolError;

/// No caller sets these: they choose the host, frame the body or carry the server's credentials.
const SERVERS_OWN: [&str; 14] = [
    "accept-encoding",
    "authorization",
    "connection",
    "content-encoding",
    "content-length",
    "content-type",
    "cookie",
    "expect",
    "host",
    "proxy-authorization",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];
/// What RFC 6265 does not let a cookie's value have.
const NOT_IN_COOKIE: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b',').add(b';').add(b'\\');
const CONTROL: &str =
    "must not have a line break or another control character, since it goes in a header";

/// Sets the `written` headers that are present. Null removes one that `inherited` has set.
pub fn set(
    headers: &mut HeaderMap,
    written: &[Parameter],
    inherited: &[Parameter],
    scope: &Scope<'_>,
) -> Result<(), ToolError> {
    let is_set = |key: &str| {
        let written = written
            .iter()
            .chain(inherited)
            .filter_map(|it| it.name.as_deref());
        written
            .chain(SERVERS_OWN)
            .any(|name| name.eq_ignore_ascii_case(key))
    };
    for given in parameters::given(written, scope, is_set).map_err(refuse::refused)? {
        let template = &given.written.value;
        let Ok(name) = HeaderName::try_from(&*given.name) else {
            let path = template.path_of_key(&given.name);
            return Err(ToolError::invalid_argument(
                &path,
                "is no valid name for a header",
            ));
        };
        let Some(text) = text(&given) else {
            // A caller's null is absent, and leaves the service's header.
            if template.placeholders().is_empty() {
                headers.remove(name);
            }
            continue;
        };
        if has_control(&text) {
            refuse::bad_text(template, scope, has_control, CONTROL)?;
        }
        // A variable that was read from a file often ends with a line break.
        let value = HeaderValue::from_bytes(text.trim_ascii().as_bytes()).map_err(|_| {
            let mut placeholders = template.placeholders().into_iter();
            match placeholders.find(|it| matches!(it, Placeholder::Env(_))) {
                Some(variable) => refuse::value(variable, &[], CONTROL),
                None => ToolError::internal(format!("the header {name} has a control character")),
            }
        })?;
        let too_many = |_| ToolError::invalid_argument("$", "has too many keys to send as headers");
        headers.try_insert(name, value).map_err(too_many)?;
    }
    Ok(())
}

/// Adds `cookies` to any `Cookie` header that is written out.
pub fn add_cookies(headers: &mut HeaderMap, cookies: &[Pair]) {
    if cookies.is_empty() {
        return;
    }
    let cookies = parameters::encoded(cookies, NOT_IN_COOKIE, "; ");
    let written = headers.get(COOKIE).map(HeaderValue::as_bytes);
    let all: Vec<_> = written.into_iter().chain([cookies.as_bytes()]).collect();
    let value = HeaderValue::from_bytes(&all.join(&b"; "[..]));
    headers.insert(COOKIE, value.expect("control characters are encoded"));
}

/// The value of `Authorization` for Basic authentication.
pub fn basic(user: &str, password: &str) -> HeaderValue {
    let encoded = BASE64_STANDARD.encode(format!("{user}:{password}"));
    let mut value = HeaderValue::try_from(format!("Basic {encoded}")).expect("base64 is ASCII");
    value.set_sensitive(true);
    value
}

fn has_control(text: &str) -> bool {
    text.contains(char::is_control)
}

fn text(given: &Given<'_>) -> Option<String> {
    let value = &*given.value;
    let (items, separator) = match (&given.written.style, value) {
        (_, Value::Null) => return None,
        (Style::Json, _) => return Some(value.to_string()),
        (Style::Delimited(separator), _) => (flattened(value), *separator),
        (_, Value::Object(_)) => (
            keyed(value)
                .map(|(key, it)| format!("{key}={it}"))
                .collect(),
            ',',
        ),
        _ => (flattened(value), ','),
    };
    (!items.is_empty()).then(|| items.join(&separator.to_string()))
}
