//! The descriptions of public APIs. No tool of theirs is called here.

use std::fs;
use std::path::PathBuf;

use toolspec_codegen::load::Project;
use toolspec_suite::{Run, Scratch, cli, test_data};

use super::setup::{folder, texts, toolspec};

fn documents() -> Vec<PathBuf> {
    let entries = fs::read_dir(test_data().join("openapi")).unwrap();
    let mut paths: Vec<_> = entries.map(|it| it.unwrap().path()).collect();
    paths.retain(|it| it.extension().is_some_and(|it| it != "md"));
    paths.sort();
    paths
}

#[test]
#[ignore = "needs TOOLSPEC_TEST_DATA"]
fn every_operation_becomes_a_tool_with_the_same_bytes_each_time() {
    let mut tools = 0;
    for document in documents() {
        let folder = folder(&[]);
        let import = |out: &str, flags: &[&str]| {
            toolspec(&folder, &["import", "--out", out])
                .args(flags)
                .arg(&document)
                .succeed();
            folder.path().join(out)
        };
        let (lenient, strict) = (import("a", &[]), import("b", &["--strict-outputs"]));
        assert!(
            texts(&lenient) == texts(&import("c", &[])),
            "{}",
            document.display()
        );
        let count = |specs: PathBuf| Project::load(&specs).model.unwrap().tools.len();
        let counts = [lenient, strict].map(count);
        assert_eq!(counts[0], counts[1]);
        tools += counts[0];
    }
    // docs/openapi.md gives this figure.
    assert_eq!(tools, 506);
}

#[test]
#[ignore = "needs TOOLSPEC_TEST_DATA"]
fn every_import_compiles_as_a_crate() {
    for (at, document) in documents().iter().enumerate() {
        let scratch = Scratch::empty(&format!("import-openapi-{at}"));
        cli()
            .arg("init")
            .arg(&scratch.root)
            .arg("--from")
            .arg(document)
            .succeed();
        let checked = scratch.cargo_with_shared_features("check").succeed();
        assert!(
            !checked.stderr.contains(") generated "),
            "{}",
            checked.stderr
        );
    }
}
