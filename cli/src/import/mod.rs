//! Turns the tools of an existing server into a spec that means the same. `openapi` does so for
//! an HTTP API, with the same steps from `convert` on.
//!
//! ```text
//! file or server → listing ─┬→ schema → convert → fit → spec ─┬→ yaml
//!                           └→ primitives: prompts, resources ┘
//! ```

pub(crate) mod command;
mod compile;
mod convert;
mod details;
mod fit;
mod listing;
mod names;
pub(crate) mod openapi;
mod other_specs;
mod primitives;
mod report;
mod schema;
mod spec;
mod summary;
mod warnings;
pub(crate) mod yaml;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde_json::{Map, Value, json};
use toolspec_codegen::load::keys;
use toolspec_codegen::model::Model;

use compile::compile;
use convert::Converter;
use listing::{Listed, Listing};
use names::Names;
use primitives::Primitives;
pub(crate) use primitives::read_uri;
pub(crate) use report::{Files, Report};
use schema::Linker;
use spec::{Spec, Tool};
pub use summary::Summary;
use warnings::Warnings;

use crate::package_name;

/// What an import cannot learn from the tools.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Sections for the top of the file, such as `server` and `generate`.
    pub header: Map<String, Value>,
    /// Whether inputs refuse the unknown keys that their schemas do not mention.
    pub close: bool,
}

/// A spec that compiles with no error.
#[derive(Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The text of the file.
    pub yaml: String,
    /// What the compiler makes of it, as `tools.yaml`.
    pub model: Model,
    /// What was dropped, a line for each kind.
    pub warnings: Vec<String>,
    /// Why each tool that is not in the spec was left out.
    pub skipped: Vec<String>,
    /// A warning for each prompt and resource that is not in the spec.
    pub skipped_primitives: Vec<String>,
    /// How much of it is typed.
    pub summary: Summary,
}

impl Imported {
    /// The spec as the file `name`, and what a command says of it.
    pub(crate) fn into_file(self, name: String) -> (Files, Report) {
        let skipped = self
            .skipped
            .iter()
            .map(|it| format!("skipped a tool: {it}"));
        let report = Report {
            warnings: self.warnings,
            skipped: skipped.chain(self.skipped_primitives).collect(),
            summary: self.summary.to_string(),
        };
        (Files::from([(name, self.yaml)]), report)
    }
}

/// Imports the text of a `tools/list` result, or of OpenAI or Anthropic function definitions. Lists of
/// prompts and resources may stand beside that of the tools.
pub fn from_json(text: &str, options: Options) -> Result<Imported> {
    let mut warnings = Warnings::default();
    let listing = listing::parse(text, &mut warnings)?;
    import(listing, &options, &warnings)
}

/// The model of all the tools in such a text. It is an error if one cannot be imported.
pub fn model_from_json(text: &str) -> Result<Model> {
    let Imported { model, skipped, .. } = from_json(text, Options::default())?;
    ensure!(skipped.is_empty(), "{}", skipped.join("\n"));
    Ok(model)
}

/// The `generate` section for a server of this name.
fn generate(server: &str) -> Value {
    json!({ "typescript": { "package": package_name::typescript(server) } })
}

/// Imports all that can be imported. It is an error if nothing can.
fn import(listing: Listing, options: &Options, warnings: &Warnings) -> Result<Imported> {
    let (mut tools, mut skipped) = (Vec::new(), Vec::new());
    let (primitives, none) = (listing.primitives, Primitives::default());
    let import_all = |tools, primitives, warnings| import_all(tools, primitives, options, warnings);
    for entry in listing.tools {
        match entry {
            Ok(tool) => tools.push(tool),
            Err(error) => skipped.push(format!("{error:#}")),
        }
    }
    let mut imported = import_all(tools.clone(), &primitives, warnings.clone());
    if imported.is_err() {
        // Tools share their definitions, so the ones at fault are found by importing each alone.
        tools.retain(|tool| {
            let alone = import_all(vec![tool.clone()], &none, Warnings::default());
            let skip = |error| skipped.push(format!("{}: {error:#}", tool.name));
            alone.map_err(skip).is_ok()
        });
        imported = import_all(tools.clone(), &primitives, warnings.clone());
    }
    ensure!(
        !tools.is_empty() || !primitives.is_empty(),
        "{}",
        [skipped, primitives.skipped].concat().join("\n")
    );
    Ok(Imported {
        skipped,
        ..imported?
    })
}

fn import_all(
    mut listed: Vec<Listed>,
    primitives: &Primitives,
    options: &Options,
    mut warnings: Warnings,
) -> Result<Imported> {
    let mut linker = Linker::default();
    for Listed {
        name,
        input,
        output,
        ..
    } in &mut listed
    {
        for (side, schema) in ["input", "output"]
            .into_iter()
            .zip([input].into_iter().chain(output))
        {
            *schema = linker
                .add(schema, (name, side), &mut warnings)
                .with_context(|| format!("in the {side}"))?;
        }
    }
    let mut names = Names::default();
    let roots = listed
        .iter_mut()
        .flat_map(|it| [&mut it.input].into_iter().chain(&mut it.output));
    let definitions = linker.finish(roots, &mut names)?;

    let mut converter = Converter::new(&definitions, &mut warnings);
    let types = definitions
        .iter()
        .map(|(name, body)| (name.clone(), converter.named(name, body)))
        .collect();
    let mut tools = IndexMap::new();
    let mut without_output = Vec::new();
    for Listed {
        name,
        details,
        input,
        output,
    } in listed
    {
        let input = converter.signature(&name, "input", &input);
        let input =
            input.context("the input is not an object, as arguments must be, or accepts none")?;
        let output = output.map(|it| converter.signature(&name, "output", &it));
        without_output.extend(matches!(output, Some(None)).then(|| name.clone()));
        tools.insert(
            name,
            Tool {
                details,
                input,
                output: output.flatten(),
            },
        );
    }
    for name in without_output {
        warnings.add(name, "dropped an output schema that is not of an object");
    }

    let Options { mut header, close } = options.clone();
    if let Some(Value::Object(server)) = header.get_mut("server") {
        details::drop_invalid(server, keys::SERVER, "server", &mut warnings);
    }
    let mut spec = Spec {
        header,
        types,
        tools,
        close,
        names,
        definitions,
    };
    fit::run(&mut spec, &mut warnings);
    let mut document = spec.document();
    if let Value::Object(sections) = &mut document {
        sections.retain(|key, _| key != "tools" || !spec.tools.is_empty());
        sections.extend(primitives.sections());
    }
    let yaml = yaml::print(&document);
    Ok(Imported {
        model: compile(&yaml)?,
        yaml,
        warnings: warnings.into_lines(),
        skipped: Vec::new(),
        skipped_primitives: primitives.skipped.clone(),
        summary: Summary::of(&mut spec, primitives),
    })
}
