//! Changes to bindings, services and variables. Callers see none of them, so none breaks.
//!
//! A message names the parts that changed and not their values, which may hold a credential.

use std::collections::HashMap;

use toolspec_codegen::emit::upstream_outline;
use toolspec_codegen::model::{Model, Tool, Variable};
use toolspec_core::binding::{Binding, Command, Http, Response, Service, Upstream};

use super::change::{Change, Code, changed, difference, quoted};

/// Every such change, those of private tools included.
pub fn compare(models: [&Model; 2]) -> Vec<Change> {
    let variables = paired(models.map(|it| it.env.iter().map(|it| (&*it.name, it)).collect()));
    let services = models.map(|it| it.services.iter().map(|it| (&*it.value.name, &it.value)));
    let services = paired(services.map(Iterator::collect));
    let tools = paired(models.map(|it| it.tools.iter().map(|it| (&*it.name, it)).collect()));

    let variables = variables
        .into_iter()
        .flat_map(|(name, it)| variable(name, it));
    let variables = variables.map(|it| Change::new("", Code::VariableChanged, it));
    let services = services
        .into_iter()
        .filter_map(|(name, it)| service(name, it));
    let services = services.map(|it| Change::new("", Code::BindingChanged, it));
    let tools = tools.into_iter().flat_map(|(name, it)| {
        let privacy = privacy(it).map(|it| Change::new(name, Code::SettingChanged, it.to_owned()));
        let binding = binding(it).into_iter();
        (privacy.into_iter()).chain(binding.map(|it| Change::new(name, Code::BindingChanged, it)))
    });
    variables.chain(services).chain(tools).collect()
}

/// Each name with what the two versions have under it: the old names in order, then the new.
fn paired<'a, T>([old, new]: [Vec<(&'a str, &'a T)>; 2]) -> Vec<(&'a str, [Option<&'a T>; 2])> {
    let mut unpaired: HashMap<_, _> = new.iter().copied().collect();
    let pair = |(name, it)| (name, [Some(it), unpaired.remove(name)]);
    let mut pairs: Vec<_> = old.into_iter().map(pair).collect();
    let added = new.into_iter().filter(|it| unpaired.contains_key(it.0));
    pairs.extend(added.map(|(name, it)| (name, [None, Some(it)])));
    pairs
}

fn variable(name: &str, versions: [Option<&Variable>; 2]) -> Vec<String> {
    let is_required = |it: &Variable| !it.optional && it.default.is_none();
    let [old, new] = match versions {
        [Some(old), Some(new)] => [old, new],
        [None, Some(new)] if is_required(new) => {
            return vec![format!(
                "variable {name} was added, and must be set before the server starts"
            )];
        }
        [old, new] => {
            return vec![changed(
                "variable",
                old.and(Some(name)),
                new.and(Some(name)),
            )];
        }
    };
    let subject = |key| format!("{key} of {name}");
    let default = match old.secret || new.secret {
        true => (old.default != new.default).then(|| format!("{} changed", subject("default"))),
        false => difference(
            &subject("default"),
            [old, new].map(|it| it.default.as_ref().map(quoted)),
        ),
    };
    let messages = [
        (is_required(new) && !is_required(old))
            .then(|| format!("variable {name} must now be set before the server starts")),
        default,
        difference(&subject("optional"), [old, new].map(|it| Some(it.optional))),
        difference(&subject("secret"), [old, new].map(|it| Some(it.secret))),
    ];
    messages.into_iter().flatten().collect()
}

fn service(name: &str, versions: [Option<&Service>; 2]) -> Option<String> {
    let [Some(old), Some(new)] = versions else {
        return difference("service", versions.map(|it| it.map(|_| quoted(name))));
    };
    let Service {
        name: _,
        url,
        headers,
        query,
        cookies,
        basic,
        oauth,
    } = old;
    let parts = names([
        ("url", *url != new.url),
        ("headers", *headers != new.headers),
        ("query", *query != new.query),
        ("cookies", *cookies != new.cookies),
        ("basic", *basic != new.basic),
        ("oauth", *oauth != new.oauth),
    ]);
    (!parts.is_empty())
        .then(|| format!("in service {}, {} changed", quoted(name), parts.join(", ")))
}

/// A tool that is made private is also reported as removed, which is what callers see.
fn privacy(versions: [Option<&Tool>; 2]) -> Option<&'static str> {
    match versions.map(|it| it.map(|it| it.private)) {
        [Some(false), Some(true)] => Some("is now private"),
        [Some(true), Some(false)] => Some("is no longer private"),
        [Some(true), None] => Some("private tool was removed"),
        [None, Some(true)] => Some("private tool was added"),
        _ => None,
    }
}

fn binding(versions: [Option<&Tool>; 2]) -> Vec<String> {
    let [Some(old), Some(new)] = versions else {
        return Vec::new();
    };
    let bindings = [old, new].map(|it| it.binding.as_ref().map(|it| &it.value));
    let outlines = bindings.map(|it| it.map(|it| format!("`{}`", upstream_outline(&it.upstream))));
    match (bindings, outlines) {
        ([Some(old), Some(new)], outlines) => {
            let parts = changed_parts(old, new, outlines[0] == outlines[1]);
            let parts = (!parts.is_empty())
                .then(|| format!("in the binding, {} changed", parts.join(", ")));
            difference("binding", outlines)
                .into_iter()
                .chain(parts)
                .collect()
        }
        (_, [Some(old), _]) => vec![format!("binding {old} was removed, so it needs a handler")],
        (_, [_, Some(new)]) => vec![format!("binding {new} takes the place of its handler")],
        (_, [None, None]) => Vec::new(),
    }
}

/// The keys whose meaning changed, apart from what the outlines show.
fn changed_parts(old: &Binding, new: &Binding, has_same_outline: bool) -> Vec<&'static str> {
    let mut parts = match (&old.upstream, &new.upstream) {
        (Upstream::Http(old), Upstream::Http(new)) => {
            let Http {
                service,
                method: _,
                path: _,
                query,
                headers,
                cookies,
                body,
            } = old;
            names([
                ("service", *service != new.service),
                ("query", *query != new.query),
                ("headers", *headers != new.headers),
                ("cookies", *cookies != new.cookies),
                ("body", *body != new.body),
            ])
        }
        (Upstream::Command(old), Upstream::Command(new)) => {
            let Command {
                program,
                groups,
                stdin,
                env,
                dir,
                success,
            } = old;
            names([
                (
                    "run",
                    has_same_outline && (program, groups) != (&new.program, &new.groups),
                ),
                ("stdin", *stdin != new.stdin),
                ("env", *env != new.env),
                ("dir", *dir != new.dir),
                ("success", *success != new.success),
            ])
        }
        _ => Vec::new(),
    };
    let (
        Response {
            parse,
            result,
            failure,
            errors,
            keep,
        },
        new,
    ) = (&old.response, &new.response);
    let mappings = [errors, &new.errors].map(|it| it.iter().map(|it| (&it.trigger, &it.code)));
    parts.extend(names([
        ("parse", *parse != new.parse),
        ("result", *result != new.result),
        ("failure", *failure != new.failure),
        ("errors", mappings[0].clone().ne(mappings[1].clone())),
        ("keep", *keep != new.keep),
    ]));
    parts
}

fn names<const N: usize>(parts: [(&'static str, bool); N]) -> Vec<&'static str> {
    parts.into_iter().filter(|it| it.1).map(|it| it.0).collect()
}
