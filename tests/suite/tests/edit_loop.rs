//! Edit YAML, `cargo build`, and everything follows.

use std::fs;

use toolspec_suite::{Run, Scratch, cases, checkout, cli};

const CALL: [&str; 3] = ["call", "web_search", r#"{"keyword": "mcp", "limit": 40}"#];
const SCHEMA: &str = "generated/schema/web_search.input.json";

/// One test, because each step starts from the build before it.
#[test]
fn a_build_follows_the_specs() {
    let scratch = Scratch::empty("edit-loop");
    let mut init = cli();
    init.arg("init")
        .arg(&scratch.root)
        .arg("--from")
        .arg(cases("basics/specs"));
    init.arg("--path").arg(checkout()).succeed();
    let build = || scratch.cargo("build").succeed().stderr;
    let compiles_nothing = || assert!(!build().contains("Compiling"));

    build();
    compiles_nothing();
    let called = scratch.binary().args(CALL).run();
    assert_eq!(called.code, Some(1));
    assert!(called.stdout.contains("not_implemented"), "{called:?}");

    // A changed bound reaches the listing, the checks and generated/.
    scratch.edit("specs/search.yaml", "maximum: 50", "maximum: 37");
    build();
    assert!(scratch.binary().arg("list").succeed().stdout.contains("37"));
    assert!(
        scratch
            .binary()
            .args(CALL)
            .run()
            .stdout
            .contains("must be at most 37, got 40")
    );
    for file in ["generated/tools.json", SCHEMA, "generated/rust/shapes.rs"] {
        assert!(scratch.read(file).contains("37"), "{file}");
    }
    compiles_nothing();
    cli()
        .args(["build", "--check"])
        .current_dir(&scratch.root)
        .succeed();

    // A deleted or edited output comes back, and a file of the user's stays.
    let schema = scratch.read(SCHEMA);
    fs::remove_file(scratch.root.join(SCHEMA)).unwrap();
    scratch.write("generated/tools.json", "{}");
    scratch.write("generated/NOTES.md", "Mine.");
    assert_eq!(
        cli()
            .args(["build", "--check"])
            .current_dir(&scratch.root)
            .run()
            .code,
        Some(1)
    );
    build();
    assert_eq!(scratch.read(SCHEMA), schema);
    assert!(scratch.read("generated/tools.json").contains("web_search"));
    assert_eq!(scratch.read("generated/NOTES.md"), "Mine.");
    compiles_nothing();

    // A mistake fails the build, shows its place, and leaves generated/ as it was.
    scratch.edit("specs/search.yaml", "maximum: 37", "maximun: 12");
    let failed = scratch.cargo("build").run();
    assert_eq!(failed.code, Some(101));
    for expected in [
        "specs/search.yaml:11:43",
        "limit: { type: integer, minimum: 1, maximun: 12",
    ] {
        assert!(failed.stderr.contains(expected), "{}", failed.stderr);
    }
    assert!(!failed.stderr.contains("panicked"));
    assert_eq!(scratch.read(SCHEMA), schema);
    scratch.edit("specs/search.yaml", "maximun: 12", "maximum: 37");

    // A new tool, in a new file, fails the build until it has a handler.
    scratch.write(
        "specs/admin/users.yaml",
        "toolspec: 1\ntools:\n  ban: { description: Ban. }\n",
    );
    let failed = scratch.cargo("build").run();
    assert!(
        failed
            .stderr
            .contains("`Handlers: AdminUsersTools` is not satisfied"),
        "{}",
        failed.stderr
    );
    let stub = cli()
        .args(["stubs", "specs/admin/users.yaml"])
        .current_dir(&scratch.root)
        .succeed();
    let main = scratch.read("src/main.rs");
    scratch.write(
        "src/main.rs",
        format!(
            "{main}{}",
            stub.stdout.replace("UsersTools", "AdminUsersTools")
        ),
    );
    build();
    assert!(
        scratch
            .root
            .join("generated/schema/ban.input.json")
            .exists()
    );

    // A copy that Cargo made is compiled from its specs, but never written to.
    fs::remove_dir_all(scratch.root.join("specs/admin")).unwrap();
    scratch.write("src/main.rs", main);
    scratch.write(".cargo-checksum.json", "{}");
    build();
    assert!(
        !scratch
            .binary()
            .arg("list")
            .succeed()
            .stdout
            .contains("\"ban\"")
    );
    assert!(
        scratch
            .root
            .join("generated/schema/ban.input.json")
            .exists()
    );
}
