//! Memory stays bounded whatever a client does.

use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::ChildStdout;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;
use std::{fs, thread};

use serde_json::json;

use crate::client::{Client, HANDSHAKE, Process, command, initialize};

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
fn assert_bounded(server: &Process) {
    let peak = measure(server, "VmHWM").saturating_sub(measure(server, "RssFile"));
    assert!(peak < 30 * MB, "{peak} bytes");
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
        let mut server = Process(command(&["--log", "off"]).spawn().unwrap());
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
    println!("peak: {} bytes", measure(&flood.server, "VmHWM"));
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
    assert!(flood.stalled() < 5000);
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
#[ignore = "takes a minute unoptimised"]
fn memory_is_flat_over_a_million_calls() {
    let mut flood = Flood::start(1_000_000, |id| match id % 16 {
        0 => r#"{"name":"echo","arguments":{"times":0}}"#,
        1 => r#"{"name":"fail","arguments":{"by":"io"}}"#,
        2 => r#"{"name":"whoami","_meta":{"progressToken":1}}"#,
        _ => ECHO,
    });
    // Every buffer is full by the time that the server stalls.
    flood.stalled();
    flood.read(100_000);
    let early = measure(&flood.server, "VmRSS");
    flood.read(900_000);
    let late = measure(&flood.server, "VmRSS");
    println!("resident: {early} bytes after 100,000 calls, {late} after 1,000,000");
    // The smallest allocation, leaked once a call, would come to 27 MB.
    assert!(late < early + 8 * MB);
}
