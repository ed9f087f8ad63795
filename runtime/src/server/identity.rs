//! Who is calling.

use std::sync::Arc;

use serde_json::{Map, Value};

/// An authenticated caller. Calls over stdio have none.
///
/// A caller that has an identity must hold every scope that the tool's spec names. A host that does
/// its own authentication puts one in the request's extensions.
#[derive(Clone, Debug, PartialEq)]
pub struct Identity(Arc<Inner>);

#[derive(Clone, Debug, PartialEq)]
struct Inner {
    subject: String,
    scopes: Vec<String>,
    claims: Map<String, Value>,
}

impl Identity {
    /// A caller with no scopes and no claims.
    pub fn new(subject: impl Into<String>) -> Self {
        Self(Arc::new(Inner {
            subject: subject.into(),
            scopes: Vec::new(),
            claims: Map::new(),
        }))
    }

    /// The same caller, holding these scopes.
    #[must_use]
    pub fn with_scopes(mut self, scopes: impl IntoIterator<Item: Into<String>>) -> Self {
        Arc::make_mut(&mut self.0).scopes = scopes.into_iter().map(Into::into).collect();
        self
    }

    /// The same caller, with the claims of its token.
    #[must_use]
    pub fn with_claims(mut self, claims: Map<String, Value>) -> Self {
        Arc::make_mut(&mut self.0).claims = claims;
        self
    }

    /// Who it is: a token's `sub`.
    pub fn subject(&self) -> &str {
        &self.0.subject
    }

    /// The scopes that it holds.
    pub fn scopes(&self) -> &[String] {
        &self.0.scopes
    }

    /// Whether it holds `scope`.
    pub fn has_scope(&self, scope: &str) -> bool {
        self.scopes().iter().any(|held| held == scope)
    }

    /// Every claim of its token.
    pub fn claims(&self) -> &Map<String, Value> {
        &self.0.claims
    }
}
