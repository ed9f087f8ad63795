//! The command, on running servers.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use tempfile::TempDir;
use toolspec_suite::{Ran, Run, cli};

const SERVER: &str = env!("CARGO_BIN_EXE_paged-server");

const SPEC: &str = r#"toolspec: 1

server:
  name: paged
  version: "2.10"
  instructions: Turn the pages.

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
fn both_generations_are_read_over_http_with_headers() {
    for generation in ["initialize", "discover"] {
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
