//! The scopes that clients are told to ask for, and those that a token holds.

use jsonwebtoken::Algorithm;
use serde_json::{Value, json};
use toolspec_suite::{Scratch, cli};

use crate::client::{
    LEGACY, MODERN, Request, Running, call, command, initialize, request, usage_error,
};
use crate::issuer::{Issuer, Key, RESOURCE};

const TOOLS: &str = "
  wipe: { scopes: [admin] }
  audit: { scopes: [read, secrets], annotations: { readOnlyHint: true } }
  search: { scopes: [read], annotations: { readOnlyHint: true } }
  version: { annotations: { readOnlyHint: true } }
";

fn serve(name: &str, tools: &str, issuer: &Issuer, flags: &[&str]) -> Running {
    let scratch = Scratch::empty(name);
    scratch.write("specs/a.yaml", format!("toolspec: 1\ntools:{tools}"));
    let mut serve = cli();
    serve.args(["serve", "--mock", "--http", "0"]);
    serve.args(["--oauth-issuer", &issuer.url, "--oauth-resource", RESOURCE]);
    serve.args(flags).env_remove("TOOLSPEC_BEARER_TOKEN");
    Running::start(serve.current_dir(&scratch.root))
}

fn tool(name: &str) -> Request {
    call(MODERN, name, json!({}))
}

/// The status, and then the scopes that the challenge names.
pub fn challenge(server: &Running, request: &Request) -> String {
    let response = server.send(request);
    let header = response.header("www-authenticate").unwrap_or_default();
    match header.split_once(r#", scope=""#) {
        Some((_, scopes)) => format!("{} {}", response.status, scopes.trim_end_matches('"')),
        None => response.status.to_string(),
    }
}

pub fn supported(server: &Running) -> Value {
    let metadata = request("GET /.well-known/oauth-protected-resource");
    server.send(&metadata).message()["scopes_supported"].take()
}

#[test]
fn a_401_asks_for_the_least() {
    let issuer = Issuer::start(&[]);
    let server = serve("scopes-least", TOOLS, &issuer, &[]);
    for (request, expected) in [
        (initialize(LEGACY), "401 read"),
        (initialize(LEGACY).bearer("stale"), "401 read"),
        (tool("version"), "401 read"),
        (tool("unknown"), "401 read"),
        (tool("wipe"), "401 admin"),
        (tool("audit").bearer("stale"), "401 read secrets"),
    ] {
        assert_eq!(challenge(&server, &request), expected);
    }
    assert_eq!(supported(&server), json!(["admin", "read", "secrets"]));

    for (tools, expected) in [
        (" { a: { scopes: [x, y] }, b: { scopes: [z] } }", "401 z"),
        (" { a: { scopes: [x] }, b: {} }", "401"),
    ] {
        let server = serve("scopes-least", tools, &issuer, &[]);
        assert_eq!(challenge(&server, &initialize(LEGACY)), expected);
    }
}

#[test]
fn the_operator_may_choose_the_first_scopes() {
    let issuer = Issuer::start(&[]);
    let choosing = |list| {
        serve(
            "scopes-chosen",
            TOOLS,
            &issuer,
            &["--oauth-initial-scopes", list],
        )
    };
    let server = choosing("openid, read");
    assert_eq!(challenge(&server, &initialize(LEGACY)), "401 openid read");
    assert_eq!(
        challenge(&server, &tool("audit")),
        "401 openid read secrets"
    );
    assert_eq!(supported(&server), json!(["openid", "read"]));

    let server = choosing("");
    assert_eq!(challenge(&server, &initialize(LEGACY)), "401");
    assert_eq!(supported(&server), Value::Null);

    for flag in ["--oauth-initial-scopes", "--oauth-scope-prefix"] {
        let mut server = command(&["0", "--oauth-issuer", &issuer.url]);
        server.args(["--oauth-resource", RESOURCE, flag, "a\"b"]);
        assert!(usage_error(&mut server).contains("cannot be in a scope"));
    }
}

#[test]
fn entra_is_asked_for_prefixed_scopes_and_gives_applications_roles() {
    let key = Key::new("a", Algorithm::EdDSA, 1);
    let issuer = Issuer::start(&[&key]);
    let prefix = ["--oauth-scope-prefix", "api://app/"];
    let server = serve("scopes-entra", TOOLS, &issuer, &prefix);
    assert_eq!(
        challenge(&server, &initialize(LEGACY)),
        "401 api://app/read"
    );
    assert_eq!(supported(&server)[0], "api://app/admin");

    let refused = "403 api://app/admin";
    for (claims, expected) in [
        (json!({"scp": "read admin"}), "200"),
        (json!({"scope": "api://app/admin"}), "200"),
        (json!({"scp": "api://other/admin"}), refused),
        (json!({"tid": "t", "azp": "c", "roles": ["admin"]}), "200"),
        (json!({"tid": "t", "appid": "c", "roles": ["admin"]}), "200"),
        (json!({"tid": "t", "azp": "c", "roles": ["read"]}), refused),
        // A user's own roles are not what they granted the client.
        (
            json!({"tid": "t", "azp": "c", "scp": "read", "roles": ["admin"]}),
            refused,
        ),
        // Neither of these is an application's token from Entra ID.
        (json!({"tid": "t", "roles": ["admin"]}), refused),
        (json!({"azp": "c", "roles": ["admin"]}), refused),
    ] {
        let request = tool("wipe").bearer(&key.sign(&issuer.claims(&claims)));
        assert_eq!(challenge(&server, &request), expected, "{claims}");
    }
}
