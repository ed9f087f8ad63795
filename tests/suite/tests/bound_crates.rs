//! Crates whose specs have bindings.

use toolspec_suite::{Run, Scratch, cli};

const SPEC: &str = "toolspec: 1
services: { api: { url: 'https://example.com' } }
tools: { get: { http: GET / }, list: { command: [ls] } }
";

#[test]
fn init_adds_the_features_and_no_handlers() {
    let (specs, scratch) = (Scratch::empty("bound-specs"), Scratch::empty("bound-init"));
    specs.write("a.yaml", SPEC);
    cli()
        .arg("init")
        .arg(&scratch.root)
        .arg("--from")
        .arg(&specs.root)
        .succeed();
    let features = r#"features = ["command-bindings", "http", "http-bindings"]"#;
    assert!(scratch.read("Cargo.toml").contains(features));
    let main = scratch.read("src/main.rs");
    assert!(main.contains("tools::server(()).run()") && !main.contains("Handlers"));
    assert_eq!(cli().arg("stubs").arg(&specs.root).succeed().stdout, "");
}

#[test]
fn a_feature_that_is_off_is_named() {
    let scratch = Scratch::empty("bound-features");
    cli().arg("init").arg(&scratch.root).succeed();
    scratch.write("specs/a.yaml", SPEC);
    scratch.write(
        "src/main.rs",
        "mod tools { toolspec::include_tools!(); }\nfn main() {}\n",
    );
    let built = scratch.cargo("build").run();
    for feature in ["http-bindings", "command-bindings"] {
        let advice = format!("in Cargo.toml, add \"{feature}\" to the features of toolspec");
        assert!(built.stderr.contains(&advice), "{}", built.stderr);
    }
}
