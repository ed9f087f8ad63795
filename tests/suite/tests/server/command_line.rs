//! `list`, `call` and `validate`.

use std::collections::BTreeSet;
use std::io::Write;

use serde_json::{Value, json};

use crate::client::{Client, command};

struct Run {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Run {
    fn json(&self) -> Value {
        self.stdout.parse().unwrap()
    }

    fn lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| line.parse().unwrap())
            .collect()
    }
}

fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(input.as_ref()).unwrap();
    let output = command(arguments)
        .stdin(file.reopen().unwrap())
        .output()
        .unwrap();
    Run {
        status: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

#[test]
fn list_prints_what_a_client_gets() {
    assert_eq!(
        run(&["list"], "").json(),
        Client::start(&[]).request("tools/list", json!({}))["result"]
    );
}

#[test]
fn a_subset_is_all_that_can_be_listed_or_called() {
    let names = |arguments| {
        let tools = run(arguments, "").json()["tools"].take();
        json!(
            tools
                .as_array()
                .unwrap()
                .iter()
                .map(|tool| &tool["name"])
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(names(&["list", "--read-only"]), json!(["echo", "accept"]));
    assert_eq!(
        names(&["--tools", "media, echo", "list"]),
        json!(["echo", "media"])
    );
    assert_eq!(
        names(&["list", "--tools=media", "--tools=echo", "--read-only"]),
        json!(["echo"])
    );
    let hidden = Client::start(&["--read-only"]).call("media", json!({}));
    assert_eq!(
        hidden["error"],
        json!({ "code": -32602, "message": r#"unknown tool "media""# })
    );

    let misspelt = run(&["--tools", "ecko"], "");
    assert_eq!(
        (misspelt.status, &*misspelt.stderr),
        (2, "error: unknown tool \"ecko\", did you mean \"echo\"?\n")
    );
}

#[test]
fn call_prints_the_result_and_exits_1_on_failure() {
    let echoed = run(&["call", "echo", r#"{"text": "a"}"#], "");
    assert_eq!(
        (echoed.status, &echoed.json()["structuredContent"]),
        (0, &json!({ "text": "a" }))
    );
    assert_eq!(
        run(&["call", "echo", "-"], "\u{feff}{\"text\": \"a\"}\r\n").stdout,
        echoed.stdout
    );
    assert_eq!(run(&["call", "media"], "").status, 0);
    assert_eq!(
        run(
            &["call", "--repair", "echo", r#"{"text": "a", "times": "2"}"#],
            ""
        )
        .status,
        0
    );

    for (tool, arguments, code) in [
        (
            "echo",
            r#"{"text": "a", "times": "2"}"#,
            "invalid_arguments",
        ),
        ("echo", "{text: a}", "invalid_arguments"),
        ("fail", r#"{"by": "panic"}"#, "internal"),
        ("overrun", r#"{"blocking": true}"#, "timeout"),
        ("interview", "{}", "elicitation_unsupported"),
    ] {
        let failed = run(&["call", tool, arguments], "");
        assert_eq!(
            (
                failed.status,
                &failed.json()["_meta"]["toolspec/error"]["code"]
            ),
            (1, &json!(code))
        );
    }
    let unknown = run(&["call", "ecko"], "");
    assert_eq!((unknown.status, &*unknown.stdout), (1, ""));
    assert!(unknown.stderr.contains("did you mean \"echo\"?"));
}

#[cfg(unix)]
#[test]
fn what_a_handler_prints_stays_out_of_the_result_of_call() {
    let printed = run(&["call", "print"], "");
    assert_eq!(printed.json()["content"][0]["text"], "printed");
    assert!(printed.stderr.starts_with("from the handler\n"));
}

#[test]
fn validate_prints_what_handlers_would_get_and_runs_none() {
    let calls = concat!(
        "\u{feff}{\"name\": \"echo\", \"arguments\": {\"text\": \"a\"}, \"note\": 1}\r\n\r\n",
        "{\"name\": \"print\"}",
    );
    let valid = run(&["validate"], calls);
    let expected = [
        json!({ "ok": true, "arguments": { "text": "a", "times": 1 } }),
        json!({ "ok": true, "arguments": {} }),
    ];
    assert_eq!(
        (valid.status, valid.lines(), &*valid.stderr),
        (0, expected.to_vec(), "")
    );

    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(calls.as_bytes()).unwrap();
    assert_eq!(
        run(&["validate", file.path().to_str().unwrap()], "").stdout,
        valid.stdout
    );
    let missing = run(&["validate", "no-such.jsonl"], "");
    assert!(missing.status == 1 && missing.stderr.contains("no-such.jsonl"));
}

#[test]
fn validate_gives_every_bad_line_a_verdict_and_goes_on() {
    let long = [b' '; 500];
    let cases: [(&[u8], &str); 7] = [
        (
            br#"{"name": "echo", "arguments": {"text": "a", "times": "2"}}"#,
            "type",
        ),
        (br#"{"name": "ecko"}"#, "unknown_tool"),
        (br#"{"arguments": {}}"#, "invalid_call"),
        (br#"["echo"]"#, "invalid_call"),
        (br#"{"name": "#, "invalid_call"),
        (b"\xff", "invalid_call"),
        (&long, "invalid_call"),
    ];
    let input = cases.map(|(line, _)| line).join(&b'\n');
    let refused = run(&["validate", "--max-message-bytes", "200"], &input);
    let verdicts = refused.lines();
    let codes: Vec<_> = verdicts
        .iter()
        .map(|verdict| &verdict["issues"][0]["code"])
        .collect();
    assert_eq!(codes, cases.map(|(_, code)| code));
    assert!(refused.status == 1 && verdicts.iter().all(|verdict| verdict["ok"] == false));

    let repaired = run(&["validate", "--repair"], cases[0].0).json();
    assert_eq!(
        (
            &repaired["arguments"]["times"],
            &repaired["repairs"][0]["path"]
        ),
        (&json!(2), &json!("$.times"))
    );
}

#[test]
fn wrong_usage_exits_2() {
    for arguments in [
        &["lsit"][..],
        &["call"],
        &["--grace", "-1"],
        &["--grace=inf"],
        &["--max-calls", "0"],
        &["--tools", ""],
        &["--tools", "media", "--read-only"],
    ] {
        assert_eq!(run(arguments, "").status, 2, "{arguments:?}");
    }
    assert_eq!(run(&["--version"], "").stdout, "fixture 1.2.3\n");
    assert_eq!(run(&["--help"], "").status, 0);
}

#[test]
fn the_manual_names_every_flag_and_no_other() {
    fn flags(text: &str) -> BTreeSet<&str> {
        text.lines()
            .filter(|line| !line.contains("cargo test"))
            .flat_map(|line| line.split(|c: char| !c.is_ascii_lowercase() && c != '-'))
            .filter(|word| word.starts_with("--") && !word.ends_with('-') && *word != "--help")
            .collect()
    }
    let manual = concat!(
        include_str!("../../../../docs/server.md"),
        include_str!("../../../../docs/deployment.md")
    );
    let help = ["serve", "call"].map(|command| run(&[command, "--help"], "").stdout);
    assert_eq!(flags(manual), flags(&help.concat()));
}
