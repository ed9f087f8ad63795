//! Bodies: JSON, forms, uploads and other media types.

use serde_json::json;

use super::setup::Api;

/// A document whose one tool, `send`, has a path parameter `id` and a required body.
fn with_body(method: &str, content: &str) -> Api {
    Api::import(&format!(
        "paths:
  /a/{{id}}:
    {method}:
      operationId: send
      parameters: [{{ name: id, in: path }}, {{ name: dry, in: query }}]
      requestBody: {{ required: true, content: {{ {content} }} }}"
    ))
}

fn with_json(method: &str, schema: &str) -> Api {
    with_body(method, &format!("application/json: {{ schema: {schema} }}"))
}

#[test]
fn the_fields_of_a_plain_object_are_arguments_with_any_method() {
    for method in ["post", "patch", "delete", "get"] {
        let api = with_json(method, "{ properties: { title: { type: string } } }");
        let request = api.request("send", json!({ "id": "1", "dry": "y", "title": "T" }));
        assert_eq!(
            (&*request.target, request.text()),
            ("/api/a/1?dry=y", r#"{"title":"T"}"#)
        );
        assert_eq!(api.request("send", json!({ "id": "1" })).text(), "{}");
    }
}

#[test]
fn any_other_body_is_one_argument() {
    for (schema, body) in [
        (
            "{ properties: { id: { type: integer } } }",
            json!({ "id": 2 }),
        ),
        (
            "{ properties: { '@type': { type: string } } }",
            json!({ "@type": "x" }),
        ),
        ("{ type: array, items: { type: integer } }", json!([1, 2])),
        ("{ type: string }", json!("text")),
        ("{ type: object }", json!({ "any": 1 })),
        (
            "{ properties: { a: {} }, additionalProperties: true }",
            json!({ "dry": 1 }),
        ),
        (
            "{ oneOf: [{ required: [a], properties: { a: {} } }, { type: boolean }] }",
            json!(true),
        ),
    ] {
        let request = with_json("put", schema).request("send", json!({ "id": "1", "body": body }));
        assert_eq!((&*request.target, request.json()), ("/api/a/1", body));
    }
}

#[test]
fn a_body_that_is_optional_or_has_no_fields_may_be_left_out() {
    let free = with_json("post", "{ type: object }");
    assert_eq!(free.request("send", json!({ "id": "1" })).text(), "{}");
    let optional = Api::import(
        "paths: { /a: { post: { requestBody: { content: { application/json: { schema: { type: array } } } } } } }",
    );
    assert_eq!(optional.request("post_a", json!({})).text(), "");
}

#[test]
fn json_is_preferred_and_then_a_form() {
    let media =
        |it: &str| format!("{it}: {{ schema: {{ properties: {{ a: {{ type: string }} }} }} }}");
    let offered = [
        "application/xml",
        "multipart/form-data",
        "application/x-www-form-urlencoded",
        "application/merge-patch+json",
        "application/json",
    ];
    for last in 1..offered.len() {
        let api = with_body("post", &offered.map(media)[..=last].join(", "));
        let request = api.request("send", json!({ "id": "1", "a": "x" }));
        assert!(
            request
                .header("content-type")
                .unwrap()
                .starts_with(offered[last]),
            "{request:?}"
        );
    }
}

#[test]
fn the_fields_of_a_form_follow_their_encodings() {
    let content = |name: &str| {
        format!(
            "application/x-www-form-urlencoded: {{
        schema: {{ properties: {{ {name}: {{}}, tags: {{ type: array }}, meta: {{ type: object }}, raw: {{ type: object }} }} }},
        encoding: {{ tags: {{ explode: false }}, meta: {{ style: deepObject }}, raw: {{ contentType: application/json }} }} }}"
        )
    };
    for name in ["title", "id"] {
        let mut fields =
            json!({ name: "a&b", "tags": [1, 2], "meta": { "k": "v" }, "raw": { "n": 1 } });
        if name == "id" {
            fields = json!({ "body": fields });
        }
        fields["id"] = "1".into();
        let sent = with_body("post", &content(name))
            .request("send", fields)
            .form();
        let sent: Vec<_> = sent.iter().map(|(key, value)| (&**key, &**value)).collect();
        assert_eq!(
            sent,
            [
                (name, "a&b"),
                ("tags", "1,2"),
                ("meta[k]", "v"),
                ("raw", r#"{"n":1}"#)
            ]
        );
    }
}

