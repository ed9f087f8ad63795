//! A service, and what its templates come to with the server's variables.

use std::borrow::Cow;
use std::sync::Arc;

use reqwest::Url;
use reqwest::header::{AUTHORIZATION, HeaderMap};
use serde_json::Map;
use toolspec_core::binding;
use toolspec_core::template::{Placeholder, Scope, Template};

use super::headers;
use super::parameters::{self, Pair};
use super::token::{Credentials, Tokens};
use crate::server::env::{EnvError, EnvValues};

/// An entry of the specs' `services`.
pub struct Service {
    pub(super) spec: binding::Service,
    pub(super) tokens: Tokens,
}

/// What every request to a service starts from.
pub struct Resolved<'a> {
    pub(super) service: &'a Service,
    /// Its query is in `query`.
    pub(super) url: Url,
    pub(super) headers: HeaderMap,
    pub(super) query: Vec<Pair>,
    pub(super) cookies: Vec<Pair>,
    pub(super) oauth: Option<Credentials>,
}

impl Service {
    pub fn new(spec: binding::Service) -> Arc<Self> {
        let tokens = Tokens::default();
        Arc::new(Self { spec, tokens })
    }

    pub fn name(&self) -> &str {
        &self.spec.name
    }

    pub fn has_url(&self, env: &EnvValues) -> bool {
        variables(&self.spec.url).all(|name| env.values().contains_key(name))
    }

    pub fn resolve(&self, env: &EnvValues) -> Result<Resolved<'_>, EnvError> {
        let (spec, arguments) = (&self.spec, Map::new());
        let scope = Scope {
            arguments: &arguments,
            named: &[],
            env: env.values(),
        };
        // Only a caller's key can be refused, and a service has none.
        let text = |template| Template::text(template, &scope).ok().flatten();
        let pairs = |written, inherited| {
            parameters::pairs(written, &scope, inherited, |_| false).unwrap_or_default()
        };

        let mut url = self.url(&spec.url, text(&spec.url), None)?;
        let query = url
            .query_pairs()
            .map(|(name, value)| Pair::new(&name, value));
        let query = pairs(&spec.query, query.collect());
        url.set_query(None);

        let mut headers = HeaderMap::new();
        if let Some(basic) = &spec.basic
            && let credentials @ ([Some(_), _] | [_, Some(_)]) =
                [&basic.user, &basic.password].map(text)
        {
            let [user, password] = credentials.map(Option::unwrap_or_default);
            headers.insert(AUTHORIZATION, headers::basic(&user, &password));
        }
        headers::set(&mut headers, &spec.headers, &[], &scope).map_err(|_| {
            let templates = spec.headers.iter().map(|header| &header.value);
            self.unusable("headers with no control character", templates)
        })?;

        let mut oauth = None;
        if let Some(it) = &spec.oauth
            && let (Some(id), Some(secret)) = (text(&it.client_id), text(&it.client_secret))
        {
            oauth = Some(Credentials {
                url: self.url(&it.token_url, text(&it.token_url), Some(&url))?,
                id: id.into_owned(),
                secret: secret.into_owned(),
                scope: it.scopes.join(" "),
            });
        }
        Ok(Resolved {
            service: self,
            url,
            headers,
            query,
            cookies: pairs(&spec.cookies, Vec::new()),
            oauth,
        })
    }

    fn url(
        &self,
        template: &Template,
        text: Option<Cow<'_, str>>,
        base: Option<&Url>,
    ) -> Result<Url, EnvError> {
        let url = text.and_then(|text| Url::options().base_url(base).parse(&text).ok());
        let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
        let need = "a URL that starts with http:// or https://";
        let mut url = url.ok_or_else(|| self.unusable(need, [template]))?;
        // In `{env.HOST}/api`, people set the variable with a slash at its end as often as without.
        if matches!(template, Template::Text(_)) && url.path().contains("//") {
            url.set_path(&url.path().replace("//", "/"));
        }
        Ok(url)
    }

    /// It names the variables in `templates` and not their values, which may be secret.
    fn unusable<'t>(
        &self,
        need: &str,
        templates: impl IntoIterator<Item = &'t Template>,
    ) -> EnvError {
        let variables = templates.into_iter().flat_map(variables);
        let variables = variables.collect::<Vec<_>>().join(", ");
        EnvError(format!(
            "the service `{}` needs {need}: check {variables}",
            self.name()
        ))
    }
}

fn variables(template: &Template) -> impl Iterator<Item = &str> {
    (template.placeholders().into_iter()).filter_map(|placeholder| match placeholder {
        Placeholder::Env(name) => Some(name.as_str()),
        _ => None,
    })
}
