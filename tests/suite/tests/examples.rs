//! The servers in `examples/`. `tests/upstreams/run` calls the Gitea one against a real Gitea.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;
use toolspec_suite::{Run, checkout, cli};

#[test]
fn every_example_is_free_of_warnings() {
    for example in ["git", "gitea", "release-notes"] {
        let specs = checkout().join("examples").join(example).join("specs");
        cli()
            .args(["check", "--deny-warnings"])
            .arg(specs)
            .succeed();
    }
}

/// A git repository with two commits and two branches.
struct Repository(TempDir);

impl Repository {
    fn new() -> Self {
        let repository = Self(TempDir::new().unwrap());
        repository.git(&["init", "--initial-branch=main"]);
        repository.commit("Ada", "2024-03-01", "Add notes", "my notes.txt", "one\n");
        repository.git(&["branch", "first"]);
        let notes = "one\n--two; $(three)\n";
        repository.commit("Bo", "2024-03-05", "Count on", "my notes.txt", notes);
        repository
    }

    fn write(&self, file: &str, text: &str) {
        fs::write(self.0.path().join(file), text).unwrap();
    }

    fn git(&self, arguments: &[&str]) {
        let mut git = Command::new("git");
        git.args(arguments).current_dir(&self.0).succeed();
    }

    fn commit(&self, author: &str, day: &str, subject: &str, file: &str, text: &str) {
        self.write(file, text);
        self.git(&["add", file]);
        let mut git = Command::new("git");
        for role in ["AUTHOR", "COMMITTER"] {
            git.env(format!("GIT_{role}_NAME"), author);
            git.env(format!("GIT_{role}_EMAIL"), "test@example.com");
            git.env(format!("GIT_{role}_DATE"), format!("{day}T12:00:00"));
        }
        git.args(["commit", "--message", subject]);
        git.current_dir(&self.0).succeed();
    }

    fn call(&self, tool: &str, arguments: Value) -> Value {
        let mut call = cli();
        call.args(["call", tool, &arguments.to_string(), "--specs"]);
        call.arg(checkout().join("examples/git/specs"));
        let ran = call.env("GIT_REPOSITORY", self.0.path()).run();
        serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
    }

    fn text(&self, tool: &str, arguments: Value) -> String {
        let result = self.call(tool, arguments);
        assert_ne!(result["isError"], true, "{result}");
        result["content"][0]["text"].as_str().unwrap().to_owned()
    }
}

#[test]
fn the_git_server_reads_history() {
    let repository = Repository::new();
    let commits = |arguments| -> Vec<String> {
        let listed = repository.text("list_commits", arguments);
        let without_hash = |line: &str| line.split_once(' ').unwrap().1.to_owned();
        listed.lines().map(without_hash).collect()
    };
    let (newer, older) = ("2024-03-05 Bo: Count on", "2024-03-01 Ada: Add notes");
    assert_eq!(commits(json!({})), [newer, older]);
    assert_eq!(commits(json!({ "limit": 1 })), [newer]);
    assert_eq!(commits(json!({ "since": "2024-03-05" })), [newer]);
    assert_eq!(commits(json!({ "revision": "first..main" })), [newer]);
    assert_eq!(
        commits(json!({ "author": "ada", "text": "notes" })),
        [older]
    );

    let branches = repository.call("list_branches", json!({}));
    let expected = json!({ "branches": ["main", "first"] });
    assert_eq!(branches["structuredContent"], expected);

    let shown = repository.text("show_commit", json!({ "revision": "main" }));
    assert!(shown.ends_with(" one\n+--two; $(three)\n"), "{shown}");
    let old_file = json!({ "path": "my notes.txt", "revision": "first" });
    assert_eq!(repository.text("read_file", old_file), "one\n");
    let second_line = json!({ "path": "my notes.txt", "first_line": 2 });
    let blamed = repository.text("blame_lines", second_line);
    assert!(
        blamed.ends_with("(Bo 2024-03-05 2) --two; $(three)\n"),
        "{blamed}"
    );
}

#[test]
fn the_git_server_reads_the_working_tree() {
    let repository = Repository::new();
    let matches =
        |arguments| repository.call("search_files", arguments)["structuredContent"].take();
    let found = matches(json!({ "pattern": "--TWO", "ignore_case": true }));
    assert_eq!(found["matches"], json!(["my notes.txt:2:--two; $(three)"]));
    assert_eq!(matches(json!({ "pattern": "--TWO" }))["matches"], json!([]));

    repository.write("my notes.txt", "one\n");
    let status = repository.text("show_status", json!({}));
    assert_eq!(status, "## main\n M \"my notes.txt\"\n");
    let changes = repository.text("show_changes", json!({}));
    assert!(changes.ends_with("\n---two; $(three)\n"), "{changes}");
    let staged = repository.text("show_changes", json!({ "staged": true }));
    assert!(!staged.contains("two"), "{staged}");
}

#[test]
fn the_git_server_takes_no_option_from_a_caller() {
    let repository = Repository::new();
    for tool in ["list_commits", "show_commit"] {
        let result = repository.call(tool, json!({ "revision": "--output=written" }));
        assert_eq!(result["_meta"]["toolspec/issues"][0]["path"], "$.revision");
    }
    assert!(!repository.0.path().join("written").exists());
}
