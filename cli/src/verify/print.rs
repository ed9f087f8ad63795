//! Prints the findings and the summary, for people, scripts or GitHub.

use std::collections::HashMap;
use std::io::{self, Write};

use clap::builder::styling::AnsiColor;
use serde::Serialize;
use toolspec_codegen::load::{Renderer, SourceFile, printable};
use toolspec_codegen::model::{Model, Primitive};

use super::args::{Args, Format};
use super::finding::Finding;
use super::repeat::{self, printable_json};
use super::summary::Summary;
use crate::report::annotation;

/// The most characters of a call that people are shown.
const MAX_SHOWN_CALL: usize = 300;

/// A finding as `--format json` prints it.
#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    finding: &'a Finding,
    severity: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeat: Option<String>,
}

/// For programs the summary goes to stderr. `sources` is empty when the model is of a tools.json.
pub fn print(
    summary: &Summary,
    args: &Args,
    model: &Model,
    sources: &[SourceFile],
) -> io::Result<()> {
    let entries = summary.findings.iter().map(|finding| Entry {
        finding,
        severity: finding.code.severity(),
        kind: (finding.primitive != Primitive::Tool).then(|| finding.primitive.noun()),
        repeat: repeat::command(args, finding),
    });
    let mut out = anstream::stdout().lock();
    match args.format {
        Format::Human => {
            for entry in entries {
                let code = entry.finding.code;
                let color = if code.is_error() {
                    AnsiColor::Red
                } else {
                    AnsiColor::Yellow
                };
                let (style, text) = (color.on_default().bold(), entry.lines().join("\n  "));
                writeln!(
                    out,
                    "{style}{}[{}]{style:#}: {text}\n",
                    entry.severity,
                    code.name()
                )?;
            }
            return write!(out, "{summary}");
        }
        Format::Json => {
            let json = serde_json::to_string_pretty(&Vec::from_iter(entries))?;
            writeln!(io::stdout(), "{json}")?;
        }
        Format::Github => {
            let renderer = Renderer::new(sources);
            let spans = model
                .callables()
                .map(|it| ((it.primitive, &it.name), it.span));
            let spans: HashMap<_, _> = spans.collect();
            for entry in entries {
                let Finding {
                    code,
                    primitive,
                    tool,
                    ..
                } = entry.finding;
                let place = spans.get(&(*primitive, tool)).and_then(|&span| {
                    let file = sources.get(span.file)?.path.display().to_string();
                    Some((file, renderer.position(span)))
                });
                let line = annotation(
                    entry.severity,
                    &code.name(),
                    &entry.lines().join("\n"),
                    place,
                );
                writeln!(out, "{line}")?;
            }
        }
    }
    write!(io::stderr(), "{summary}")
}

impl Entry<'_> {
    /// The message, the call and the command. A server's text cannot start a line or move the cursor.
    fn lines(&self) -> Vec<String> {
        let Finding {
            tool,
            message,
            arguments,
            ..
        } = self.finding;
        let subject = match self.kind {
            _ if tool.is_empty() => "the server".to_owned(),
            Some(kind) => format!("{kind} {tool}"),
            None => tool.clone(),
        };
        let call = arguments.iter().map(printable_json).map(|json| {
            match json.chars().nth(MAX_SHOWN_CALL) {
                Some(_) => {
                    format!("call: {json:.MAX_SHOWN_CALL$}... (`--format json` has all of it)")
                }
                None => format!("call: {json}"),
            }
        });
        let repeat = self.repeat.iter().map(|it| format!("repeat: {it}"));
        let lines = [format!("{subject}: {message}")]
            .into_iter()
            .chain(call)
            .chain(repeat);
        lines.map(|it| printable(&it)).collect()
    }
}
