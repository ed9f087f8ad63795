//! Variables at start, `--dry-run`, `--dir`, `--mock` and private tools.

use std::process::Command;

use tempfile::TempDir;
use toolspec_suite::{Run, cli};

use super::setup::{project, with_env};
use super::upstream::Upstream;

const SPEC: &str = "services:
  api:
    url: '{env.URL}'
    query: { key: '{env.SECRET}' }
    basic: { user: ada, password: pw }
tools:
  create: { description: Create., input: { title: string }, http: POST /tickets }
  list:
    description: List.
    input: { folder: { type: string, default: . } }
    command: { run: [ls, '{folder}'], env: { KEY: 'a {env.SECRET}' } }
  create_quietly: { description: Create., private: true, http: POST /quiet }
  handled: { description: Do it. }";

fn toolspec(folder: &TempDir, arguments: &[&str]) -> Command {
    let mut command = cli();
    command.args(arguments).current_dir(folder);
    command.env_remove("URL").env("SECRET", "");
    command
}

#[test]
fn missing_variables_stop_only_the_commands_that_need_them() {
    let folder = project(SPEC);
    for arguments in [&["serve"][..], &["call", "handled"]] {
        let ran = toolspec(&folder, arguments).run_on("");
        let list = "missing or empty:\n  URL: Where the API is.\n  SECRET: A secret.\n";
        assert!(ran.code == Some(2) && ran.stderr.ends_with(list), "{ran:?}");
    }
    for arguments in [
        &["list"][..],
        &["validate"],
        &["serve", "--mock"],
        &["call", "--mock", "list"],
    ] {
        let ran = toolspec(&folder, arguments).run_on("");
        assert_eq!(ran.code, Some(0), "{ran:?}");
    }
    let ran = with_env(toolspec(&folder, &["serve"]), "localhost:3000").run_on("");
    assert!(
        ran.code == Some(2) && ran.stderr.contains("https://: check URL"),
        "{ran:?}"
    );
}

#[test]
fn a_dry_run_shows_all_but_secrets_and_sends_nothing() {
    let (folder, upstream) = (project(SPEC), Upstream::start());
    let dry_run = |tool, arguments| {
        let command = toolspec(&folder, &["call", "--dry-run", tool, arguments]);
        with_env(command, &upstream.url())
            .env("SECRET", "s'x")
            .run()
    };
    assert_eq!(
        dry_run("create", r#"{"title": "T"}"#).stdout,
        format!(
            "POST {}/tickets?key=***\nauthorization: Basic ***\n\
             content-type: application/json\n\n{{\"title\":\"T\"}}\n",
            upstream.url()
        )
    );
    assert_eq!(
        dry_run("list", r#"{"folder": "a b"}"#).stdout,
        "KEY='a ***' ls 'a b'\n"
    );
    assert!(dry_run("create_quietly", "{}").stdout.contains("/quiet"));
    for (tool, says) in [("create", "$.title"), ("handled", "has no binding")] {
        let ran = dry_run(tool, "{}");
        assert!(ran.code == Some(1) && ran.stderr.contains(says), "{ran:?}");
    }
    assert!(upstream.requests().is_empty());
}

#[cfg(unix)]
#[test]
fn a_program_runs_beside_the_specs_unless_dir_says_otherwise() {
    let (folder, upstream) = (project(SPEC), Upstream::start());
    let list = |flags: &[&str]| {
        let mut command = with_env(toolspec(&folder, &["call", "list"]), &upstream.url());
        command.args(flags).run()
    };
    assert!(
        list(&["--specs", "specs/a.yaml"])
            .stdout
            .contains(r#""specs\n""#)
    );
    assert!(list(&["--dir", "specs"]).stdout.contains(r#""a.yaml\n""#));
    assert_eq!(list(&["--dir", "nowhere"]).code, Some(2));
}

#[test]
fn to_clients_a_private_tool_is_unknown() {
    let (folder, upstream) = (project(SPEC), Upstream::start());
    let run = |arguments: &[&str]| with_env(toolspec(&folder, arguments), &upstream.url()).run();
    assert!(!run(&["list"]).stdout.contains("create_quietly"));
    assert_eq!(run(&["list", "--tools", "create_quietly"]).code, Some(2));
    assert_eq!(run(&["call", "create_quietly"]).code, Some(1));
    assert!(
        !run(&["call", "create_quietl"])
            .stderr
            .contains("create_quietly")
    );
    assert!(upstream.requests().is_empty());
}
