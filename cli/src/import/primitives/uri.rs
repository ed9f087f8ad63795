//! Rewrites a listed URI or RFC 6570 template in the forms that a spec has.

use anyhow::{Result, anyhow};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use toolspec_core::uri_template::UriTemplate;

/// What a URI cannot hold as it is. Characters beyond ASCII are always encoded.
const ENCODED: &AsciiSet = &CONTROLS.add(b' ').add(b'{').add(b'}');

/// A brace is a variable's only in a template.
pub fn read(listed: &str, is_template: bool) -> Result<UriTemplate> {
    let (mut uri, mut rest) = (String::new(), listed);
    while is_template
        && let Some((text, after)) = rest.split_once('{')
        && let Some((expression, after)) = after.split_once('}')
    {
        uri.extend(utf8_percent_encode(text, ENCODED));
        push_expression(&mut uri, expression);
        rest = after;
    }
    uri.extend(utf8_percent_encode(rest, ENCODED));
    uri.parse().map_err(|error| anyhow!("{error}"))
}

/// What has no form in a spec is left as it is, for the parser to refuse.
fn push_expression(uri: &mut String, expression: &str) {
    let is_after_query = uri.ends_with('}') && uri.contains("{?");
    let rewritten = match expression.split_at_checked(1) {
        Some(("&", names)) if is_after_query => {
            uri.pop();
            format!(",{names}}}")
        }
        Some((separator @ ("/" | "."), names)) => {
            let variables = names.split(',');
            String::from_iter(variables.map(|it| format!("{separator}{}", variable(it))))
        }
        _ => variable(expression),
    };
    uri.push_str(&rewritten);
}

/// Servers write `{path*}` for a path with slashes.
fn variable(name: &str) -> String {
    match name.strip_suffix('*') {
        Some(path) => format!("{{+{}}}", path.trim_start_matches('+')),
        None => format!("{{{name}}}"),
    }
}
