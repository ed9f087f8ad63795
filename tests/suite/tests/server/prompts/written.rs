//! Prompts and resources whose content is in the spec.

use serde_json::{Value, json};
use toolspec_suite::{Run, checkout, cli};

use super::{both_ways, get, read};
use crate::client::{Client, HANDSHAKE, STATELESS};

const SPECS: &str = "tests/suite/specs/library";

fn library(revision: &str, flags: &[&str]) -> [Client; 2] {
    both_ways("library", &checkout().join(SPECS), revision, flags)
}

/// Each message as `role: text`.
fn transcript(answer: &Value) -> Vec<String> {
    let messages = answer["result"]["messages"].as_array();
    let line = |it: &Value| format!("{}: {}", it["role"], it["content"]["text"]).replace('"', "");
    (messages
        .unwrap_or_else(|| panic!("{answer}"))
        .iter()
        .map(line))
    .collect()
}

#[test]
fn arguments_are_converted_checked_and_put_in_once() {
    for mut client in library(HANDSHAKE, &[]) {
        let least = get(
            &mut client,
            "recommend",
            json!({ "genre": "prose", "rating": "" }),
        );
        assert_eq!(
            transcript(&least),
            ["user: 3 of prose from Main Street, {please}."]
        );
        assert_eq!(least["result"]["description"], "Recommend books.");

        let all = json!({ "genre": "plays", "number": "2", "rating": "4.5", "recent": "true", "note": "{count}" });
        assert_eq!(
            transcript(&get(&mut client, "recommend", all)),
            [
                "user: 2 of plays from Main Street, {please}.",
                "user: Rated 4.5.",
                "user: Only recent ones.",
                "assistant: {count}"
            ]
        );

        let typed =
            json!({ "genre": "plays", "count": " 02 ", "rating": "+4.5", "recent": "True" });
        assert_eq!(
            transcript(&get(&mut client, "recommend", typed)),
            [
                "user: 2 of plays from Main Street, {please}.",
                "user: Rated 4.5.",
                "user: Only recent ones."
            ]
        );

        for (field, text) in [
            ("count", "0"),
            ("count", "two"),
            ("recent", "1"),
            ("genr", "x"),
        ] {
            let error = &get(
                &mut client,
                "recommend",
                json!({ "genre": "prose", field: text }),
            )["error"];
            assert_eq!(error["code"], -32602, "{field} {text}");
            assert_eq!(error["data"]["issues"][0]["path"], format!("$.{field}"));
        }
        let unknown = &get(&mut client, "recomend", json!({}))["error"]["message"];
        assert_eq!(
            unknown,
            r#"unknown prompt "recomend", did you mean "recommend"?"#
        );
    }
}

#[test]
fn a_prompt_embeds_files_and_resources() {
    for mut client in library(HANDSHAKE, &[]) {
        let answer = get(&mut client, "summarize", json!({ "title": "a/b?" }));
        let content = |at: usize| &answer["result"]["messages"][at]["content"];
        assert_eq!(content(0)["text"], "# Rules\n\nKeep {quiet}.\n");
        assert_eq!(
            content(1)["resource"],
            json!({ "uri": "books://a%2Fb%3F", "mimeType": "text/plain", "text": "Page 1 of a/b?." })
        );
        assert_eq!(
            [&content(2)["type"], &content(2)["mimeType"]],
            ["image", "image/png"]
        );

        let missing = get(&mut client, "summarize", json!({ "title": ".." }));
        assert_eq!(missing["error"]["data"]["code"], "not_found");
    }
}

#[test]
fn an_embedded_resource_takes_no_second_turn() {
    for mut client in library(HANDSHAKE, &["--max-calls", "1"]) {
        let answer = get(&mut client, "show", json!({ "uri": "books://Emma?page=2" }));
        let embedded = &answer["result"]["messages"][0]["content"]["resource"];
        assert_eq!(embedded["text"], "Page 2 of Emma.");
    }
}

