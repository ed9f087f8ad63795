//! What a binding sends: paths, queries, headers and bodies.

use serde_json::json;

use super::setup::Served;

#[test]
fn each_style_of_a_query_is_as_openapi_has_it() {
    let mut served = Served::start(
        "tools:
  find:
    description: Find.
    input: { list: { type: array, items: string }, map: { type: object, additionalProperties: true } }
    http:
      method: GET
      path: /find
      query:
        a: '{list}'
        b: { value: '{list}', explode: false }
        c: { value: '{list}', style: spaceDelimited, explode: false }
        d: { value: '{list}', style: pipeDelimited, explode: false }
        e: '{map}'
        f: { value: '{map}', explode: false }
        g: { value: '{map}', style: deepObject }
        $h: { value: '{list}', style: json }",
    );
    let request = served.request(
        "find",
        json!({ "list": ["x,", "y"], "map": { "k": 1.0, "n": null } }),
    );
    assert_eq!(
        request.target,
        "/api/find?a=x%2C&a=y&b=x%2C,y&c=x%2C%20y&d=x%2C%7Cy&k=1&f=k,1&g%5Bk%5D=1\
         &$h=%5B%22x%2C%22%2C%22y%22%5D"
    );
    let request = served.request("find", json!({ "list": [], "map": {} }));
    assert_eq!(request.target, "/api/find?$h=%5B%5D");
    served.refuses("find", json!({ "list": [], "map": { "b": 1 } }), "$.map.b");
}

#[test]
fn each_style_of_a_path_is_as_openapi_has_it() {
    let mut served = Served::start(
        "tools:
  get:
    description: Get.
    input: { id: { type: array, items: string }, at: { properties: { x: integer, y: integer } } }
    http: 'GET /{id}/a{.id}/b{.id*}/{;id}/{;id*}/{at}/{at*}/{;at*}/é b'
  dots:
    description: Get.
    input: { a: string, b: string }
    http: GET /files/{a}.{b}",
    );
    let request = served.request(
        "get",
        json!({ "id": ["3", "4/"], "at": { "x": 1, "y": 2 } }),
    );
    assert_eq!(
        request.target,
        "/api/3,4%2F/a.3,4%2F/b.3.4%2F/;id=3,4%2F/;id=3;id=4%2F/x,1,y,2/x=1,y=2/;x=1;y=2/%C3%A9%20b"
    );
    served.refuses("get", json!({ "id": [], "at": { "x": 1, "y": 2 } }), "$.id");
    served.refuses("dots", json!({ "a": ".", "b": "" }), "$.a");
    served.refuses("dots", json!({ "a": "x".repeat(70_000), "b": "" }), "$");
    assert_eq!(
        served
            .request("dots", json!({ "a": "", "b": "env" }))
            .target,
        "/api/files/.env"
    );
}

#[test]
fn a_binding_replaces_the_services_parameters_and_a_caller_does_not() {
    let mut served = Served::start_with(
        "services:
  api:
    url: '{env.URL}'
    query: { key: k, size: 10, tenant: '{env.UNSET}' }
    headers: { X-Team: ops, X-Gone: here }
    cookies: { session: 'a=b%20' }
types:
  Filter:
    additionalProperties: string
    properties:
      team: { type: string, optional: true }
      tags: { type: array, items: string, optional: true }
tools:
  list:
    description: List.
    input: Filter
    http:
      method: GET
      path: /list
      query: { size: 50 }
      headers: { x-team: '{team}', X-Gone: null, X-Tags: '{tags}' }
      cookies: { team: '{team}' }",
        |command, upstream| {
            command.env("URL", upstream.url() + "/?v=2");
        },
    );
    let request = served.request(
        "list",
        json!({ "team": "a; b", "tags": ["x", "y"], "q": "1" }),
    );
    assert_eq!(request.target, "/api/list?v=2&key=k&size=50&q=1");
    let headers = ["x-team", "x-gone", "x-tags", "cookie"].map(|it| request.header(it));
    let cookie = "session=a=b%20; team=a%3B%20b";
    assert_eq!(headers, [Some("a; b"), None, Some("x,y"), Some(cookie)]);
    assert!(
        request
            .header("user-agent")
            .unwrap()
            .starts_with("toolspec/")
    );

    assert_eq!(
        served.request("list", json!({})).header("x-team"),
        Some("ops")
    );
    for key in ["v", "key", "size", "tenant"] {
        served.refuses("list", json!({ key: "mine" }), &format!("$.{key}"));
    }
    served.refuses("list", json!({ "tags": ["x", "y\n"] }), "$.tags[1]");
}

#[test]
fn each_encoding_has_its_body_and_its_media_type() {
    let mut served = Served::start(
        "tools:
  json: { description: Send., input: { price: number, big: integer }, http: POST /a }
  none: { description: Send., http: POST /a }
  emptied:
    description: Send.
    input: { note: { type: string, optional: true } }
    http: { method: PATCH, path: /a, body: { a: { b: '{note}' } }, headers: { Content-Type: application/merge-patch+json } }
  text:
    description: Send.
    input: { note: string }
    http: { method: PUT, path: /a, encoding: text, body: 'Note: {note}' }
  binary:
    description: Send.
    input: { data: string }
    http: { method: PUT, path: /a, encoding: binary, body: '{data}' }",
    );
    let mut sent = |tool, arguments| {
        let request = served.request(tool, arguments);
        let media_type = request.header("content-type").unwrap_or("none");
        format!(
            "{media_type} {} {}",
            request.header("content-length").unwrap(),
            request.text()
        )
    };
    let numbers = json!({ "price": 10, "big": i64::MAX });
    assert_eq!(
        sent("json", numbers.clone()),
        format!("application/json 38 {numbers}")
    );
    assert_eq!(sent("none", json!({})), "none 0 ");
    assert_eq!(
        sent("emptied", json!({})),
        "application/merge-patch+json 2 {}"
    );
    assert_eq!(
        sent("text", json!({ "note": "é" })),
        "text/plain; charset=utf-8 8 Note: é"
    );
    assert_eq!(
        sent("binary", json!({ "data": "aG\nk" })),
        "application/octet-stream 2 hi"
    );
    served.refuses("binary", json!({ "data": "h!" }), "$.data");
}

#[test]
fn multipart_has_fields_json_parts_and_files() {
    let mut served = Served::start(
        "tools:
  upload:
    description: Upload.
    input: { tags: { type: array, items: string }, meta: { properties: { n: integer } }, name: string, data: string }
    http:
      method: POST
      path: /uploads
      encoding: multipart
      body:
        tag: '{tags}'
        meta: '{meta}'
        file: { value: '{data}', filename: '{name}', contentType: image/png, base64: true }",
    );
    let arguments =
        json!({ "tags": ["a", "b"], "meta": { "n": 1 }, "name": "é\"\r\n\\", "data": "UE5H" });
    let request = served.request("upload", arguments);
    let media_type = request.header("content-type").unwrap();
    let boundary = media_type
        .strip_prefix("multipart/form-data; boundary=")
        .unwrap();
    let part = "--B\r\nContent-Disposition: form-data; name=";
    assert_eq!(
        request.text().replace(boundary, "B"),
        format!(
            "{part}\"tag\"\r\n\r\na\r\n{part}\"tag\"\r\n\r\nb\r\n\
             {part}\"meta\"\r\nContent-Type: application/json\r\n\r\n{{\"n\":1}}\r\n\
             {part}\"file\"; filename=\"é%22%0D%0A\\\\\"\r\nContent-Type: image/png\r\n\r\nPNG\r\n--B--\r\n"
        )
    );
}
