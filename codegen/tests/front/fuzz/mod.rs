//! Mutates specs at random. Whatever comes of it, nothing panics, and a model keeps its invariants.
//!
//! For a longer run, set `TOOLSPEC_FUZZ` to a range of seeds, such as `0..100000`.

mod bindings;

use std::collections::HashSet;
use std::panic::catch_unwind;

use fastrand::Rng;
use toolspec_codegen::emit;
use toolspec_codegen::load::{Project, Spanned};
use toolspec_codegen::model::{Kind, Model, Type};
use toolspec_core::binding::Binding;

use crate::{rendered, repository, source};

const FRAGMENTS: &[&str] = &[
    "{",
    "}",
    "[",
    "]",
    ", ",
    ": ",
    "\n",
    "\r",
    "\t",
    "  ",
    "- ",
    "? ",
    "&a ",
    "*a",
    "<<: ",
    "!!str ",
    "|",
    "'",
    "\"",
    "#",
    "---\n",
    "\u{feff}",
    "\0",
    "é",
    "null",
    "~",
    ".nan",
    "1e999",
    "-1",
    "0",
    "18446744073709551615",
    "{}",
    "[]",
    "{a}",
    "{$}",
    "{{",
    "$.",
];

const NAMES: &[&str] = &["A", "B", "C", "self"];
const FIELDS: &[&str] = &["a", "b", "A", "kind", "type", "''"];
const VALUES: &[&str] = &[
    "a",
    "b",
    "1",
    "1.5",
    "true",
    "null",
    "''",
    "[]",
    "{}",
    "{ a: {} }",
    "[a, 1]",
];
const EXTRAS: &[&str] = &[
    "nullable: true",
    "nullable: true",
    "name: A",
    "name: b",
    "title: A",
    "description: '*/ \"\"\"'",
    "deprecated: true",
    "minLength: 1",
    "pattern: a",
    "format: uuid",
    "minimum: 1",
    "exclusiveMaximum: 1e30",
    "multipleOf: 0.5",
    "minItems: 1",
    "uniqueItems: true",
    "minProperties: 1",
    "propertyNames: { enum: [a] }",
    "additionalProperties: false",
    "discriminator: kind",
    "open: true",
    "x-mcp-header: H",
    "schema: { required: [a] }",
    "rust: { type: u8 }",
];

fn pick<'a>(random: &mut Rng, items: &[&'a str]) -> &'a str {
    items[random.usize(..items.len())]
}

