//! Follows the manual: its specs and Rust are compiled, and its commands run.

use std::fs;
use std::process::Command;

use toolspec_suite::{Batch, Run, Scratch, checkout, cli};

/// The language and the text of each fenced block of a page.
fn fenced(page: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(checkout().join(page)).unwrap();
    let blocks = text.split("```").skip(1).step_by(2);
    let blocks = blocks.filter_map(|block| block.split_once('\n'));
    Vec::from_iter(blocks.map(|(language, text)| (language.into(), text.into())))
}

/// The fenced blocks of a page that are in this language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let blocks = fenced(page).into_iter().filter(|(it, _)| it == language);
    let blocks = Vec::from_iter(blocks.map(|(_, text)| text));
    assert!(!blocks.is_empty(), "{page} has no {language}");
    blocks
}

/// Saves a block as the file that the comment on its first line names.
fn save_file(block: &str, scratch: &Scratch) {
    let first = block.lines().next().unwrap_or_default();
    let path = first.strip_prefix("# ").or(first.strip_prefix("// "));
    scratch.write(path.expect("a block names no file"), block);
}

/// Saves each spec and Rust block of a page.
fn save_files(page: &str, scratch: &Scratch) {
    for block in [blocks(page, "yaml"), blocks(page, "rust")].concat() {
        save_file(&block, scratch);
    }
}

/// Runs each command after a `$`. It must print the lines that follow it, or succeed if none does.
fn run_session(session: &str, scratch: &Scratch) {
    for step in format!("\n{session}").split("\n$ ").skip(1) {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        let ran = shell(scratch, line).run();
        assert!(ran.code == Some(0) || !shown.is_empty(), "{line}: {ran:?}");
        for expected in shown.lines() {
            assert!(ran.stdout.contains(expected), "{line}: {ran:?}");
        }
    }
}

/// Runs a line in the crate, with Cargo set up as for any scratch crate.
fn shell(scratch: &Scratch, line: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.arg("-c").current_dir(&scratch.root);
    shell.arg(format!("toolspec() {{ \"$TOOLSPEC\" \"$@\"; }}; {line}"));
    shell.env("TOOLSPEC", cli().get_program());
    for (name, value) in scratch.cargo("build").get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    for role in ["AUTHOR", "COMMITTER"] {
        shell.env(format!("GIT_{role}_NAME"), "toolspec");
        shell.env(format!("GIT_{role}_EMAIL"), "toolspec@example.com");
    }
    shell
}

#[test]
fn every_example_of_the_language_compiles_without_warnings() {
    let mut batch = Batch::new("manual-language");
    for example in blocks("docs/language.md", "yaml") {
        batch.scratch.write("example.yaml", example);
        let path = batch.scratch.root.join("example.yaml");
        batch.add_specs(&path);
    }
    batch.build().lint();
}

#[test]
fn the_readme_server_answers_and_refuses_as_shown() {
    let scratch = Scratch::new("manual-readme");
    save_files("README.md", &scratch);
    let built = scratch.cargo("build").succeed();
    assert!(!built.stderr.contains("warning"), "{}", built.stderr);

    let call = |arguments| {
        let mut server = scratch.binary();
        let ran = server.args(["call", "web_search", arguments]).run();
        serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()
    };
    let answer = call(r#"{"keyword": "mcp"}"#);
    assert_eq!(answer["structuredContent"]["titles"][9], "mcp 10");
    let refusal = call(r#"{"limit": 999, "keywrod": "mcp"}"#);
    let shown = &blocks("README.md", "text")[0];
    assert_eq!(refusal["content"][0]["text"], shown.trim_end());

    let dry_run = ["call", "--dry-run", "get_page", r#"{"title": "a/b"}"#];
    let request = scratch.binary().args(dry_run).succeed().stdout;
    assert!(request.starts_with("GET https://wiki.example.com/api/pages/a%2Fb\n"));
}

#[test]
fn the_page_on_rust_types_passes_its_tests() {
    let scratch = Scratch::new("manual-types");
    save_files("docs/rust-types.md", &scratch);
    let ran = scratch.cargo("test").succeed();
    assert!(ran.stdout.contains("2 passed"), "{}", ran.stdout);
}

#[test]
#[ignore = "it installs Python packages"]
fn the_tutorial_prints_what_it_shows() {
    let scratch = Scratch::empty("manual-tutorial");
    for (language, block) in fenced("docs/tutorial.md") {
        match &*language {
            // This installs the command, and makes the folder.
            "sh" => {}
            "console" => run_session(&block, &scratch),
            _ => save_file(&block, &scratch),
        }
    }
}

#[test]
fn every_link_between_pages_leads_to_a_file_and_a_heading() {
    let pages = [checkout().into(), checkout().join("docs")].into_iter();
    let pages = pages.flat_map(|folder| fs::read_dir(folder).unwrap());
    let pages = pages.map(|entry| entry.unwrap().path());
    let mut broken = Vec::new();
    for page in pages.filter(|it| it.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1);
        let links = links.filter_map(|rest| rest.split(')').next());
        for link in links.filter(|it| !it.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => page.clone(),
                _ => page.with_file_name(file),
            };
            let has_anchor =
                || anchors(&fs::read_to_string(&target).unwrap()).any(|it| it == anchor);
            if !(target.exists() && (anchor.is_empty() || has_anchor())) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

/// The anchors that a git host gives a page's headings.
fn anchors(page: &str) -> impl Iterator<Item = String> {
    page.lines().filter(|it| it.starts_with('#')).map(|line| {
        let mut heading = line.trim_start_matches('#').trim().to_lowercase();
        heading.retain(|it| it.is_alphanumeric() || " -_".contains(it));
        heading.replace(' ', "-")
    })
}

#[test]
fn specs_are_served_without_cargo_as_shown() {
    let scratch = Scratch::empty("manual-serving");
    scratch.write("specs/weather.yaml", &blocks("docs/serving.md", "yaml")[0]);
    let ran = shell(&scratch, &blocks("docs/serving.md", "sh")[0]).succeed();
    assert!(ran.stdout.contains(r#""name": "forecast""#), "{ran:?}");
    assert!(ran.stdout.contains(r#""sky": "rain""#), "{ran:?}");
}

#[test]
fn a_prompt_and_a_resource_are_served_as_shown() {
    let scratch = Scratch::empty("manual-prompts");
    scratch.write("specs/desk.yaml", &blocks("docs/prompts.md", "yaml")[0]);
    shell(&scratch, "toolspec check --deny-warnings").succeed();
    let ran = shell(&scratch, &blocks("docs/prompts.md", "sh")[0]).succeed();
    assert!(
        ran.stdout.contains("the 3 oldest tickets of web"),
        "{ran:?}"
    );
    assert_eq!(ran.stdout.matches("Take the oldest first.").count(), 2);
}
