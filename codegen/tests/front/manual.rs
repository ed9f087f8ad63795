//! Keeps the manual's pages on the language true.

use std::fmt::Write;
use std::fs;

use toolspec_codegen::load::keys::{self, Holds};
use toolspec_codegen::load::{Project, Severity, codes};

use crate::{rendered, repository, source};

fn page(name: &str) -> String {
    fs::read_to_string(repository().join("docs").join(name)).unwrap()
}

/// The keys in such a value at any depth, apart from those of types.
fn key_names(holds: &Holds) -> Vec<&'static str> {
    match holds {
        Holds::Section(keys) => {
            let inner = keys.known.iter().flat_map(|key| key_names(&key.holds));
            keys.names().chain(inner).collect()
        }
        Holds::Map(inner) | Holds::List(inner) | Holds::OneOrMore(inner) => key_names(inner),
        Holds::AnyOf(choices) => choices.iter().flat_map(key_names).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn the_pages_on_the_language_mention_every_key() {
    let page = page("language.md") + &page("bindings.md");
    let keys = [&keys::FILE, &keys::TYPE].map(|it| key_names(&Holds::Section(it)));
    assert!(keys[0].contains(&"mimeType"));
    for key in keys.concat() {
        assert!(
            page.contains(&format!("`{key}`")) || page.contains(&format!("{key}: ")),
            "{key}"
        );
    }
}

#[test]
fn the_errors_page_lists_every_code() {
    let mut tables = String::new();
    for (heading, severity) in [("Errors", Severity::Error), ("Warnings", Severity::Warning)] {
        write!(tables, "\n## {heading}\n\n| Code | Meaning |\n|---|---|\n").unwrap();
        for code in codes::ALL.iter().filter(|it| it.severity == severity) {
            writeln!(tables, "| `{}` | {} |", code.name, code.explanation).unwrap();
        }
    }
    assert!(
        page("errors.md").ends_with(&tables),
        "docs/errors.md must end with:\n{tables}"
    );
}

#[test]
fn every_example_of_a_binding_compiles() {
    let page = page("bindings.md");
    let examples = page.split("```yaml\n").skip(1);
    let examples: Vec<_> = examples.filter_map(|it| it.split("```").next()).collect();
    assert!(examples.len() > 3);
    for example in examples {
        let mut project = Project::from_sources(vec![source("a.yaml", example)]);
        (project.diagnostics).retain(|it| it.code != "missing-description");
        assert_eq!(rendered(&project), "");
    }
}
