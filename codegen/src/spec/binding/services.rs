//! `env` and `services`.

use toolspec_core::binding::Failure;

use super::parameters::{Location, ParameterSpec};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::model::Variable;
use crate::source::Spanned;
use crate::spec::keys::{self, MAX_NAME_LENGTH};
use crate::spec::reader::{Reader, Section};
use crate::spec::template::TemplateSpec;
use crate::wording::quoted;
use crate::yaml::Entry;

/// One of `services`. A part with a mistake is left out.
#[derive(Debug)]
pub(crate) struct ServiceSpec {
    pub name: Spanned<String>,
    pub url: Option<TemplateSpec>,
    pub headers: Vec<ParameterSpec>,
    pub query: Vec<ParameterSpec>,
    pub cookies: Vec<ParameterSpec>,
    pub basic: Option<BasicSpec>,
    pub oauth: Option<OAuthSpec>,
    pub failure: Option<Failure>,
}

#[derive(Debug)]
pub(crate) struct BasicSpec {
    pub user: TemplateSpec,
    pub password: TemplateSpec,
}

#[derive(Debug)]
pub(crate) struct OAuthSpec {
    pub token_url: TemplateSpec,
    pub client_id: TemplateSpec,
    pub client_secret: TemplateSpec,
    pub scopes: Vec<String>,
}

impl Reader<'_> {
    pub(in crate::spec) fn variable(&mut self, entry: &Entry) -> Variable {
        let name = &*entry.key;
        let is_portable = (1..=MAX_NAME_LENGTH).contains(&name.len())
            && !name.starts_with(|it: char| it.is_ascii_digit())
            && name
                .bytes()
                .all(|it| it.is_ascii_alphanumeric() || it == b'_');
        if !is_portable {
            let message = format!("{} cannot be the name of a variable", quoted(name));
            let error = Diagnostic::error(codes::INVALID_NAME, entry.span, message);
            self.report(error.help(
                "a shell can set only names of ASCII letters, digits and `_` \
                 that do not start with a digit, such as `API_TOKEN`",
            ));
        }
        let section = match entry.value.text() {
            Some(_) => {
                let error = entry.value.mismatch("a variable", "a map");
                self.report(error.help("write `{ description: .., default: .. }`"));
                Section::default()
            }
            None => self.section(&entry.value, keys::VARIABLE),
        };
        Variable {
            name: name.to_owned(),
            span: entry.span,
            description: self
                .optional_text(&section, "description")
                .map(|it| it.value),
            default: self.optional_text(&section, "default").map(|it| it.value),
            optional: self.flag(&section, "optional"),
            secret: self.flag(&section, "secret"),
            is_in_template: false,
        }
    }

    pub(in crate::spec) fn service(&mut self, entry: &Entry) -> ServiceSpec {
        let section = match entry.value.text() {
            Some(url) => {
                let fix = format!("write {}", quoted(&format!("{{ url: \"{url}\" }}")));
                self.report(entry.value.mismatch("a service", "a map").help(fix));
                Section::default()
            }
            None => self.section(&entry.value, keys::SERVICE),
        };
        ServiceSpec {
            name: Spanned {
                value: entry.key.to_string(),
                span: entry.span,
            },
            url: self.required_template(&section, "url", entry),
            headers: self.parameters(&section, Location::Header),
            query: self.parameters(&section, Location::Query),
            cookies: self.parameters(&section, Location::Cookie),
            basic: section.filled("basic").and_then(|it| self.basic(it)),
            oauth: section.filled("oauth").and_then(|it| self.oauth(it)),
            failure: section.filled("failure").and_then(|it| self.failure(it)),
        }
    }

    fn basic(&mut self, entry: &Entry) -> Option<BasicSpec> {
        let section = self.section(&entry.value, keys::BASIC);
        let [user, password] =
            ["user", "password"].map(|key| self.required_template(&section, key, entry));
        Some(BasicSpec {
            user: user?,
            password: password?,
        })
    }

    fn oauth(&mut self, entry: &Entry) -> Option<OAuthSpec> {
        let section = self.section(&entry.value, keys::OAUTH);
        let [token_url, client_id, client_secret] = ["tokenUrl", "clientId", "clientSecret"]
            .map(|key| self.required_template(&section, key, entry));
        Some(OAuthSpec {
            scopes: self.scopes(&section),
            token_url: token_url?,
            client_id: client_id?,
            client_secret: client_secret?,
        })
    }

    fn required_template(
        &mut self,
        section: &Section,
        key: &str,
        owner: &Entry,
    ) -> Option<TemplateSpec> {
        let entry = self.required(section, key, owner.span)?;
        let node = Some(&entry.value).filter(|it| !it.is_null());
        let node = self.expect(entry, "text", node)?;
        Some(self.text_template(node))
    }
}
