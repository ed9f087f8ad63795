//! Servers that hang, die or answer garbage.

use std::net::TcpListener;
use std::process::Stdio;
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};
use toolspec_suite::{Run, cli};

use crate::{Case, READS, lines, script, spec, when};

/// Five tools with a `maximum` that the last does not check. Each of `faulty` answers `n: 5` with `fault`.
fn case(faulty: &[&str], fault: Value, starts_once: bool) -> Case {
    let tool =
        |name| format!("{name}: {{ {READS}, input: {{ n: {{ type: integer, maximum: 5 }} }} }}");
    let spec = spec(&["a", "b", "c", "d", "e"].map(tool).join(", "));
    let mut script = script(&spec);
    script["checks"]["e"]["properties"]["n"] = json!({ "type": "integer" });
    script["once"] = starts_once.into();
    for name in faulty {
        script["results"][name] = json!([when(json!({ "const": { "n": 5 } }), fault.clone())]);
    }
    Case::new(&spec, &script)
}

#[cfg(unix)]
fn assert_no_server_is_left(case: &Case) {
    let pids = case.log("pids");
    assert!(!pids.is_empty());
    for pid in pids {
        let pid = rustix::process::Pid::from_raw(pid.as_i64().unwrap() as i32).unwrap();
        assert!(
            rustix::process::test_kill_process(pid).is_err(),
            "{pid:?} runs"
        );
    }
}

#[test]
fn the_run_goes_on_with_the_next_tool_after_a_call_with_no_answer() {
    std::thread::scope(|scope| {
        for (fault, cause) in [
            (json!("hang"), "no answer came within 3s"),
            (json!("noise"), "no answer came within 3s"),
            (json!("exit"), "closed the connection"),
            (json!([7]), "no tool result: [7]"),
        ] {
            scope.spawn(move || {
                let case = case(&["b"], fault, false);
                let (ran, findings) = case.verify(&["--timeout", "3"]);
                assert_eq!(
                    lines(&findings),
                    [r#"no-answer b {"n":5}"#, r#"accepted-invalid e {"n":6}"#]
                );
                assert!(
                    findings[0]["message"].as_str().unwrap().contains(cause),
                    "{ran:?}"
                );
                assert!(ran.stderr.contains("Cut short: b ("), "{ran:?}");
                assert_eq!(ran.code, Some(1));
                #[cfg(unix)]
                assert_no_server_is_left(&case);
            });
        }
    });
}

#[test]
fn a_run_that_stops_says_what_it_did_not_call() {
    for (case, cause, left) in [
        (
            case(&["b"], json!("exit"), true),
            "cannot be reached again",
            "c, d, e",
        ),
        (
            case(&["a", "b", "c"], json!("exit"), false),
            "3 tools in a row",
            "d, e",
        ),
    ] {
        let (ran, findings) = case.verify(&[]);
        let last = findings.last().unwrap();
        let message = last["message"].as_str().unwrap();
        assert_eq!((ran.code, &last["code"]), (Some(1), &json!("unfinished")));
        assert!(
            message.contains(cause) && message.ends_with(left),
            "{message}"
        );
        assert!(
            ran.stderr
                .contains(&format!("since the run stopped: {left}\n")),
            "{ran:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_reports_and_stops_the_server() {
    use rustix::process::{Pid, Signal, kill_process};

    let case = case(&["b"], json!("hang"), false);
    let mut command = case.command(&["--timeout", "600"]);
    let mut verify = command.stdout(Stdio::piped()).spawn().unwrap();
    let hanging = json!({ "name": "b", "arguments": { "n": 5 } });
    while !case.log("calls").contains(&hanging) {
        assert!(verify.try_wait().unwrap().is_none());
        sleep(Duration::from_millis(20));
    }
    kill_process(Pid::from_child(&verify), Signal::INT).unwrap();
    let output = verify.wait_with_output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(
        report.contains("it was interrupted; not called: c, d, e"),
        "{report}"
    );
    assert_no_server_is_left(&case);
}

#[test]
fn a_server_that_cannot_be_reached_is_exit_status_2() {
    let case = case(&[], Value::Null, false);
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/mcp?token=sesame", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let paged = env!("CARGO_BIN_EXE_paged-server");
    for server in [
        &["--", "./no-such-server"][..],
        &["--", paged, "exits"],
        &["--revision", "2025-06-18", "--", paged, "initialize"],
        &["--url", &url],
    ] {
        let mut command = cli();
        command
            .current_dir(&case.0)
            .env("NO_PROXY", "*")
            .arg("verify");
        let ran = command.args(server).run();
        assert_eq!((ran.code, &*ran.stdout), (Some(2), ""), "{ran:?}");
        assert!(
            ran.stderr.contains("cannot reach") && !ran.stderr.contains("sesame"),
            "{ran:?}"
        );
    }
}

#[cfg(unix)]
#[test]
fn the_servers_children_are_stopped_too() {
    let case = case(&[], Value::Null, false);
    // The child holds stderr open, so the output ends only when the child does.
    let server = r#"(sleep 100; echo survived >&2) & exec "$0" script.json"#;
    let mut command = cli();
    command
        .current_dir(&case.0)
        .args(["verify", "--only", "a", "--"]);
    let ran = command.args(["sh", "-c", server, crate::SERVER]).succeed();
    assert_eq!(ran.stderr, "");
}
