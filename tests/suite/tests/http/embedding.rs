//! The server inside a service: its headers, routes and layers, and its shutdown.

use std::io::Read;
use std::net::SocketAddr;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use axum::{Extension, Router};
use rmcp::handler::server::tool::{ToolCallContext, ToolRouter};
use rmcp::model::{CallToolRequestParams, CallToolResponse};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::timeout;
use toolspec::{HttpOptions, Server};
use toolspec_suite::fixture::{self, SECRET};
use toolspec_suite::tenants::{self, Region};

use crate::client::{
    LEGACY, MODERN, PATIENCE, Request, Response, Running, call, initialize, post, request,
};

fn embedding_server(token: Option<&str>) -> Running {
    let mut program = Command::new(env!("CARGO_BIN_EXE_embedding-server"));
    program.args([
        "serve",
        "--http",
        "127.0.0.1:0",
        "--sessions=1",
        "--region=eu",
    ]);
    program.env_remove("TOOLSPEC_BEARER_TOKEN");
    Running::start(program.envs(token.map(|token| ("TOOLSPEC_BEARER_TOKEN", token))))
}

/// A call whose result has only what the hook attaches.
fn release(version: &str) -> Request {
    call(version, "release", json!({}))
}

#[test]
fn a_call_has_the_headers_of_its_own_request_and_what_a_layer_added() {
    let server = embedding_server(None);
    let opened = server.send(&initialize(LEGACY).header("x-tenant", "opener"));
    let session = opened.header("mcp-session-id").unwrap();
    let in_session = release(LEGACY).header("mcp-session-id", session);
    for call in [release(MODERN), release(LEGACY), in_session] {
        assert_eq!(server.send(&call).text(), "tenant none, region eu");
        let call = call.header("x-tenant", "acme");
        assert_eq!(server.send(&call).text(), "tenant acme, region eu");
        let twice = call.header("X-TENANT", "other");
        assert_eq!(server.send(&twice).text(), "tenant none, region eu");
    }

    let message =
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "release"}});
    let batch = post(json!([message]).to_string()).header("x-tenant", "acme");
    let answers = server.send(&batch).message();
    let text = &answers[0]["result"]["content"][0]["text"];
    assert_eq!(text, "tenant acme, region eu");
}

#[test]
fn own_routes_stand_beside_the_guarded_endpoint_and_a_layer_wraps_all() {
    let server = embedding_server(Some("s3cret"));
    for (request, status) in [
        (request("GET /region"), 200),
        (request("GET /healthz"), 200),
        (request("GET /elsewhere"), 404),
        (release(MODERN), 401),
        (release(MODERN).bearer("s3cret"), 200),
        (release(MODERN).header("host", "other.example.com"), 403),
    ] {
        let response = server.send(&request);
        let stamp = response.header("x-stamped");
        assert_eq!((response.status, stamp), (status, Some("yes")));
    }
    assert_eq!(server.send(&post("[1]").at("/echo")).message(), json!([1]));
}

#[test]
fn a_layer_names_the_caller_and_scopes_then_apply() {
    let server = embedding_server(None);
    let whoami = call(MODERN, "whoami", json!({}));
    assert_eq!(server.send(&whoami).status, 200);
    assert_eq!(server.send(&whoami.header("x-user", "ada")).status, 403);
}

#[test]
fn the_error_of_the_outermost_wrapper_is_only_logged() {
    let server = embedding_server(None);
    let response = server.send(&request("GET /broken"));
    assert_eq!(response.status, 500);
    assert_eq!(response.header("content-length"), Some("0"));
    assert_eq!(response.header("x-stamped"), None);
    assert!(server.logged("a route or a layer failed").contains(SECRET));
}

/// Serves `app` with axum until `stop` resolves and every response has ended.
fn serve_in_axum(
    runtime: &Runtime,
    app: Router,
    stop: impl Future<Output = ()> + Send + 'static,
) -> (SocketAddr, JoinHandle<std::io::Result<()>>) {
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    let serving = axum::serve(listener, app).with_graceful_shutdown(stop);
    (address, runtime.spawn(serving.into_future()))
}

struct Host(ToolRouter<Self>);

impl ServerHandler for Host {
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        cx: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        self.0.call(ToolCallContext::new(self, request, cx)).await
    }
}

#[test]
fn headers_and_extensions_arrive_through_a_router_and_through_an_rmcp_host() {
    let server = tenants::server();
    let ours = server.http_service(HttpOptions::default()).unwrap();
    let host = move || Ok(Host(server.tool_router()));
    let sessions = Arc::new(LocalSessionManager::default());
    let rmcp = StreamableHttpService::new(host, sessions, StreamableHttpServerConfig::default());
    let app = Router::new()
        .route_service("/ours", ours)
        .route_service("/rmcp", rmcp)
        .layer(Extension(Region("eu".into())));
    let runtime = Runtime::new().unwrap();
    let (address, _) = serve_in_axum(&runtime, app, std::future::pending());
    for path in ["/ours", "/rmcp"] {
        let call = release(MODERN).at(path).header("x-tenant", "acme");
        assert_eq!(call.send(address).text(), "tenant acme, region eu");
    }
}

/// Stops axum while a session listens and a call is held. `finish` runs once it is stopping.
fn stop_axum(server: &Server, finish: impl Future<Output = ()>) -> Response {
    let mcp = server.http_service(HttpOptions::default().sessions(1));
    let mcp = mcp.unwrap();
    let app = Router::new().route_service("/mcp", mcp.clone());
    let (stop, stopped) = oneshot::channel();
    let runtime = Runtime::new().unwrap();
    let (address, serving) = serve_in_axum(&runtime, app, async move {
        stopped.await.unwrap();
        mcp.shutdown();
    });

    let opened = initialize(LEGACY).send(address);
    let session = opened.header("mcp-session-id").unwrap();
    let listening = request("GET /mcp").header("mcp-session-id", session);
    let mut listening = listening.send(address);
    assert_eq!(listening.status, 200);
    let hold = call(LEGACY, "hold", json!({"by": "awaiting"}));
    let held = hold.header("mcp-session-id", session).start(address);
    let events = call(MODERN, "events", json!({"count": 1}));
    assert_eq!(events.send(address).text(), "held");

    stop.send(()).unwrap();
    // The stream's keep-alive comments would defeat a read timeout, so only so much is read.
    let mut rest = Vec::new();
    let mut stream = (&mut listening.connection).take(60);
    stream.read_to_end(&mut rest).unwrap();
    assert!(rest.ends_with(b"0\r\n\r\n"), "{rest:?}");
    runtime.block_on(async {
        finish.await;
        timeout(PATIENCE, serving).await.unwrap().unwrap().unwrap();
    });
    Response::read(held)
}

#[test]
fn axum_stops_with_a_session_open_once_its_calls_have_finished() {
    let server = fixture::server().grace(Duration::from_secs(600));
    let release = async { drop(server.call("release", json!({})).await.unwrap()) };
    assert_eq!(stop_axum(&server, release).text(), "released");
}

#[test]
fn axum_does_not_wait_for_a_call_past_the_grace_period() {
    let server = fixture::server().grace(Duration::from_millis(50));
    assert_eq!(stop_axum(&server, async {}).failure(), "shutting_down");
}
