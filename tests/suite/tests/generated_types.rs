//! Builds `fixtures/types` as a user's crate, and runs its tests.

use std::fmt::Write;

use toolspec_suite::{Run, Scratch};

/// Thirty types that each use the next one twice.
fn chain() -> String {
    let mut spec =
        "toolspec: 1\ntools:\n  walk: { description: Walk., input: T0 }\ntypes:\n".to_owned();
    for level in 0..30 {
        let next = format!("{{ type: T{}, optional: true }}", level + 1);
        writeln!(
            spec,
            "  T{level}: {{ properties: {{ a: {next}, b: {next} }} }}"
        )
        .unwrap();
    }
    spec + "  T30: string\n"
}

#[test]
fn generated_types_pass_their_tests() {
    let scratch = Scratch::new("generated-types");
    scratch.write("specs/types.yaml", include_str!("fixtures/types/spec.yaml"));
    scratch.write("chain.yaml", chain());
    scratch.write("src/lib.rs", include_str!("fixtures/types/tests.rs"));
    let chain = r#"toolspec_codegen::Builder::new().name("chain").specs("chain.yaml").generated("chain").run();"#;
    scratch.edit(
        "build.rs",
        "toolspec_codegen::",
        &format!("{chain} toolspec_codegen::"),
    );

    let ran = scratch.cargo("test").arg("--lib").succeed();
    let count = include_str!("fixtures/types/tests.rs")
        .matches("#[test]")
        .count();
    assert!(
        ran.stdout.contains(&format!("{count} passed")),
        "{}",
        ran.stdout
    );
}
