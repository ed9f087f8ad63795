//! The reference server, through its `call` command.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

/// The server with some environment variables set.
struct Ops(Vec<(&'static str, String)>);

const SAMPLE: Ops = Ops(Vec::new());

impl Ops {
    fn reading(folder: &Path) -> Self {
        Self(vec![("OPS_LOG_DIR", folder.display().to_string())])
    }

    fn command(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ops-server"));
        command
            .env_remove("OPS_LOG_DIR")
            .env_remove("OPS_ALLOW")
            .envs(self.0.clone());
        command
    }

    fn result(&self, tool: &str, arguments: Value) -> Value {
        let output = self
            .command()
            .args(["call", tool, &arguments.to_string()])
            .output()
            .unwrap();
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
    }

    fn call(&self, tool: &str, arguments: Value) -> Value {
        let mut result = self.result(tool, arguments);
        assert_ne!(result["isError"], true, "{result}");
        result["structuredContent"].take()
    }

    /// The issue that the call is refused for.
    fn refusal(&self, tool: &str, arguments: Value) -> Value {
        self.result(tool, arguments)["_meta"]["toolspec/issues"][0].take()
    }

    /// Where each matching entry is, as `file:line`.
    fn search(&self, arguments: Value) -> Vec<String> {
        places(&self.call("search_logs", arguments))
    }
}

fn places(page: &Value) -> Vec<String> {
    let place = |entry: &Value| format!("{}:{}", entry["file"].as_str().unwrap(), entry["line"]);
    page["entries"]
        .as_array()
        .unwrap()
        .iter()
        .map(place)
        .collect()
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn an_entry_comes_with_its_time_level_and_trace() {
    let page = SAMPLE.call("search_logs", json!({"text": "ORDER 1043"}));
    let entry = json!({
        "file": "api.log",
        "line": 8,
        "time": "2026-03-14T09:13:09Z",
        "level": "error",
        "text": "2026-03-14T09:13:09Z ERROR order 1043 failed: connection refused by db-1:5432\n    \
                 at pool.acquire (src/db/pool.js:88)\n    at orders.create (src/orders.js:31)",
    });
    assert_eq!(page, json!({"entries": [entry], "skipped": []}));
}

#[test]
fn filters_combine_across_formats() {
    let window = json!({"since": "2026-03-14T10:13:09+01:00", "until": "2026-03-14T09:13:15Z"});
    assert_eq!(
        SAMPLE.search(window),
        ["api.log:8", "nginx/access.log:2", "worker.jsonl:4"]
    );
    assert_eq!(
        SAMPLE.search(json!({"level": "warn", "text": "monthly"})),
        ["worker.jsonl:3", "worker.jsonl:4"]
    );
    assert_eq!(
        SAMPLE.search(json!({"level": "error", "path": "nginx/"})),
        ["nginx/error.log:2"]
    );
    assert_eq!(
        SAMPLE.search(json!({"text": "[notice]"})),
        ["nginx/error.log:1"]
    );
}

#[test]
fn pages_hold_every_entry_once() {
    let all = SAMPLE.search(json!({"limit": 200}));
    assert_eq!(all.len(), 25);

    let mut arguments = json!({"limit": 5});
    for (number, expected) in all.chunks(5).enumerate() {
        let page = SAMPLE.call("search_logs", arguments.clone());
        assert_eq!(places(&page), expected);
        assert_eq!(page["next_cursor"].is_null(), number == 4);
        arguments["cursor"] = page["next_cursor"].clone();
    }
}

#[test]
fn a_summary_counts_what_a_search_would_find() {
    assert_eq!(
        SAMPLE.call("summarize_logs", json!({"level": "warn", "top": 2})),
        json!({
            "total": 9,
            "first": "2026-03-14T09:11:50Z",
            "last": "2026-03-14T09:13:58Z",
            "by_level": {"debug": 0, "info": 0, "warn": 4, "error": 5, "unmarked": 0},
            "by_file": {"api.log": 6, "nginx/error.log": 1, "worker.jsonl": 2},
            "frequent": [
                {"message": "#-#-#:#:# ERROR order # failed: connection refused by db-#:#", "count": 3},
                {"message": "#-#-#:#:# WARN  slow query on orders took #", "count": 2},
            ],
            "skipped": [],
        })
    );
}

#[test]
fn what_the_spec_cannot_check_is_refused_by_path() {
    for (arguments, path) in [
        (json!({"cursor": "page two"}), "$.cursor"),
        (json!({"path": "missing.log"}), "$.path"),
        (
            json!({"since": "2026-03-14T10:00:00Z", "until": "2026-03-14T09:00:00Z"}),
            "$.until",
        ),
    ] {
        assert_eq!(SAMPLE.refusal("search_logs", arguments)["path"], path);
    }
}

#[test]
fn long_entries_are_cut_and_what_is_not_text_is_reported() {
    let long = "é".repeat(5000) + " \0 needle";
    let logs = folder(&[
        ("a.log", &long),
        ("a.log.1.gz", "needle"),
        ("wide.log", "n\0e\0e\0d\0l\0e\0"),
    ]);
    let page = Ops::reading(logs.path()).call("search_logs", json!({"text": "needle"}));
    assert_eq!(places(&page), ["a.log:1"]);
    assert_eq!(page["entries"][0]["text"], "é".repeat(2000) + "…");
    let skipped = |file| json!({"file": file, "reason": "compressed, binary or UTF-16"});
    assert_eq!(
        page["skipped"],
        json!(["a.log.1.gz", "wide.log"].map(skipped))
    );
}

#[cfg(unix)]
#[test]
fn the_calls_in_the_manual_succeed() {
    let manual = include_str!("../docs/ops-server.md").lines();
    let calls: Vec<_> = manual
        .filter_map(|line| line.strip_prefix("cargo run -- call "))
        .collect();
    assert!(!calls.is_empty());
    for call in calls {
        let (tool, arguments) = call.split_once(' ').unwrap();
        SAMPLE.call(tool, arguments.trim_matches('\'').parse().unwrap());
    }
}

#[test]
fn a_missing_log_folder_stops_the_server_at_once() {
    let missing = folder(&[]).path().join("missing");
    let output = Ops::reading(&missing)
        .command()
        .arg("list")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("OPS_LOG_DIR"));
}

#[cfg(unix)]
#[test]
fn no_path_or_link_leads_outside_the_folder() {
    use std::os::unix::fs::symlink;

    let top = folder(&[("logs/a.log", "inside"), ("private/b.log", "outside")]);
    let (logs, private) = (top.path().join("logs"), top.path().join("private"));
    symlink("../private/b.log", logs.join("file-link")).unwrap();
    symlink(&private, logs.join("folder-link")).unwrap();
    symlink("a.log", logs.join("current")).unwrap();
    symlink(".", logs.join("loop")).unwrap();
    let ops = Ops::reading(&logs);

    assert_eq!(ops.search(json!({})), ["a.log:1"]);
    assert_eq!(ops.search(json!({"path": "current"})), ["current:1"]);
    assert_eq!(
        ops.search(json!({"cursor": "1:0:../private/b.log"})),
        ["a.log:1"]
    );
    let missing = ops.refusal("search_logs", json!({"path": "missing"}));
    assert_eq!(missing["path"], "$.path");
    let absolute = private.to_str().unwrap();
    for path in [
        "..",
        "../private/b.log",
        absolute,
        "file-link",
        "folder-link/b.log",
    ] {
        assert_eq!(
            ops.refusal("search_logs", json!({"path": path})),
            missing,
            "{path}"
        );
    }
}

#[cfg(unix)]
mod exec {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::path::PathBuf;
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process_group};

    use super::*;

    /// Runs a script. A real server must never allow a shell; here it stands for any program.
    fn shell(script: &str, mut arguments: Value) -> Value {
        arguments["program"] = json!("sh");
        arguments["args"] = json!(["-c", script]);
        let ops = Ops(vec![
            ("OPS_ALLOW", " sh, uname,".into()),
            ("SECRET", "hidden".into()),
        ]);
        ops.call("exec_command", arguments)
    }

    fn fifo(folder: &TempDir) -> PathBuf {
        let fifo = folder.path().join("fifo");
        let made = Command::new("mkfifo").arg(&fifo).status();
        assert!(made.unwrap().success());
        fifo
    }

    #[test]
    fn arguments_reach_the_program_as_text() {
        let output = SAMPLE.call(
            "exec_command",
            json!({"program": "echo", "args": ["$HOME; *", "|"]}),
        );
        assert_eq!(
            output,
            json!({
                "outcome": {"kind": "exited", "code": 0},
                "stdout": "$HOME; * |\n",
                "stderr": "",
                "truncated": false,
                "attempts": 1,
            })
        );
    }

    #[test]
    fn only_listed_programs_run() {
        for program in ["true", "/bin/echo", "./echo", "echo hello"] {
            let issue = SAMPLE.refusal("exec_command", json!({"program": program}));
            assert_eq!(issue["path"], "$.program");
            assert!(
                issue["message"].as_str().unwrap().contains("uptime"),
                "{issue}"
            );
        }
        let nothing = Ops(vec![("OPS_ALLOW", String::new())]);
        assert_eq!(
            nothing.refusal("exec_command", json!({"program": "echo"}))["path"],
            "$.program"
        );
    }

    #[test]
    fn a_missing_program_is_a_tool_error() {
        let ops = Ops(vec![("OPS_ALLOW", "no-such-program".into())]);
        let result = ops.result("exec_command", json!({"program": "no-such-program"}));
        let data = json!({"program": "no-such-program", "reason": "not_installed"});
        assert_eq!(
            result["_meta"]["toolspec/error"],
            json!({"code": "cannot_run", "retryable": false, "data": data})
        );
    }

    #[test]
    fn the_environment_is_not_passed_on() {
        assert_eq!(shell("echo \"[$SECRET]\" >&2", json!({}))["stderr"], "[]\n");
    }

    #[test]
    fn output_is_bounded_and_the_program_still_finishes() {
        let output = shell("head -c 1000000 /dev/zero | tr '\\0' x; exit 3", json!({}));
        assert_eq!(output["stdout"], "x".repeat(64 * 1024));
        assert_eq!(output["truncated"], true);
        assert_eq!(output["outcome"], json!({"kind": "exited", "code": 3}));
    }

    #[test]
    fn retries_stop_at_the_first_success() {
        let state = folder(&[]);
        let fails_once = format!(
            "cd '{}'; test -e seen || ! touch seen",
            state.path().display()
        );
        let retry = json!({"retries": 3, "backoff": {"kind": "exponential", "initial_ms": 1}});
        let output = shell(&fails_once, retry.clone());
        assert_eq!(
            (&output["attempts"], &output["outcome"]["code"]),
            (&json!(2), &json!(0))
        );

        let output = shell("kill -9 $$", retry);
        assert_eq!(output["attempts"], 4);
        assert_eq!(output["outcome"], json!({"kind": "signaled", "signal": 9}));
    }

    #[test]
    fn a_timeout_kills_the_program_and_its_children() {
        let state = folder(&[]);
        let fifo = fifo(&state);
        let script = format!(
            "echo started; (sleep 20; echo survived) > '{}' & wait",
            fifo.display()
        );
        // The pipe ends only when the child that holds it has gone.
        let written = std::thread::spawn(move || fs::read_to_string(fifo).unwrap());

        let output = shell(&script, json!({"timeout_seconds": 1.5}));
        assert_eq!(
            output["outcome"],
            json!({"kind": "timed_out", "after_seconds": 1.5})
        );
        assert_eq!(output["stdout"], "started\n");
        assert_eq!(written.join().unwrap(), "");
    }

    #[test]
    fn no_program_outlives_the_server() {
        for signal in [Signal::HUP, Signal::KILL] {
            let state = folder(&[]);
            let fifo = fifo(&state);
            // `head` fills the pipe, so the script goes on only once the server is reading.
            let script = format!(
                "head -c 2000000 /dev/zero; (sleep 20; echo survived) > '{}' & wait",
                fifo.display()
            );
            let arguments = json!({"program": "sh", "args": ["-c", script]});
            let mut server = Ops(vec![("OPS_ALLOW", "sh".into())])
                .command()
                .args(["call", "exec_command", &arguments.to_string()])
                .stdout(Stdio::null())
                .process_group(0)
                .spawn()
                .unwrap();

            let pipe = fs::File::open(fifo).unwrap();
            kill_process_group(Pid::from_child(&server), signal).unwrap();
            assert!(!server.wait().unwrap().success());
            assert_eq!(io::read_to_string(pipe).unwrap(), "", "{signal:?}");
        }
    }
}

#[test]
fn the_end_of_a_file_is_a_resource_that_the_prompt_embeds() {
    let logs = folder(&[("web app/a.log", "one\r\ntwo\r\nthree\r\n"), ("b.gz", "x")]);
    let run = |arguments: &[&str]| {
        let mut command = Ops::reading(logs.path()).command();
        let output = command.args(arguments).output().unwrap();
        serde_json::from_slice::<Value>(&output.stdout)
            .map_err(|_| String::from_utf8(output.stderr).unwrap())
    };
    let tail = run(&["read", "logs://tail/web%20app/a.log?lines=2"]).unwrap();
    assert_eq!(tail["contents"][0]["text"], "two\nthree");

    let prompt = run(&["prompt", "investigate", r#"{"file": "web app/a.log"}"#]).unwrap();
    let embedded = &prompt["messages"][1]["content"]["resource"];
    assert_eq!(embedded["text"], "one\ntwo\nthree");

    for file in ["b.gz", "web%20app", "missing.log"] {
        let error = run(&["read", &format!("logs://tail/{file}")]).unwrap_err();
        assert!(error.contains("no such text file"), "{file}: {error}");
    }
}
