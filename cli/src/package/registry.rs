//! `server.json`, which tells the MCP registry where a bundle is and what it needs.

use reqwest::Url;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use toolspec_codegen::model::{Model, Variable};

use super::{Identity, is_required, shown_default};
use crate::report::warn;

const SCHEMA: &str = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json";

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "For server.json")]
pub struct Options {
    /// Your namespace in the registry, such as io.github.USER
    #[arg(long, value_parser = namespace)]
    namespace: Option<String>,
    /// The URL of the release that you will upload the bundle to, without the file's name
    #[arg(long, value_name = "URL", value_parser = https_url)]
    release_url: Option<Url>,
}

impl Options {
    pub fn warn_of_placeholders(&self) {
        if self.namespace.is_none() || self.release_url.is_none() {
            warn(
                "server.json holds a placeholder; to publish it, give `--namespace` and `--release-url`",
            );
        }
    }
}

/// The entry for `bundle`, which will be uploaded as `file`.
pub fn entry(
    model: &Model,
    identity: &Identity,
    options: &Options,
    file: &str,
    bundle: &[u8],
) -> Value {
    let namespace = options.namespace.as_deref().unwrap_or("com.example");
    let release = options.release_url.as_ref();
    let release = release.map_or("https://example.com", |it| {
        it.as_str().trim_end_matches('/')
    });
    let digest = Sha256::digest(bundle);
    let mut entry = json!({
        "$schema": SCHEMA,
        "name": format!("{namespace}/{}", identity.name),
        "description": shortened(&identity.description),
        "version": identity.version,
        "packages": [{
            "registryType": "mcpb",
            "identifier": format!("{release}/{file}"),
            "fileSha256": String::from_iter(digest.iter().map(|byte| format!("{byte:02x}"))),
            "transport": { "type": "stdio" },
            "environmentVariables": Value::from_iter(model.env.iter().map(variable)),
        }],
    });
    if let Some(title) = model.server.title.as_deref().filter(|it| !it.is_empty()) {
        entry["title"] = shortened(title).into();
    }
    entry
}

fn variable(variable: &Variable) -> Value {
    let mut entry = json!({
        "name": variable.name,
        "isRequired": is_required(variable),
        "isSecret": variable.secret,
    });
    let texts = [
        ("description", variable.description.as_deref()),
        ("default", shown_default(variable)),
    ];
    for (key, text) in texts {
        if let Some(text) = text {
            entry[key] = text.into();
        }
    }
    entry
}

/// The registry's limit for a title and a description.
fn shortened(text: &str) -> String {
    const LONGEST: usize = 100;

    match text.chars().count() > LONGEST {
        true => text.chars().take(LONGEST - 1).chain(['…']).collect(),
        false => text.to_owned(),
    }
}

fn namespace(text: &str) -> Result<String, &'static str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-".contains(c);
    match (1..=100).contains(&text.len()) && text.chars().all(is_plain) {
        true => Ok(text.to_owned()),
        false => Err("expected a domain name in reverse, such as com.example or io.github.USER"),
    }
}

fn https_url(text: &str) -> Result<Url, &'static str> {
    let is_folder = |it: &Url| it.query().is_none() && it.fragment().is_none();
    let url = Url::parse(text).ok().filter(is_folder);
    url.filter(|it| it.scheme() == "https")
        .ok_or("expected a URL that starts with https://, and has no `?` or `#`")
}
