//! Security schemes, as optional variables and the keys of a service that send them.

mod scheme;

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::{Map, Value, json};
use toolspec_codegen::model::naming::snake;

use self::scheme::{AUTHORIZATION, Kind, Scheme, basic, oauth};
use super::document::{Document, Node};
use super::operation::Operation;
use super::request::{Declared, Location};
use super::variables::Variables;
use crate::import::warnings::Warnings;
use crate::json_schema::list;

/// The document's security schemes.
pub struct Security<'a> {
    schemes: IndexMap<&'a str, Scheme<'a>>,
    /// The schemes of an operation that names none.
    usual: Vec<&'a str>,
}

impl<'a> Security<'a> {
    /// `parameters` are those of the operations. A document with no schemes may have
    /// `Authorization` among them.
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
        // Keys come first: one that is the whole `Authorization` header can hold any other token
        // too.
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

/// Each scheme in the `security` of a document or an operation, with its scopes.
fn requirements<'a>(holder: &Node<'a>) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
    let alternatives = list(&holder.value["security"])
        .iter()
        .filter_map(Value::as_object);
    alternatives
        .flatten()
        .map(|(name, scopes)| (name.as_str(), scopes))
}
