//! How a response becomes a result or an error.

use serde_json::json;

use super::setup::Served;

const TOOLS: &str = "tools:
  read: { description: Read., http: GET /a }
  write: { description: Write., http: POST /a }
  typed: { description: Read., output: { name: string, extra: { type: any, optional: true } }, http: GET /a }";

#[test]
fn each_status_has_its_code() {
    let mut served = Served::start(TOOLS);
    for (statuses, code, retryable) in [
        (&[401][..], "upstream_unauthorized", false),
        (&[403], "forbidden", false),
        (&[404, 410], "not_found", false),
        (&[409, 412], "conflict", false),
        (&[429], "rate_limited", true),
        (&[300, 302, 400, 422], "upstream_refused", false),
        (&[500, 503, 599], "upstream_failed", false),
    ] {
        for &status in statuses {
            served.upstream.answers(status, &[], "why ".repeat(100_000));
            let error = served.fails("write", json!({}), code, &format!("answered {status}"));
            assert_eq!(error["retryable"], retryable, "{status}");
        }
    }
    assert!(served.client.call("read", json!({})).to_string().len() < 3000);
    served.upstream.answers(429, &["Retry-After: 30"], "");
    served.fails("read", json!({}), "rate_limited", "Retry-After: 30");
}

#[test]
fn content_follows_the_media_type() {
    let mut served = Served::start(TOOLS);
    let uri = served.upstream.url() + "/a";
    let text = |text| json!({ "type": "text", "text": text });
    let pdf = json!({ "uri": uri, "mimeType": "application/pdf", "blob": "6Q==" });
    for (media_type, body, block) in [
        (
            "text/plain; charset=\"ISO-8859-1\"",
            &b"\xe9"[..],
            text("é"),
        ),
        ("text/csv", b"\xef\xbb\xbfa", text("a")),
        ("application/problem+json", b"{}", text("{}")),
        ("application/x-yaml", b"a", text("a")),
        ("image/svg+xml", b"<svg/>", text("<svg/>")),
        ("application/x-amz-json-1.1", b"{}", text("{}")),
        ("application/vnd.github.diff", b"-a\n+b", text("-a\n+b")),
        ("message/rfc822; charset=latin1", b"\xe9", text("é")),
        (
            "audio/wav",
            b"\xe9",
            json!({ "type": "audio", "data": "6Q==", "mimeType": "audio/wav" }),
        ),
        (
            "application/pdf",
            b"\xe9",
            json!({ "type": "resource", "resource": pdf }),
        ),
        (
            "application/pdf",
            b"",
            text("The service `api` answered 200 OK."),
        ),
    ] {
        served
            .upstream
            .answers(200, &[&format!("Content-Type: {media_type}")], body);
        assert_eq!(served.result("read", json!({}))["content"], json!([block]));
    }
}

#[test]
fn bytes_are_not_read_as_text() {
    let mut served = Served::start(TOOLS);
    for (headers, body, kind) in [
        (&[][..], &b"\x89PNG\r\n\x1a\n\0"[..], "image"),
        (&[], b"RIFF\xff\0\0\0WAVE", "audio"),
        (&[], b"\x1f\x8b\0", "resource"),
        (&[], b"caf\xe9", "text"),
        (
            &["Content-Type: application/zip"],
            b"PK\x03\x04",
            "resource",
        ),
        (&["Content-Type: application/pdf"], b"%PDF-1.4", "resource"),
    ] {
        served.upstream.answers(200, headers, body);
        let result = served.result("read", json!({}));
        assert_eq!(result["content"][0]["type"], kind, "{result}");
    }
}

#[test]
fn half_an_emoji_costs_only_itself() {
    let mut served = Served::start(TOOLS);
    let body = r#"{"dropped": "\ud83d", "name": "\ud83d\ude00 \ud83d\ud83d \uDE00 \\ud83d"}"#;
    served.upstream.answers(200, &[], body);
    assert_eq!(
        served.output("typed", json!({})),
        json!({ "name": "😀 \u{fffd}\u{fffd} \u{fffd} \\ud83d" })
    );
}

#[test]
fn an_empty_answer_is_an_empty_list_or_null() {
    let mut served = Served::start(
        "tools:
  read:
    description: Read.
    output:
      all: { type: array, items: integer }
      ids: { type: array, items: integer }
      count: { type: integer, nullable: true }
    http: { method: GET, path: /a, result: { all: $, ids: { each: $, result: $.id }, count: $ } }",
    );
    served.upstream.answers(204, &[], "");
    assert_eq!(
        served.output("read", json!({})),
        json!({ "all": [], "ids": [], "count": null })
    );
}

#[test]
fn a_result_of_headers_alone_takes_any_body() {
    let mut served = Served::start(
        "tools:
  create:
    description: Create.
    output: { url: string }
    http: { method: POST, path: /a, result: { url: { header: Location } } }",
    );
    served.upstream.answers(201, &["Location: /a/1"], "Created");
    assert_eq!(served.output("create", json!({})), json!({ "url": "/a/1" }));
}

#[test]
fn json_is_asked_for_and_read_however_it_is_laid_out() {
    let mut served = Served::start(TOOLS);
    let body = "\u{feff}{\r\n \"name\": \"a\",\r\n \"extra\": {\r\n \"n\": 12345678901234567890.10\r\n }\r\n}\r\n";
    served.upstream.answers(200, &[], body);
    let text = served.text("typed", json!({}));
    assert_eq!(
        text,
        r#"{"name":"a","extra":{"n":12345678901234567890.10}}"#
    );
    assert_eq!(
        served.upstream.request().header("accept"),
        Some("application/json")
    );

    served.upstream.answers(200, &[], "<html>Sign in</html>");
    served.fails("typed", json!({}), "upstream_invalid", "Sign in");
    served
        .upstream
        .answers(204, &["Content-Encoding: gzip"], "");
    served.fails("typed", json!({}), "upstream_invalid", "$.name");
}

