//! Security schemes, as optional variables and the keys of a service that send them.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use reqwest::Url;
use reqwest::header::HeaderName;
use serde_json::{Map, Value, json};
use toolspec_codegen::model::naming::snake;

use super::document::{Document, Node};
use super::operation::Operation;
use super::prose;
use super::request::{Declared, Location, can_be_sent};
use super::variables::Variables;
use crate::import::warnings::Warnings;
use crate::json_schema::list;

const AUTHORIZATION: &str = "Authorization";

/// The document's security schemes.
pub struct Security<'a> {
    schemes: IndexMap<&'a str, Scheme<'a>>,
    /// The schemes of an operation that names none.
    usual: Vec<&'a str>,
}

struct Scheme<'a> {
    kind: Kind<'a>,
    description: Option<&'a str>,
    /// The scopes that the imported operations ask for.
    scopes: IndexSet<&'a str>,
}

enum Kind<'a> {
    /// A value that is sent as it is.
    Key(Location, &'a str),
    /// A token after this word, in `Authorization`.
    Token(&'a str),
    Basic,
    /// A bearer token, or one that is fetched with this flow's client credentials.
    ClientCredentials(Node<'a>),
}

impl<'a> Security<'a> {
    /// `parameters` are those of the operations. A document with no schemes may have `Authorization` among them.
    pub fn read(
        document: &'a Document,
        operations: &[Operation<'a>],
        parameters: &[Vec<Declared<'a>>],
        warnings: &mut Warnings,
    ) -> Self {
        let root = document.root();
        let declared = root
            .get("components")
            .get("securitySchemes")
            .or(|| root.get("securityDefinitions"));
        let mut schemes = IndexMap::new();
        for (name, written) in declared.all_entries() {
            match document
                .follow(written.clone())
                .ok()
                .as_ref()
                .and_then(Scheme::read)
            {
                Some(scheme) => drop(schemes.insert(name, scheme)),
                None => warnings.add(
                    written.place(),
                    "ignored a security scheme that a binding cannot send",
                ),
            }
        }
        let header = parameters
            .iter()
            .flatten()
            .find(|it| it.is(Location::Header, AUTHORIZATION));
        if let Some(header) = header.filter(|_| schemes.is_empty()) {
            schemes.insert(
                AUTHORIZATION,
                Scheme::new(Kind::Key(Location::Header, AUTHORIZATION), &header.node),
            );
        }
        for holder in operations.iter().map(|it| &it.node).chain([&root]) {
            for (name, scopes) in requirements(holder) {
                let scopes = list(scopes).iter().filter_map(Value::as_str);
                schemes
                    .get_mut(name)
                    .into_iter()
                    .for_each(|it| it.scopes.extend(scopes.clone()));
            }
        }
        let mut usual: Vec<&str> = requirements(&root).map(|(name, _)| name).collect();
        // Authors forget to name the only scheme, or to name any.
        let paths = root.get("paths");
        let is_named = paths.entries().any(|(_, item)| {
            item.entries()
                .any(|(_, it)| requirements(&it).next().is_some())
        });
        if usual.is_empty() && (schemes.len() == 1 || !is_named) {
            usual.extend(schemes.keys());
        }
        Self { schemes, usual }
    }

    /// The names of the schemes that an operation takes, in the document's order. Each is sent
    /// if its variables are set, which serves both "one of these" and "all of these".
    pub fn of(&self, operation: &Operation<'a>) -> Vec<&'a str> {
        let names: Vec<&str> = match operation.node.value["security"].is_array() {
            true => requirements(&operation.node)
                .map(|(name, _)| name)
                .collect(),
            false => self.usual.clone(),
        };
        self.schemes
            .keys()
            .copied()
            .filter(|it| names.contains(it))
            .collect()
    }

    /// Whether one of these schemes sends the parameter.
    pub fn sends(&self, names: &[&str], parameter: &Declared) -> bool {
        let mut keys = names.iter().filter_map(|it| self.schemes[*it].key());
        keys.any(|(location, name)| parameter.is(location, name))
    }

    /// The keys of a service that sends these schemes. `server` is the one that the document names.
    pub fn service_keys(
        &self,
        names: &[&str],
        server: &str,
        variables: &mut Variables,
    ) -> Map<String, Value> {
        let mut keys = Map::new();
        let mut filled = HashSet::new();
        let mut fill =
            |location: Location, key: &str| filled.insert((location, key.to_ascii_lowercase()));
        let schemes = || names.iter().map(|it| (*it, &self.schemes[*it]));
        // Keys come first: one that is the whole `Authorization` header can hold any other token too.
        for (name, scheme) in schemes() {
            if let Some((location, key)) = scheme.key().filter(|it| fill(it.0, it.1)) {
                let variable = variables.secret(
                    name,
                    &self.variable_of(name),
                    &scheme.describe_key(location, key),
                );
                keys.entry(location.section()).or_insert(json!({}))[key] = variable.into();
            }
        }
        for (_, scheme) in schemes() {
            if let Some(word) = scheme
                .word()
                .filter(|_| fill(Location::Header, AUTHORIZATION))
            {
                let description =
                    format!("An access token, sent as `{AUTHORIZATION}: {word} TOKEN`.");
                let token = variables.secret(&format!("token {word}"), "token", &description);
                keys.entry("headers").or_insert(json!({}))[AUTHORIZATION] =
                    format!("{word} {token}").into();
            }
            match &scheme.kind {
                Kind::Basic => drop(keys.insert("basic".to_owned(), basic(variables))),
                Kind::ClientCredentials(flow) => {
                    keys.entry("oauth")
                        .or_insert_with(|| oauth(flow, &scheme.scopes, server, variables));
                }
                Kind::Key(..) | Kind::Token(_) => {}
            }
        }
        keys
    }

    /// The variable of a key is `token` if the document has no other, and else is named after it.
    fn variable_of(&self, name: &str) -> String {
        let tokens = self
            .schemes
            .values()
            .filter(|it| !matches!(it.kind, Kind::Basic));
        match (tokens.count(), snake(name)) {
            (1, _) => "token".to_owned(),
            (_, name) if name == "token" && self.schemes.values().any(|it| it.word().is_some()) => {
                "token_key".to_owned()
            }
            (_, name) => name,
        }
    }
}

impl<'a> Scheme<'a> {
    fn new(kind: Kind<'a>, node: &Node<'a>) -> Self {
        Self {
            kind,
            description: node.text("description"),
            scopes: IndexSet::new(),
        }
    }

    fn read(node: &Node<'a>) -> Option<Self> {
        let is_token = |it: &&str| HeaderName::try_from(*it).is_ok();
        let kind = match &*node.text("type")?.to_ascii_lowercase() {
            "apikey" => match (Location::named(node.text("in")?)?, node.text("name")?) {
                (Location::Query, name) => Kind::Key(Location::Query, name),
                (it @ (Location::Header | Location::Cookie), name) if can_be_sent(it, name) => {
                    Kind::Key(it, name)
                }
                _ => return None,
            },
            "basic" => Kind::Basic,
            "http" => match &*node.text("scheme")?.to_ascii_lowercase() {
                "basic" => Kind::Basic,
                "bearer" => Kind::Token("Bearer"),
                // These answer a challenge, so no fixed header serves.
                "digest" | "negotiate" | "ntlm" => return None,
                _ => Kind::Token(node.text("scheme").filter(is_token)?),
            },
            "oauth2" | "openidconnect" => {
                let flow = match node.text("flow") {
                    Some("application") => node.clone(),
                    _ => node.get("flows").get("clientCredentials"),
                };
                match flow.text("tokenUrl") {
                    Some(_) => Kind::ClientCredentials(flow),
                    None => Kind::Token("Bearer"),
                }
            }
            _ => return None,
        };
        Some(Self::new(kind, node))
    }

    /// Where it goes and under what name, if it is a key.
    fn key(&self) -> Option<(Location, &'a str)> {
        match self.kind {
            Kind::Key(location, name) => Some((location, name)),
            _ => None,
        }
    }

    /// The word before its token in `Authorization`.
    fn word(&self) -> Option<&'a str> {
        match self.kind {
            Kind::Token(word) => Some(word),
            Kind::ClientCredentials(_) => Some("Bearer"),
            Kind::Key(..) | Kind::Basic => None,
        }
    }

    /// The first line of its description, and where the key goes.
    fn describe_key(&self, location: Location, key: &str) -> String {
        let sentence = match location == Location::Header && key.eq_ignore_ascii_case(AUTHORIZATION)
        {
            true => format!("The whole `{AUTHORIZATION}` header, with any word such as `Bearer`."),
            false => format!("Sent in the {} as `{key}`.", location.name()),
        };
        let summary = self
            .description
            .and_then(|it| it.lines().next())
            .map(prose::tidy);
        prose::with_sentence(summary.as_deref(), &sentence)
    }
}

fn basic(variables: &mut Variables) -> Value {
    let user = variables.optional("basic user", "user", "The user, for Basic authentication.");
    let password = variables.secret("basic password", "password", "That user's password.");
    json!({ "user": user, "password": password })
}

/// Asks for those of `scopes` that the flow offers.
fn oauth(flow: &Node, scopes: &IndexSet<&str>, server: &str, variables: &mut Variables) -> Value {
    let url = flow.text("tokenUrl").unwrap_or_default();
    // On the API's own host the URL is made relative, so that it moves with the API.
    let origin = Url::parse(server).map(|it| it.origin().ascii_serialization());
    let relative = origin.ok().and_then(|it| url.strip_prefix(&it));
    let default = relative
        .filter(|it| it.starts_with('/') && !it.starts_with("//"))
        .unwrap_or(url);
    let purpose = |part: &str| format!("{part} {url}");
    let token_url = variables.url(
        &purpose("url"),
        "token_url",
        "Where to fetch OAuth tokens.",
        Some(default),
    );
    let id = variables.optional(
        &purpose("id"),
        "client_id",
        "The OAuth client that fetches them.",
    );
    let secret = variables.secret(&purpose("secret"), "client_secret", "That client's secret.");
    let mut oauth = json!({ "tokenUrl": token_url, "clientId": id, "clientSecret": secret });
    let offered = scopes
        .iter()
        .copied()
        .filter(|it| flow.value["scopes"].get(it).is_some());
    if let offered @ [_, ..] = &Vec::from_iter(offered)[..] {
        oauth["scopes"] = offered.into();
    }
    oauth
}

/// Each scheme in the `security` of a document or an operation, with its scopes.
fn requirements<'a>(holder: &Node<'a>) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
    let alternatives = list(&holder.value["security"])
        .iter()
        .filter_map(Value::as_object);
    alternatives
        .flatten()
        .map(|(name, scopes)| (name.as_str(), scopes))
}
