//! Specs that name files outside their folder, through each command that reads or moves specs.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use toolspec_suite::{Run, Scratch, checkout, cli};

const LIMIT: &str = "shared/limits/page.yaml";

/// A server in `team/server/`, whose specs name files at three distances.
fn workspace(name: &str) -> Scratch {
    let scratch = Scratch::empty(name);
    scratch.write(
        "team/server/specs/a.yaml",
        "\u{feff}toolspec: 1\r\nimports: [../../../shared, '../own.yaml']\r\n\
         tools: { list: { input: { size: PageSize, order: Order } } }\r\n",
    );
    scratch.write(
        "team/server/own.yaml",
        "toolspec: 1\ntypes: { Order: { enum: [new, old] } }\n",
    );
    scratch.write(
        "shared/all.yaml",
        "toolspec: 1\nimports: [limits/page.yaml, ../team/server/specs]\n",
    );
    scratch.write(
        LIMIT,
        "toolspec: 1\ntypes: { PageSize: { type: integer, maximum: 50 } }\n",
    );
    scratch
}

fn in_server(scratch: &Scratch, args: &[&str]) -> Command {
    let mut command = cli();
    command
        .args(args)
        .current_dir(scratch.root.join("team/server"));
    command
}

#[test]
fn diff_reads_imports_at_the_revision() {
    let scratch = workspace("named-diff");
    let identity = [
        "-c",
        "user.name=toolspec",
        "-c",
        "user.email=toolspec@example.com",
    ];
    for args in [&["init"][..], &["add", "."], &["commit", "-m", "Start"]] {
        Command::new("git")
            .args(identity)
            .args(args)
            .current_dir(&scratch.root)
            .succeed();
    }
    scratch.edit(LIMIT, "50", "20");
    let absolute = scratch.root.join("team/server/specs/a.yaml");
    for specs in [Path::new("specs"), Path::new("../server/specs/"), &absolute] {
        let ran = in_server(&scratch, &["diff", "--against", "HEAD"])
            .arg(specs)
            .run();
        assert!(
            ran.stdout.contains("maximum changed from 50 to 20"),
            "{ran:?}"
        );
    }
}

#[test]
fn a_watch_sees_an_import_change_go_and_come_back() {
    let scratch = workspace("named-watch");
    let mut check = in_server(&scratch, &["check", "--watch"]);
    let mut check = check.stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(check.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let mut summaries =
        lines.filter(|line| line.ends_with("warnings") || line.ends_with("warning"));
    let mut is_clean = || summaries.next().unwrap().contains("0 errors");

    let (own, mut seen) = (scratch.read("team/server/own.yaml"), vec![is_clean()]);
    fs::remove_file(scratch.root.join("team/server/own.yaml")).unwrap();
    seen.push(is_clean());
    scratch.write("team/server/own.yaml", own);
    seen.push(is_clean());
    scratch.write("shared/new.yaml", "toolspec: 1\ntypes: { Order: string }\n");
    seen.push(is_clean());
    check.kill().unwrap();
    check.wait().unwrap();
    assert_eq!(seen, [true, false, true, false]);
}

#[test]
fn init_copies_all_that_the_specs_need() {
    for from in ["specs", "specs/a.yaml"] {
        let scratch = workspace("named-init");
        let listing = in_server(&scratch, &["list"]).succeed().stdout;
        let mut init = in_server(&scratch, &["init", "../../made", "--from", from, "--path"]);
        init.arg(checkout()).succeed();
        for folder in ["team", "shared"] {
            fs::remove_dir_all(scratch.root.join(folder)).unwrap();
        }
        let made = |args: &[&str]| {
            cli()
                .args(args)
                .current_dir(scratch.root.join("made"))
                .succeed()
        };
        assert_eq!(made(&["list"]).stdout, listing);
        made(&["build", "--check"]);
    }
}

#[test]
fn cargo_follows_an_import_and_a_package_is_built_from_its_copy() {
    let (files, scratch) = (workspace("named-files"), Scratch::new("named-cargo"));
    scratch.copy(&files.root.join("team/server"), "");
    let shared = format!("../../{}/shared", files.package);
    scratch.edit("specs/a.yaml", "../../../shared", &shared);
    files.write(
        "shared/all.yaml",
        format!("toolspec: 1\nimports: ../../{}/specs\n", scratch.package),
    );
    scratch.write(
        "src/main.rs",
        "mod tools { toolspec::include_tools!(); }
        fn main() { print!(\"{:?}\", <tools::ListArgs as toolspec::SpecType>::from_json(
            r#\"{\"size\": 99, \"order\": \"newest\"}\"#)); }",
    );
    let refusal = || {
        scratch.cargo("build").succeed();
        scratch.binary().succeed().stdout
    };
    assert!(refusal().contains("at most 50"));
    files.edit(LIMIT, "50", "20");
    assert!(refusal().contains("at most 20"));

    // This is what `cargo package` leaves: the crate alone, with a mark. Its own files still win.
    fs::remove_dir_all(&files.root).unwrap();
    scratch.write("Cargo.toml.orig", "");
    scratch.edit("own.yaml", "new,", "newest,");
    let packaged = refusal();
    assert!(
        packaged.contains("at most 20") && !packaged.contains("$.order"),
        "{packaged}"
    );
    assert!(
        !scratch
            .cargo("build")
            .succeed()
            .stderr
            .contains("Compiling")
    );
}
