//! `package.json`, and the files that are the same for every spec.

use serde_json::{Map, json};

use super::shapes::Needs;
use crate::model::Model;

/// The paths and texts of these files of `support/`.
macro_rules! support {
    ($($name:literal),* $(,)?) => {
        &[$((concat!("support/", $name), include_str!(concat!("support/", $name)))),*][..]
    };
}

pub fn support(needs: Needs) -> impl Iterator<Item = (&'static str, &'static str)> {
    let always = support![
        "answer.js",
        "calling.js",
        "check.js",
        "errors.d.ts",
        "errors.js",
        "formats.js",
        "json.js",
        "messages.js",
        "outdated.js",
        "read.js",
        "refusal.js",
        "repair.js",
        "results.js",
        "rules.js",
        "serving.js",
        "shape.js",
        "text.js",
        "tool.d.ts",
        "tool.js",
        "zod.js",
    ];
    let files = [
        (true, always),
        (needs.has_patterns(), support!["classes.js"]),
        (needs.linear, support!["linear.js"]),
        (needs.backtracking, support!["backtracking.js"]),
        (needs.schema, support!["references.js", "schema.js"]),
    ];
    let needed = files.into_iter().filter(|(is_needed, _)| *is_needed);
    needed.flat_map(|(_, files)| files.iter().copied())
}

pub fn manifest(model: &Model, name: &str) -> String {
    let modules = [
        (".", "index"),
        ("./client", "client"),
        ("./errors", "errors"),
        ("./server", "server"),
    ];
    let mut exports = Map::from_iter(modules.map(|(path, file)| {
        let files = json!({ "types": format!("./{file}.d.ts"), "default": format!("./{file}.js") });
        (path.to_owned(), files)
    }));
    exports.insert("./package.json".to_owned(), json!("./package.json"));
    let manifest = json!({
        "name": name,
        "version": version(&model.server.version),
        "description": format!("Schemas, a client and a server for the tools of {}.", model.server.name),
        "type": "module",
        "sideEffects": false,
        "types": "./index.d.ts",
        "exports": exports,
        "engines": { "node": ">=20" },
        "peerDependencies": {
            "@modelcontextprotocol/client": "^2.6.0",
            "@modelcontextprotocol/server": "^2.6.0",
            "zod": "^4.2.0",
        },
        "peerDependenciesMeta": {
            "@modelcontextprotocol/client": { "optional": true },
            "@modelcontextprotocol/server": { "optional": true },
        },
    });
    format!("{manifest:#}\n")
}

/// The server's version if npm takes it, which is when it is a semantic one.
fn version(server: &str) -> &str {
    let (numbers, label) = server.split_once(['-', '+']).unwrap_or((server, "0"));
    let is_number = |it: &str| {
        it.parse::<u32>()
            .is_ok_and(|number| number.to_string() == it)
    };
    let is_word =
        |it: &str| !it.is_empty() && it.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let is_semantic =
        numbers.split('.').map(is_number).eq([true; 3]) && label.split(['.', '+']).all(is_word);
    if is_semantic { server } else { "0.0.0" }
}
