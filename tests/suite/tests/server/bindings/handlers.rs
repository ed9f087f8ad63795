//! Handlers beside bound tools: their variables, and the calls that they make.

use std::io;
use std::sync::{Arc, Mutex};

use serde_json::json;
use toolspec::{Call, Content, Context, HttpOptions, Identity, Server, ServerInfo, ToolError};

mod tools {
    toolspec::include_tools!("mixed");
}

struct Handlers;

impl tools::MixedTools for Handlers {
    async fn greet_all(
        &self,
        args: tools::GreetAllArgs,
        cx: Context,
    ) -> Result<Content, ToolError> {
        let mut lines = Vec::new();
        for name in args.names {
            lines.push(
                tools::calls::greet(&cx, tools::GreetArgs::new(name))
                    .await?
                    .text,
            );
        }
        tools::calls::join(&cx, tools::JoinArgs::new(lines)).await
    }

    async fn forward(&self, args: tools::ForwardArgs, cx: Context) -> Result<Content, ToolError> {
        let arguments = args.arguments.unwrap_or(json!({ "tool": args.tool }));
        let call = tokio::spawn(async move { cx.call(&args.tool, arguments).await });
        Ok(call.await??.content().clone())
    }

    async fn leak(&self, _: tools::LeakArgs, _: Context) -> Result<Content, ToolError> {
        let error = ToolError::new("denied", "The key the-default-key is wrong.");
        Err(error.with_data(json!(["the-default-key"])))
    }
}

fn server() -> Server {
    tools::server(Handlers).env("MIXED_GREETING", "Hi")
}

async fn greet_all(server: &Server, cx: &Context) -> Result<String, ToolError> {
    let reply = server.call_with("greet_all", json!({ "names": ["Ada", "Bo"] }), cx);
    Ok(reply.await?.text().to_owned())
}

#[tokio::test]
async fn a_handler_reaches_private_and_hidden_tools_in_its_own_turn() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let noted = Arc::clone(&seen);
    let server = server().read_only().max_calls(1).hook(move |call: Call| {
        noted.lock().unwrap().push(call.tool());
        call.run()
    });
    assert_eq!(
        greet_all(&server, &Context::default()).await.unwrap(),
        "Hi Ada;Hi Bo;"
    );
    assert_eq!(
        *seen.lock().unwrap(),
        ["greet_all", "greet", "greet", "join"]
    );
    for hidden in ["greet", "join"] {
        assert_eq!(
            server.call(hidden, json!({})).await.unwrap_err().code(),
            "unknown_tool"
        );
    }
}

#[tokio::test]
async fn its_calls_meet_scopes_and_checks() {
    let caller =
        |scope| Context::default().with_identity(Identity::new("ada").with_scopes([scope]));
    assert!(greet_all(&server(), &caller("greet")).await.is_ok());
    let refused = greet_all(&server(), &caller("other")).await.unwrap_err();
    assert_eq!(refused.code(), "insufficient_scope");
    let refused = server().call("greet_all", json!({ "names": [""] })).await;
    assert_eq!(refused.unwrap_err().issues()[0].path(), "$.name");
}

#[tokio::test]
async fn a_task_of_a_handler_takes_no_turn_and_the_handlers_limit_cuts_its_text() {
    let server = server().max_calls(1);
    let arguments = json!({ "tool": "join", "arguments": { "lines": ["12345", "67890"] } });
    let reply = server.call("forward", arguments).await.unwrap();
    assert_eq!(
        reply.text(),
        "12345;67\n[The result was cut: 4 more bytes came after this.]"
    );
}

#[tokio::test]
async fn a_call_without_end_or_to_no_tool_is_the_programs_fault() {
    for tool in ["forward", "no_such_tool"] {
        let error = server()
            .call("forward", json!({ "tool": tool }))
            .await
            .unwrap_err();
        assert_eq!(error.code(), "internal");
    }
    let error = Context::default()
        .call("join", json!({}))
        .await
        .unwrap_err();
    assert_eq!(error.code(), "internal");
}

#[tokio::test]
async fn tools_take_their_variables_and_private_tools_into_another_server() {
    let merged = Server::new(ServerInfo::new("merged", "1"), server().tools().to_vec()).unwrap();
    assert!(merged.check_env().is_err());
    let merged = merged.env("MIXED_GREETING", "Yo");
    assert_eq!(
        greet_all(&merged, &Context::default()).await.unwrap(),
        "Yo Ada;Yo Bo;"
    );
}

#[tokio::test]
async fn an_embedded_server_returns_what_is_missing() {
    let server = tools::server(Handlers);
    let missing = tools::Env::load().map(drop).unwrap_err().to_string();
    assert!(missing.ends_with("empty:\n  MIXED_GREETING: How to greet."));
    let streams = server
        .serve_streams(tokio::io::empty(), tokio::io::sink())
        .await;
    for error in [
        streams.unwrap_err(),
        server.http_service(HttpOptions::default()).unwrap_err(),
    ] {
        assert_eq!(
            (error.kind(), error.to_string()),
            (io::ErrorKind::InvalidInput, missing.clone())
        );
    }
    let error = greet_all(&server, &Context::default()).await.unwrap_err();
    assert_eq!(error.code(), "not_configured");
}

#[tokio::test]
async fn a_handlers_own_error_shows_no_secret() {
    let error = server().call("leak", json!({})).await.unwrap_err();
    assert_eq!(
        (error.message(), error.data()),
        ("The key *** is wrong.", Some(&json!(["***"])))
    );
}
