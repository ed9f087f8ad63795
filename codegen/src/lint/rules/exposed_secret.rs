use std::collections::HashSet;

use toolspec_core::binding::{Parameter, Service, Upstream};
use toolspec_core::template::{Placeholder, Template};

use crate::lint::{Check, Finding, Lint, Subject};
use crate::model::Variable;
use crate::naming;
use crate::source::Span;
use crate::wording::quoted;

pub const LINT: Lint = Lint {
    code: "exposed-secret",
    summary: "A credential is written in the spec, is not marked `secret`, or is on a command line.",
    reason: "\
Specs and generated Rust are committed, so a credential belongs in a variable, with no `default`.
Only a variable with `secret: true` is masked in results, errors and logs. Every user of a machine
can read the arguments of its programs, so a command takes a secret in `env` or `stdin`.

A name counts as a credential's when it is `Authorization`, or ends in a word such as `token`,
`secret`, `password` or `api_key`.",
    bad: "\
services:
  tickets:
    url: https://tickets.example.com
    headers: { Authorization: Bearer 5f2b9c0e }
tools:
  list_tickets:
    description: List tickets.
    http: GET /tickets
",
    good: "\
env:
  TICKETS_TOKEN: { description: An access token., secret: true }
services:
  tickets:
    url: https://tickets.example.com
    headers: { Authorization: \"Bearer {env.TICKETS_TOKEN}\" }
tools:
  list_tickets:
    description: List tickets.
    http: GET /tickets
",
    check: Check::Project(check),
};

const ENDINGS: [&str; 9] = [
    "_authorization",
    "_token",
    "_secret",
    "_password",
    "_apikey",
    "_api_key",
    "_access_key",
    "_private_key",
    "_secret_key",
];

fn check(&Subject { model, .. }: &Subject) -> Vec<Finding> {
    let names = |pick: fn(&&Variable) -> bool| model.env.iter().filter(pick).map(|it| &*it.name);
    let mut search = Search {
        secrets: names(|it| it.secret).collect(),
        reported: names(|it| is_credential(&it.name)).collect(),
        findings: model.env.iter().filter_map(variable).collect(),
    };
    for service in &model.services {
        search.service(&service.value, service.span);
    }
    for binding in model.bindings() {
        search.upstream(&binding.value.upstream, binding.span);
    }
    search.findings
}

fn is_credential(name: &str) -> bool {
    let name = format!("_{}", naming::snake(name));
    ENDINGS.iter().any(|it| name.ends_with(it))
}

fn variable(variable: &Variable) -> Option<Finding> {
    let name = quoted(&variable.name);
    let (message, help) = match variable.secret {
        true if variable.default.as_ref().is_some_and(|it| !it.is_empty()) => (
            format!("the secret {name} has its value in the spec"),
            "remove the `default`, and set the variable where the server starts",
        ),
        false if is_credential(&variable.name) => (
            format!("{name} looks like a credential, and is not masked"),
            "add `secret: true`",
        ),
        _ => return None,
    };
    Some(Finding::new(variable.span, message, help))
}

struct Search<'a> {
    secrets: HashSet<&'a str>,
    /// The variables that get a finding of their own unless they are secret.
    reported: HashSet<&'a str>,
    findings: Vec<Finding>,
}

impl Search<'_> {
    fn service(&mut self, service: &Service, span: Span) {
        self.parameters([&service.headers, &service.query, &service.cookies], span);
        // Some APIs take a token as the user, and a fixed word as the password.
        if let Some(basic) = service
            .basic
            .as_ref()
            .filter(|it| self.secret_in(&it.user).is_none())
        {
            self.credential("password", &basic.password, span);
        }
        if let Some(oauth) = &service.oauth {
            self.credential("clientSecret", &oauth.client_secret, span);
        }
    }

    fn upstream(&mut self, upstream: &Upstream, span: Span) {
        let command = match upstream {
            Upstream::Http(it) => {
                return self.parameters([&it.headers, &it.query, &it.cookies], span);
            }
            Upstream::Command(command) => command,
        };
        for (name, value) in command.env.iter().filter(|it| is_credential(&it.0)) {
            self.credential(name, value, span);
        }
        let mut arguments = command.groups.iter().flat_map(|it| &it.arguments);
        if let Some(name) = arguments.find_map(|it| self.secret_in(&it.value)) {
            let message = format!("the secret {} is on a command line", quoted(name));
            let help = "give it to the program in `env` or `stdin`";
            self.findings.push(Finding::new(span, message, help));
        }
    }

    fn parameters(&mut self, lists: [&Vec<Parameter>; 3], span: Span) {
        for Parameter { name, value, .. } in lists.into_iter().flatten() {
            if let Some(name) = name.as_ref().filter(|it| is_credential(it)) {
                self.credential(name, value, span);
            }
        }
    }

    /// Checks the value of something called `name`, which holds a credential.
    fn credential(&mut self, name: &str, value: &Template, span: Span) {
        let placeholders = value.placeholders();
        // An argument is the caller's own, such as a page's token.
        let is_covered = |placeholder: &&Placeholder| match placeholder {
            Placeholder::Env(it) => self.secrets.contains(&**it) || self.reported.contains(&**it),
            Placeholder::Argument(_) | Placeholder::Rest => true,
        };
        let name = quoted(name);
        let (message, help) = match (value, placeholders.last()) {
            (Template::Literal(it), _) if it.is_null() || it == "" => return,
            _ if placeholders.iter().any(is_covered) => return,
            (_, Some(variable)) => (
                format!("{name} is a credential, and `{variable}` is not masked"),
                "give the variable `secret: true`",
            ),
            (_, None) => (
                format!("{name} is a credential, and has its value in the spec"),
                "declare a variable with `secret: true`, and write `{env.NAME}` here",
            ),
        };
        self.findings.push(Finding::new(span, message, help));
    }

    fn secret_in<'t>(&self, template: &'t Template) -> Option<&'t str> {
        template.placeholders().into_iter().find_map(|it| match it {
            Placeholder::Env(name) if self.secrets.contains(&**name) => Some(&**name),
            _ => None,
        })
    }
}