#[test]
fn a_uri_finds_its_resource() {
    for mut client in library(HANDSHAKE, &[]) {
        for (uri, mime_type, text) in [
            ("books://newest", "text/plain", "The newest."),
            ("books://%C3%A9%20x?page=7", "text/plain", "Page 7 of é x."),
            (
                "docs://rules",
                "text/markdown",
                "# Rules\n\nKeep {quiet}.\n",
            ),
            (
                "shelves://a/%22b",
                "application/json",
                r#"{"path":"a/\"b"}"#,
            ),
            ("echo://hi", "text/plain", "hi\n"),
            ("silence://all", "text/plain", ""),
        ] {
            let expected = json!([{ "uri": uri, "mimeType": mime_type, "text": text }]);
            assert_eq!(read(&mut client, uri)["result"]["contents"], expected);
        }
        let cover = &read(&mut client, "docs://cover")["result"]["contents"][0];
        assert_eq!(cover["mimeType"], "image/png");
        assert!(cover["blob"].as_str().unwrap().starts_with("iVBORw0KGgo"));

        let bytes = json!([{ "uri": "bytes://one", "mimeType": "image/x-raw", "blob": "/w==" }]);
        assert_eq!(
            read(&mut client, "bytes://one")["result"]["contents"],
            bytes
        );

        let breaks_output = read(&mut client, "shelves://a/very/long/path");
        assert_eq!(breaks_output["error"]["code"], -32603);
    }
}

#[test]
fn a_missing_resource_gets_the_error_of_the_revision() {
    for (revision, code) in [(HANDSHAKE, -32002), (STATELESS, -32602)] {
        for mut client in library(revision, &[]) {
            for uri in [
                "nothing://here",
                "books://a/b",
                "books://a?page=0",
                "books://a?other=1",
                "books://%FF",
                "shelves://a/../b",
                "shelves://a/%2e%2E",
                "shelves://..%5Cb",
                "shelves:///etc",
                "echo://-n",
            ] {
                let error = &read(&mut client, uri)["error"];
                assert_eq!(
                    (&error["code"], &error["data"]["uri"]),
                    (&json!(code), &json!(uri))
                );
            }
            let long = read(&mut client, &format!("books://{}", "a".repeat(10_000)));
            assert!(
                long["error"]["message"]
                    .as_str()
                    .unwrap()
                    .contains("8192 bytes")
            );
        }
    }
}

#[test]
fn read_only_hides_a_command_from_reads_and_from_prompts() {
    for mut client in library(HANDSHAKE, &["--read-only"]) {
        let listed = client
            .request("resources/templates/list", json!({}))
            .to_string();
        assert!(listed.contains("books://") && !listed.contains("echo://"));
        assert_eq!(read(&mut client, "echo://hi")["error"]["code"], -32002);
        let shown = get(&mut client, "show", json!({ "uri": "echo://hi" }));
        assert_eq!(shown["error"]["data"]["code"], "not_found");
    }
}

#[test]
fn completions_come_from_the_spec() {
    let prompt = json!({ "type": "ref/prompt", "name": "recommend" });
    let book = json!({ "type": "ref/resource", "uri": "books://{title}{?page}" });
    for mut client in library(HANDSHAKE, &[]) {
        let mut complete = |owner: &Value, name: &str, value: &str| {
            let params = json!({ "ref": owner, "argument": { "name": name, "value": value } });
            client.request("completion/complete", params)
        };
        for (owner, name, value, values) in [
            (&prompt, "genre", "p", json!(["Poetry", "prose", "plays"])),
            (&prompt, "genre", "PR", json!(["prose"])),
            (&prompt, "recent", "", json!(["true", "false"])),
            (&prompt, "note", "sa", json!(["sad"])),
            (&prompt, "count", "", json!([])),
            (&book, "title", "u", json!(["Ulysses"])),
        ] {
            assert_eq!(
                complete(owner, name, value)["result"]["completion"]["values"],
                values
            );
        }
        let unknown = json!({ "type": "ref/resource", "uri": "none://{a}" });
        assert_eq!(complete(&unknown, "a", "")["error"]["code"], -32602);
    }
}

