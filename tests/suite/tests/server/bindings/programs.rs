//! What a program is given, and how one that misbehaves is ended.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use toolspec_suite::Run;

use super::setup::Served;

/// Each starts a grandchild that ignores SIGTERM, and writes its id to the file `pid`.
const LINGERING: &str = r#"tools:
  hang: { description: Hang., command: [sh, -c, 'trap "" TERM; sleep 600 & echo $! > pid; wait'] }
  quick: { description: Hang., timeout: 2s, command: [sh, -c, 'trap "" TERM; sleep 600 & echo $! > pid; wait'] }
  leave: { description: Leave., command: [sh, -c, 'trap "" TERM; sleep 600 & echo $! > pid; echo done'] }"#;

#[track_caller]
fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(
            started.elapsed() < Duration::from_secs(50),
            "it never happened"
        );
        thread::sleep(Duration::from_millis(20));
    }
}

fn grandchild(folder: &Path) -> String {
    let file = folder.join("pid");
    let id = eventually(|| {
        fs::read_to_string(&file)
            .ok()
            .filter(|it| it.ends_with('\n'))
    });
    fs::remove_file(file).unwrap();
    id.trim().to_owned()
}

/// A zombie has ended too: a container may have no process that reaps it.
#[track_caller]
fn assert_ends(id: &str) {
    eventually(|| {
        let state = Command::new("ps")
            .args(["-o", "stat=", "-p", id])
            .run()
            .stdout;
        matches!(state.trim().chars().next(), None | Some('Z')).then_some(())
    });
}

#[test]
fn no_process_outlives_its_call() {
    let mut served = Served::start(LINGERING);
    assert_eq!(served.text("leave", json!({})), "done\n");
    assert_ends(&grandchild(served.folder.path()));

    served.fails("quick", json!({}), "timeout", "may have been done");
    assert_ends(&grandchild(served.folder.path()));

    let call = served.client.begin_call("hang", json!({}));
    let id = grandchild(served.folder.path());
    served
        .client
        .notify("notifications/cancelled", json!({ "requestId": call }));
    assert_ends(&id);
}

#[test]
fn no_process_outlives_the_server() {
    for is_signalled in [false, true] {
        let mut served = Served::start_with(LINGERING, |command, _| {
            command.args(["--grace", "0"]);
        });
        served.client.begin_call("hang", json!({}));
        let id = grandchild(served.folder.path());
        if is_signalled {
            kill_process(Pid::from_child(&served.client.process.0), Signal::TERM).unwrap();
            served.client.wait();
        } else {
            served.client.finish();
        }
        assert_ends(&id);
    }
}

#[test]
fn a_flood_of_output_is_not_held() {
    let mut served = Served::start(
        "tools:
  flood: { description: Flood., command: ['yes'] }
  noisy: { description: Flood., command: [sh, -c, 'yes | head -c 100000000 >&2; echo the-end >&2; exit 3'] }",
    );
    served.fails("flood", json!({}), "result_too_large", "was killed");
    served.fails("noisy", json!({}), "command_failed", "y\nthe-end");
    #[cfg(target_os = "linux")]
    assert!(crate::memory::peak(&served.client.process) < 80 << 20);
}

#[test]
fn a_large_input_blocks_neither_side() {
    let mut served = Served::start(
        "server: { maxResultBytes: 2000000 }
tools:
  copy: { description: Copy., input: { text: string }, command: { run: [cat], stdin: '{text}' } }
  deaf: { description: Ignore., input: { text: string }, command: { run: ['true'], stdin: '{text}' } }",
    );
    let text = "x".repeat(1 << 20);
    assert!(served.text("copy", json!({ "text": text })) == text);
    assert_eq!(
        served.text("deaf", json!({ "text": text })),
        "`true` exited with status 0."
    );
}

#[test]
fn a_program_is_found_from_its_folder() {
    let mut served = Served::start(
        "tools:
  run: { description: Run., command: { run: [./where], dir: scripts } }
  bare: { description: Run., command: { run: [where], dir: scripts } }
  joined: { description: Run., command: [./where -l] }
  crash: { description: Crash., command: [sh, -c, 'echo so far; kill -9 $$'] }",
    );
    served.fails("run", json!({}), "command_not_found", "there is no folder");
    let script = served.folder.path().join("scripts/where");
    fs::create_dir(script.parent().unwrap()).unwrap();
    fs::write(&script, "#!/bin/sh\nbasename \"$PWD\"").unwrap();
    served.fails("run", json!({}), "command_not_found", "needs `chmod +x`");
    served.fails("bare", json!({}), "command_not_found", "start with `./`");
    served.fails("joined", json!({}), "command_not_found", "item of its own");
    fs::set_permissions(&script, PermissionsExt::from_mode(0o755)).unwrap();
    assert_eq!(served.text("run", json!({})), "scripts\n");
    fs::write(&script, "#!/bin/sh\r\n").unwrap();
    served.fails("run", json!({}), "command_not_found", "CRLF");
    served.fails("crash", json!({}), "command_failed", "(SIGKILL).\nso far");
}

#[test]
fn a_leading_dash_comes_from_the_caller_only_where_the_spec_lets_it() {
    let mut served = Served::start(
        "tools:
  show:
    description: Show.
    input:
      text: { type: string, default: a }
      word: { type: string, optional: true }
      count: { type: integer, default: 1 }
      order: { enum: [-r, -n], default: -r }
      free: { type: string, default: -f }
    command:
      - printf
      - '%s '
      - '{text}-x'
      - { join: '-', parts: ['{word}', end] }
      - '{count}'
      - '{order}'
      - { value: '{free}', dash: true }",
    );
    assert_eq!(served.text("show", json!({})), "a-x end 1 -r -f ");
    served.refuses("show", json!({ "text": "" }), "$.text");
    served.refuses("show", json!({ "word": "-w" }), "$.word");
    served.refuses("show", json!({ "word": "" }), "$.word");
    served.refuses("show", json!({ "count": -1 }), "$.count");
    served.refuses("show", json!({ "free": "a\0" }), "$.free");
}

#[test]
fn a_failure_shows_both_outputs() {
    let mut served = Served::start(
        "tools:
  test: { description: Test., command: [sh, -c, 'echo FAILED; echo warning >&2; exit 1'] }",
    );
    let both = "status 1.\nwarning\nOn standard output:\nFAILED";
    served.fails("test", json!({}), "command_failed", both);
}

#[test]
fn a_program_can_write_an_image() {
    let mut served = Served::start(
        r"tools:
  draw: { description: Draw., command: [printf, '\211PNG\000'] }
  list: { description: List., command: [printf, 'a\000b\000'] }",
    );
    assert_eq!(
        served.result("draw", json!({}))["content"],
        json!([{ "type": "image", "data": "iVBORwA=", "mimeType": "image/png" }])
    );
    assert_eq!(served.text("list", json!({})), "a\0b\0");
}

#[test]
fn arguments_that_the_system_cannot_pass_are_refused() {
    let mut served = Served::start(
        "tools:
  say: { description: Say., input: { text: string }, command: [echo, '{text}'] }",
    );
    served.refuses("say", json!({ "text": "x".repeat(3 << 20) }), "$");
}
