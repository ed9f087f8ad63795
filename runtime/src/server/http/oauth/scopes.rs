//! The scopes that clients are told to ask the issuer for.

use crate::server::Server;

#[derive(Clone, Debug, Default)]
pub struct Scopes {
    /// What the issuer wants before each scope that the spec names.
    pub prefix: String,
    /// What to ask for at first, as the issuer spells it, if the operator has chosen.
    pub initial: Option<Vec<String>>,
}

impl Scopes {
    /// Fails on what RFC 6749, section 3.3, does not allow in a scope.
    pub fn check(&self) -> Result<(), String> {
        let is_allowed = |byte: u8| byte.is_ascii_graphic() && !b"\"\\".contains(&byte);
        let mut texts = self.initial.iter().flatten().chain([&self.prefix]);
        match texts.find(|text| !text.bytes().all(is_allowed)) {
            Some(text) => Err(format!(
                "{text:?} cannot be in a scope, which is ASCII with no spaces, quotes or backslashes"
            )),
            None => Ok(()),
        }
    }

    /// For the metadata. A client asks for all of these when a challenge names none.
    pub(in crate::server) fn supported(&self, server: &Server) -> Vec<String> {
        (self.initial.clone()).unwrap_or_else(|| self.prefixed(&server.scopes()))
    }

    /// For a request with no valid token, whose headers may have its `method` and the `name` of
    /// what it asks for.
    pub(in crate::server) fn to_sign_in(
        &self,
        server: &Server,
        method: Option<&str>,
        name: Option<&str>,
    ) -> Vec<String> {
        let tool = name.and_then(|name| match method {
            Some("prompts/get") => Some(&server.find_prompt(name).ok()?.tool),
            Some("resources/read") => Some(&server.0.resources.find(name).ok()?.0.tool),
            _ => server.0.catalog.get(name),
        });
        let needed = self.prefixed(tool.map_or(&[], |tool| &tool.0.scopes));
        match &self.initial {
            Some(initial) => {
                let further = needed.iter().filter(|scope| !initial.contains(scope));
                initial.iter().chain(further).cloned().collect()
            }
            None if needed.is_empty() => self.prefixed(least(server)),
            None => needed,
        }
    }

    pub fn prefixed(&self, scopes: &[&str]) -> Vec<String> {
        let prefixed = |scope| format!("{}{scope}", self.prefix);
        scopes.iter().map(prefixed).collect()
    }
}

/// The scopes of the tool that needs the fewest. A read-only tool that has some comes first, since
/// a client that is told of none asks for all.
fn least(server: &Server) -> &[&'static str] {
    let least = server.callables().min_by_key(|tool| {
        let count = tool.0.scopes.len();
        (!tool.is_read_only() || count == 0, count)
    });
    least.map_or(&[], |tool| &tool.0.scopes)
}
