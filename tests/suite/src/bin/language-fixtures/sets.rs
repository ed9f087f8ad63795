//! The specs that every language is tried on.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use toolspec::__private::shape::SchemaRule;
use toolspec_codegen::model::Format;
use toolspec_suite::{checkout, test_data};
use walkdir::WalkDir;

use crate::{Result, save};

/// A project's specs.
pub struct Set {
    /// An identifier in every language.
    pub name: String,
    /// Calls whose answers are known, as JSON Lines.
    pub recorded: String,
    specs: Specs,
}

enum Specs {
    Folder(PathBuf),
    Text(String),
}

impl Set {
    pub fn write_specs(&self, to: &Path) -> Result {
        match &self.specs {
            Specs::Text(text) => save(&to.join("tools.yaml"), text),
            Specs::Folder(from) => WalkDir::new(from).into_iter().try_for_each(|entry| {
                let path = entry?.into_path();
                match path.is_file() {
                    true => save(
                        &to.join(path.strip_prefix(from)?),
                        &fs::read_to_string(&path)?,
                    ),
                    false => Ok(()),
                }
            }),
        }
    }
}

/// The sets whose names are wanted.
pub fn all(is_wanted: &dyn Fn(&str) -> bool) -> Result<Vec<Set>> {
    let root = checkout();
    let mut sets = Vec::new();
    if root.join("specs").exists() {
        sets.push(Set {
            name: "reference".to_owned(),
            recorded: String::new(),
            specs: Specs::Folder(root.join("specs")),
        });
    }
    for path in [
        "cases/basics",
        "cases/types",
        "cases/awkward",
        "languages/traps",
        "languages/hazards",
    ] {
        let folder = root.join("tests").join(path);
        sets.push(Set {
            name: stem(&folder),
            recorded: fs::read_to_string(folder.join("calls.jsonl"))?,
            specs: Specs::Folder(folder.join("specs")),
        });
    }
    sets.push(comments());
    if is_wanted("formats") {
        sets.push(formats()?);
    }
    if is_wanted("keywords") {
        sets.push(keywords()?);
    }
    sets.retain(|set| is_wanted(&set.name));
    Ok(sets)
}

/// Types, and no tools, with descriptions made at random of what formatters treat specially.
fn comments() -> Set {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "\n", "\n", "\n", "\n\n", "\n\n", " ", "  ", "\t", "\r", "\u{a0}", "\u{2028}", "\u{feff}", "\0",
        "- ", "* ", "• ", "1. ", "02) ", "# ", "#", "```", "``", "`", "''", "'s", "\"\"\"", "{", "}", "\\",
        "*/", "//", "+build x", "go:build x", "go:embed x", "line a:1", "[a]: https://example.com",
        "[a]", "Title", "Title", "word", "Éa", ".", ":", "and some words that make the line a long one",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    let mut text = || -> String {
        let pieces = 0..random.usize(1..24);
        pieces
            .filter_map(|_| random.choice(PIECES).copied())
            .collect()
    };
    let types = (0..300).map(|at| {
        let field = json!({ "type": "string", "description": text() });
        let ty = json!({ "description": text(), "properties": { "a": field } });
        (format!("Type{at}"), ty)
    });
    let specs = json!({ "toolspec": 1, "types": types.collect::<Map<_, _>>() });
    Set {
        name: "comments".to_owned(),
        recorded: String::new(),
        specs: Specs::Text(format!("{specs:#}").replace('\u{feff}', "\\ufeff")),
    }
}

/// Each format, with the JSON Schema test suite's strings for it.
fn formats() -> Result<Set> {
    let mut tools = Vec::new();
    for name in Format::ALL.map(Format::name) {
        let mut groups = suite_groups(&suite().join(format!("optional/format/{name}.json")))?;
        // `hostname` does not decode it.
        groups.retain(|group| !group["description"].to_string().contains("punycode"));
        let mut tests: Vec<_> = groups.iter().flat_map(tests_of).cloned().collect();
        tests.retain(|test| test["data"].is_string());
        tools.push((
            name.to_owned(),
            json!({ "type": "string", "format": name }),
            tests,
        ));
    }
    Ok(suite_set("formats", tools))
}

/// Each schema of the JSON Schema test suite as a `schema:` rule, if it can be one.
fn keywords() -> Result<Set> {
    let mut files = json_files(&suite())?;
    // It has formats unchecked, and here they are checked.
    files.retain(|file| stem(file) != "format");
    files.push(suite().join("optional/ecmascript-regex.json"));
    let mut tools = Vec::new();
    for file in files {
        for (index, group) in suite_groups(&file)?.iter().enumerate() {
            if SchemaRule::check_document(&group["schema"]).is_ok() {
                let field = json!({ "schema": group["schema"] });
                tools.push((
                    format!("{}_{index}", stem(&file)),
                    field,
                    tests_of(group).cloned().collect(),
                ));
            }
        }
    }
    Ok(suite_set("keywords", tools))
}

/// A tool for each of these names, whose one field has that type and is given those tests' data.
fn suite_set(name: &str, tools: Vec<(String, Value, Vec<Value>)>) -> Set {
    let (mut specs, mut recorded) = (Map::new(), String::new());
    for (name, field, tests) in tools {
        for test in tests {
            let call = json!({ "name": name, "arguments": { "value": test["data"] }, "ok": test["valid"] });
            recorded += &format!("{call}\n");
        }
        specs.insert(name, json!({ "input": { "value": field } }));
    }
    let specs = Specs::Text(format!("{:#}", json!({ "toolspec": 1, "tools": specs })));
    Set {
        name: name.to_owned(),
        recorded,
        specs,
    }
}

fn suite() -> PathBuf {
    test_data().join("json-schema-test-suite/draft2020-12")
}

fn suite_groups(file: &Path) -> Result<Vec<Value>> {
    Ok(serde_json::from_slice(&fs::read(file)?)?)
}

fn tests_of(group: &Value) -> impl Iterator<Item = &Value> {
    group["tests"].as_array().into_iter().flatten()
}

fn json_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder)
        .max_depth(1)
        .sort_by_file_name()
        .into_iter();
    let mut files = entries
        .map(|it| Ok(it?.into_path()))
        .collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|it| it == "json"));
    Ok(files)
}

fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .replace('-', "_")
}
