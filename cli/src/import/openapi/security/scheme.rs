//! One security scheme.

use indexmap::IndexSet;
use reqwest::Url;
use reqwest::header::HeaderName;
use serde_json::{Value, json};

use crate::import::openapi::document::Node;
use crate::import::openapi::prose;
use crate::import::openapi::request::{Location, can_be_sent};
use crate::import::openapi::variables::Variables;

pub const AUTHORIZATION: &str = "Authorization";

/// One way to authenticate.
pub struct Scheme<'a> {
    pub kind: Kind<'a>,
    description: Option<&'a str>,
    /// The scopes that the imported operations ask for.
    pub scopes: IndexSet<&'a str>,
}

pub enum Kind<'a> {
    /// A value that is sent as it is.
    Key(Location, &'a str),
    /// A token after this word, in `Authorization`.
    Token(&'a str),
    Basic,
    /// A bearer token, or one that is fetched with this flow's client credentials.
    ClientCredentials(Node<'a>),
}

impl<'a> Scheme<'a> {
    pub fn new(kind: Kind<'a>, node: &Node<'a>) -> Self {
        Self {
            kind,
            description: node.text("description"),
            scopes: IndexSet::new(),
        }
    }

    /// The scheme, unless it is malformed or a binding cannot send it.
    pub fn read(node: &Node<'a>) -> Option<Self> {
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
    pub fn key(&self) -> Option<(Location, &'a str)> {
        match self.kind {
            Kind::Key(location, name) => Some((location, name)),
            _ => None,
        }
    }

    /// The word before its token in `Authorization`.
    pub fn word(&self) -> Option<&'a str> {
        match self.kind {
            Kind::Token(word) => Some(word),
            Kind::ClientCredentials(_) => Some("Bearer"),
            Kind::Key(..) | Kind::Basic => None,
        }
    }

    /// The first line of its description, and where the key goes.
    pub fn describe_key(&self, location: Location, key: &str) -> String {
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

/// A service's `basic`.
pub fn basic(variables: &mut Variables) -> Value {
    let user = variables.optional("basic user", "user", "The user, for Basic authentication.");
    let password = variables.secret("basic password", "password", "That user's password.");
    json!({ "user": user, "password": password })
}

/// A service's `oauth`. It asks for those of `scopes` that the flow offers.
pub fn oauth(
    flow: &Node,
    scopes: &IndexSet<&str>,
    server: &str,
    variables: &mut Variables,
) -> Value {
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
