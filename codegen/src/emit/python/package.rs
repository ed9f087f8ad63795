//! What makes the modules an installable package.

use minijinja::context;
use serde_json::Value;

use super::imports::Needs;
use super::names::{sort_exports, sort_imports};
use super::render;
use super::text::docstring;
use crate::model::Model;

/// Files under `package/`, with their paths.
macro_rules! files {
    ($($path:literal),* $(,)?) => {
        [$(($path, include_str!(concat!("package/", $path)))),*]
    };
}

/// The files that are the same for every spec.
pub fn fixed_files(needs: Needs) -> impl Iterator<Item = (&'static str, &'static str)> {
    let always = files![
        "_support/__init__.py",
        "_support/adapting.py",
        "_support/answering.py",
        "_support/attributes.py",
        "_support/calling.py",
        "_support/containers.py",
        "_support/deferred.py",
        "_support/describing.py",
        "_support/faults.py",
        "_support/fields.py",
        "_support/formats.py",
        "_support/kinds.py",
        "_support/model.py",
        "_support/native.py",
        "_support/nulls.py",
        "_support/outdated.py",
        "_support/patterns.py",
        "_support/provider.py",
        "_support/reading.py",
        "_support/refusals.py",
        "_support/results.py",
        "_support/rules.py",
        "_support/serving.py",
        "_support/shapes.py",
        "_support/shared.py",
        "_support/timeouts.py",
        "_support/tool.py",
        "_support/unions.py",
        "_support/values.py",
        "_support/writing.py",
        "fastapi.py",
        "langchain.py",
        "openai_agents.py",
    ];
    let [backtracking, counting, embedding, schema] = files![
        "_support/backtracking.py",
        "_support/counting.py",
        "_support/embedding.py",
        "_support/schema.py"
    ];
    (always.into_iter())
        .chain(needs.backtracking.then_some(backtracking))
        .chain(needs.counting.then_some(counting))
        .chain(needs.schema.then_some(embedding))
        .chain(needs.schema.then_some(schema))
}

/// `__init__.py`, which exports these types.
pub fn init(model: &Model, types: &[String]) -> String {
    let exports_unset = !types.iter().any(|name| name == "Unset");
    let mut exports = [types, &["TOOLS".to_owned(), "UNSET".to_owned()]].concat();
    exports.extend(exports_unset.then(|| "Unset".to_owned()));
    sort_exports(&mut exports);
    let mut types = types.to_vec();
    sort_imports(&mut types);
    let text = format!(
        "{}\n\nThe models are here. `client` calls the tools, `server` serves them, and `errors`\n\
         holds what both raise.",
        summary(model)
    );
    let context = context! { types, exports, exports_unset, docstring => docstring(&text, 0) };
    render(include_str!("templates/__init__.py.jinja"), context)
}

/// `pyproject.toml`.
pub fn manifest(model: &Model, package: &str, needs: Needs) -> String {
    let dependencies = [
        needs.schema.then_some("jsonschema>=4.21,<5"),
        Some("pydantic>=2.12,<3"),
        needs.schema.then_some("referencing>=0.30"),
        needs.backtracking.then_some("regex>=2023.10.3"),
        Some("typing-extensions>=4.14.1"),
    ];
    let context = context! {
        package,
        distribution => package.trim_matches('_').replace('_', "-"),
        version => version(&model.server.version),
        // With no control characters, a JSON string is a TOML one.
        description => Value::from(summary(model)).to_string(),
        dependencies => dependencies.into_iter().flatten().collect::<Vec<_>>(),
    };
    render(include_str!("templates/pyproject.toml.jinja"), context)
}

fn summary(model: &Model) -> String {
    let name = model.server.name.replace(char::is_control, " ");
    format!("The tools of the MCP server {name}.")
}

/// `version` if pip can read it. Otherwise what pip cannot read becomes a local label.
fn version(version: &str) -> String {
    let lowercase = version.to_ascii_lowercase();
    let text = lowercase
        .strip_prefix('v')
        .filter(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let text = text.unwrap_or(&lowercase);
    let numbers = text.split_inclusive('.').scan(true, |goes_on, part| {
        let digits = part.len() - part.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        let is_number = std::mem::replace(goes_on, &part[digits..] == ".") && digits > 0;
        is_number.then_some(&part[..digits])
    });
    let release = numbers.collect::<Vec<_>>().join(".");
    let (mut rest, mut public) = (&text[release.len()..], release);
    if public.is_empty() {
        public.push('0');
    } else {
        for stage in [
            &["alpha", "beta", "preview", "pre", "rc", "a", "b", "c"][..],
            &["post"],
            &["dev"],
        ] {
            let length = stage_length(rest, stage).unwrap_or(0);
            public.push_str(&rest[..length]);
            rest = &rest[length..];
        }
    }
    let words = rest.split(|c: char| !c.is_ascii_alphanumeric());
    match words
        .filter(|it| !it.is_empty())
        .collect::<Vec<_>>()
        .join(".")
    {
        local if local.is_empty() => public,
        local => format!("{public}+{local}"),
    }
}

/// The length of what starts `text`, if that is like `-beta.2` with one of these words.
fn stage_length(text: &str, words: &[&str]) -> Option<usize> {
    const SEPARATORS: [char; 3] = ['.', '-', '_'];

    let start = text.strip_prefix(SEPARATORS).unwrap_or(text);
    let after_word = words.iter().find_map(|word| start.strip_prefix(word))?;
    let number = after_word.strip_prefix(SEPARATORS).unwrap_or(after_word);
    let rest = match number.trim_start_matches(|c: char| c.is_ascii_digit()) {
        rest if rest.len() < number.len() => rest,
        _ => after_word,
    };
    (!rest.starts_with(|c: char| c.is_ascii_alphabetic())).then(|| text.len() - rest.len())
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_version_is_one_that_pip_reads() {
        for (written, published) in [
            ("2.10", "2.10"),
            ("v1.2.3", "1.2.3"),
            ("1.0.0-beta.2", "1.0.0-beta.2"),
            ("1.0rc1.dev3+Build-5", "1.0rc1.dev3+build.5"),
            ("1.0.0-canary.1", "1.0.0+canary.1"),
            ("2026-01-31", "2026+01.31"),
            ("1.x", "1+x"),
            ("very \"new\"", "0+very.new"),
            ("", "0"),
        ] {
            assert_eq!(super::version(written), published);
        }
    }
}
