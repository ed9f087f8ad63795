//! Runs the server on a real clone, with a stand-in for Gitea.

use std::process::Command;
use std::sync::mpsc;

use axum::http::HeaderMap;
use axum::routing::post;
use tempfile::TempDir;
use toolspec::serde_json::{self, Value, json};

const SERVER: &str = env!("CARGO_BIN_EXE_release-notes");

/// Makes a repository with the tag v1.0.0, and then a commit for each subject.
fn clone_with(subjects: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    let git = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        let output = git.args(arguments).current_dir(&folder).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    git(&["init"]);
    git(&["commit", "--allow-empty", "-m", "feat: Open the shop"]);
    git(&["tag", "v1.0.0"]);
    for subject in subjects {
        git(&["commit", "--allow-empty", "-m", subject]);
    }
    folder
}

/// Returns the result of `draft_release`, and the releases that Gitea was asked to create.
async fn draft_release(clone: &TempDir, since: &str) -> (Value, Vec<Value>) {
    let (sender, created) = mpsc::channel();
    let create = move |headers: HeaderMap, body: String| async move {
        assert_eq!(headers["authorization"], "token test-token");
        let release: Value = serde_json::from_str(&body).unwrap();
        let answer = json!({ "id": 7, "html_url": "/releases/7", "body": release["body"] });
        sender.send(release).unwrap();
        answer.to_string()
    };
    let gitea = axum::Router::new().route("/shop/releases", post(create));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/shop", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, gitea).into_future());

    let arguments = json!({ "tag": "v1.1.0", "since": since }).to_string();
    let output = Command::new(SERVER)
        .args(["call", "draft_release", &arguments])
        .env("GIT_REPOSITORY", clone.path())
        .env("GITEA_REPOSITORY_URL", url)
        .env("GITEA_TOKEN", "test-token")
        .env("NO_PROXY", "127.0.0.1")
        .output()
        .unwrap();
    let result = serde_json::from_slice(&output.stdout).unwrap();
    (result, created.try_iter().collect())
}

#[tokio::test(flavor = "multi_thread")]
async fn a_draft_lists_the_features_and_fixes_since_the_last_release() {
    let clone = clone_with(&[
        "fix(cart): Round totals",
        "chore: Update the linter",
        "feat!: Take payments",
        "fix: Keep the session",
    ]);
    let (result, created) = draft_release(&clone, "v1.0.0").await;

    let notes =
        "## Features\n\n- Take payments\n\n## Fixes\n\n- Round totals\n- Keep the session\n";
    let release = json!({ "tag_name": "v1.1.0", "name": "v1.1.0", "body": notes, "draft": true });
    assert_eq!(created, [release]);
    let draft = json!({ "url": "/releases/7", "notes": notes });
    assert_eq!(result["structuredContent"], draft);
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_is_created_without_changes_or_when_git_fails() {
    let clone = clone_with(&["chore: Update the linter"]);
    for (since, code) in [
        ("v1.0.0", "nothing_to_release"),
        ("v0.9.0", "command_failed"),
    ] {
        let (result, created) = draft_release(&clone, since).await;
        assert_eq!(result["_meta"]["toolspec/error"]["code"], code, "{result}");
        assert!(created.is_empty());
    }
}

#[test]
fn the_private_tool_is_not_listed() {
    let output = Command::new(SERVER).arg("list").output().unwrap();
    let listing: Value = serde_json::from_slice(&output.stdout).unwrap();
    let tools = listing["tools"].as_array().unwrap();
    let names: Vec<&Value> = tools.iter().map(|tool| &tool["name"]).collect();
    assert_eq!(names, ["list_changes", "draft_release"]);
}
