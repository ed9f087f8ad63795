//! `--accept` and `--write-accept`.

use std::fs;

use serde_json::Value;
use tempfile::TempDir;
use toolspec_suite::{Ran, Run, checkout, cli};

/// A folder with the two versions of the manual's example.
struct Versions(TempDir);

fn blocks(language: &str) -> Vec<String> {
    let page = fs::read_to_string(checkout().join("docs/evolving.md")).unwrap();
    let blocks = page.split("```").filter_map(|it| it.strip_prefix(language));
    blocks.map(str::to_owned).collect()
}

impl Versions {
    fn new() -> Self {
        let versions = Self(TempDir::new().unwrap());
        for (name, text) in ["old.yaml", "new.yaml"].into_iter().zip(blocks("yaml\n")) {
            versions.write(name, &text);
        }
        versions
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.read(name).contains(from));
        self.write(name, &self.read(name).replace(from, to));
    }

    fn diff(&self, flags: &[&str]) -> Ran {
        let mut command = cli();
        command
            .current_dir(&self.0)
            .args(["diff", "old.yaml", "new.yaml"]);
        command.args(flags).run()
    }
}

const REASON: &str = "No caller asked for more than 20 last month.";

#[test]
fn a_written_file_passes_its_changes_and_no_others() {
    let versions = Versions::new();
    let ran = versions.diff(&["--write-accept", "ok.yaml", "--reason", REASON]);
    assert_eq!((ran.code, &*ran.stderr), (Some(0), ""));
    let written = versions.read("ok.yaml");
    assert!(blocks("yaml\n").contains(&written), "{written}");

    versions.write(
        "ok.yaml",
        &format!("\u{feff}{}", written.replace('\n', "\r\n")),
    );
    let ran = versions.diff(&["--accept", "ok.yaml"]);
    assert_eq!((ran.code, &*ran.stderr), (Some(0), ""));
    assert!(
        ran.stdout
            .starts_with("Breaking, and accepted:\n  search input")
    );
    assert!(ran.stdout.contains(REASON) && ran.stdout.ends_with("1 breaking, 1 accepted\n"));
    let ran = versions.diff(&["--accept", "ok.yaml", "--format", "json"]);
    let change = &ran.stdout.parse::<Value>().unwrap()[0];
    assert!(change["breaking"] == true && change["accepted"] == REASON);

    versions.edit("new.yaml", "maximum: 20", "maximum: 5");
    let ran = versions.diff(&["--accept", "ok.yaml"]);
    assert_eq!(ran.code, Some(1));
    assert!(ran.stderr.contains("no longer matches"), "{ran:?}");

    versions.edit("new.yaml", "maximum: 5", "maximum: 50");
    let ran = versions.diff(&["--accept", "ok.yaml"]);
    assert_eq!(ran.code, Some(0));
    assert!(ran.stderr.contains("from 50 to 20"), "{ran:?}");
}

#[test]
fn writing_again_keeps_reasons_and_drops_what_is_stale() {
    for name in ["ok.yaml", "ok.json"] {
        let versions = Versions::new();
        versions.diff(&["--write-accept", name, "--reason", REASON]);
        let enumerated = "enum: ['a: \"b\" # c', \"\\n\"], ";
        versions.edit("new.yaml", "type: string, optional: true", enumerated);
        versions.edit("old.yaml", "input:", "input:\n      site: string");
        let ran = versions.diff(&["--write-accept", name]);
        assert!(
            ran.stderr
                .contains("still to be written: search input $.site"),
            "{ran:?}"
        );
        assert_eq!(versions.diff(&["--accept", name]).code, Some(0));
        assert_eq!(versions.read(name).matches(REASON).count(), 1);

        versions.write("new.yaml", &versions.read("old.yaml"));
        let ran = versions.diff(&["--write-accept", name]);
        assert!(ran.stderr.contains("removed from"), "{ran:?}");
        assert!(!versions.read(name).contains(REASON));
        assert_eq!(versions.diff(&["--accept", name]).stderr, "");
    }
}

#[test]
fn a_file_that_cannot_be_used_is_an_error_and_is_not_overwritten() {
    let versions = Versions::new();
    assert_eq!(versions.diff(&["--accept", "ok.yaml"]).code, Some(2));

    versions.write("ok.yaml", "# Agreed with the search team.\n");
    assert!(
        versions
            .diff(&["--accept", "ok.yaml"])
            .stdout
            .starts_with("Breaking:")
    );
    versions.diff(&["--write-accept", "ok.yaml", "--reason", REASON]);
    assert!(versions.read("ok.yaml").starts_with("# Agreed with"));

    versions.edit("ok.yaml", REASON, "");
    let ran = versions.diff(&["--accept", "ok.yaml"]);
    assert!(
        ran.code == Some(1) && ran.stderr.contains("has no `reason`"),
        "{ran:?}"
    );

    let spec = versions.read("old.yaml");
    let ran = versions.diff(&["--write-accept", "old.yaml"]);
    assert!(
        ran.code == Some(1) && ran.stderr.contains("line 2"),
        "{ran:?}"
    );
    assert_eq!(versions.read("old.yaml"), spec);
}