#[test]
fn each_revision_is_sent_what_it_defines() {
    for mut client in library("2024-11-05", &[]) {
        let offered =
            json!({ "completions": {}, "prompts": {}, "resources": { "subscribe": true } });
        assert_eq!(client.greeting["result"]["capabilities"], offered);
        let listed = client.request("prompts/list", json!({})).to_string();
        for later in ["Genre", "\"Recommend\"", "icons", "ttlMs", "resultType"] {
            assert!(!listed.contains(later), "{later}: {listed}");
        }
    }
    for mut client in library(STATELESS, &[]) {
        for method in [
            "prompts/list",
            "resources/list",
            "resources/templates/list",
            "resources/read",
        ] {
            let result = &client.request(method, json!({ "uri": "docs://rules" }))["result"];
            assert_eq!(
                [&result["resultType"], &result["cacheScope"]],
                ["complete", "private"]
            );
            assert_eq!(result["ttlMs"], 0);
        }
        let listed = &client.request("prompts/list", json!({}))["result"]["prompts"][0];
        assert_eq!(
            [&listed["title"], &listed["arguments"][0]["title"]],
            ["Recommend", "Genre"]
        );
        let audit = &client.request("prompts/list", json!({}))["result"]["prompts"][3];
        assert_eq!(audit["description"], "Deprecated.");
        let removed = client.request("resources/subscribe", json!({ "uri": "docs://rules" }));
        assert_eq!(removed["error"]["code"], -32601);
    }
}

#[test]
fn a_server_of_tools_has_none_of_these_methods() {
    let mut client = Client::start(&[]);
    for method in ["prompts/list", "resources/read", "completion/complete"] {
        assert_eq!(client.request(method, json!({}))["error"]["code"], -32601);
    }
}

#[test]
fn malformed_parameters_are_named() {
    let [mut client, _] = library(HANDSHAKE, &[]);
    for (method, params, word) in [
        ("prompts/get", json!({}), "name"),
        (
            "prompts/get",
            json!({ "name": "show", "arguments": [] }),
            "arguments",
        ),
        ("prompts/list", json!({ "cursor": "2" }), "cursor"),
        ("resources/read", json!({ "uri": 1 }), "uri"),
        ("completion/complete", json!({ "ref": {} }), "ref/prompt"),
    ] {
        let error = &client.request(method, params)["error"];
        assert_eq!(error["code"], -32602);
        assert!(error["message"].as_str().unwrap().contains(word), "{error}");
    }
}

#[test]
fn the_log_has_names_and_no_values() {
    for mut client in library(HANDSHAKE, &["--log", "info"]) {
        get(&mut client, "summarize", json!({ "title": "private" }));
        read(&mut client, "nothing://private");
        let (_, log) = client.finish();
        for line in [
            r#"method="prompts/get" name="summarize""#,
            r#"method="resources/read" name="book""#,
            r#"outcome="not_found""#,
        ] {
            assert!(log.contains(line), "{line}: {log}");
        }
        assert!(!log.contains("private"), "{log}");
    }
}

#[test]
fn the_command_line_prints_a_result_or_fails_with_the_reason() {
    let run = |arguments: &[&str]| {
        let mut command = cli();
        command.args(arguments).args(["--specs", SPECS]);
        command.current_dir(checkout()).run()
    };
    let prompt = run(&["prompt", "recommend", r#"{"genre": "prose", "count": 2}"#]);
    assert!(prompt.stdout.contains("2 of prose"), "{prompt:?}");
    assert!(
        run(&["read", "books://newest"])
            .stdout
            .contains("The newest.")
    );
    for (failed, reason) in [
        (run(&["prompt", "recommend"]), "genre"),
        (run(&["read", "books://"]), "not found"),
    ] {
        assert_eq!((failed.code, &*failed.stdout), (Some(1), ""));
        assert!(failed.stderr.contains(reason), "{failed:?}");
    }
}
