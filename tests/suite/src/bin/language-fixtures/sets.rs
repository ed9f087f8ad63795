//! The specs that every language is tried on.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::{Map, Value, json};
use toolspec_cli::import;
use toolspec_codegen::model::Format;
use toolspec_core::SchemaRule;
use toolspec_suite::{checkout, random_spec, test_data};
use walkdir::WalkDir;

use crate::{Result, save};

/// Each package costs the other languages' tools seconds, however small it is.
const SEEDS_A_SET: u64 = 20;

/// A project's specs.
pub struct Set {
    /// An identifier in every language.
    pub name: String,
    /// Calls whose answers are known, as JSON Lines.
    pub recorded: String,
    /// Whether every value that a language may get wrong would take minutes.
    pub is_large: bool,
    specs: Specs,
}

enum Specs {
    Folder(PathBuf),
    Text(String),
}

impl Set {
    fn of_text(name: &str, specs: String, recorded: String) -> Self {
        Self {
            name: name.to_owned(),
            recorded,
            is_large: true,
            specs: Specs::Text(specs),
        }
    }

    /// The set in a folder that holds `specs/`, and may hold `calls.jsonl`.
    fn in_folder(name: &str, folder: &Path) -> Result<Self> {
        let calls = folder.join("calls.jsonl");
        Ok(Self {
            name: name.to_owned(),
            recorded: match calls.exists() {
                true => fs::read_to_string(calls)?,
                false => String::new(),
            },
            is_large: false,
            specs: Specs::Folder(folder.join("specs")),
        })
    }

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
    let mut sets = vec![Set::in_folder("ops", root)?];
    for path in [
        "cases/basics",
        "cases/types",
        "cases/awkward",
        "cases/outdated",
        "languages/traps",
        "languages/hazards",
        "languages/served",
    ] {
        let folder = root.join("tests").join(path);
        sets.push(Set::in_folder(&stem(&folder), &folder)?);
    }
    sets.extend([comments(), chains()]);
    if is_wanted("formats") {
        sets.push(formats()?);
    }
    if is_wanted("keywords") {
        sets.push(keywords()?);
    }
    if is_wanted("corpus") {
        sets.push(corpus()?);
    }
    for first in seeds()?.step_by(SEEDS_A_SET as usize) {
        let name = format!("random_{first}");
        if is_wanted(&name) {
            sets.push(random(name, first..first + SEEDS_A_SET));
        }
    }
    sets.retain(|set| is_wanted(&set.name));
    if let Some(folder) = env::var_os("TOOLSPEC_PROJECT") {
        sets.push(Set::in_folder("project", Path::new(&folder))?);
    }
    Ok(sets)
}

/// Every tool of the corpus, imported as those of one server.
fn corpus() -> Result<Set> {
    let mut tools = Vec::new();
    for file in json_files(&test_data().join("corpus"))? {
        let mut listing: Value = serde_json::from_slice(&fs::read(&file)?)?;
        for mut tool in serde_json::from_value::<Vec<Value>>(listing["tools"].take())? {
            let name = tool["name"].as_str().ok_or("a tool has a name")?;
            tool["name"] = format!("{}.{name}", stem(&file)).into();
            tools.push(tool);
        }
    }
    let imported = import::from_json(&Value::from(tools).to_string(), Default::default())?;
    Ok(Set::of_text("corpus", imported.yaml, String::new()))
}

/// Those of the property test, or others as `TOOLSPEC_SEEDS=100..200`.
fn seeds() -> Result<Range<u64>> {
    let range = env::var("TOOLSPEC_SEEDS").unwrap_or("0..40".to_owned());
    let (from, to) = range.split_once("..").ok_or("seeds are FROM..TO")?;
    Ok(from.parse()?..to.parse()?)
}