/// Cuts, copies and inserts pieces of text, which tries the YAML layer and the reader.
fn mutated(random: &mut Rng, samples: &[String]) -> String {
    let pieces = |text: &str| {
        text.split_inclusive([' ', '\n'])
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let mut text = pieces(&samples[random.usize(..samples.len())]);
    for _ in 0..random.usize(1..4) {
        let (at, other) = (random.usize(..text.len()), random.usize(..text.len()));
        match random.u8(..4) {
            0 => text[at].clear(),
            1 => text[at] = text[other].clone(),
            2 => text.swap(at, other),
            _ => text[at].insert_str(0, pick(random, FRAGMENTS)),
        }
    }
    text.concat()
}

/// Makes well-formed types that refer to one another blindly, which tries the checker.
fn tangled(random: &mut Rng) -> String {
    let types: Vec<_> = NAMES
        .iter()
        .map(|name| format!("{name}: {{ {} }}", type_keys(random, 2)))
        .collect();
    let signature = |random: &mut Rng| match random.u8(..8) {
        0 => pick(random, NAMES).to_owned(),
        1 => format!("[{}, {}]", pick(random, NAMES), fields(random, 1)),
        _ => fields(random, 1),
    };
    let (input, output) = (signature(random), signature(random));
    let mut text = format!(
        "toolspec: 1\ngenerate: {{ python: {{ package: p }}, go: {{ module: m }}, typescript: {{ package: t }} }}\ntypes:\n  {}\ntools:\n  a:\n    input: {input}\n    output: {output}\n",
        types.join("\n  ")
    );
    if random.u8(..4) == 0 {
        text += &format!("  b: {{ private: true, input: {} }}\n", signature(random));
    }
    if random.bool() {
        let (input, output) = (signature(random), signature(random));
        text += &format!(
            "  c: {{ input: {input}, output: {output}, {} }}\n",
            bindings::binding(random)
        );
        text += bindings::DECLARATIONS;
    }
    text
}

fn fields(random: &mut Rng, depth: usize) -> String {
    let start = random.usize(..FIELDS.len());
    let names = FIELDS.iter().skip(start).take(random.usize(..3));
    let field = |name| {
        let presence = match random.u8(..12) {
            0 => format!(", default: {}", pick(random, VALUES)),
            1..6 => ", optional: true".to_owned(),
            _ => String::new(),
        };
        format!("{name}: {{ {}{presence} }}", type_keys(random, depth))
    };
    format!("{{ {} }}", names.map(field).collect::<Vec<_>>().join(", "))
}

fn type_keys(random: &mut Rng, depth: usize) -> String {
    let inner = |random: &mut Rng| format!("{{ {} }}", type_keys(random, depth - 1));
    let keys = match random.u8(..if depth == 0 { 6 } else { 16 }) {
        0 | 1 => format!(
            "type: {}",
            pick(random, &["string", "integer", "number", "boolean", "any"])
        ),
        2 | 3 => format!("type: {}", pick(random, NAMES)),
        4 => format!("const: {}", pick(random, VALUES)),
        5 => format!("enum: [z, {}]", pick(random, VALUES)),
        6 => format!("items: {}", inner(random)),
        7 => format!("additionalProperties: {}", inner(random)),
        8 => format!("prefixItems: [{}]", inner(random)),
        9 | 10 => format!(
            "{}: [{}, {}]",
            pick(random, &["oneOf", "anyOf"]),
            inner(random),
            inner(random)
        ),
        11 => format!(
            "extends: {}, properties: {}",
            pick(random, NAMES),
            fields(random, depth - 1)
        ),
        12 => format!(
            "properties: {{ kind: {{ const: {} }} }}",
            pick(random, VALUES)
        ),
        _ => format!("properties: {}", fields(random, depth - 1)),
    };
    match random.u8(..6) {
        0 => format!("{keys}, {}", pick(random, EXTRAS)),
        _ => keys,
    }
}

fn assert_invariants(model: &Model) {
    let mut idents = HashSet::new();
    let aliases = model.tools.iter().flat_map(|it| it.signatures());
    let aliases = aliases
        .filter(|it| it.ident != model[it.definition].ident)
        .map(|it| &it.ident);
    let definitions = model.definitions.iter().map(|it| &it.ident);
    for ident in definitions
        .chain(aliases)
        .chain(model.groups.iter().map(|it| &it.ident))
    {
        assert!(idents.insert(ident) && ident != "Self", "{ident}");
        assert!(
            ident.starts_with(|c: char| c.is_ascii_uppercase())
                && ident.bytes().all(|it| it.is_ascii_alphanumeric())
        );
    }
    for Spanned { value, .. } in model.bindings() {
        let json = serde_json::to_string(value).unwrap();
        assert_eq!(serde_json::from_str::<Binding>(&json).unwrap(), *value);
    }
    for ty in model.types() {
        let needs_name = |it: &Type| {
            matches!(
                it.kind,
                Kind::Object(_) | Kind::Enum(_) | Kind::Union(_) | Kind::Tuple(_)
            )
        };
        assert!(!ty.children().into_iter().any(needs_name));
        assert!(ty.nullable || !model.chain(ty).any(|it| it.nullable));
    }
}

#[test]
fn no_spec_makes_the_compiler_panic() {
    let folders = ["tests/cases", "codegen/tests/front/mistakes"].map(|it| repository().join(it));
    let sources = folders.iter().flat_map(|it| Project::load(it).sources);
    let samples: Vec<String> = sources.map(|it| it.text).collect();
    let seeds = std::env::var("TOOLSPEC_FUZZ").unwrap_or_else(|_| "0..2000".to_owned());
    let (first, end) = seeds.split_once("..").unwrap();
    let mut accepted = 0;
    for seed in first.parse().unwrap()..end.parse::<u64>().unwrap() {
        let random = &mut Rng::with_seed(seed);
        let text = if seed % 2 == 0 {
            mutated(random, &samples)
        } else {
            tangled(random)
        };
        let outcome = catch_unwind(|| {
            let project = Project::from_sources(vec![source("a.yaml", &text)]);
            rendered(&project);
            assert!(project.model.is_some() || project.has_errors());
            project
                .model
                .inspect(assert_invariants)
                .map(|model| emit::all(&model))
        });
        accepted += outcome
            .unwrap_or_else(|_| panic!("seed {seed}:\n{text}"))
            .iter()
            .count();
    }
    assert!(accepted > 0, "no spec got as far as the emitters");
}
