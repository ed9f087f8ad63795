//! The services of an import: one for each server and set of credentials that its operations have.

use std::cmp::Reverse;

use indexmap::IndexMap;
use reqwest::Url;
use serde_json::{Map, Value, json};
use toolspec_codegen::model::naming::snake;

use super::document::{Document, Node};
use super::operation::Operation;
use super::options::is_base_url;
use super::security::Security;
use super::variables::Variables;
use crate::import::names::UniqueNames;

/// The sections `env` and `services`, and the name of each operation's service.
pub struct Services {
    pub env: Map<String, Value>,
    pub declared: Map<String, Value>,
    pub of_operations: Vec<String>,
}

/// Where operations are sent, and the schemes that they take.
type Access<'a> = (String, Vec<&'a str>);

impl Services {
    /// The service that most operations use is called `name`, which is in `snake_case`.
    pub fn new<'a>(
        document: &Document,
        operations: &[Operation<'a>],
        security: &Security<'a>,
        name: &str,
        base_url: Option<&Url>,
    ) -> Self {
        let usual = document_server(&document.root());
        let server = |operation: &Operation| match base_url {
            Some(url) => without_last_slash(url.as_str()),
            None => own_server(operation, &usual).unwrap_or(usual.clone()),
        };
        let accesses: Vec<Access> = operations
            .iter()
            .map(|it| (server(it), security.of(it)))
            .collect();
        let mut uses: IndexMap<&Access, usize> = IndexMap::new();
        accesses
            .iter()
            .for_each(|it| *uses.entry(it).or_default() += 1);
        uses.sort_by_cached_key(|(server, schemes), uses| {
            (*server != usual, schemes.is_empty(), Reverse(*uses))
        });

        let (mut variables, mut unique) = (Variables::new(name), UniqueNames::default());
        // Different schemes may be sent in the same way, so services are told apart by their keys.
        let mut services: IndexMap<Value, String> = IndexMap::new();
        let mut names = IndexMap::new();
        for &access in uses.keys() {
            let (server, schemes) = access;
            let (first_server, first_schemes) = uses.keys()[0];
            let host = (server != first_server).then(|| host_name(server));
            let mut service = Map::from_iter([(
                "url".to_owned(),
                url_variable(server, host.as_deref(), &mut variables),
            )]);
            service.extend(security.service_keys(schemes, &usual, &mut variables));
            let qualifier = (schemes != first_schemes).then(|| {
                let own = schemes.iter().find(|it| !first_schemes.contains(it));
                let own = own
                    .or(schemes.first())
                    .map_or("public".to_owned(), |it| snake(it));
                own.strip_prefix(&format!("{name}_"))
                    .unwrap_or(&own)
                    .to_owned()
            });
            let words: Vec<String> = [Some(name.to_owned()), host, qualifier]
                .into_iter()
                .flatten()
                .collect();
            let name = services
                .entry(service.into())
                .or_insert_with(|| unique.claim(&words.join("_"), "_"));
            names.insert(access, name.clone());
        }
        Self {
            env: variables.declared,
            declared: services
                .into_iter()
                .map(|(service, name)| (name, service))
                .collect(),
            of_operations: accesses.iter().map(|it| names[it].clone()).collect(),
        }
    }
}

/// The variable of a server, which has a default if the document gives a whole URL.
fn url_variable(server: &str, host: Option<&str>, variables: &mut Variables) -> Value {
    let name = host.map_or("url".to_owned(), |it| format!("{it}_url"));
    let default = is_absolute(server).then_some(server);
    let description = match server {
        _ if default.is_some() || server.is_empty() => "Where the API is.".to_owned(),
        _ if server.starts_with('/') => {
            format!("Where the API is, such as https://example.com{server}")
        }
        _ => format!("Where the API is, in the form {server}"),
    };
    json!(variables.url(&format!("server {server}"), &name, &description, default))
}

/// The document's own server, or in 2.0 its host and base path. It may be relative, or empty.
fn document_server(root: &Node) -> String {
    listed_server(root).unwrap_or_else(|| {
        let path = format!(
            "/{}",
            root.text("basePath")
                .unwrap_or_default()
                .trim_start_matches('/')
        );
        let is_plain = root.texts("schemes").any(|it| it == "http")
            && !root.texts("schemes").any(|it| it == "https");
        without_last_slash(
            &match root.text("host").map(|it| it.trim_end_matches('/')) {
                Some(host) if host.contains("://") => format!("{host}{path}"),
                Some(host) => format!("{}://{host}{path}", if is_plain { "http" } else { "https" }),
                None => path,
            },
        )
    })
}

/// The server of an operation or its path, where that replaces the document's.
fn own_server(operation: &Operation, usual: &str) -> Option<String> {
    let own = listed_server(&operation.node).or_else(|| listed_server(&operation.item))?;
    match Url::parse(usual) {
        Ok(usual) if own.is_empty() || own.starts_with('/') => {
            Some(usual.origin().ascii_serialization() + &own)
        }
        _ => Some(own),
    }
}

/// The first of `servers` that is a whole URL, or else the first, with its variables' defaults.
fn listed_server(holder: &Node) -> Option<String> {
    let expanded = |server: Node| {
        let mut url = server.text("url")?.to_owned();
        for (name, variable) in server.get("variables").all_entries() {
            if let Some(default) = variable
                .scalar("default")
                .or(variable.value["default"].as_str().map(str::to_owned))
            {
                url = url.replace(&format!("{{{name}}}"), &default);
            }
        }
        url.truncate(url.find(['?', '#']).unwrap_or(url.len()));
        let scheme = if url.starts_with("//") { "https:" } else { "" };
        Some(without_last_slash(&format!("{scheme}{url}")))
    };
    holder
        .get("servers")
        .items()
        .filter_map(expanded)
        .min_by_key(|it| !is_absolute(it))
}

fn is_absolute(url: &str) -> bool {
    !url.contains('{') && Url::parse(url).is_ok_and(|it| is_base_url(&it))
}

fn without_last_slash(url: &str) -> String {
    url.trim_end_matches('/').to_owned()
}

/// `uploads`, for `https://uploads.example.com`.
fn host_name(server: &str) -> String {
    let url = Url::parse(server).ok();
    let label = url.as_ref().and_then(|it| it.domain()?.split('.').next());
    snake(label.unwrap_or("other"))
}