/// The random specs of these seeds as one. The first keeps its names, and the others' get their seed.
fn random(name: String, seeds: Range<u64>) -> Set {
    let mut joined = random_spec(seeds.start);
    for seed in seeds.skip(1) {
        let spec = random_spec(seed);
        let renamed = |name: &str| format!("{name}_{seed}");
        for section in ["types", "tools"] {
            for (name, body) in spec[section].as_object().into_iter().flatten() {
                let mut body = body.clone();
                for_each_text(&mut body, &|text| {
                    if spec["types"].get(&*text).is_some() {
                        *text = renamed(text);
                    }
                });
                joined[section][renamed(name)] = body;
            }
        }
    }
    Set::of_text(&name, format!("{joined:#}"), String::new())
}

fn for_each_text(value: &mut Value, change: &dyn Fn(&mut String)) {
    match value {
        Value::String(text) => change(text),
        Value::Array(items) => items.iter_mut().for_each(|it| for_each_text(it, change)),
        Value::Object(entries) => (entries.values_mut()).for_each(|it| for_each_text(it, change)),
        _ => {}
    }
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
    let specs = format!("{specs:#}").replace('\u{feff}', "\\ufeff");
    Set::of_text("comments", specs, String::new())
}

/// Types that lead to one another for longer than Python's stack allows, in each way that they can.
fn chains() -> Set {
    const LENGTH: usize = 90;

    let mut types = Map::new();
    for at in 0..LENGTH {
        let next = |name: &str| format!("{name}{}", at + 1);
        let linked = |to: String| json!({ "next": { "type": to, "optional": true } });
        let ring = format!("Ring{}", (at + 1) % LENGTH);
        for (name, ty) in [
            ("Link", json!({ "properties": linked(next("Alias")) })),
            ("Alias", json!(format!("Link{at}"))),
            ("List", json!({ "type": "array", "items": next("List") })),
            ("Either", json!({ "anyOf": ["boolean", next("Either")] })),
            ("Ring", json!({ "properties": linked(ring) })),
        ] {
            types.insert(format!("{name}{at}"), ty);
        }
    }
    for (name, ty) in [
        ("Alias", json!("integer")),
        ("List", json!("integer")),
        ("Either", json!({ "type": "array", "items": "Either0" })),
    ] {
        types.insert(format!("{name}{LENGTH}"), ty);
    }
    let nested = |open: &str, inner: &str, close: &str, depth: usize| {
        format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
    };
    let (mut tools, mut recorded) = (Map::new(), String::new());
    for (name, open, close, depth, good) in [
        ("Link", r#"{"next":"#, "}", LENGTH, "1"),
        ("List", "[", "]", LENGTH, "1"),
        ("Either", "[", "]", 3, "true"),
        ("Ring", r#"{"next":"#, "}", 110, "{}"),
    ] {
        let tool = name.to_lowercase();
        for (inner, ok) in [(good, true), ("null", false)] {
            let value = nested(open, inner, close, depth);
            recorded += &format!(r#"{{"name":"{tool}","arguments":{{"v":{value}}},"ok":{ok}}}"#);
            recorded.push('\n');
        }
        tools.insert(tool, json!({ "input": { "v": format!("{name}0") } }));
    }
    let specs = json!({ "toolspec": 1, "types": types, "tools": tools });
    Set::of_text("chains", format!("{specs:#}"), recorded)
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
    for name in [
        "anchor",
        "dependencies-compatibility",
        "dynamicRef",
        "ecmascript-regex",
        "id",
        "non-bmp-regex",
        "refOfUnknownKeyword",
        "unknownKeyword",
    ] {
        files.push(suite().join(format!("optional/{name}.json")));
    }
    let mut tools = Vec::new();
    for file in files {
        for group in &suite_groups(&file)? {
            if SchemaRule::check_document(&group["schema"]).is_ok() {
                let field = json!({ "schema": group["schema"] });
                tools.push((
                    format!("{}_{}", stem(&file), tools.len()),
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
    let specs = json!({ "toolspec": 1, "tools": specs });
    Set::of_text(name, format!("{specs:#}"), recorded)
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
