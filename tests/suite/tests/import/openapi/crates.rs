//! `toolspec init --from`, with a document.

use serde_json::{Value, json};
use toolspec_suite::upstream::Upstream;
use toolspec_suite::{Run, Scratch, cases, cli};

#[test]
fn a_document_becomes_a_crate_that_needs_no_handler() {
    let (scratch, upstream) = (Scratch::empty("import-openapi"), Upstream::start());
    let mut init = cli();
    init.arg("init")
        .arg(&scratch.root)
        .arg("--from")
        .arg(cases("openapi").join("library.yaml"));
    init.args([
        "--name",
        "library",
        "--base-url",
        &upstream.url(),
        "--exclude",
        "loans",
    ])
    .succeed();
    assert!(!scratch.root.join("specs/loans.yaml").exists());
    let built = scratch.cargo_with_shared_features("build").succeed();
    assert!(!built.stderr.contains(") generated "), "{}", built.stderr);

    upstream.answers(
        200,
        &["Content-Type: application/json"],
        r#"[{"id": 1, "shelf": "new"}]"#,
    );
    let mut server = scratch.binary();
    server
        .env("LIBRARY_TOKEN", "t")
        .env("NO_PROXY", "127.0.0.1");
    let ran = server
        .args(["call", "list_books", r#"{"limit": 5}"#])
        .succeed();
    let result: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(
        result["structuredContent"],
        json!({ "items": [{ "id": 1, "shelf": "new" }] })
    );
    let request = upstream.request();
    assert_eq!(
        (&*request.target, request.header("authorization")),
        ("/api/books?limit=5", Some("Bearer t"))
    );
}
