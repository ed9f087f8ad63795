//! Parameters, in every place and style.

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use toolspec_suite::upstream::Request;

use super::setup::Api;

/// Where a parameter is, its keys, and what is sent for a string, a list and an object.
#[rustfmt::skip]
const STYLES: [(&str, &str, [&str; 3]); 16] = [
    ("path", "", ["/a", "/a,b", "/x,1,y,2"]),
    ("path", "explode: true", ["/a", "/a,b", "/x=1,y=2"]),
    ("path", "style: label", ["/.a", "/.a,b", "/.x,1,y,2"]),
    ("path", "style: label, explode: true", ["/.a", "/.a.b", "/.x=1.y=2"]),
    ("path", "style: matrix", ["/;v=a", "/;v=a,b", "/;v=x,1,y,2"]),
    ("path", "style: matrix, explode: true", ["/;v=a", "/;v=a;v=b", "/;x=1;y=2"]),
    ("query", "", ["v=a", "v=a&v=b", "x=1&y=2"]),
    ("query", "explode: false", ["v=a", "v=a,b", "v=x,1,y,2"]),
    ("query", "style: spaceDelimited", ["v=a", "v=a b", "v=x 1 y 2"]),
    ("query", "style: pipeDelimited", ["v=a", "v=a|b", "v=x|1|y|2"]),
    ("query", "style: pipeDelimited, explode: true", ["v=a", "v=a&v=b", "x=1&y=2"]),
    ("query", "style: deepObject, explode: true", ["v=a", "", "v[x]=1&v[y]=2"]),
    ("header", "", ["a", "a,b", "x,1,y,2"]),
    ("header", "explode: true", ["a", "a,b", "x=1,y=2"]),
    ("cookie", "", ["v=a", "v=a; v=b", "x=1; y=2"]),
    ("cookie", "explode: false", ["v=a", "v=a,b", "v=x,1,y,2"]),
];

fn sent(request: &Request, location: &str) -> String {
    let text = match location {
        "path" => &request.target[request.target.rfind('/').unwrap()..],
        "query" => &request.target.split_once('?').unwrap().1.replace('+', " "),
        "header" => request.header("v").unwrap(),
        _ => request.header("cookie").unwrap(),
    };
    percent_decode_str(text).decode_utf8().unwrap().into()
}

#[test]
fn every_style_writes_strings_lists_and_objects() {
    let values = [
        ("{ type: string }", json!("a")),
        (
            "{ type: array, items: { type: string } }",
            json!(["a", "b"]),
        ),
        (
            "{ properties: { x: { type: integer }, y: { type: integer } } }",
            json!({ "x": 1, "y": 2 }),
        ),
    ];
    for (location, keys, expected) in STYLES {
        let (mut document, end) = (
            "paths:\n".to_owned(),
            if location == "path" { "/{v}" } else { "" },
        );
        for (at, (schema, _)) in values.iter().enumerate() {
            let parameter = format!("{{ name: v, in: {location}, schema: {schema}, {keys} }}");
            document += &format!(
                "  /n{at}{end}: {{ get: {{ operationId: n{at}, parameters: [{parameter}] }} }}\n"
            );
        }
        let api = Api::import(&document);
        // OpenAPI does not say what `deepObject` makes of a list.
        for (at, expected) in expected
            .into_iter()
            .enumerate()
            .filter(|it| !it.1.is_empty())
        {
            let request = api.request(&format!("n{at}"), json!({ "v": values[at].1 }));
            assert_eq!(sent(&request, location), expected, "{location} {keys}");
        }
    }
}

#[test]
fn every_collection_format_of_swagger_is_followed() {
    let formats = ["csv", "ssv", "tsv", "pipes", "multi"];
    let parameter = |it| {
        format!(
            "{{ name: {it}, in: query, type: array, items: {{ type: integer }}, collectionFormat: {it} }}"
        )
    };
    let api = Api::import(&format!(
        "swagger: 2.0\npaths: {{ /a: {{ get: {{ parameters: [{}, {{ name: plain, in: query, type: array }}] }} }} }}",
        formats.map(parameter).join(", ")
    ));
    let arguments: Value = formats
        .into_iter()
        .chain(["plain"])
        .map(|it| (it, json!([1, 2])))
        .collect();
    assert_eq!(
        sent(&api.request("get_a", arguments), "query"),
        "csv=1,2&ssv=1 2&tsv=1\t2&pipes=1|2&plain=1,2&multi=1&multi=2"
    );
}