#[test]
fn a_file_is_given_in_base64_and_uploaded_with_a_name() {
    let third = with_body(
        "post",
        "multipart/form-data: {
        schema: { properties: { note: { type: string }, file: { type: string, format: binary } } } }",
    );
    let second = Api::import(
        "swagger: '2.0'
paths:
  /a/{id}:
    post:
      operationId: send
      parameters: [{ name: note, in: formData, type: string }, { name: file, in: formData, type: file }]",
    );
    for api in [third, second] {
        let arguments = json!({ "id": "1", "note": "N", "file": "aGk=", "file_filename": "a.txt" });
        let request = api.request("send", arguments);
        for part in [
            "name=\"note\"\r\n\r\nN\r\n",
            "name=\"file\"; filename=\"a.txt\"",
            "\r\n\r\nhi\r\n",
        ] {
            assert!(request.text().contains(part), "{}", request.text());
        }
        assert!(!request.text().contains("file_filename"));
        assert!(!api.accepts("send", json!({ "id": "1", "file": "plain text" })));
    }
}

#[test]
fn a_list_of_files_gives_a_part_each() {
    let api = with_body(
        "post",
        "multipart/form-data: {
        schema: { properties: { 'files[]': { type: array, items: { contentMediaType: image/png } } } },
        encoding: { 'files[]': { contentType: image/png } } }",
    );
    let request = api.request(
        "send",
        json!({ "id": "1", "body": { "files[]": ["YQ==", "Yg=="] } }),
    );
    for content in ["a", "b"] {
        let part = format!("Content-Type: image/png\r\n\r\n{content}\r\n");
        assert!(request.text().contains(&part), "{}", request.text());
    }
}

#[test]
fn text_and_bytes_are_sent_as_their_media_types() {
    for (media_type, mut arguments, sent_type, bytes) in [
        (
            "application/xml",
            json!({ "body": "<a>{x}</a>" }),
            "application/xml",
            &b"<a>{x}</a>"[..],
        ),
        (
            "application/x-ndjson",
            json!({ "body": "1\n2" }),
            "application/x-ndjson",
            b"1\n2",
        ),
        (
            "application/octet-stream",
            json!({ "body": "/wA=" }),
            "application/octet-stream",
            b"\xff\0",
        ),
        (
            "image/*",
            json!({ "body": "/wA=", "content_type": "image/gif" }),
            "image/gif",
            b"\xff\0",
        ),
    ] {
        arguments["id"] = "1".into();
        let request = with_body("put", &format!("{media_type}: {{}}")).request("send", arguments);
        assert_eq!(
            (request.header("content-type"), &*request.body),
            (Some(sent_type), bytes)
        );
    }
}

#[test]
fn a_style_applies_to_multipart_from_3_0_4_on() {
    for (version, parts) in [("3.0.3", 2), ("3.0.4", 1), ("3.1.0", 1)] {
        let api = Api::import(&format!(
            "openapi: {version}
paths:
  /a:
    post:
      requestBody:
        content:
          multipart/form-data:
            schema: {{ properties: {{ tags: {{ type: array }} }} }}
            encoding: {{ tags: {{ style: form, explode: false }} }}"
        ));
        let request = api.request("post_a", json!({ "tags": ["a", "b"] }));
        assert_eq!(
            request.text().matches("name=\"tags\"").count(),
            parts,
            "{version}"
        );
    }
}

#[test]
fn a_multipart_body_that_is_said_to_be_a_file_has_one_part() {
    let content = "multipart/form-data: { schema: { type: string, format: binary } }";
    let api = with_body("post", content);
    api.assert_warns(&["the name \"file\""]);
    let request = api.request("send", json!({ "id": "1", "file": "aGk=" }));
    assert!(request.text().contains("name=\"file\"; filename="));
}
