//! Credentials, connections, proxies and redirects.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::json;

use super::setup::Served;
use super::upstream::{Upstream, response};

const TOOLS: &str = "
tools:
  read: { description: Read., http: GET /old }
  write: { description: Write., input: { n: integer }, http: POST /old }";

fn with_service(keys: &str) -> Served {
    Served::start(&format!(
        "services: {{ api: {{ url: '{{env.URL}}', {keys} }} }}{TOOLS}"
    ))
}

#[test]
fn a_slash_at_the_end_of_a_variable_is_not_doubled() {
    let spec = format!("services: {{ api: {{ url: '{{env.URL}}/v1' }} }}{TOOLS}");
    let mut served = Served::start_with(&spec, |command, upstream| {
        command.env("URL", format!("{}/", upstream.url()));
    });
    assert_eq!(served.request("read", json!({})).path(), "/api/v1/old");
}

#[test]
fn basic_credentials_are_sent_when_there_are_any() {
    let mut served = with_service("basic: { user: ada, password: pw }");
    assert_eq!(
        served.request("read", json!({})).header("authorization"),
        Some("Basic YWRhOnB3")
    );
    let mut served = with_service("basic: { user: '{env.UNSET}', password: '{env.UNSET}' }");
    assert_eq!(
        served.request("read", json!({})).header("authorization"),
        None
    );
}

#[test]
fn a_secret_is_sent_without_the_end_of_its_line() {
    let keys = "query: { key: '{env.SECRET}' }, basic: { user: ada, password: '{env.SECRET}' }";
    let spec = format!("services: {{ api: {{ url: '{{env.URL}}', {keys} }} }}{TOOLS}");
    let mut served = Served::start_with(&spec, |command, _| {
        command.env("SECRET", "pw\r\n");
    });
    let request = served.request("read", json!({}));
    assert_eq!(request.target, "/api/old?key=pw");
    assert_eq!(request.header("authorization"), Some("Basic YWRhOnB3"));
}

#[test]
fn the_password_in_a_secret_url_is_masked_by_itself() {
    let mut served = Served::start_with(TOOLS, |command, _| {
        command.env("SECRET", "postgres://ada:long-password@db/tickets");
    });
    served.upstream.answers(200, &[], "bad: long-password");
    assert_eq!(served.text("read", json!({})), "bad: ***");
}

#[test]
fn a_token_is_kept_until_it_expires_or_is_refused() {
    let oauth =
        "oauth: { tokenUrl: /token, clientId: id, clientSecret: 'a b', scopes: [read, write] }";
    let mut served = with_service(oauth);
    let fetched = AtomicUsize::new(0);
    served.upstream.routes(move |request| {
        match (request.path(), request.header("authorization")) {
            ("/token", _) => {
                let number = fetched.fetch_add(1, Ordering::Relaxed);
                let life = if number == 0 { "0" } else { "3600" };
                let token =
                    json!({ "access_token": format!("fetched-{number}"), "expires_in": life });
                response(200, &[], token.to_string())
            }
            (_, token) if request.method == "POST" => response(401, &[], token.unwrap()),
            _ => response(200, &[], "ok"),
        }
    });
    (0..3).for_each(|_| drop(served.result("read", json!({}))));
    served.fails(
        "write",
        json!({ "n": 1 }),
        "upstream_unauthorized",
        "Bearer ***",
    );
    served.result("read", json!({}));

    let requests = served.upstream.requests();
    assert_eq!(
        requests[0].text(),
        "grant_type=client_credentials&scope=read%20write"
    );
    let sent: Vec<_> = requests
        .iter()
        .map(|it| it.header("authorization").unwrap())
        .collect();
    let (fetch, kept) = ("Basic aWQ6YSUyMGI=", "Bearer fetched-1");
    assert_eq!(
        sent,
        [
            fetch,
            "Bearer fetched-0",
            fetch,
            kept,
            kept,
            kept,
            fetch,
            "Bearer fetched-2"
        ]
    );
}

#[test]
fn with_no_token_the_request_is_not_made() {
    let mut served = with_service("oauth: { tokenUrl: /token, clientId: id, clientSecret: s }");
    for (status, body, code, says) in [
        (
            400,
            "invalid_client",
            "upstream_unauthorized",
            "invalid_client",
        ),
        (200, "{}", "upstream_failed", "access_token"),
    ] {
        served.upstream.answers(status, &[], body);
        served.fails("write", json!({ "n": 1 }), code, says);
        assert_eq!(served.upstream.request().path(), "/token");
    }
}

#[test]
fn calls_share_a_connection() {
    let mut served = Served::start(TOOLS);
    let connections = (0..20).map(|_| served.request("read", json!({})).connection);
    // A connection returns to the pool a moment after its answer, so a second may be opened.
    assert!(connections.max().unwrap() < 10);
}

#[test]
fn the_usual_proxy_variables_are_honoured() {
    let proxy = Upstream::start();
    let mut served = Served::start_with(TOOLS, |command, _| {
        command.env_remove("NO_PROXY").env_remove("no_proxy");
        command.envs(["HTTP_PROXY", "http_proxy"].map(|name| (name, proxy.url())));
    });
    served.result("read", json!({}));
    assert_eq!(proxy.request().target, served.upstream.url() + "/old");
    assert!(served.upstream.requests().is_empty());
}

#[test]
fn a_redirect_is_followed_when_it_keeps_the_requests_meaning() {
    let mut served = with_service("headers: { X-Key: k }");
    for (tool, status, then) in [
        ("read", 301, Some("GET ")),
        ("read", 302, Some("GET ")),
        ("write", 301, None),
        ("write", 302, None),
        ("write", 303, Some("GET ")),
        ("write", 307, Some(r#"POST {"n":1}"#)),
        ("write", 308, Some(r#"POST {"n":1}"#)),
    ] {
        served.upstream.routes(move |request| match request.path() {
            "/api/old" => response(status, &["Location: new?a=1"], ""),
            _ => response(200, &[], "moved"),
        });
        let arguments = if tool == "read" {
            json!({})
        } else {
            json!({ "n": 1 })
        };
        let Some(then) = then else {
            served.fails(tool, arguments, "upstream_refused", "was not followed");
            served.upstream.request();
            continue;
        };
        assert_eq!(served.text(tool, arguments), "moved");
        let last = served.upstream.requests().pop().unwrap();
        assert_eq!(format!("{} {}", last.method, last.text()), then);
        assert_eq!(
            (&*last.target, last.header("x-key")),
            ("/api/new?a=1", Some("k"))
        );
    }
}

#[test]
fn a_redirect_to_another_port_is_not_followed() {
    let (mut served, other) = (Served::start(TOOLS), Upstream::start());
    served
        .upstream
        .answers(307, &[&format!("Location: {}", other.url())], "");
    served.fails("read", json!({}), "upstream_refused", "leaves the service");
    assert!(other.requests().is_empty());
}

#[test]
fn a_service_whose_optional_url_is_unset_fails_only_its_own_calls() {
    let mut served = Served::start(&format!(
        "services: {{ api: {{ url: '{{env.UNSET}}' }} }}{TOOLS}"
    ));
    served.fails("read", json!({}), "not_configured", "check UNSET");
}