#[test]
fn odd_characters_in_a_path_stay_in_their_segment() {
    let api = Api::import(
        "paths:
  /my files/{file-id}.{a.b}/{env}/{$x y}/{rest}:
    get:
      operationId: read
      parameters:
        - { name: file-id, in: path, schema: { type: string } }
        - { name: a.b, in: path, schema: { type: string, nullable: true } }
        - { name: env, in: path }
        - { name: $x y, in: path, schema: { type: integer } }
        - { name: rest, in: path, x-multi-segment: true }",
    );
    let arguments =
        json!({ "file-id": "a/b?c#d", "a.b": "é %", "env": "{$}", "x_y": 1, "rest": "x/y z" });
    assert_eq!(
        api.request("read", arguments).target,
        "/api/my%20files/a%2Fb%3Fc%23d.%C3%A9%20%25/%7B%24%7D/1/x/y%20z"
    );
}

#[test]
fn the_habits_of_routers_are_read() {
    let api = Api::import(
        "paths:
  /a/:id: { get: { operationId: colon, parameters: [{ name: id, in: path }] } }
  /b/{key+}: { get: { operationId: greedy, parameters: [{ name: key, in: path }] } }
  '/c/{id:[0-9]+}#one': { get: { operationId: undeclared, parameters: [{ name: other, in: path }] } }
  d?kind=user&q={text}: { get: { operationId: fixed, parameters: [{ name: text, in: path }] } }",
    );
    for (tool, arguments, target) in [
        ("colon", json!({ "id": "7" }), "/api/a/7"),
        ("greedy", json!({ "key": "x/y" }), "/api/b/x/y"),
        ("undeclared", json!({ "id": "7" }), "/api/c/7"),
        ("fixed", json!({ "q": "x" }), "/api/d?kind=user&q=x"),
    ] {
        assert_eq!(api.request(tool, arguments).target, target);
    }
    api.assert_warns(&["added the parameter \"id\""]);
    api.assert_warns(&["dropped the parameter \"other\""]);
}

#[test]
fn names_that_collide_or_that_clients_refuse_are_changed_for_the_model_alone() {
    let api = Api::import(
        "paths:
  /a/{id}:
    parameters:
      - { name: id, in: query, schema: { type: boolean } }
      - { name: X-Trace, in: header, required: true }
    post:
      operationId: send
      parameters:
        - { name: id, in: query, schema: { type: integer } }
        - { name: id, in: path }
        - { name: x-trace, in: header }
        - { name: 'page[size]', in: query }
        - { name: page_size, in: cookie }
        - { name: theme, in: cookie }
        - { name: filter, in: query, content: { application/json: { schema: { type: object } } } }
        - { name: Content-Type, in: header, required: true }
        - { name: accept, in: header, required: true }
        - { name: Content-Length, in: header, required: true }",
    );
    let arguments = json!({
        "id": "p", "id_query": 1, "page_size_query": "5", "page_size": "c", "theme": "dark", "filter": { "a": [1] },
    });
    let request = api.request("send", arguments);
    assert_eq!(request.path(), "/api/a/p");
    assert_eq!(
        sent(&request, "query"),
        r#"id=1&page[size]=5&filter={"a":[1]}"#
    );
    assert_eq!(request.header("cookie"), Some("page_size=c; theme=dark"));
    assert_eq!(request.text(), "");
}

#[test]
fn a_default_is_told_and_not_sent() {
    let api = Api::import(
        "paths: { /a: { get: { parameters: [$ref: '#/components/parameters/limit'] } } }
components:
  parameters:
    limit: { name: limit, in: query, description: How many, schema: { type: integer, default: 20 } }",
    );
    assert_eq!(api.request("get_a", json!({})).target, "/api/a");
    assert_eq!(
        api.section("types")["Limit"]["description"],
        "How many. Default: 20."
    );
    assert!(!api.accepts("get_a", json!({ "limt": 1 })));
}
