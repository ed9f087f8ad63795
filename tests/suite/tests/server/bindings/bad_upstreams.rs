//! A service that misbehaves gives a clear error, and the server goes on.

use std::io::{self, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::json;

use super::setup::Served;

const TOOLS: &str = "tools:
  read: { description: Read., http: GET /a }
  write: { description: Write., http: POST /a }
  quick_read: { description: Read., timeout: 300ms, http: GET /a }
  quick_write: { description: Write., timeout: 300ms, http: POST /a }
  quick_upsert: { description: Write., timeout: 300ms, annotations: { idempotentHint: true }, http: POST /a }";
const CHUNKED: &[u8] = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n";

fn assert_works(served: &mut Served) {
    served.upstream.answers(200, &[], "ok");
    assert_eq!(served.text("read", json!({})), "ok");
}

#[test]
fn one_that_hangs_or_drips_meets_the_timeout() {
    let mut served = Served::start(TOOLS);
    served
        .upstream
        .writes(|_, stream| stream.read(&mut [0]).map(drop));
    for (tool, retryable) in [
        ("quick_read", true),
        ("quick_write", false),
        ("quick_upsert", true),
    ] {
        assert_eq!(
            served.fails(tool, json!({}), "timeout", "300ms")["retryable"],
            retryable
        );
    }
    served.upstream.writes(|_, stream| {
        stream.write_all(CHUNKED)?;
        loop {
            stream.write_all(b"1\r\nx\r\n")?;
            thread::sleep(Duration::from_millis(20));
        }
    });
    served.fails("quick_write", json!({}), "timeout", "may have been done");
    assert_works(&mut served);
}

#[test]
fn a_cancelled_call_closes_its_connection() {
    let mut served = Served::start(TOOLS);
    let (sender, events) = mpsc::channel();
    served.upstream.writes(move |_, stream| {
        sender.send("asked").unwrap();
        let closed = stream.read(&mut [0]).map(drop);
        sender.send("closed").unwrap();
        closed
    });
    let id = served.client.begin_call("read", json!({}));
    assert_eq!(events.recv(), Ok("asked"));
    served
        .client
        .notify("notifications/cancelled", json!({ "requestId": id }));
    assert_eq!(events.recv_timeout(Duration::from_secs(50)), Ok("closed"));
}

#[test]
fn one_that_breaks_off_is_asked_once() {
    let mut served = Served::start(TOOLS);
    for sent in [
        "",
        "not HTTP\r\n\r\n",
        "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf",
    ] {
        served.upstream.writes(move |_, stream| {
            stream.write_all(sent.as_bytes())?;
            Err(io::ErrorKind::ConnectionAborted.into())
        });
        for (tool, retryable) in [("read", true), ("write", false)] {
            let error = served.fails(tool, json!({}), "upstream_failed", "broke off");
            assert_eq!(error["retryable"], retryable);
            served.upstream.request();
        }
    }
    assert_works(&mut served);
}

#[test]
fn one_that_cannot_be_connected_to_was_sent_nothing() {
    // It takes connections and closes them, so no TLS handshake ends.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    thread::spawn(move || listener.incoming().for_each(drop));
    let mut served = Served::start_with(TOOLS, |command, _| {
        command.env("URL", url);
    });
    let error = served.fails(
        "write",
        json!({}),
        "upstream_unreachable",
        "nothing was sent",
    );
    assert_eq!(error["retryable"], true);
}

#[test]
fn a_circle_of_redirects_ends() {
    let mut served = Served::start(TOOLS);
    served.upstream.answers(302, &["Location: /api/a"], "");
    served.fails("read", json!({}), "upstream_refused", "ten others");
    assert_eq!(served.upstream.requests().len(), 11);
}

#[test]
fn a_body_past_the_limit_is_not_held() {
    let mut served = Served::start(TOOLS);
    let announced = b"HTTP/1.1 200 OK\r\nContent-Length: 10000000000\r\n\r\n";
    served
        .upstream
        .writes(|_, stream| stream.write_all(announced));
    served.fails("read", json!({}), "result_too_large", "10000000000 bytes");

    for (status, code) in [(200, "result_too_large"), (400, "upstream_refused")] {
        served.upstream.writes(move |_, stream| {
            write!(stream, "HTTP/1.1 {status} Endless\r\n\r\n")?;
            io::copy(&mut io::repeat(b'x'), stream).map(drop)
        });
        served.fails("read", json!({}), code, "");
    }

    // A stream with no end, of which each kilobyte is a megabyte when it is decompressed.
    served.upstream.writes(|_, stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n")?;
        let mut encoder = GzEncoder::new(stream, Compression::fast());
        loop {
            encoder.write_all(&[0; 1 << 16])?;
            encoder.flush()?;
        }
    });
    served.fails("read", json!({}), "result_too_large", "over 16777216 bytes");
    #[cfg(target_os = "linux")]
    assert!(crate::memory::peak(&served.client.process) < 80 << 20);
    assert_works(&mut served);
}
