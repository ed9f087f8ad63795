//! The command, on running servers.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;
use tempfile::TempDir;
use toolspec_suite::{Ran, Run, cli};

const SERVER: &str = env!("CARGO_BIN_EXE_paged-server");

const SPEC: &str = r#"toolspec: 1

server:
  name: paged
  version: "2.10"
  instructions: Turn the pages.

generate:
  typescript:
    package: paged-tools

tools:
  first:
    openInput: true

  second:
    openInput: true
"#;

/// What it printed, and the spec if it wrote one.
fn import(arguments: &[&str]) -> (Ran, Option<String>) {
    let folder = TempDir::new().unwrap();
    let mut command = cli();
    command
        .current_dir(&folder)
        .env("NO_PROXY", "*")
        .arg("import");
    let ran = command.args(arguments).run();
    (
        ran,
        fs::read_to_string(folder.path().join("specs/paged.yaml")).ok(),
    )
}

#[test]
fn both_generations_are_read_over_stdio() {
    for generation in ["initialize", "discover"] {
        let (ran, spec) = import(&["--", SERVER, generation]);
        assert_eq!(spec.as_deref(), Some(SPEC), "{generation}: {}", ran.stderr);
    }
}

#[test]
fn both_generations_and_event_streams_are_read_over_http_with_headers() {
    for generation in ["initialize", "discover", "streams"] {
        let mut server = Command::new(SERVER)
            .args([generation, "http"])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let url = BufReader::new(server.stdout.take().unwrap())
            .lines()
            .next()
            .unwrap()
            .unwrap();
        let (ran, spec) = import(&[
            "--url",
            &url,
            "--header",
            "Authorization: Bearer open-sesame",
        ]);
        let (refused, _) = import(&["--url", &url]);
        let (malformed, _) = import(&["--url", &url, "--header", "Bearer open-sesame"]);
        server.kill().unwrap();
        server.wait().unwrap();

        assert_eq!(spec.as_deref(), Some(SPEC), "{generation}: {}", ran.stderr);
        assert!(refused.stderr.contains("--header"), "{}", refused.stderr);
        assert_eq!(malformed.code, Some(2));
        assert!(!malformed.stderr.contains("sesame"));
    }
}

#[test]
fn a_server_that_gives_no_list_is_an_error() {
    for (arguments, cause) in [
        (
            &["--timeout", "0.2", "--", SERVER, "silent"][..],
            "--timeout",
        ),
        (&["--", SERVER, "endless"], "pages"),
        (&["--", SERVER, "exits"], "closed the connection"),
        (&["--", "./no-such-server"], "did not start"),
    ] {
        let (ran, spec) = import(arguments);
        assert_eq!((ran.code, spec), (Some(1), None));
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
fn a_list_ends_at_an_empty_or_a_repeated_cursor_and_log_lines_are_skipped() {
    for manner in ["restarts", "refuses-empty", "circles", "logs"] {
        let (ran, spec) = import(&["--", SERVER, manner]);
        assert_eq!(
            (ran.code, spec.as_deref()),
            (Some(0), Some(SPEC)),
            "{manner}: {ran:?}"
        );
        assert_eq!(
            ran.stderr.is_empty(),
            manner != "circles",
            "{manner}: {ran:?}"
        );
    }
}

#[test]
fn a_running_server_gets_the_tools_and_the_warnings_of_its_saved_list() {
    let listing = json!({ "nextCursor": "", "tools": [
        { "name": "bare" },
        { "name": "odd", "inputSchema": true, "description": 7, "icons": "none" },
        { "name": "own", "inputSchema": {}, "execution": {}, "cost": 1, "annotations": { "own": 1 } },
        { "name": "hinted", "inputSchema": {}, "annotations": { "readOnlyHint": "yes" } },
        { "description": "It has no name." },
    ] });
    let [saved, live] = [&["saved.json"][..], &["--", SERVER, "echoes"]].map(|source| {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("saved.json"), listing.to_string()).unwrap();
        let mut command = cli();
        command
            .current_dir(&folder)
            .env("LISTING", listing.to_string());
        let ran = command
            .args(["import", "--name", "paged"])
            .args(source)
            .run();
        let spec = fs::read_to_string(folder.path().join("specs/paged.yaml")).unwrap();
        let (_, tools) = spec.split_once("\ntools:").unwrap();
        (ran.code, ran.stderr, ran.stdout, tools.to_owned())
    });
    assert_eq!(saved, live);
    let (code, warnings, summary, _) = live;
    assert_eq!((code, warnings.lines().count()), (Some(1), 5), "{warnings}");
    assert!(summary.starts_with("Imported 4 tools"), "{summary}");
}

#[test]
fn every_page_of_the_prompts_and_resources_that_a_server_announces_is_read() {
    let (ran, spec) = import(&["--", SERVER, "offers"]);
    let others = "
prompts:
  first: {}

  second: {}

resources:
  note:
    uri: notes://first

  note 2:
    title: note
    uri: notes://second
";
    assert_eq!((ran.code, spec), (Some(0), Some(SPEC.to_owned() + others)));
    assert!(ran.stdout.contains("2 prompts and 2 resources"), "{ran:?}");

    let (_, spec) = import(&["--tools-only", "--", SERVER, "offers"]);
    assert_eq!(spec.as_deref(), Some(SPEC));
}

#[test]
fn a_list_of_prompts_that_fails_costs_no_tool() {
    let (ran, spec) = import(&["--", SERVER, "offers-broken"]);
    assert_eq!((ran.code, spec.as_deref()), (Some(1), Some(SPEC)));
    assert!(ran.stderr.contains("skipped `prompts/list`"), "{ran:?}");
}
