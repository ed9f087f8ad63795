//! The `toolspec` command as scripts and people meet it: `check`, `build`, `init` and its help.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use toolspec_suite::{Run, Scratch, checkout, cli};

const CLEAN: &str = "toolspec: 1\ntools:\n  ping:\n    description: Answer.\n";
const WARNED: &str = "toolspec: 1\ntools:\n  ping: {}\n";
const BROKEN: &str = "toolspec: 1\ntools:\n  ping:\n    descripton: Answer.\n";

fn folder_with(name: &str, spec: &str) -> Scratch {
    let scratch = Scratch::empty(name);
    scratch.write("specs/ping.yaml", spec);
    scratch
}

fn toolspec(scratch: &Scratch, arguments: &str) -> Command {
    let mut command = cli();
    command.args(arguments.split(' '));
    command.current_dir(&scratch.root);
    command
}

#[test]
fn the_exit_status_tells_findings_from_wrong_usage() {
    for (spec, arguments, code) in [
        (CLEAN, "check --deny-warnings", 0),
        (WARNED, "check", 0),
        (WARNED, "check --deny-warnings", 1),
        (BROKEN, "check", 1),
        (BROKEN, "build", 1),
        (BROKEN, "stubs", 1),
        (CLEAN, "build --check", 1),
        (CLEAN, "check missing", 2),
        (CLEAN, "check --client nobody", 2),
        (CLEAN, "chekc", 2),
    ] {
        let scratch = folder_with("command-status", spec);
        let ran = toolspec(&scratch, arguments).run();
        assert_eq!(ran.code, Some(code), "{arguments}: {ran:?}");
        assert!(!scratch.root.join("generated").exists(), "{arguments}");
    }
}

#[test]
#[cfg(unix)]
fn the_deepest_spec_builds_with_the_stack_that_windows_gives() {
    let ty = "{ type: array, items: ".repeat(55) + "string" + &" }".repeat(55);
    let scratch = folder_with(
        "command-stack",
        &format!("{CLEAN}    input: {{ a: {ty} }}\n"),
    );
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -s 1024 && exec "$0" build"#]);
    let ran = shell
        .arg(cli().get_program())
        .current_dir(&scratch.root)
        .run();
    assert_eq!(ran.code, Some(0), "{ran:?}");
}

#[test]
fn check_prints_json_for_scripts() {
    let scratch = folder_with("command-json", BROKEN);
    let ran = toolspec(&scratch, "check --format json").run();
    let mut found: Value = serde_json::from_str(&ran.stdout).unwrap();
    let message = found[0]["message"].take();
    assert!(message.as_str().unwrap().contains("`description`"));
    let expected = json!([{
        "severity": "error", "code": "unknown-key", "message": null,
        "file": "specs/ping.yaml", "line": 4, "column": 5,
    }]);
    assert_eq!(found, expected);

    scratch.write("specs/ping.yaml", CLEAN);
    let ran = toolspec(&scratch, "check --format json").succeed();
    assert_eq!(ran.stdout, "[]\n");
}

#[test]
fn a_specs_text_cannot_start_another_github_command() {
    let scratch = Scratch::empty("command-github");
    let spec = format!("{CLEAN}\"100%\\n::stop-commands::x\": 1\n");
    scratch.write("specs/a,b.yaml", spec);
    let ran = toolspec(&scratch, "check --format github").run();
    let start = "::error file=specs/a%2Cb.yaml,line=5,col=1,title=unknown-key::";
    assert!(ran.stdout.starts_with(start), "{ran:?}");
    assert!(ran.stdout.contains("100%25"), "{ran:?}");
    assert_eq!(ran.stdout.lines().count(), 1);
}

#[test]
fn no_color_switches_colour_off() {
    let scratch = folder_with("command-colour", BROKEN);
    let mut check = toolspec(&scratch, "check");
    check.env("CLICOLOR_FORCE", "1");
    assert!(!check.run().stderr.contains('\x1b'));
    assert!(check.env_remove("NO_COLOR").run().stderr.contains('\x1b'));
}

