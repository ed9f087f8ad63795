//! The command line: what it reads, what it prints and how it exits.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use toolspec_suite::{Ran, Run, cases, checkout, cli, corpus};

fn diff(folder: &Path, args: &[&str]) -> Ran {
    cli().current_dir(folder).arg("diff").args(args).run()
}

fn spec(most: u32) -> String {
    format!(
        "toolspec: 1\ntools: {{ t: {{ input: {{ n: {{ type: integer, maximum: {most} }} }} }} }}\n"
    )
}

#[test]
fn the_manuals_example_prints_what_it_shows() {
    let page = fs::read_to_string(checkout().join("docs/evolving.md")).unwrap();
    let blocks = |language: &'static str| {
        page.split("```")
            .filter_map(move |it| it.strip_prefix(language))
    };
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in ["old.yaml", "new.yaml"].into_iter().zip(blocks("yaml\n")) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let ran = diff(folder.path(), &["old.yaml", "new.yaml"]);
    assert_eq!(
        (ran.code, Some(&*ran.stdout)),
        (Some(1), blocks("text\n").next()),
        "{}",
        ran.stderr
    );
    let ran = diff(folder.path(), &["old.yaml", "new.yaml", "--format", "json"]);
    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    assert_eq!(
        parse(&ran.stdout)[0],
        parse(blocks("json\n").next().unwrap())
    );
}

#[test]
fn specs_are_compared_with_a_git_revision() {
    let folder = tempfile::tempdir().unwrap();
    let server = folder.path().join("a server");
    let file = server.join("specs/déep/a.yaml");
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(&file, format!("\u{feff}{}", spec(5))).unwrap();
    fs::write(server.join("specs/.draft.yaml"), "not a spec").unwrap();
    fs::write(server.join("specs/notes.txt"), [0xff]).unwrap();
    let identity = [
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.com",
        "-c",
        "commit.gpgsign=false",
    ];
    for args in [&["init"][..], &["add", "."], &["commit", "-m", "Start"]] {
        Command::new("git")
            .current_dir(&folder)
            .args(identity)
            .args(args)
            .succeed();
    }
    assert_eq!(
        diff(&server, &["--against", "HEAD"]).stdout,
        "0 changes, 0 breaking\n"
    );

    fs::write(&file, spec(9)).unwrap();
    assert_eq!(diff(&server, &["--against", "HEAD"]).code, Some(0));
    fs::write(&file, spec(3)).unwrap();
    let deep = file.parent().unwrap();
    for (place, specs) in [
        (&*server, "specs"),
        (deep, "a.yaml"),
        (checkout(), file.to_str().unwrap()),
    ] {
        let ran = diff(place, &["--against", "HEAD", specs, "--format", "json"]);
        let changes: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
        assert_eq!(
            (ran.code, &changes[0]["witness"]),
            (Some(1), &json!({ "n": 4 }))
        );
    }

    fs::write(server.join("new.yaml"), spec(1)).unwrap();
    for (args, words) in [
        (&["--against", "no-such-branch"][..], "no-such-branch"),
        (&["--against=--all"], "--all"),
        (&["--against", "HEAD", "new.yaml"], "no specs at new.yaml"),
        (&["specs"], "OLD and NEW"),
        (&["specs", "gone.json"], "gone.json"),
    ] {
        let ran = diff(&server, args);
        assert!(ran.code == Some(2) && ran.stderr.contains(words), "{ran:?}");
    }
}

#[test]
fn a_side_with_errors_fails_and_shows_them() {
    let ran = diff(&cases("broken"), &["unknown-type.yaml", "../basics/specs"]);
    assert!(
        ran.code == Some(1) && ran.stderr.contains("unknown-type.yaml"),
        "{ran:?}"
    );
}

#[test]
fn specs_and_the_list_that_they_publish_do_not_differ() {
    for specs in [
        cases("basics/specs"),
        cases("types/specs"),
        cases("awkward/specs"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        cli()
            .current_dir(&folder)
            .arg("build")
            .arg(&specs)
            .args(["--out", "out"])
            .succeed();
        assert_no_changes(&specs, &folder.path().join("out/tools.json"));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn every_server_in_the_corpus_diffs_clean_against_its_import() {
    for list in corpus() {
        let folder = tempfile::tempdir().unwrap();
        let specs = folder.path().join("specs");
        cli()
            .arg("import")
            .arg("--out")
            .arg(&specs)
            .arg(&list)
            .succeed();
        assert_no_changes(&list, &specs);
        // What is published is spelt otherwise than the original, and so is imported otherwise.
        cli()
            .current_dir(&folder)
            .args(["build", "--out", "out"])
            .succeed();
        assert_no_changes(&list, &folder.path().join("out/tools.json"));
    }
}

/// A diff looks in both directions, so one order is enough.
fn assert_no_changes(old: &Path, new: &Path) {
    let ran = cli().arg("diff").args([old, new]).run();
    assert_eq!(
        ran.stdout,
        "0 changes, 0 breaking\n",
        "{}: {}",
        old.display(),
        ran.stderr
    );
}
