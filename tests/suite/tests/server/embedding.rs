//! The server inside another program: called in-process, hooked, and mounted in an rmcp server.

use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use rmcp::handler::server::router::Router;
use rmcp::handler::server::tool::ToolRoute;
use rmcp::model::{ServerCapabilities, ServerConfig, Tool};
use rmcp::{ServerHandler, ServiceExt};
use serde_json::{Map, Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use toolspec::{Call, Context, Identity, Server, ToolError};
use toolspec_suite::Run;
use toolspec_suite::fixture::{server, tools};
use toolspec_suite::tenants::{self, Region};

use crate::client::{HANDSHAKE, call, code, initialize, text};

async fn exchange(stream: &mut BufReader<DuplexStream>, request: Value) -> Value {
    stream
        .write_all(format!("{request}\n").as_bytes())
        .await
        .unwrap();
    let mut line = String::new();
    stream.read_line(&mut line).await.unwrap();
    line.parse().unwrap()
}

/// A server that notes how each call ends.
fn audited() -> (Server, Arc<Mutex<Vec<String>>>) {
    let audit = Arc::new(Mutex::new(Vec::new()));
    let lines = Arc::clone(&audit);
    let server = server().hook(move |call: Call| {
        let (lines, line) = (
            Arc::clone(&lines),
            format!("{} {}", call.tool(), call.arguments()),
        );
        async move {
            let result = call.run().await;
            let outcome = result.as_ref().map_or_else(ToolError::code, |_| "ok");
            lines.lock()?.push(format!("{line} {outcome}"));
            result
        }
    });
    (server, audit)
}

#[tokio::test]
async fn a_call_in_process_meets_the_same_checks() {
    let server = server();
    let reply = server
        .call("echo", json!({ "text": "a", "times": 2 }))
        .await
        .unwrap();
    assert_eq!(reply.output::<tools::EchoOutput>().unwrap().text, "aa");
    let error = server.call("echo", json!({ "text": 1 })).await.unwrap_err();
    assert_eq!(
        (error.code(), error.issues().len()),
        ("invalid_arguments", 1)
    );
    assert_eq!(
        server.call("ecko", json!({})).await.unwrap_err().code(),
        "unknown_tool"
    );
}

#[tokio::test]
async fn a_call_in_process_ends_with_its_future() {
    let server = server();
    tokio::select! {
        _ = server.call("hold", json!({ "by": "awaiting" })) => panic!("nothing released it"),
        _ = server.call("events", json!({ "count": 1 })) => {}
    }
    let events = server.call("events", json!({ "count": 2 })).await.unwrap();
    assert_eq!(events.text(), "held, dropped");
}

#[tokio::test]
async fn a_hook_that_hangs_does_not_keep_back_a_timeout() {
    let server = server().hook(|call: Call| async move {
        let _ = call.run().await;
        std::future::pending().await
    });
    let result = server.call("overrun", json!({ "blocking": false })).await;
    assert_eq!(result.unwrap_err().code(), "timeout");
}

#[tokio::test]
async fn a_test_chooses_the_caller_and_the_answers() {
    let server = server();
    let caller = |scopes: &[&str]| {
        Context::default().with_identity(Identity::new("ada").with_scopes(scopes.to_vec()))
    };
    let error = server
        .call_with("whoami", json!({}), &caller(&["read"]))
        .await
        .unwrap_err();
    assert_eq!(error.code(), "insufficient_scope");

    let cx = caller(&["write", "read"])
        .with_meta("k", json!(1))
        .with_answer("contact", json!({ "name": "Ada" }))
        .with_answer("consent", None);
    let reply = server.call_with("whoami", json!({}), &cx).await.unwrap();
    assert_eq!(reply.text(), r#"{"subject":"ada","meta":{"k":1}}"#);
    let reply = server.call_with("interview", json!({}), &cx).await.unwrap();
    assert_eq!(reply.text(), "Ada, 30, false");
}

#[tokio::test]
async fn a_test_chooses_the_headers_and_the_extensions() {
    let server = tenants::server();
    let cx = Context::default()
        .with_header("X-Tenant", "first")
        .with_header("x-tenant", "café")
        .with_extension(Region("eu".into()));
    let reply = server.call_with("release", json!({}), &cx).await.unwrap();
    assert_eq!(reply.text(), "tenant café, region eu");

    let reply = server.call("release", json!({})).await.unwrap();
    assert_eq!(reply.text(), "tenant none, region none");
    assert!(Context::default().headers().is_none());
    assert!(!format!("{cx:?}").contains("café"));
}

#[test]
fn a_server_gives_out_what_its_spec_says_of_it() {
    let server = server();
    assert_eq!((server.name(), server.version()), ("fixture", "1.2.3"));
    assert_eq!(server.title(), Some("Fixture"));
    let instructions = "Each tool misbehaves in its own way.";
    assert_eq!(server.instructions(), Some(instructions));
}

#[test]
fn a_program_has_its_own_flags_and_subcommands_beside_the_servers() {
    let program = |line: &str| {
        let mut program = Command::new(env!("CARGO_BIN_EXE_embedding-server"));
        program.args(line.split(' ')).stdin(Stdio::null()).run()
    };
    for line in [
        "--region eu --tools accept list",
        "list --tools accept --region eu",
    ] {
        let listing: Value = program(line).stdout.parse().unwrap();
        assert_eq!(listing["tools"].as_array().unwrap().len(), 1, "{line}");
    }
    assert_eq!(program("migrate --region eu").stdout, "migrated eu\n");
    assert_eq!(program("--version").stdout, "embedding-server 4.5.6\n");
    let help = program("serve --help").stdout;
    assert!(help.contains("--region") && help.contains("--allow-host"));
    assert_eq!(program("--region eu").code, Some(0));
    assert_eq!(program("call echo --region eu").code, Some(1));
    assert_eq!(program("--regoin eu").code, Some(2));
}

#[test]
#[should_panic = "its own subcommand `migrate`"]
fn a_subcommand_of_the_program_is_not_taken_for_serve() {
    let command = Server::command().subcommand(clap::Command::new("migrate"));
    server().run_matches(&command.get_matches_from(["app", "migrate"]));
}

#[tokio::test]
async fn hooks_see_repaired_arguments_and_every_outcome_and_may_refuse() {
    let (server, audit) = audited();
    let server = server.repair(true).hook(|call: Call| async move {
        match call.tool() {
            "print" => Err(ToolError::new("forbidden", "Not here.")),
            "media" => panic!("in a hook"),
            _ => call.run().await,
        }
    });
    for (tool, arguments) in [
        ("echo", json!({ "TEXT": "a" })),
        ("echo", json!({})),
        ("fail", json!({ "by": "panic" })),
        ("overrun", json!({ "blocking": false })),
        ("print", json!({})),
        ("media", json!({})),
    ] {
        let _ = server.call(tool, arguments).await;
    }
    let expected = [
        r#"echo {"text":"a"} ok"#,
        "echo {} invalid_arguments",
        r#"fail {"by":"panic"} internal"#,
        r#"overrun {"blocking":false} timeout"#,
        "print {} forbidden",
        "media {} internal",
    ];
    assert_eq!(*audit.lock().unwrap(), expected);
}

#[tokio::test(flavor = "multi_thread")]
async fn streams_are_served_on_the_programs_own_runtime() {
    let (server, audit) = audited();
    let server = server
        .grace(std::time::Duration::ZERO)
        .hook(|call: Call| async move {
            match call.tool() {
                "media" => std::future::pending().await,
                _ => call.run().await,
            }
        });
    let (ours, theirs) = tokio::io::duplex(64);
    let (input, output) = tokio::io::split(theirs);
    let serving = tokio::spawn(async move { server.serve_streams(input, output).await });
    let mut stream = BufReader::new(ours);
    exchange(&mut stream, initialize(HANDSHAKE, json!({}))).await;
    assert_eq!(
        text(&exchange(&mut stream, call(1, "accept", json!({ "value": 1 }))).await),
        "accepted"
    );
    assert_eq!(*audit.lock().unwrap(), [r#"accept {"value":1} ok"#]);

    // Even a hook that never returns leaves no request unanswered.
    stream
        .write_all(call(2, "media", json!({})).to_string().as_bytes())
        .await
        .unwrap();
    stream.shutdown().await.unwrap();
    let last: Value = stream
        .lines()
        .next_line()
        .await
        .unwrap()
        .unwrap()
        .parse()
        .unwrap();
    assert_eq!((&last["id"], code(&last)), (&json!(2), "shutting_down"));
    serving.await.unwrap().unwrap();
}

struct Host;

impl ServerHandler for Host {
    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::default();
        capabilities.tools = Some(Default::default());
        ServerConfig::new(capabilities)
    }
}

#[tokio::test]
async fn the_tools_mount_beside_those_of_an_rmcp_server() {
    let (server, audit) = audited();
    let mut host = Router::new(Host)
        .with_tool(ToolRoute::new(Tool::new("own", "", Map::new()), || {
            "the host's".to_owned()
        }));
    host.tool_router += server.only(["echo", "fail"]).unwrap().tool_router();
    let (ours, theirs) = tokio::io::duplex(1024);
    tokio::spawn(async move { host.serve(theirs).await.unwrap().waiting().await });
    let mut stream = BufReader::new(ours);
    exchange(&mut stream, initialize(HANDSHAKE, json!({}))).await;

    let listing = exchange(
        &mut stream,
        json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" }),
    )
    .await;
    let tools = listing["result"]["tools"].as_array().unwrap();
    assert_eq!(
        tools.iter().map(|tool| &tool["name"]).collect::<Vec<_>>(),
        ["echo", "fail", "own"]
    );
    assert_eq!(
        tools[0]["inputSchema"]["properties"]["text"]["x-mcp-header"],
        "Text"
    );
    assert_eq!(
        text(&exchange(&mut stream, call(2, "own", json!({}))).await),
        "the host's"
    );
    let echoed = exchange(&mut stream, call(3, "echo", json!({ "text": "a" }))).await;
    assert_eq!(
        echoed["result"]["structuredContent"],
        json!({ "text": "a" })
    );
    assert_eq!(
        code(&exchange(&mut stream, call(4, "echo", json!({}))).await),
        "invalid_arguments"
    );
    assert_eq!(
        code(&exchange(&mut stream, call(5, "fail", json!({ "by": "panic" }))).await),
        "internal"
    );
    assert_eq!(audit.lock().unwrap().len(), 3);
}
