//! toolspec's own servers have no findings. `tests/languages/verify/run` has those of the other languages.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{fs, io, thread};

use tempfile::TempDir;
use toolspec_codegen::load::Project;
use toolspec_suite::{Run, cases, cli, corpus};

use crate::{READS, spec};

const REVISIONS: [&str; 5] = [
    "2024-11-05",
    "2025-03-26",
    "2025-06-18",
    "2025-11-25",
    "2026-07-28",
];

/// `toolspec verify`, with every tool named in `--call`.
fn verify(specs: &Path) -> Command {
    let model = Project::load(specs).model.unwrap();
    let mut command = cli();
    command.env("NO_PROXY", "*").arg("verify").arg(specs);
    command.args(model.public_tools().map(|it| format!("--call={}", it.name)));
    command
}

#[track_caller]
fn assert_clean(command: &mut Command) -> String {
    let report = command.succeed().stdout;
    assert!(report.ends_with("\n0 findings, 0 warnings\n"), "{report}");
    assert!(
        !report.contains(" 0 calls") && !report.contains("Left alone"),
        "{report}"
    );
    report
}

fn with_mock<'a>(command: &'a mut Command, specs: &Path) -> &'a mut Command {
    command.arg("--").arg(cli().get_program());
    command
        .args(["serve", "--mock", "--log", "error"])
        .arg(specs)
}

#[test]
fn the_mock_has_no_findings() {
    for name in ["basics", "types", "awkward", "outdated"] {
        let specs = cases(name).join("specs");
        assert_clean(with_mock(&mut verify(&specs), &specs));
    }
}

#[test]
fn the_mock_has_none_when_it_repairs_or_gets_thorough_calls() {
    let specs = cases("basics").join("specs");
    let report = assert_clean(with_mock(verify(&specs).arg("--thorough"), &specs).arg("--repair"));
    assert!(report.contains("The server repaired"), "{report}");
}

#[test]
#[ignore = "needs TOOLSPEC_TEST_DATA"]
fn the_mock_has_no_findings_on_the_corpus() {
    for listing in corpus() {
        let specs = TempDir::new().unwrap();
        cli()
            .arg("import")
            .arg(listing)
            .arg("--out")
            .arg(specs.path())
            .succeed();
        assert_clean(with_mock(&mut verify(specs.path()), specs.path()));
    }
}

/// The mock over HTTP, which wants the token `open-sesame`.
struct HttpMock(Child, String);

impl HttpMock {
    fn start(specs: &Path, flags: &[&str]) -> Self {
        let mut command = cli();
        command
            .args(["serve", "--mock", "--http", "127.0.0.1:0"])
            .args(flags)
            .arg(specs);
        command.env("TOOLSPEC_BEARER_TOKEN", "open-sesame-0123456789");
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap());
        let url = (&mut log).lines().find_map(|line| {
            let line = line.unwrap();
            Some(line[line.find("http://")?..line.find("/mcp")? + 4].to_owned())
        });
        thread::spawn(move || io::copy(&mut log, &mut io::sink()));
        Self(child, url.unwrap())
    }

    fn flags(&self) -> [&str; 4] {
        [
            "--url",
            &self.1,
            "--header",
            "Authorization: Bearer open-sesame-0123456789",
        ]
    }
}

impl Drop for HttpMock {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

fn saved(spec: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.yaml"), spec).unwrap();
    folder
}

#[test]
fn every_revision_is_spoken_on_both_transports() {
    let specs = saved(
        "
toolspec: 1
tools:
  t:
    input:
      region: { type: string, maxLength: 3, x-mcp-header: Region }
      deep: { optional: true, properties: { n: { type: integer, x-mcp-header: N } } }
    output: { n: { type: integer, minimum: 3 } }
prompts:
  p: { input: { n: integer }, messages: [{ user: 'Count to {n}.' }] }
resources:
  r: { uri: 'docs://{page}', input: { page: string }, text: 'Page {page}.' }
",
    );
    let (specs, server) = (specs.path(), HttpMock::start(specs.path(), &[]));
    for revision in REVISIONS {
        let stdio = assert_clean(with_mock(
            verify(specs).args(["--revision", revision]),
            specs,
        ));
        let http = assert_clean(
            verify(specs)
                .args(["--revision", revision])
                .args(server.flags()),
        );
        assert!(
            stdio.contains(&format!("1 tool, 1 prompt, 1 resource on {revision}")),
            "{stdio}"
        );
        // A header that was missing or wrong would fail a valid call.
        assert!(!stdio.contains("failed") && stdio == http, "{http}");
    }
}

#[test]
fn a_limit_on_the_rate_is_waited_for_and_a_token_is_not_printed() {
    let tool = |most| {
        spec(&format!(
            "t: {{ {READS}, input: {{ n: {{ type: integer, maximum: {most} }} }} }}"
        ))
    };
    let (ours, theirs) = (saved(&tool(5)), saved(&tool(6)));
    let server = HttpMock::start(theirs.path(), &["--rate-limit", "8"]);
    let ran = verify(ours.path()).args(server.flags()).run();
    assert!(
        ran.stdout.ends_with("to 1 tool.\n2 findings, 0 warnings\n"),
        "{ran:?}"
    );
    assert!(
        ran.stdout
            .contains(r#"--header 'Authorization: '"$AUTHORIZATION""#),
        "{ran:?}"
    );
    assert!(!ran.stdout.contains("sesame"));
    assert_eq!(
        verify(ours.path()).args(&server.flags()[..2]).run().code,
        Some(2)
    );
}
