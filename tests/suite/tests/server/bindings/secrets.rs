//! No secret shows in a result or in the log, whatever an upstream repeats.

use serde_json::json;

use super::setup::{Served, project, with_env};
use super::text_stays_text::texts;
use super::upstream::{Request, response};
use crate::client::toolspec;

const SPEC: &str = r#"services:
  api:
    url: '{env.URL}'
    query: { key: '{env.SECRET}' }
    basic: { user: ada, password: '{env.SECRET}' }
tools:
  text: { description: Read., http: { method: POST, path: /a, body: ['{env.SECRET}'] } }
  cut: { description: Read., maxResultBytes: 22, http: { method: POST, path: /a, body: ['{env.SECRET}'] } }
  typed:
    description: Read.
    output: { all: any, next: string }
    http: { method: POST, path: /a, body: ['{env.SECRET}'], result: { all: $, next: { link: next } } }
  unfitting:
    description: Read.
    output: { body: integer, target: integer }
    http: { method: POST, path: /a, body: ['{env.SECRET}'] }
  failing:
    description: Read.
    http: { method: POST, path: /a, body: ['{env.SECRET}'], failure: { if: $.body, message: $.body } }
  program:
    description: Run.
    command: { run: [sh, -c, 'echo "$KEY"; echo "$KEY" >&2; exit 1'], env: { KEY: '{env.SECRET}' } }"#;

/// Every secret starts and ends with these, which no encoding but base64 changes.
const ENDS: [&str; 2] = ["Head5", "Tail7"];

fn repeated(request: &Request) -> String {
    let (basic, secret) = (request.header("authorization"), &request.json()[0]);
    let keyed = json!({ secret.as_str().unwrap(): secret });
    json!({ "body": request.text(), "target": request.target, "basic": basic, "keyed": keyed })
        .to_string()
}

#[test]
fn whatever_the_secret_and_wherever_it_is_repeated() {
    for middle in texts(3).filter(|it| !it.contains('\0')).take(25) {
        let secret = ENDS.join(&middle);
        let mut served = Served::start_with(SPEC, |command, _| {
            command.env("SECRET", &secret).args(["--log", "trace"]);
        });
        let mut shown = String::new();
        for status in [200, 302, 500] {
            served.upstream.routes(move |request| {
                let link = format!("Link: <{}>; rel=next", request.target);
                let location = format!("Location: //localhost:1{}", request.target);
                response(status, &[&link, &location], repeated(request))
            });
            for tool in ["text", "cut", "typed", "unfitting", "failing", "program"] {
                let answer = served.client.call(tool, json!({})).to_string();
                assert!(answer.contains("***") || !cfg!(unix), "{answer}");
                shown += &answer;
            }
        }
        let requests = served.upstream.requests();
        assert_eq!(requests[0].json()[0], secret);
        let basic = requests[0].header("authorization").unwrap();
        shown += &served.client.finish().1;
        for part in [ENDS[0], ENDS[1], &basic[basic.len() - 12..]] {
            assert!(!shown.contains(part), "{secret:?}: {shown}");
        }
    }
}

#[test]
fn the_parts_of_a_secret_url() {
    let spec = "services: { hook: { url: '{env.SECRET}' } }
tools: { post: { description: Post., http: POST /send } }";
    let mut served = Served::start_with(spec, |command, upstream| {
        command.env("SECRET", upstream.url() + "/hook-key/?sig=signature");
    });
    served
        .upstream
        .routes(|request| response(404, &[], &request.target));
    served.fails("post", json!({}), "not_found", "\n/***/send?***");
}

#[test]
fn a_secret_that_is_too_short_to_mask_is_warned_of() {
    let folder = project("tools: { read: { description: Read., http: GET / } }");
    let log = |secret: &str| {
        let mut command = with_env(toolspec(&["serve"]), "https://example.com");
        let output = command.env("SECRET", secret).current_dir(&folder).output();
        String::from_utf8(output.unwrap().stderr).unwrap()
    };
    assert!(log("1234567").contains("SECRET has fewer than 8 characters"));
    assert!(!log("12345678").contains("SECRET"));
}
