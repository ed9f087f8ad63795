//! A server for `toolspec import` to read, written without an SDK: `paged-server MANNER [http]`.
//!
//! The manner is the one handshake that it knows, `initialize` or `discover`, or one of the habits
//! and faults in [`page`] and [`main`]. Over HTTP it prints its URL and demands a token.

use std::env;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

fn main() -> io::Result<()> {
    let manner = env::args().nth(1).expect("a manner");
    if env::args().nth(2).is_some() {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        println!("http://{}/mcp", listener.local_addr()?);
        let mut saved = Vec::new();
        return listener
            .incoming()
            .try_for_each(|stream| exchange(&manner, &stream?, &mut saved));
    }
    for line in io::stdin().lines() {
        match answer(&manner, &serde_json::from_str(&line?)?) {
            _ if manner == "exits" => break,
            Some(answer) if manner == "logs" => println!("Listening...\n{{}}\n{answer}"),
            Some(answer) if manner != "silent" => println!("{answer}"),
            _ => {}
        }
    }
    Ok(())
}

fn answer(manner: &str, request: &Value) -> Option<Value> {
    let id = request.get("id")?;
    let identity = json!({ "name": "paged", "version": "2.10" });
    let mut result = match request["method"].as_str()? {
        "initialize" if manner != "discover" => {
            json!({ "protocolVersion": "2024-11-05", "serverInfo": identity })
        }
        "server/discover" if manner == "discover" => json!({
            "supportedVersions": ["2026-07-28"],
            "_meta": { "io.modelcontextprotocol/serverInfo": identity },
        }),
        "tools/list" if manner != "refuses-empty" || request["params"]["cursor"] != "" => {
            page(manner, request)
        }
        "prompts/list" | "resources/list" if manner == "offers" => offers(request),
        "prompts/list" if manner == "offers-broken" => json!({ "prompts": "none" }),
        _ => {
            return Some(
                json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32601, "message": "no such method" } }),
            );
        }
    };
    if !request["method"].as_str()?.ends_with("/list") {
        result["capabilities"] = match manner.starts_with("offers") {
            true => json!({ "tools": {}, "prompts": {}, "resources": {} }),
            false => json!({ "tools": {} }),
        };
        result["instructions"] = "Turn the pages.".into();
    }
    if manner == "discover" {
        result["resultType"] = "complete".into();
        result["ttlMs"] = 0.into();
        result["cacheScope"] = "public".into();
    }
    Some(json!({ "jsonrpc": "2.0", "id": id, "result": result }))
}

fn page(manner: &str, request: &Value) -> Value {
    let page = |name: &str, next: Option<&str>| json!({ "tools": [{ "name": name, "inputSchema": { "type": "object" } }], "nextCursor": next });
    match (manner, request["params"]["cursor"].as_str()) {
        ("echoes", _) => serde_json::from_str(&env::var("LISTING").unwrap()).unwrap(),
        ("endless", _) => page("first", Some(&request["id"].to_string())),
        ("restarts" | "refuses-empty" | "circles", None | Some("")) => page("first", Some("2")),
        ("restarts" | "refuses-empty", _) => page("second", Some("")),
        ("circles", _) => page("second", Some("2")),
        (_, None) => page("first", Some("")),
        _ => page("second", None),
    }
}

/// Two pages of prompts, or of resources that share a name.
fn offers(request: &Value) -> Value {
    let (name, next) = match request["params"]["cursor"].as_str() {
        None => ("first", Some("2")),
        Some(_) => ("second", None),
    };
    let resource = json!({ "name": "note", "uri": format!("notes://{name}") });
    match request["method"] == "prompts/list" {
        true => json!({ "prompts": [{ "name": name }], "nextCursor": next }),
        false => json!({ "resources": [resource], "nextCursor": next }),
    }
}

fn exchange(manner: &str, mut stream: &TcpStream, saved: &mut Vec<String>) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    let head = reader
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|it| !it.is_empty());
    let head: Vec<String> = head.map(|it| it.to_lowercase()).collect();
    let header = |name: &str| head.iter().find_map(|it| it.strip_prefix(name));
    let mut body = vec![
        0;
        header("content-length: ")
            .and_then(|it| it.parse().ok())
            .unwrap_or(0)
    ];
    reader.read_exact(&mut body)?;

    let (status, body) = match serde_json::from_slice(&body).map(|it| answer(manner, &it)) {
        _ if header("authorization: ") != Some("bearer open-sesame") => (
            "401 Unauthorized\r\nWWW-Authenticate: Bearer",
            String::new(),
        ),
        Ok(Some(answer)) => ("200 OK", answer.to_string()),
        Ok(None) => ("202 Accepted", String::new()),
        Err(_) => ("405 Method Not Allowed", String::new()),
    };
    // The result is in the resumed stream, after a ping in the first.
    if manner == "streams" && !status.starts_with("401") {
        let is_in_session = header("mcp-session-id: ") == Some("s");
        let events = match header("last-event-id: ") {
            Some(id) if is_in_session => {
                format!("data: {}\n\n", saved[id.parse::<usize>().unwrap()])
            }
            _ if is_in_session || saved.is_empty() => {
                let ping = json!({ "jsonrpc": "2.0", "id": "p", "method": "ping" });
                saved.push(body);
                format!("id: {}\nretry: 1\ndata: {ping}\n\n", saved.len() - 1)
            }
            _ => String::new(),
        };
        let headers = "Content-Type: text/event-stream\r\nMcp-Session-Id: s\r\nConnection: close";
        return write!(stream, "HTTP/1.1 200 OK\r\n{headers}\r\n\r\n{events}");
    }
    let length = body.len();
    let headers =
        format!("Content-Type: application/json\r\nContent-Length: {length}\r\nConnection: close");
    write!(stream, "HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}")
}
