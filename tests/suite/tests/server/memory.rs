//! Memory stays bounded whatever a client does.

use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::ChildStdout;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::{fs, thread};

use serde_json::json;

use crate::client::{Client, HANDSHAKE, Process, command, initialize};
use toolspec_suite::large::{MAX_VALUES, call_line, list, object};

const MB: u64 = 1 << 20;

/// A figure from the process's status, in bytes.
fn measure(server: &Process, field: &str) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", server.0.id())).unwrap();
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix(field))
        .unwrap();
    line.trim_matches(|c: char| !c.is_ascii_digit())
        .parse::<u64>()
        .unwrap()
        << 10
}

/// The program's own code is left out, since that grows with all that the test build links in.
pub fn peak(server: &Process) -> u64 {
    measure(server, "VmHWM").saturating_sub(measure(server, "RssFile"))
}

fn assert_bounded(server: &Process) {
    assert!(peak(server) < 30 * MB, "{} bytes", peak(server));
}

/// A server that is sent calls as fast as it takes them.
struct Flood {
    server: Process,
    sent: Arc<AtomicU64>,
    output: std::io::Lines<BufReader<ChildStdout>>,
}

impl Flood {
    /// The input stays open after the last call, so that the server is still there to measure.
    fn start(calls: u64, params: fn(u64) -> &'static str) -> Self {
        Self::start_with(&[], calls, params)
    }

