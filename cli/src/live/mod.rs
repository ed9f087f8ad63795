//! An MCP client, with which `import` and `verify` list and call a running server.
//!
//! rmcp's client is not used, because it reads a listing into its own types: one malformed tool
//! fails the whole list, and keys that it does not know are lost with no warning.

mod address;
mod client;
mod http;
mod mirrored;
mod stdio;

use std::collections::HashSet;
use std::io;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::{Map, Value, json};
use tokio::runtime::{Builder, Runtime};
use tokio::time::{Instant, timeout_at};

pub use self::address::{Address, http_url, seconds};
pub use self::client::{Client, REVISIONS, Refused};
pub use self::http::Status;

/// The warning for [`Answer::repeats_a_page`].
pub const REPEATED_PAGE: &str = "the server repeats a page, so the list may be incomplete";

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

/// What a server says.
pub struct Answer {
    /// Its name and the like, as a spec's `server` section.
    pub server: Map<String, Value>,
    /// The entries on all the pages of each list, under the key that its results have.
    pub lists: Map<String, Value>,
    /// A warning for each list of prompts or resources that it announced and did not give.
    pub failures: Vec<String>,
    /// Whether the pages of a list went in a circle.
    pub repeats_a_page: bool,
}

/// Connects, reads the whole lists within `timeout`, and stops the server if it started one.
pub fn ask(address: &Address, tools_only: bool, timeout: Duration) -> Result<Answer> {
    runtime()?.block_on(async {
        let (client, answer) = connect_and_list(address, None, tools_only, timeout).await?;
        client.close().await;
        Ok(answer)
    })
}

/// A runtime for a [`Client`].
pub fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().build()
}

/// Connects and reads the whole lists, all within `timeout`.
pub async fn connect_and_list(
    address: &Address,
    revision: Option<&str>,
    tools_only: bool,
    timeout: Duration,
) -> Result<(Client, Answer)> {
    let deadline = Instant::now() + timeout;
    let late = |_| anyhow!("no list came within {timeout:?}; `--timeout` allows longer");
    let connected = timeout_at(deadline, Client::connect(address, revision)).await;
    let (mut client, greeting) = connected.map_err(late)??;
    let mut answer = Answer {
        server: describe(&greeting),
        lists: Map::new(),
        failures: Vec::new(),
        repeats_a_page: false,
    };
    let announces = |list: &List| !greeting["capabilities"][list.capability].is_null();
    let [tools, others @ ..] = &LISTS;
    let others = Vec::from_iter(others.iter().filter(|it| !tools_only && announces(it)));
    // Some servers have tools and do not announce them.
    let needs_tools = announces(tools) || others.is_empty();
    for list in [tools].into_iter().chain(others) {
        let entries = read_list(&mut client, list, &mut answer.repeats_a_page);
        match timeout_at(deadline, entries).await.map_err(late).flatten() {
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
    Ok((client, answer))
}

async fn read_list(
    client: &mut Client,
    list: &List,
    repeats_a_page: &mut bool,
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
            *repeats_a_page = true;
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
