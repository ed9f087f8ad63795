//! Turns an OpenAPI document into specs whose tools have bindings.
//!
//! ```text
//! document → operation ─┬→ request, response → schemas → convert → lenient → fit → layout → verify
//!                       └→ security → services ─────────────────────────────────────┘
//! ```

mod document;
mod layout;
mod lenient;
mod media;
mod operation;
mod options;
mod prose;
mod request;
mod response;
mod schemas;
mod security;
mod services;
mod summary;
mod template;
mod tool_names;
mod tools;
mod variables;
mod verify;

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::{Map, Value, json};
use toolspec_codegen::load::{keys, printable};
use toolspec_codegen::model::naming::snake;

use self::document::Document;
pub use self::document::{is_json, parse};
use self::layout::Placement;
pub use self::options::Options;
use self::security::Security;
use self::services::Services;
use self::summary::Summary;
use super::report::{Files, Report};
use super::warnings::Warnings;
use super::{details, fit, generate};

/// What the server, the service and the variables are called unless the user says.
pub const DEFAULT_NAME: &str = "api";

/// Whether a parsed file claims to be an OpenAPI document.
pub fn is_document(root: &Value) -> bool {
    Document::is_one(root)
}

/// Imports every chosen operation that can be imported. It is an error if none can. `adjust` gets
/// the sections of the file of settings, as the document gives them.
pub fn import(
    root: Value,
    file: &Path,
    name: Option<&str>,
    options: &Options,
    adjust: impl FnOnce(&mut Map<String, Value>),
) -> Result<(Files, Report)> {
    let base_url = options.checked_base_url()?;
    let name = name.unwrap_or(DEFAULT_NAME);
    let document = Document::new(root, Some(file).filter(|it| it.as_os_str() != "-"))?;
    let (operations, mut skipped) = operation::chosen(&document, options)?;
    ensure!(
        !operations.is_empty() || !skipped.is_empty(),
        "the document has no operations under `paths`"
    );
    let mut warnings = Warnings::default();

    let declared = operations
        .iter()
        .map(|it| request::declared(&document, it, &mut warnings));
    let mut parameters: Vec<_> = declared.collect();
    let security = Security::read(&document, &operations, &parameters, &mut warnings);
    for (operation, parameters) in operations.iter().zip(&mut parameters) {
        let schemes = security.of(operation);
        parameters.retain(|it| !security.sends(&schemes, it));
    }
    let services = Services::new(
        &document,
        &operations,
        &security,
        &snake(name),
        base_url.as_ref(),
    );

    let routes: HashMap<&str, _> = operations.iter().map(|it| (&*it.name, it)).collect();
    let mut skip =
        |tool: &str, reason: &str| skipped.push(format!("{}: {reason}", routes[tool].route()));
    let mut spec = tools::spec(
        &document,
        &operations,
        &parameters,
        options.strict_outputs,
        &mut warnings,
        &mut skip,
    );
    spec.header = settings(&document, name, services.env, services.declared);
    adjust(&mut spec.header);
    if let Some(Value::Object(server)) = spec.header.get_mut("server") {
        details::drop_invalid(server, keys::SERVER, "server", &mut warnings);
    }
    fit::run(&mut spec, &mut warnings);

    let placement = |(operation, service): (&operation::Operation, _)| {
        (
            operation.name.clone(),
            Placement {
                group: operation.group(),
                service,
            },
        )
    };
    let placements = operations
        .iter()
        .zip(services.of_operations)
        .map(placement)
        .collect();
    let print = |spec: &_| layout::files(spec, &snake(name), &placements);
    let (files, model) = verify::compiled(&mut spec, print, &mut warnings, skip)?;
    if spec.tools.is_empty() {
        bail!("no operation can be imported\n{}", skipped.join("\n"));
    }
    let report = Report {
        warnings: warnings.into_lines(),
        skipped: skipped
            .iter()
            .map(|it| format!("skipped {}", printable(it)))
            .collect(),
        summary: Summary::of(&model).to_string(),
    };
    Ok((files, report))
}

fn settings(
    document: &Document,
    name: &str,
    env: Map<String, Value>,
    services: Map<String, Value>,
) -> Map<String, Value> {
    let info = document.root().get("info");
    let mut server = json!({ "name": name });
    for key in ["title", "version"] {
        if let Some(text) = info.scalar(key) {
            server[key] = text.split_whitespace().collect::<Vec<_>>().join(" ").into();
        }
    }
    // Defaults and formats are the upstream's to apply, so specs only tell of them.
    let lint = json!({ "default-in-prose": "allow", "unknown-format": "allow" });
    let sections = [
        ("server", server),
        ("generate", generate(name)),
        ("env", env.into()),
        ("services", services.into()),
        ("lint", lint),
    ];
    sections
        .into_iter()
        .map(|(key, value)| (key.to_owned(), value))
        .collect()
}