#[test]
fn a_result_is_made_of_paths_headers_and_links() {
    let mut served = Served::start(
        "tools:
  page:
    description: Read.
    output:
      last: { type: integer, optional: true }
      all: { type: array, items: integer, optional: true }
      owner: { optional: true, properties: { login: string } }
      page: { properties: { next: { type: string, optional: true }, more: { type: boolean, optional: true } } }
    http:
      method: GET
      path: /a
      result:
        last: $.rows[-1].cells[0]
        all: $.rows[*].cells[*]
        owner: { login: $.user.login }
        page: { next: { link: next }, more: { header: X-More } }
  wrapped:
    description: Read.
    output: { items: { type: array, items: { properties: { n: integer } } } }
    http: { method: GET, path: /a, parse: jsonl, result: { items: $ } }",
    );
    let headers = [
        "Link: <a,b>; rel=prev",
        "Link: </b?p=2>; rel=\"last next\"",
        "X-More: True",
    ];
    let body =
        json!({ "rows": [{ "cells": [1, 2] }, {}, { "cells": [3] }], "user": { "login": "ada" } });
    served.upstream.answers(200, &headers, body.to_string());
    let next = served.upstream.url().replace("/api", "/b?p=2");
    let page = json!({ "next": next, "more": true });
    let whole = json!({ "last": 3, "all": [1, 2, 3], "owner": { "login": "ada" }, "page": page });
    assert_eq!(served.output("page", json!({})), whole);
    served
        .upstream
        .answers(200, &["X-More:"], r#"{"user": null}"#);
    assert_eq!(served.output("page", json!({})), json!({ "page": {} }));

    served
        .upstream
        .answers(200, &[], "{\"n\": 1, \"x\": 0}\r\n\r\n{\"n\": 2}");
    assert_eq!(
        served.output("wrapped", json!({})),
        json!({ "items": [{ "n": 1 }, { "n": 2 }] })
    );
    served
        .upstream
        .answers(200, &[], "{\"n\": 1}\n{\"n\": 2},{\"n\": 3}");
    served.fails("wrapped", json!({}), "upstream_invalid", "in line 2");
}

#[test]
fn a_failure_holds_unless_it_is_false_null_or_empty() {
    let mut served = Served::start(
        "tools:
  query:
    description: Ask.
    http: { method: POST, path: /a, failure: { if: $.errors, message: '$.errors[*].message' } }",
    );
    for errors in ["false", "null", "\"\"", "[ ]", "{}"] {
        served
            .upstream
            .answers(200, &[], format!(r#"{{"errors": {errors}}}"#));
        served.result("query", json!({}));
    }
    served.upstream.answers(
        200,
        &[],
        r#"{"errors": [{"message": "one"}, {"message": "two"}]}"#,
    );
    served.fails("query", json!({}), "upstream_refused", "one\ntwo");
    served.upstream.answers(200, &[], r#"{"errors": 0}"#);
    served.fails("query", json!({}), "upstream_refused", r#"{"errors": 0}"#);
}

#[test]
fn text_past_the_limit_is_cut_and_json_is_refused() {
    let mut served = Served::start(
        "server: { maxResultBytes: 5 }
tools:
  head: { description: Read., http: GET /a }
  tail: { description: Read., http: { method: GET, path: /a, keep: end } }
  typed: { description: Read., output: { a: string }, http: GET /a }",
    );
    served.upstream.answers(200, &[], "ééééü");
    let head = served.text("head", json!({}));
    assert_eq!(
        head,
        "éé\n[The result was cut: 6 more bytes came after this.]"
    );
    let tail = served.text("tail", json!({}));
    assert_eq!(tail, "[The result was cut: 6 bytes came before this.]\néü");
    served
        .upstream
        .answers(200, &[], r#"{"a": "b", "dropped": 1}"#);
    served.fails(
        "typed",
        json!({}),
        "result_too_large",
        "work was done, but its result has 9 bytes",
    );
    served
        .upstream
        .answers(200, &["Content-Type: image/png"], "123456789");
    assert_eq!(
        served.result("head", json!({}))["content"][0]["data"],
        "MTIzNDU2Nzg5"
    );
}

#[test]
fn a_declared_error_takes_the_place_of_the_usual_one() {
    let mut served = Served::start(
        "errors:
  no_such_ticket: { description: There is no such ticket., data: { id: integer } }
  locked: { description: The ticket is locked., retryable: true }
tools:
  get:
    description: Read.
    input: { id: integer }
    errors: [no_such_ticket, locked]
    http:
      method: GET
      path: /tickets/{id}
      failure: { if: $.error, message: $.error }
      errors: { 404: no_such_ticket, in_use: locked }",
    );
    served.upstream.answers(404, &[], "gone");
    let error = served.fails(
        "get",
        json!({ "id": 7 }),
        "no_such_ticket",
        "no such ticket.\nThe service",
    );
    assert_eq!(error["data"], json!({ "id": 7 }));
    for status in [200, 404] {
        served
            .upstream
            .answers(status, &[], r#"{"error": "in_use"}"#);
        assert_eq!(
            served.fails("get", json!({ "id": 7 }), "locked", "is locked")["retryable"],
            true
        );
    }
}
