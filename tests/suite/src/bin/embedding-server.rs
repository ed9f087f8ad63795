//! The fixture inside a program that has flags, a subcommand, routes, layers and checks of its own.

use std::future::ready;
use std::process::ExitCode;

use axum::Router;
use axum::extract::Request;
use axum::http::HeaderValue;
use axum::middleware::{map_request, map_response};
use axum::response::Response;
use axum::routing::{get, post};
use clap::{Args, Command, FromArgMatches};
use serde_json::json;
use toolspec::{Call, Identity, Reply, Server, ToolError};
use toolspec_suite::fixture::SECRET;
use toolspec_suite::tenants::{self, Region};
use tower::{ServiceExt, service_fn};

#[derive(Args)]
#[command(version = "4.5.6")]
struct Flags {
    /// Where this server runs
    #[arg(long, global = true, default_value = "nowhere")]
    region: String,
}

fn main() -> ExitCode {
    let command = Flags::augment_args(Server::command()).subcommand(Command::new("migrate"));
    let matches = command.get_matches();
    let Flags { region } = Flags::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if matches.subcommand_name() == Some("migrate") {
        println!("migrated {region}");
        return ExitCode::SUCCESS;
    }
    let verdict = if region == "nowhere" {
        Err(SECRET)
    } else {
        Ok(())
    };
    let server = tenants::server().hook(relay);
    let server = server.readiness_check("region", move || ready(verdict));
    let server = server.wrap_http(move |built_in| {
        Router::new()
            .route("/region", get(region.clone()))
            .route("/echo", post(|body: String| async { body }))
            .fallback_service(built_in)
            .layer(axum::Extension(Region(region)))
            .layer(map_request(sign_in))
            .layer(map_response(stamp))
    });
    let server = server.wrap_http(|inner| {
        service_fn(move |request: Request<_>| {
            let inner = inner.clone();
            async move {
                match request.uri().path() {
                    "/broken" => Err(SECRET),
                    _ => inner.oneshot(request).await.map_err(|never| match never {}),
                }
            }
        })
    });
    server.run_matches(&matches)
}

/// With `relay` in its `_meta`, `release` calls another tool and gives its own `traceparent`.
async fn relay(call: Call) -> Result<Reply, ToolError> {
    let cx = call.context();
    if call.tool() == "release" && cx.meta().contains_key("relay") {
        cx.call("accept", json!({ "value": 1 })).await?;
        cx.attach(cx.trace_headers()["traceparent"].to_str()?.to_owned());
    }
    call.run().await
}

/// Whoever names a user is that user, with no scopes.
async fn sign_in(mut request: Request) -> Request {
    if let Some(Ok(user)) = request.headers().get("x-user").map(HeaderValue::to_str) {
        let identity = Identity::new(user);
        request.extensions_mut().insert(identity);
    }
    request
}

async fn stamp(mut response: Response) -> Response {
    let stamp = HeaderValue::from_static("yes");
    response.headers_mut().insert("x-stamped", stamp);
    response
}
