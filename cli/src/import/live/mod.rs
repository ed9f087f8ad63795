//! Asks a running server for its tools, prompts and resources.
//!
//! rmcp's client is not used, because it reads a listing into its own types: one malformed tool
//! fails the whole list, and keys that it does not know are lost with no warning.

mod client;
mod http;
mod stdio;

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use reqwest::Url;
use reqwest::header::{HeaderName, HeaderValue};
use serde_json::{Map, Value, json};
use tokio::time::{Instant, timeout_at};

use super::warnings::Warnings;
use client::{Client, Closed, Refused};

const MAX_PAGES: usize = 1000;

/// The most bytes in one answer.
const MAX_ANSWER: usize = 64 << 20;

/// One of a server's lists.
struct List {
    method: &'static str,
    /// The key of its entries in a result.
    key: &'static str,
    /// The key that tells its entries apart.
    id: &'static str,
    /// What a server announces when it has the list.
    capability: &'static str,
}

#[rustfmt::skip]
const LISTS: [List; 4] = [
    List { method: "tools/list", key: "tools", id: "name", capability: "tools" },
    List { method: "prompts/list", key: "prompts", id: "name", capability: "prompts" },
    List { method: "resources/templates/list", key: "resourceTemplates", id: "uriTemplate", capability: "resources" },
    List { method: "resources/list", key: "resources", id: "uri", capability: "resources" },
];

/// Where a server is.
pub enum Address {
    /// A program that speaks MCP over stdio, and its arguments.
    Command(Vec<OsString>),
    /// A Streamable HTTP endpoint, and headers for every request.
    Http(Url, HashMap<HeaderName, HeaderValue>),
}

/// Leaves out the parts that may hold a secret.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command(words) => write!(f, "`{}`", words[0].display()),
            Self::Http(url, _) => write!(f, "{}{}", url.origin().ascii_serialization(), url.path()),
        }
    }
}

/// What a server says.
pub struct Answer {
    /// Its name and the like, as a spec's `server` section.
    pub server: Map<String, Value>,
    /// The entries on all the pages of each list, under the key that its results have.
    pub lists: Map<String, Value>,
    /// A warning for each list of prompts or resources that it announced and did not give.
    pub failures: Vec<String>,
}

/// Connects, reads the whole lists within `timeout`, and stops the server if it started one.
pub fn ask(
    address: &Address,
    tools_only: bool,
    timeout: Duration,
    warnings: &mut Warnings,
) -> Result<Answer> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async {
        let deadline = Instant::now() + timeout;
        let late = |_| anyhow!("no list came within {timeout:?}; `--timeout` allows longer");
        let connected = timeout_at(deadline, connect(address)).await;
        let (mut client, greeting) = connected.map_err(late)??;
        let mut answer = Answer {
            server: describe(&greeting),
            lists: Map::new(),
            failures: Vec::new(),
        };
        let announces = |list: &List| !greeting["capabilities"][list.capability].is_null();
        let [tools, others @ ..] = &LISTS;
        let others = Vec::from_iter(others.iter().filter(|it| !tools_only && announces(it)));
        // Some servers have tools and do not announce them.
        let needs_tools = announces(tools) || others.is_empty();
        for list in [tools].into_iter().chain(others) {
            let entries = timeout_at(deadline, read_list(&mut client, list, warnings)).await;
            match entries.map_err(late).flatten() {
                Ok(entries) => drop(answer.lists.insert(list.key.to_owned(), entries.into())),
                Err(error) if list.key == tools.key && needs_tools => {
                    client.close().await;
                    return Err(error.context("`tools/list` failed"));
                }
                Err(_) if list.key == tools.key => {}
                // Many servers have resources and no templates, or the reverse.
                Err(error) if error.downcast_ref().is_some_and(Refused::is_unknown_method) => {}
                Err(error) => {
                    let method = list.method;
                    (answer.failures).push(format!("skipped `{method}`, which failed: {error:#}"));
                }
            }
        }
        client.close().await;
        Ok(answer)
    })
}

/// Tries `initialize` first: a server that only knows `server/discover` answers with an error,
/// while older servers may crash on a method that they do not know, or never answer.
async fn connect(address: &Address) -> Result<(Client, Value)> {
    let mut client = Client::open(address)?;
    let refusal = match client.initialize().await {
        Ok(greeting) => return Ok((client, greeting)),
        Err(error) if error.is::<Closed>() => return Err(error),
        Err(refusal) => refusal,
    };
    client.close().await;
    let mut client = Client::open(address)?;
    let greeting = client.discover().await.map_err(|_| refusal)?;
    Ok((client, greeting))
}

async fn read_list(
    client: &mut Client,
    list: &List,
    warnings: &mut Warnings,
) -> Result<Vec<Value>> {
    let (mut entries, mut ids, mut cursors) = (Vec::new(), HashSet::new(), HashSet::new());
    let mut params = json!({});
    for _ in 0..MAX_PAGES {
        // MCP allows an empty cursor, and many servers end their list with one. Those refuse it,
        // or start again.
        let may_have_ended = params["cursor"] == "";
        let page = match client.request(list.method, params).await {
            Ok(page) => page,
            Err(_) if may_have_ended => return Ok(entries),
            Err(error) => return Err(error),
        };
        let listed = page[list.key].as_array();
        let id = |entry: &Value| entry[list.id].to_string();
        let is_new = listed
            .into_iter()
            .flatten()
            .any(|it| !ids.contains(&id(it)));
        if may_have_ended && !is_new {
            return Ok(entries);
        }
        let listed =
            listed.with_context(|| format!("the result has no list under `{}`", list.key))?;
        if is_new {
            ids.extend(listed.iter().map(id));
            entries.extend(listed.iter().cloned());
        }
        let cursor = &page["nextCursor"];
        if cursor.is_null() {
            return Ok(entries);
        } else if !cursors.insert(cursor.clone()) && !is_new {
            let message = "the server repeats a page, so the list may be incomplete";
            warnings.add("nextCursor", message);
            return Ok(entries);
        }
        params = json!({ "cursor": cursor });
    }
    bail!("the list has more than {MAX_PAGES} pages")
}

/// The `server` section, from the result of `initialize` or `server/discover`.
fn describe(greeting: &Value) -> Map<String, Value> {
    let in_meta = &greeting["_meta"]["io.modelcontextprotocol/serverInfo"];
    let identity = greeting.get("serverInfo").unwrap_or(in_meta);
    let entries = [
        ("name", &identity["name"]),
        ("version", &identity["version"]),
        ("title", &identity["title"]),
        ("instructions", &greeting["instructions"]),
    ];
    let stated = entries
        .into_iter()
        .filter(|(_, it)| !it.is_null() && *it != "");
    stated
        .map(|(key, it)| (key.to_owned(), it.clone()))
        .collect()
}