    fn start_with(flags: &[&str], calls: u64, params: fn(u64) -> &'static str) -> Self {
        let mut server = Process(command(flags).args(["--log", "off"]).spawn().unwrap());
        let mut input = BufWriter::new(server.0.stdin.take().unwrap());
        let sent = Arc::new(AtomicU64::new(0));
        let progress = Arc::clone(&sent);
        thread::spawn(move || -> std::io::Result<()> {
            writeln!(input, "{}", initialize(HANDSHAKE, json!({})))?;
            for id in 1..=calls {
                let params = params(id);
                writeln!(
                    input,
                    r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{params}}}"#
                )?;
                progress.store(id, Ordering::Relaxed);
            }
            input.flush()?;
            std::mem::forget(input);
            Ok(())
        });
        let mut output = BufReader::new(server.0.stdout.take().unwrap()).lines();
        output.next().unwrap().unwrap();
        Self {
            server,
            sent,
            output,
        }
    }

    /// How many calls were sent before the server took no more.
    fn stalled(&self) -> u64 {
        loop {
            let before = self.sent.load(Ordering::Relaxed);
            thread::sleep(Duration::from_millis(500));
            if self.sent.load(Ordering::Relaxed) == before {
                return before;
            }
        }
    }

    fn read(&mut self, answers: u64) {
        for _ in 0..answers {
            let line = self.output.next().unwrap().unwrap();
            assert!(line.contains(r#""result""#), "{line}");
        }
    }
}

const ECHO: &str = r#"{"name":"echo","arguments":{"text":"hello"}}"#;

#[test]
fn a_client_that_does_not_read_is_made_to_wait_and_loses_nothing() {
    let mut flood = Flood::start(200_000, |_| ECHO);
    let sent = flood.stalled();
    assert!(sent < 50_000, "{sent} calls were taken");
    println!("peak: {} bytes", peak(&flood.server));
    flood.read(sent + 1000);
    assert_bounded(&flood.server);
}

#[test]
fn large_answers_do_not_pile_up_either() {
    let flood = Flood::start(
        200_000,
        |_| r#"{"name":"echo","arguments":{"times":50,"text":"each of these answers comes to about ten kilobytes, with its text once as data and once as a copy"}}"#,
    );
    flood.stalled();
    assert_bounded(&flood.server);
}

#[test]
fn calls_that_never_end_are_taken_only_up_to_a_limit() {
    let flood = Flood::start(
        200_000,
        |_| r#"{"name":"hold","arguments":{"by":"awaiting"}}"#,
    );
    assert!(flood.stalled() < 15_000);
    assert_bounded(&flood.server);
}

#[test]
fn a_message_over_the_limit_is_dropped_as_it_is_read() {
    let mut client = Client::start(&[]);
    client.write(r#"{"method":"tools/call","params":{"name":"echo","arguments":{"text":""#);
    for _ in 0..64 {
        client.write(vec![b'a'; MB as usize]);
    }
    client.write("\"}},\"jsonrpc\":\"2.0\",\"id\":7}\n");
    assert_eq!(
        client.answer(7)["error"]["message"],
        "the message is over the limit of 16777216 bytes"
    );
    client.assert_works();
    assert_bounded(&client.process);
}

#[test]
fn a_message_with_too_many_values_is_refused_with_its_id() {
    let mut client = Client::start(&[]);
    let zeros = format!(r#"{{"value":{}}}"#, list("0", 2 * MAX_VALUES));
    client.write(call_line("accept", &zeros, "{}"));
    let error = client.answer(7)["error"].take();
    assert_eq!(error["code"], -32600);
    let cause = "values and keys, which is over the limit of 1048576";
    assert!(
        error["message"].as_str().unwrap().ends_with(cause),
        "{error}"
    );

    client.write(call_line("whoami", "{}", &object("0", 25_000)));
    let cause = r#"outside "arguments", the message is over the limit of 50000 values and keys"#;
    assert_eq!(client.answer(7)["error"]["message"], cause);
    client.assert_works();
    assert_bounded(&client.process);
}

/// The costliest arguments that the limits let in, with their tool and the start of their answer.
fn costly_calls() -> Vec<(&'static str, String, &'static str)> {
    let most = MAX_VALUES - 100;
    let chain = r#"{"a":"#.repeat(100) + "0" + &"}".repeat(100);
    let mut calls = Vec::new();
    for value in [
        list("0", most),
        list(r#""fourteen bytes""#, 980_000),
        list("[0]", most / 2),
        list("{}", most),
        list(&chain, most / 201),
        object(r#""a dozen bytes""#, most / 2),
    ] {
        calls.push(("accept", format!(r#"{{"value":{value}}}"#), "accepted"));
        calls.push(("echo", format!(r#"{{"text":{value}}}"#), "Invalid"));
    }
    calls.push(("echo", object("0", most / 2), "Invalid"));
    let steps = |steps: String| format!(r#"{{"steps":{steps}}}"#);
    calls.push(("count", steps(list(r#""1""#, 150_000)), "counted"));
    calls.push((
        "count",
        steps(format!("{:?}", list("0", 8_000_000))),
        "Invalid",
    ));
    calls
}

#[test]
#[ignore = "takes a minute unoptimised"]
fn no_message_within_the_limits_takes_200_mb() {
    for (tool, arguments, answer) in costly_calls() {
        let mut client = Client::start(&["--repair", "--log", "off"]);
        client.write(call_line(tool, &arguments, "{}"));
        let response = client.answer(7);
        assert!(crate::client::text(&response).starts_with(answer));
        assert!(response.to_string().len() < 20_000);
        let (peak, start) = (peak(&client.process), &arguments[..24]);
        println!("{} MB for {tool} {start}", peak / 1_000_000);
        assert!(peak < 200_000_000, "{peak} bytes for {tool} {start}");
    }
}

#[test]
#[ignore = "takes a minute unoptimised"]
fn memory_is_flat_over_many_calls() {
    // Few calls at once, since each may add a thread, at any time.
    let mut flood = Flood::start_with(&["--max-calls", "4"], 300_000, |id| match id % 16 {
        0 => r#"{"name":"echo","arguments":{"times":0}}"#,
        1 => r#"{"name":"fail","arguments":{"by":"io"}}"#,
        2 => r#"{"name":"whoami","_meta":{"progressToken":1}}"#,
        _ => ECHO,
    });
    // Every buffer is full by the time that the server stalls.
    flood.stalled();
    flood.read(50_000);
    let early = measure(&flood.server, "RssAnon");
    flood.read(250_000);
    let late = measure(&flood.server, "RssAnon");
    println!("resident: {early} bytes after 50,000 calls, {late} after 300,000");
    // The smallest allocation, leaked once a call, would come to 8 MB.
    assert!(late < early + 4 * MB);
}