#[test]
fn watch_checks_again_after_an_edit() {
    let scratch = folder_with("command-watch", BROKEN);
    let mut watch = toolspec(&scratch, "check --watch");
    let mut watch = watch.stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(watch.stderr.take().unwrap()).lines();
    let mut summaries = lines
        .map(Result::unwrap)
        .filter(|it| it.ends_with("0 warnings"));
    let first = summaries.next();
    scratch.write("saved.yaml", CLEAN);
    let path = |name| scratch.root.join(name);
    fs::rename(path("saved.yaml"), path("specs/ping.yaml")).unwrap();
    let second = summaries.next();
    watch.kill().unwrap();
    watch.wait().unwrap();
    assert_eq!(first.unwrap(), "1 error, 0 warnings");
    assert_eq!(second.unwrap(), "1 tool: 0 errors, 0 warnings");
}

#[test]
fn every_command_has_an_example_and_a_completion() {
    let help = cli().arg("--help").succeed().stdout;
    let completions = cli().args(["completions", "bash"]).succeed().stdout;
    let listed = help.lines().skip_while(|it| *it != "Commands:").skip(1);
    let names = listed.map_while(|it| it.split_whitespace().next());
    let names: Vec<&str> = names.filter(|it| *it != "help").collect();
    assert_eq!(names.len(), 17);
    for name in names {
        let help = cli().args([name, "--help"]).succeed().stdout;
        let (_, example) = help.split_once("Example").expect(name);
        assert!(example.contains(&format!("toolspec {name}")), "{help}");
        assert!(completions.contains(&format!("toolspec,{name})")), "{name}");
    }
}

#[test]
fn init_copies_specs_unchanged_and_overwrites_nothing() {
    let saved = format!("\u{feff}# Mine.\n{CLEAN}").replace('\n', "\r\n");
    let scratch = folder_with("command-init", &saved);
    let init = |dir: &str| {
        let mut init = toolspec(&scratch, &format!("init {dir} --from specs --path"));
        init.arg(checkout()).run()
    };
    assert_eq!(init("new").code, Some(0));
    assert_eq!(scratch.read("new/specs/ping.yaml"), saved);

    scratch.write("taken/src/main.rs", "// Mine.\n");
    let refused = init("taken");
    assert_eq!(refused.code, Some(2));
    assert!(refused.stderr.contains("main.rs exists already"));
    assert_eq!(scratch.read("taken/src/main.rs"), "// Mine.\n");
    assert!(!scratch.root.join("taken/Cargo.toml").exists());
}

#[test]
fn build_keeps_a_file_that_it_did_not_write() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| std::fs::write(folder.path().join(name), text).unwrap();
    write("a.yaml", "toolspec: 1\ntools: { a: {} }");
    write("tools.json", "mine");
    let arguments = ["build", "a.yaml", "--out", "."];
    let ran = cli().current_dir(&folder).args(arguments).run();
    assert_eq!(ran.code, Some(1));
    assert!(ran.stderr.contains("tools.json was not updated"), "{ran:?}");
    let kept = std::fs::read_to_string(folder.path().join("tools.json"));
    assert_eq!(kept.unwrap(), "mine");
}

#[test]
fn no_two_generated_files_differ_only_in_case() {
    let folder = tempfile::tempdir().unwrap();
    let spec = "toolspec: 1
types: { URL: string, Url: string, Alone: string }
tools: { getUser: { input: { a: URL, b: Url, c: Alone } }, getuser: {}, listUsers: {} }
generate: { python: { package: my_tools }, go: { module: example.com/tools } }";
    std::fs::write(folder.path().join("a.yaml"), spec).unwrap();
    let ran = cli().current_dir(&folder).args(["build", "a.yaml"]).run();
    assert_eq!(ran.code, Some(0), "{ran:?}");

    let list = std::fs::read_to_string(folder.path().join("generated/.toolspec-files")).unwrap();
    let folded: std::collections::HashSet<_> = list.lines().map(str::to_lowercase).collect();
    assert_eq!(folded.len(), list.lines().count(), "{list}");
    let schemas: Vec<_> = list
        .lines()
        .filter_map(|it| it.strip_prefix("schema/"))
        .collect();
    assert_eq!(schemas.len(), 6, "{list}");
    assert!(list.contains("schema/getUser-"), "{list}");
    for name in [
        "getuser.input.json",
        "listUsers.input.json",
        "types/Alone.json",
    ] {
        assert!(schemas.contains(&name), "{list}");
    }
}
