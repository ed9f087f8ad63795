//! Compiles the files of an import, and takes out of the spec whatever the compiler refuses.

use anyhow::{Result, bail};
use toolspec_codegen::load::{Project, SourceFile};
use toolspec_codegen::model::Model;

use crate::import::report::Files;
use crate::import::spec::{Spec, Type};
use crate::import::warnings::Warnings;

/// The files and their model. `skip` is told of each tool that had to go, and why.
pub fn compiled(
    spec: &mut Spec,
    print: impl Fn(&Spec) -> Files,
    warnings: &mut Warnings,
    mut skip: impl FnMut(&str, &str),
) -> Result<(Files, Model)> {
    loop {
        let files = print(spec);
        let source = |(name, text): (&String, &String)| SourceFile {
            path: name.into(),
            relative: name.clone(),
            text: text.clone(),
        };
        let project = Project::from_sources(files.iter().map(source).collect());
        if let Some(model) = project.model {
            return Ok((files, model));
        }
        let errors: Vec<_> = project
            .diagnostics
            .iter()
            .filter(|it| it.is_error())
            .collect();
        let places = errors.iter().map(|it| {
            (
                keys_at(&project.sources[it.span.file].text, it.span.start),
                &it.message,
            )
        });
        // A broken type causes errors in the tools that use it, so types are fixed first.
        let (in_types, in_tools): (Vec<_>, Vec<_>) =
            places.partition(|(keys, _)| keys[0] == "types");
        let mut is_changed = false;
        for ([_, name, _], message) in &in_types {
            if let Some(ty) = spec
                .types
                .get_mut(*name)
                .filter(|it| it.source != Type::any().source)
            {
                *ty = Type::any();
                warnings.add(*name, format!("made the type `any`: {message}"));
                is_changed = true;
            }
        }
        for ([section, name, key], message) in in_tools.iter().filter(|_| in_types.is_empty()) {
            let Some(tool) = spec.tools.get_mut(*name).filter(|_| *section == "tools") else {
                continue;
            };
            if *key == "output" {
                tool.output = None;
                tool.details["http"]
                    .as_object_mut()
                    .and_then(|it| it.shift_remove("result"));
                warnings.add(*name, format!("left out the output: {message}"));
            } else {
                spec.tools.shift_remove(*name);
                skip(name, message);
            }
            is_changed = true;
        }
        if !is_changed {
            let messages: Vec<&str> = errors.iter().map(|it| it.message.as_str()).collect();
            bail!("the specs would not compile: {}", messages.join("; "));
        }
    }
}

/// The section, its entry and that entry's key, at an offset in a printed file. The printer starts
/// each on a line of its own, indented by its depth.
fn keys_at(text: &str, offset: usize) -> [&str; 3] {
    let end = text[offset..]
        .find('\n')
        .map_or(text.len(), |it| offset + it);
    let mut keys = [""; 3];
    let mut depth = keys.len();
    for line in text[..end].lines().rev().filter(|it| !it.is_empty()) {
        let level = (line.len() - line.trim_start_matches(' ').len()) / 2;
        if level < depth {
            depth = level;
            keys[level] = line
                .split(':')
                .next()
                .unwrap_or_default()
                .trim_matches([' ', '"']);
        }
        if depth == 0 {
            break;
        }
    }
    keys
}
