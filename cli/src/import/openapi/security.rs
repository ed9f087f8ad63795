//! Security schemes, as optional variables and the keys of a service that send them.

use indexmap::{IndexMap, IndexSet};
use reqwest::header::HeaderName;
use serde_json::{Map, Value, json};
use toolspec_codegen::model::naming::snake;

use super::document::{Document, Node};
use super::operation::Operation;
use super::request::{Declared, Location};
use super::variables::Variables;
use super::{prose, template};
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
    /// A bearer token, or one that is fetched from this URL with client credentials.
    ClientCredentials(&'a str),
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
        names.iter().any(|it| matches!(self.schemes[*it].kind, Kind::Key(location, name) if parameter.is(location, name)))
    }

    /// The keys of a service that sends these schemes.
    pub fn service_keys(&self, names: &[&str], variables: &mut Variables) -> Map<String, Value> {
        let mut keys = Value::Object(Map::new());
        // A variable for the whole header can hold any other token too, so that scheme takes their place.
        let mut has_authorization = names
            .iter()
            .any(|it| self.schemes[*it].is_whole_authorization());
        for &name in names {
            let scheme = &self.schemes[name];
            match scheme.kind {
                Kind::Key(location, key) => {
                    let sentence = match scheme.is_whole_authorization() {
                        true => "The whole value of the `Authorization` header, with any word such as `Bearer`.".to_owned(),
                        false => format!("Sent in the {} as `{key}`.", location.name()),
                    };
                    let description = prose::with_sentence(scheme.summary(), &sentence);
                    let key = if scheme.is_whole_authorization() {
                        AUTHORIZATION
                    } else {
                        key
                    };
                    keys[location.section()][key] = variables
                        .secret(name, &self.variable_of(name), &description)
                        .into();
                }
                Kind::Basic => {
                    let user = variables.optional(
                        "basic user",
                        "user",
                        "The user, for Basic authentication.",
                    );
                    let password =
                        variables.secret("basic password", "password", "That user's password.");
                    keys["basic"] = json!({ "user": user, "password": password });
                }
                Kind::ClientCredentials(url) if keys.get("oauth").is_none() => {
                    keys["oauth"] = scheme.oauth(url, variables)
                }
                Kind::ClientCredentials(_) | Kind::Token(_) => {}
            }
            if let Some(word) = scheme.word().filter(|_| !has_authorization) {
                let description =
                    format!("An access token, sent as `Authorization: {word} TOKEN`.");
                let token = variables.secret(&format!("token {word}"), "token", &description);
                keys["headers"][AUTHORIZATION] =
                    format!("{} {token}", template::literal(word)).into();
                has_authorization = true;
            }
        }
        keys.as_object_mut().map(std::mem::take).unwrap_or_default()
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
                (it @ (Location::Header | Location::Cookie), name) if is_token(&name) => {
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
                flow.text("tokenUrl")
                    .map_or(Kind::Token("Bearer"), Kind::ClientCredentials)
            }
            _ => return None,
        };
        Some(Self::new(kind, node))
    }

    fn is_whole_authorization(&self) -> bool {
        matches!(self.kind, Kind::Key(Location::Header, name) if name.eq_ignore_ascii_case(AUTHORIZATION))
    }

    /// The word before its token in `Authorization`.
    fn word(&self) -> Option<&'a str> {
        match self.kind {
            Kind::Token(word) => Some(word),
            Kind::ClientCredentials(_) => Some("Bearer"),
            Kind::Key(..) | Kind::Basic => None,
        }
    }

    /// The first line of its description.
    fn summary(&self) -> Option<&'a str> {
        self.description?.lines().next().map(str::trim_end)
    }

    fn oauth(&self, url: &str, variables: &mut Variables) -> Value {
        let mut oauth = json!({
            "tokenUrl": variables.url(&format!("token url {url}"), "token_url", "Where OAuth tokens are fetched.", Some(url)),
            "clientId": variables.optional(&format!("client id {url}"), "client_id", "An OAuth client's id, to fetch tokens with."),
            "clientSecret": variables.secret(&format!("client secret {url}"), "client_secret", "That client's secret."),
        });
        if !self.scopes.is_empty() {
            oauth["scopes"] = self.scopes.iter().copied().collect();
        }
        oauth
    }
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
