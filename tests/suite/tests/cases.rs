//! Every recorded call of `tests/cases` gets its result from a real server, and the same
//! answer from `toolspec validate`.

use serde_json::Value;
use toolspec_suite::{Call, Run, Scratch, calls, cases, cli, same_json, validate_both_ways};

const SETS: [&str; 3] = ["basics", "types", "awkward"];

/// One crate with a server for each set, chosen by `SET`, on the handlers that `stubs` prints.
fn servers() -> Scratch {
    let scratch = Scratch::new("cases");
    let (mut build, mut modules, mut arms) = (String::new(), String::new(), String::new());
    for set in SETS.into_iter().chain(["odd", "outdated"]) {
        let specs = cases(set).join("specs");
        let stubs = cli().arg("stubs").arg(&specs).succeed().stdout;
        build += &format!(
            "toolspec_codegen::Builder::new().name({set:?}).specs({specs:?}).generated({set:?}).run();"
        );
        modules += &format!(
            "/// Handlers.
            pub mod {set} {{
                /// Generated.
                pub mod tools {{ toolspec::include_tools!({set:?}); }}
                pub(crate) struct Handlers;
                {stubs}
            }}"
        );
        arms += &format!("{set:?} => {set}::tools::server({set}::Handlers).run(),");
    }
    scratch.write("build.rs", format!("fn main() {{ {build} }}"));
    let library = format!(
        "//! Servers.
        #![deny(warnings, missing_docs)]
        {modules}
        /// Serves.
        pub fn run(set: &str) -> std::process::ExitCode {{ match set {{ {arms} _ => panic!() }} }}"
    );
    scratch.write("src/lib.rs", library);
    let name = scratch.package.replace('-', "_");
    let main = format!(
        "fn main() -> std::process::ExitCode {{ {name}::run(&std::env::var(\"SET\").unwrap()) }}"
    );
    scratch.write("src/main.rs", main);
    scratch.cargo("build").succeed();
    scratch
}

fn replay(scratch: &Scratch, set: &str, file: &str, flags: &[&str]) {
    let (specs, file) = (cases(set).join("specs"), cases(set).join(file));
    let results = validate_both_ways(scratch.binary().env("SET", set), &specs, &file, flags);
    for (call, result) in calls(&file).iter().zip(results) {
        if let Some(renamed) = &call.renamed {
            let repairs = result["repairs"].as_array().into_iter().flatten();
            let found: Vec<&Value> = repairs.map(|it| &it["path"]).collect();
            assert_eq!(found, Vec::from_iter(renamed), "{call:?}\n{result}");
        }
        match &call.expected {
            Ok(gets) => assert!(same_json(&result["arguments"], gets), "{call:?}\n{result}"),
            Err(paths) => {
                let issues = result["issues"].as_array().into_iter().flatten();
                let mut found: Vec<&str> = issues.map(|it| it["path"].as_str().unwrap()).collect();
                found.sort_unstable();
                assert_eq!(&found, paths, "{call:?}\n{result}");
            }
        }
    }
}

fn compare_with_schemas(scratch: &Scratch, set: &str, calls: &[Call]) {
    let listed = scratch
        .binary()
        .env("SET", set)
        .arg("list")
        .succeed()
        .stdout;
    let listed: Value = serde_json::from_str(&listed).unwrap();
    let read = |path: String| serde_json::from_str::<Value>(&scratch.read(path)).unwrap();
    assert_eq!(listed, read(format!("{set}/tools.json")));
    for call in calls {
        let tool = listed["tools"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["name"] == call.name);
        let file = read(format!("{set}/schema/{}.input.json", call.name));
        for schema in [&tool.unwrap()["inputSchema"], &file] {
            let options = jsonschema::draft202012::options().should_validate_formats(true);
            let is_valid = options.build(schema).unwrap().is_valid(&call.arguments);
            assert_eq!(is_valid, call.expected.is_ok(), "{call:?}\n{schema}");
        }
    }
}

#[test]
fn every_call_gets_its_result_from_clean_code_and_from_the_schemas() {
    let scratch = servers();
    for set in SETS {
        let calls = calls(&cases(set).join("calls.jsonl"));
        replay(&scratch, set, "calls.jsonl", &[]);
        compare_with_schemas(&scratch, set, &calls);
    }
    replay(&scratch, "basics", "repairs.jsonl", &["--repair"]);
    replay(&scratch, "outdated", "old_names.jsonl", &[]);

    scratch
        .cargo("clippy")
        .args(["--", "-D", "warnings"])
        .succeed();
    scratch
        .cargo("doc")
        .args(["--lib", "--no-deps"])
        .env("RUSTDOCFLAGS", "-D warnings")
        .succeed();
    let doctests = scratch.cargo("test").arg("--doc").succeed();
    assert!(
        doctests.stdout.contains("running 0 tests"),
        "{}",
        doctests.stdout
    );
}
