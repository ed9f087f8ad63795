//! Security schemes and servers, as variables and services.

use serde_json::json;
use toolspec_suite::upstream::response;

use super::setup::Api;

const SCHEMES: &str = "servers: [url: 'https://api.example.com/v1']
security: [bearer: []]
paths:
  /usual: { get: {} }
  /public: { get: { security: [] } }
  /basic: { get: { security: [basic: []] } }
  /connect: { get: { security: [connect: []] } }
  /client: { get: { security: [client: [read, unoffered]] } }
  /keys:
    get:
      security: [{ header: [], query: [] }, cookie: []]
      parameters: [{ name: x-key, in: header, required: true }]
components:
  securitySchemes:
    bearer: { type: http, scheme: Bearer }
    basic: { type: http, scheme: basic }
    connect: { type: openIdConnect, openIdConnectUrl: 'https://api.example.com/connect' }
    client:
      type: oauth2
      flows: { clientCredentials: { tokenUrl: 'https://api.example.com/token', scopes: { read: '', write: '' } } }
    header: { type: apiKey, in: header, name: X-Key }
    query: { type: apiKey, in: query, name: key }
    cookie: { type: apiKey, in: cookie, name: session }
    certificate: { type: mutualTLS }";

#[test]
fn each_operation_sends_its_own_credentials_and_no_others() {
    let mut api = Api::import(SCHEMES);
    api.assert_warns(&["securitySchemes.certificate", "ignored"]);
    api.env = vec![
        ("API_TOKEN", "t"),
        ("API_USER", "u"),
        ("API_PASSWORD", "p"),
        ("API_HEADER", "h"),
        ("API_QUERY", "q"),
        ("API_COOKIE", "c"),
    ];
    for (tool, authorization) in [
        ("get_usual", Some("Bearer t")),
        ("get_connect", Some("Bearer t")),
        ("get_client", Some("Bearer t")),
        ("get_basic", Some("Basic dTpw")),
        ("get_public", None),
    ] {
        let request = api.request(tool, json!({}));
        assert_eq!(request.header("authorization"), authorization, "{tool}");
        assert_eq!(
            (
                request.header("x-key"),
                request.header("cookie"),
                request.query()
            ),
            (None, None, vec![])
        );
    }
    let request = api.request("get_keys", json!({}));
    assert_eq!(request.target, "/api/keys?key=q");
    let headers = ["x-key", "cookie", "authorization"].map(|it| request.header(it));
    assert_eq!(headers, [Some("h"), Some("session=c"), None]);
}

#[test]
fn credentials_are_optional_secrets() {
    let api = Api::import(SCHEMES);
    for tool in ["get_usual", "get_basic", "get_client"] {
        assert_eq!(api.request(tool, json!({})).header("authorization"), None);
    }
    let env = api.section("env");
    for name in [
        "API_TOKEN",
        "API_PASSWORD",
        "API_CLIENT_SECRET",
        "API_HEADER",
        "API_QUERY",
        "API_COOKIE",
    ] {
        assert_eq!(env[name]["secret"], true, "{name}");
    }
}

#[test]
fn client_credentials_fetch_a_token_from_where_the_api_is() {
    let mut api = Api::import(SCHEMES);
    // Checked before any call, since the document's host must not be reached.
    assert_eq!(api.section("env")["API_TOKEN_URL"]["default"], "/token");
    api.env = vec![("API_CLIENT_ID", "id"), ("API_CLIENT_SECRET", "secret")];
    let token = r#"{"access_token": "fetched", "token_type": "Bearer"}"#;
    api.upstream
        .routes(move |_| response(200, &["Content-Type: application/json"], token));
    api.call("get_client", json!({}));
    let [fetch, call] = api.upstream.requests().try_into().unwrap();
    assert_eq!(fetch.target, "/token");
    assert!(
        fetch.form().contains(&("scope".into(), "read".into())),
        "{}",
        fetch.text()
    );
    assert_eq!(call.header("authorization"), Some("Bearer fetched"));
}

#[test]
fn the_only_credential_is_the_token_even_if_no_operation_names_it() {
    for document in [
        "swagger: '2.0'
securityDefinitions: { key: { type: apiKey, in: header, name: Authorization } }
paths: { /a: { get: {} } }",
        "paths: { /a: { get: { parameters: [{ name: Authorization, in: header, required: true }] } } }",
    ] {
        let mut api = Api::import(document);
        api.env = vec![("API_TOKEN", "token t")];
        assert_eq!(
            api.request("get_a", json!({})).header("authorization"),
            Some("token t")
        );
    }
}

#[test]
fn the_url_has_a_default_if_the_document_or_the_flag_gives_a_whole_one() {
    let variables = "variables: { region: { default: eu }, port: { default: 8443 } }";
    for (start, flags, default) in [
        (
            &*format!(
                "servers: [{{ url: 'https://{{region}}.example.com:{{port}}/v1/', {variables} }}]"
            ),
            &[][..],
            Some("https://eu.example.com:8443/v1"),
        ),
        (
            "servers: [url: /v1, url: //example.com]",
            &[],
            Some("https://example.com"),
        ),
        ("servers: [url: /v1]", &[], None),
        ("servers: [url: 'https://{tenant}.example.com']", &[], None),
        (
            "swagger: '2.0'\nhost: example.com\nbasePath: /v2/\nschemes: [http]",
            &[],
            Some("http://example.com/v2"),
        ),
        ("swagger: '2.0'\nbasePath: /v2", &[], None),
        (
            "swagger: '2.0'\nhost: example.com\nbasePath: /v2",
            &["--base-url", "http://127.0.0.1:1/x/"],
            Some("http://127.0.0.1:1/x"),
        ),
    ] {
        let api = Api::with_flags(&format!("{start}\npaths: {{ /a: {{ get: {{}} }} }}"), flags);
        assert_eq!(
            api.section("env")["API_URL"]["default"].as_str(),
            default,
            "{start}"
        );
    }
}

#[test]
fn an_operation_with_its_own_server_has_its_own_variable_unless_the_flag_replaces_all() {
    let document = "servers: [url: 'https://example.com']
paths:
  /a: { get: {}, post: { servers: [url: 'https://uploads.example.com'] } }";
    let api = Api::with_flags(document, &["--name", "my-shop"]);
    assert_eq!(api.names("env"), ["MY_SHOP_UPLOADS_URL", "MY_SHOP_URL"]);
    assert_eq!(
        api.section("tools")["post_a"]["http"]["service"],
        "my_shop_uploads"
    );
    assert_eq!(api.section("server")["name"], "my-shop");
    let api = Api::with_flags(document, &["--base-url", "http://127.0.0.1:1"]);
    assert_eq!(api.names("services"), ["api"]);
    assert!(!api.files().values().any(|it| it.contains("example.com")));
}
