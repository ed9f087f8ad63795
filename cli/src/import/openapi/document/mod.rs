//! An OpenAPI document, and what its references point at. Nothing is ever fetched.

mod bundle;
mod node;
mod parse;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use self::bundle::Failures;
pub use self::node::Node;
pub use self::parse::{is_json, parse};

/// A document of version 2.0 or 3.x, with a copy of each file that it refers to.
pub struct Document {
    root: Value,
    failures: Failures,
}

impl Document {
    /// Whether a parsed file claims to be an OpenAPI document.
    pub fn is_one(root: &Value) -> bool {
        let keys = ["openapi", "swagger", "swaggerVersion", "paths"];
        keys.iter().any(|key| root.get(key).is_some())
    }

    /// `file` is where the document was read from, which standard input has none of.
    pub fn new(mut root: Value, file: Option<&Path>) -> Result<Self> {
        let version = version(&root).context(
            "this is not an OpenAPI document, or is cut short: it has no `openapi` or `swagger` \
             version at the top",
        )?;
        ensure!(
            ["2", "3"].contains(&version.split('.').next().unwrap_or_default()),
            "the document's version is {version:?}, and only OpenAPI 2.0 and 3.x can be imported"
        );
        ensure!(
            root["paths"].is_object(),
            "the document has no map of `paths`: it describes no operations, or is cut short"
        );
        let failures = bundle::bundle(&mut root, file);
        Ok(Self { root, failures })
    }

    pub fn root(&self) -> Node<'_> {
        Node::root(&self.root)
    }

    /// Whether the keywords beside a schema's `$ref` count, as they do from 3.1 on.
    pub fn reads_keywords_beside_references(&self) -> bool {
        version(&self.root).is_some_and(|it| it.starts_with("3.") && !it.starts_with("3.0"))
    }

    /// Whether `style` and `explode` apply to the fields of multipart too, as they do from 3.0.4
    /// on.
    pub fn has_styles_in_multipart(&self) -> bool {
        let earlier = ["3.0", "3.0.0", "3.0.1", "3.0.2", "3.0.3"];
        version(&self.root).is_some_and(|it| !earlier.contains(&&*it))
    }

    /// The map of the document's named schemas.
    pub fn schemas(&self) -> Node<'_> {
        let components = self.root().get("components").get("schemas");
        components.or(|| self.root().get("definitions"))
    }

    /// What a `$ref` points at.
    pub fn resolve(&self, reference: &str) -> Result<Node<'_>> {
        if let Some(failure) = self.failures.get(reference) {
            bail!("`$ref` {reference:?} {failure}");
        }
        let pointer = reference.strip_prefix('#');
        let found = pointer.and_then(|it| {
            let decoded = percent_decode_str(it).decode_utf8_lossy();
            self.root().at(&decoded).or_else(|| self.root().at(it))
        });
        found.with_context(|| format!("`$ref` {reference:?} points at nothing"))
    }

    /// The schema, and all that it builds on through `allOf` and `$ref`.
    pub fn lineage<'a>(&'a self, schema: Node<'a>) -> Vec<Node<'a>> {
        let (mut found, mut pending, mut seen) = (Vec::new(), vec![schema], HashSet::new());
        while let Some(next) = pending.pop() {
            if seen.insert(next.pointer.clone()) {
                pending.extend(next.get("allOf").items());
                pending.extend(next.text("$ref").and_then(|it| self.resolve(it).ok()));
                found.push(next);
            }
        }
        found
    }

    /// The node, or the end of the chain of `$ref`s that starts at it.
    pub fn follow<'a>(&'a self, mut node: Node<'a>) -> Result<Node<'a>> {
        let mut seen = HashSet::new();
        while let Some(reference) = node.text("$ref") {
            ensure!(
                seen.insert(reference),
                "`$ref` {reference:?} leads back to itself"
            );
            node = self.resolve(reference)?;
        }
        Ok(node)
    }
}

/// YAML reads an unquoted `2.0` as a number.
fn version(root: &Value) -> Option<String> {
    let root = Node::root(root);
    ["openapi", "swagger", "swaggerVersion"]
        .iter()
        .find_map(|key| root.scalar(key))
}
