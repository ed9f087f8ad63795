//! Readiness, and the metrics of an embedded server. `tests/monitoring` has the rest.

use std::future::{pending, ready};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use axum::Router;
use serde_json::json;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use toolspec::{Call, HttpOptions, ToolError};
use toolspec_suite::fixture::{self, SECRET};

use crate::client::{MODERN, Running, call, request, serve};

#[test]
fn a_server_with_no_checks_is_ready() {
    let mut response = serve(&[]).send(&request("GET /readyz").header("host", "pod-7"));
    assert_eq!(response.status, 200);
    assert_eq!(response.message(), json!({"status": "ok"}));
}

#[test]
fn a_failed_check_is_named_and_only_the_log_has_its_error() {
    let start = |flags: &[&str]| {
        let mut program = Command::new(env!("CARGO_BIN_EXE_embedding-server"));
        program.args(["serve", "--http", "0"]).args(flags);
        Running::start(program.env("TOOLSPEC_BEARER_TOKEN", "s3cret"))
    };
    let server = start(&[]);
    let mut response = server.send(&request("GET /readyz"));
    assert_eq!(response.status, 503);
    let expected = json!({"status": "not_ready", "failed": ["region"]});
    assert_eq!(response.message(), expected);
    assert!(server.logged("not ready").contains(SECRET));
    assert_eq!(server.send(&request("GET /healthz")).status, 200);

    let server = start(&["--region=eu"]);
    assert_eq!(server.send(&request("GET /readyz")).status, 200);
}

#[tokio::test]
async fn each_probe_gets_a_new_verdict_even_after_a_panic() {
    let is_up = Arc::new(AtomicBool::new(false));
    let (seen, asserted) = (Arc::clone(&is_up), Arc::clone(&is_up));
    let server = fixture::server()
        .readiness_check("fails", move || {
            ready(seen.load(Ordering::SeqCst).then_some(()).ok_or("down"))
        })
        .readiness_check("passes", || ready(Ok::<_, &str>(())))
        .readiness_check("panics", move || {
            assert!(asserted.load(Ordering::SeqCst));
            ready(Ok::<_, &str>(()))
        });
    assert_eq!(server.failed_checks().await, ["fails", "panics"]);
    is_up.store(true, Ordering::SeqCst);
    assert_eq!(server.failed_checks().await, [""; 0]);
}

#[tokio::test]
async fn probes_share_a_check_that_hangs_until_it_times_out() {
    let runs = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&runs);
    let server = fixture::server().readiness_check("hangs", move || {
        counted.fetch_add(1, Ordering::SeqCst);
        pending::<Result<(), &str>>()
    });
    let (first, second) = tokio::join!(server.failed_checks(), server.failed_checks());
    assert_eq!([first, second], [["hangs"]; 2]);
    assert_eq!(runs.load(Ordering::SeqCst), 1);
}

#[test]
fn a_router_serves_the_metrics_of_requests_and_of_the_programs_own_calls() {
    let server = fixture::server();
    let app = Router::new()
        .route_service("/mcp", server.http_service(HttpOptions::default()).unwrap())
        .route_service("/stats", server.metrics_service());
    let runtime = Runtime::new().unwrap();
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    runtime.spawn(axum::serve(listener, app).into_future());

    let accepted = call(MODERN, "accept", json!({"value": 1})).send(address);
    assert_eq!(accepted.text(), "accepted");
    (runtime.block_on(server.call("accept", json!({"value": 2})))).unwrap();

    let response = request("GET /stats").send(address);
    let media_type = "text/plain; version=0.0.4; charset=utf-8";
    assert_eq!(response.header("content-type"), Some(media_type));
    let text = String::from_utf8(response.body).unwrap();
    let count = r#"mcp_server_operation_duration_seconds_count{gen_ai_tool_name="accept",mcp_method_name="tools/call"} 2"#;
    assert!(text.lines().any(|line| line == count), "{text}");
}

#[tokio::test]
async fn codes_that_a_program_makes_of_arguments_cannot_grow_the_metrics() {
    let server = fixture::server()
        .hook(|call: Call| ready(Err(ToolError::new(call.arguments().into_owned(), "No."))));
    let metrics = server.metrics_service();
    server.call("accept", "x".repeat(200)).await.unwrap_err();
    for number in (0..300).chain([0]) {
        server.call("accept", number).await.unwrap_err();
    }
    let text = metrics.text();
    let series = (text.lines()).filter_map(|line| line.strip_prefix("toolspec_errors_total{code="));
    let series: Vec<_> = series.collect();
    assert_eq!(series.len(), 257);
    for (code, count) in [(r#""0""#, " 2"), (r#""_OTHER""#, " 45")] {
        let is_counted = |line: &&str| line.starts_with(code) && line.ends_with(count);
        assert!(series.iter().any(is_counted), "{text}");
    }
}
