//! The operations of a document: what each is called, and which are imported.

use anyhow::{Result, bail, ensure};
use serde_json::{Map, Value, json};
use toolspec_codegen::model::naming::snake;
use toolspec_core::nearest;
use wildmatch::WildMatch;

use super::document::{Document, Node};
use super::options::Options;
use super::{prose, tool_names};
use crate::Usage;

const METHODS: [&str; 9] = [
    "get", "put", "post", "delete", "options", "head", "patch", "trace", "query",
];

/// One method of one path.
pub struct Operation<'a> {
    /// The name of its tool.
    pub name: String,
    /// In capitals.
    pub method: String,
    pub path: &'a str,
    pub node: Node<'a>,
    /// The path item that holds it.
    pub item: Node<'a>,
}

/// The operations that the options choose, and the reason for each path that cannot be read.
pub fn chosen<'a>(
    document: &'a Document,
    options: &Options,
) -> Result<(Vec<Operation<'a>>, Vec<String>)> {
    let (mut operations, mut skipped) = (Vec::new(), Vec::new());
    for (path, item) in document.root().get("paths").entries() {
        match document.follow(item) {
            Ok(item) if item.value.is_object() => operations.extend(of_path(path, &item)),
            Ok(_) => skipped.push(format!("{path}: it is not a map of operations")),
            Err(error) => skipped.push(format!("{path}: {error:#}")),
        }
    }
    // Names are given first, so that they do not depend on what is chosen.
    let wanted = operations.iter().map(|it| {
        let id = it.node.scalar("operationId");
        (
            tool_names::wanted(id.as_deref(), &it.method, it.path),
            it.method.as_str(),
        )
    });
    let names = tool_names::assign(wanted.collect());
    operations
        .iter_mut()
        .zip(names)
        .for_each(|(it, name)| it.name = name);

    let include = matchers("--include", &options.include, &operations)?;
    let exclude = matchers("--exclude", &options.exclude, &operations)?;
    let total = operations.len();
    operations.retain(|it| (include.is_empty() || it.matches(&include)) && !it.matches(&exclude));
    ensure!(
        !operations.is_empty() || total == 0,
        Usage("`--exclude` leaves no operation to import".to_owned())
    );
    Ok((operations, skipped))
}

fn of_path<'a>(path: &'a str, item: &Node<'a>) -> Vec<Operation<'a>> {
    let is_method = |key: &str| METHODS.iter().any(|it| it.eq_ignore_ascii_case(key));
    let methods = item.entries().filter(|(key, _)| is_method(key));
    let operation = |(method, node): (&str, _)| Operation {
        name: String::new(),
        method: method.to_ascii_uppercase(),
        path,
        node,
        item: item.clone(),
    };
    methods.map(operation).collect()
}

/// A pattern that matches nothing is most likely a mistake, so it is refused.
fn matchers(flag: &str, patterns: &[String], operations: &[Operation]) -> Result<Vec<WildMatch>> {
    let mut matchers = Vec::new();
    for pattern in patterns {
        let matcher = [WildMatch::new_case_insensitive(pattern.trim())];
        if !operations.iter().any(|it| it.matches(&matcher)) {
            let labels: Vec<String> = operations.iter().flat_map(Operation::labels).collect();
            let meant = nearest(pattern, labels.iter().map(String::as_str));
            let help = meant.map_or("it takes a tag, an id or `METHOD /path`".to_owned(), |it| {
                format!("did you mean {it:?}?")
            });
            bail!(Usage(format!(
                "`{flag}` {pattern:?} matches no operation; {help}"
            )));
        }
        matchers.extend(matcher);
    }
    Ok(matchers)
}

impl<'a> Operation<'a> {
    /// `METHOD /path`, which is what messages call it.
    pub fn route(&self) -> String {
        format!("{} {}", self.method, self.path)
    }

    /// Its list under 2.0's `consumes` or `produces`, or else the document's.
    pub fn media_types(&self, key: &str, document: &'a Document) -> Vec<&'a str> {
        match self.node.get(key).exists() {
            true => self.node.texts(key).collect(),
            false => document.root().texts(key).collect(),
        }
    }

    /// Its first tag, or else the first fixed segment of its path, in `snake_case`.
    pub fn group(&self) -> String {
        let segments = self
            .path
            .split(['/', '?', '#'])
            .filter(|it| !it.contains('{'));
        let mut names = self.node.texts("tags").chain(segments);
        snake(names.find(|it| !it.trim().is_empty()).unwrap_or("root"))
    }

    /// Its tool's description, deprecation and annotations.
    pub fn details(&self) -> Map<String, Value> {
        let text = |key| self.node.text(key);
        let description = prose::joined(text("summary"), text("description"))
            .or_else(|| prose::joined(self.item.text("summary"), self.item.text("description")));
        let mut details = Map::new();
        details.insert(
            "description".to_owned(),
            description.unwrap_or(self.route()).into(),
        );
        if self.node.value["deprecated"] == true {
            details.insert("deprecated".to_owned(), true.into());
        }
        // MCP's defaults already say that a tool may destroy, and is not safe to repeat.
        let annotations = match self.method.as_str() {
            "POST" | "PATCH" => return details,
            "PUT" => json!({ "idempotentHint": true }),
            "DELETE" => json!({ "destructiveHint": true, "idempotentHint": true }),
            _ => json!({ "readOnlyHint": true }),
        };
        details.insert("annotations".to_owned(), annotations);
        details
    }

    fn matches(&self, matchers: &[WildMatch]) -> bool {
        let is_match = |label: &String| matchers.iter().any(|it| it.matches(label));
        !matchers.is_empty() && self.labels().iter().any(is_match)
    }

    /// All that a pattern may name it by.
    fn labels(&self) -> Vec<String> {
        let tags = self.node.texts("tags").map(str::to_owned);
        let others = [
            self.group(),
            self.name.clone(),
            self.route(),
            self.path.to_owned(),
        ];
        tags.chain(self.node.scalar("operationId"))
            .chain(others)
            .collect()
    }
}
