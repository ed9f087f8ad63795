//! `server.json`, which tells the MCP registry where a bundle is and what it needs.

use std::fs;
use std::path::Path;

use reqwest::Url;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use toolspec_codegen::model::{Model, Variable};

use super::{Identity, is_required, shown_default};
use crate::json_schema::list;
use crate::report::warn;

pub const FILE: &str = "server.json";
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
    pub fn warn_of_mistakes(&self) {
        if self.namespace.is_none() || self.release_url.is_none() {
            warn(
                "server.json holds a placeholder; to publish it, give `--namespace` and `--release-url`",
            );
        }
        let host = self.release_url.as_ref().and_then(Url::host_str);
        let host = host.map(|it| it.trim_start_matches("www."));
        if host.is_some_and(|it| !["github.com", "gitlab.com"].contains(&it)) {
            warn("the registry takes bundles only from releases on github.com and gitlab.com");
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

/// Adds the bundles that an earlier run listed in `folder`, for the same release on other systems,
/// if they are still there.
pub fn keep_other_systems(entry: &mut Value, folder: &Path) {
    let earlier = fs::read(folder.join(FILE)).unwrap_or_default();
    let earlier: Value = serde_json::from_slice(&earlier).unwrap_or_default();
    if ["name", "version"]
        .iter()
        .any(|key| earlier[key] != entry[key])
    {
        return;
    }
    let url = |package: &Value| {
        package["identifier"]
            .as_str()
            .unwrap_or_default()
            .to_owned()
    };
    let own = entry["packages"][0].take();
    let own_url = url(&own);
    let (release, own_file) = own_url.rsplit_once('/').unwrap_or_default();
    let is_sibling = |package: &&Value| {
        (url(package).rsplit_once('/')).is_some_and(|(other, file)| {
            other == release && file != own_file && folder.join(file).is_file()
        })
    };
    let mut packages = Vec::from_iter(
        list(&earlier["packages"])
            .iter()
            .filter(is_sibling)
            .cloned(),
    );
    packages.push(own);
    packages.sort_by_key(url);
    entry["packages"] = packages.into();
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
