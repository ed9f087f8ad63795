//! Where the server listens, and whom it hears.

use serde_json::json;

use crate::client::{MODERN, Request, Running, call, command, request, serve, usage_error};

fn accept() -> Request {
    call(MODERN, "accept", json!({"value": 1}))
}

#[test]
fn a_port_alone_is_on_loopback() {
    for address in ["0", ":0", "localhost:0"] {
        assert!(
            Running::start(&mut command(&[address]))
                .address
                .ip()
                .is_loopback()
        );
    }
}

#[test]
fn listening_beyond_loopback_needs_authentication_or_a_flag() {
    for address in ["0.0.0.0:0", "[::]:0"] {
        assert!(usage_error(&mut command(&[address])).contains("--allow-unauthenticated"));
    }
}

#[test]
fn mistaken_flags_stop_the_server_at_once() {
    for (flags, cause) in [
        (&["nonsense"][..], "HOST:PORT"),
        (&["0", "--allow-origin", "app.example.com"], "not an origin"),
        (
            &["0", "--allow-origin", "https://*.example.com"],
            "not an origin",
        ),
        (
            &["0", "--allow-host", "https://mcp.example.com/"],
            "not a host name",
        ),
        (&["0", "--io-timeout", "0"], "more than 0"),
        (&["0", "--io-timeout", "1e19"], "up to a billion"),
        (&["0", "--max-connections", "0"], "not in 1.."),
    ] {
        let error = usage_error(&mut command(flags));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn only_our_own_names_are_answered() {
    let server = serve(&["--allow-host", "MCP.example.com:443"]);
    for (host, status) in [
        ("localhost:1", 200),
        ("127.0.0.1", 200),
        ("[::1]:1", 200),
        ("mcp.example.com", 200),
        ("other.example.com", 403),
        ("localhost.example.com", 403),
        ("127.0.0.1.example.com", 403),
        ("", 403),
    ] {
        assert_eq!(
            server.send(&accept().header("host", host)).status,
            status,
            "{host}"
        );
    }
    let refusal = server.logged("refused");
    assert!(
        refusal.contains("other.example.com") && refusal.contains("peer=127.0.0.1:"),
        "{refusal}"
    );
    assert_eq!(
        server
            .send(&request("GET /healthz").header("host", "pod-7"))
            .status,
        200
    );
    assert_eq!(server.send(&request("GET /other")).status, 404);
}

#[test]
fn only_invited_pages_can_call() {
    let invited = "https://app.example.com";
    let server = serve(&["--allow-origin", "https://App.example.com:443/"]);
    for (origin, status) in [
        (invited, 200),
        ("http://localhost:6274", 200),
        ("https://app.example.com:8443", 403),
        ("http://app.example.com", 403),
        ("http://localhost.example.com", 403),
        ("null", 403),
    ] {
        let response = server.send(&accept().header("origin", origin));
        assert_eq!(response.status, status, "{origin}");
        assert_eq!(
            response.header("access-control-allow-origin"),
            (origin == invited).then_some(invited)
        );
    }

    let preflight = request("OPTIONS /mcp").header("access-control-request-headers", "mcp-name");
    let response = server.send(&preflight.clone().header("origin", invited));
    assert_eq!(
        (
            response.status,
            response.header("access-control-allow-headers")
        ),
        (204, Some("mcp-name"))
    );
    assert_eq!(
        server
            .send(&preflight.header("origin", "http://localhost:6274"))
            .status,
        405
    );
}

#[test]
fn a_caller_past_its_rate_is_told_to_wait() {
    let server = serve(&["--rate-limit", "2"]);
    server.assert_healthy();
    let refused = (0..100)
        .map(|_| server.send(&accept()))
        .find(|response| response.status != 200)
        .unwrap();
    assert_eq!(
        (refused.status, refused.header("retry-after")),
        (429, Some("1"))
    );
    assert_eq!(server.send(&request("GET /healthz")).status, 200);
}
