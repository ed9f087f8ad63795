//! Copies the files that a document refers to into it, so that every `$ref` is local.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indexmap::IndexSet;
use percent_encoding::percent_decode_str;
use reqwest::Url;
use serde_json::{Map, Value};

use super::node::{FILES, escape};
use super::parse::parse;
use crate::tool_list;

/// Why each reference that was not made local cannot be followed.
pub type Failures = HashMap<String, String>;

struct Bundler {
    /// The document's own canonical path.
    document: Option<PathBuf>,
    /// The other files, by their paths from the document's folder.
    files: IndexSet<String>,
    parsed: Vec<Value>,
    failures: Failures,
}

/// Only files in the document's folder, or below it, are read: a document is often someone else's,
/// and what it refers to ends up in the specs.
pub fn bundle(root: &mut Value, file: Option<&Path>) -> Failures {
    let mut bundler = Bundler {
        document: file.and_then(|it| it.canonicalize().ok()),
        files: IndexSet::new(),
        parsed: Vec::new(),
        failures: Failures::new(),
    };
    bundler.visit(root, None);
    let mut files = Map::new();
    while let Some(name) = bundler.files.get_index(files.len()).cloned() {
        let mut value = bundler.parsed[files.len()].take();
        bundler.visit(&mut value, Some(&name));
        files.insert(name, value);
    }
    root[FILES] = files.into();
    bundler.failures
}

impl Bundler {
    /// Rewrites the references in a part of the document, or of the file `holder`.
    fn visit(&mut self, value: &mut Value, holder: Option<&str>) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(|it| self.visit(it, holder)),
            Value::Object(entries) => {
                for (key, value) in entries {
                    match (key.as_str(), value) {
                        ("$ref", Value::String(reference)) => self.localize(reference, holder),
                        ("discriminator", value) if value["mapping"].is_object() => {
                            self.localize_mapping(&mut value["mapping"], holder);
                        }
                        (_, value) => self.visit(value, holder),
                    }
                }
            }
            _ => {}
        }
    }

    /// A mapping holds references, and the names of schemas, which are left alone.
    fn localize_mapping(&mut self, mapping: &mut Value, holder: Option<&str>) {
        for target in mapping
            .as_object_mut()
            .into_iter()
            .flat_map(Map::values_mut)
        {
            if let Value::String(target) = target
                && target.contains(['#', '/', '.'])
            {
                self.localize(target, holder);
            }
        }
    }

    fn localize(&mut self, reference: &mut String, holder: Option<&str>) {
        let (path, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let file = match (path, holder) {
            ("", None) => return,
            ("", Some(holder)) => Ok(Some(holder.to_owned())),
            _ => self.load(path, holder),
        };
        match file {
            Ok(None) => *reference = format!("#{fragment}"),
            Ok(Some(name)) => {
                let key = escape(&name).replace('%', "%25");
                *reference = format!("#/{FILES}/{key}{fragment}");
            }
            Err(error) => drop(
                self.failures
                    .insert(reference.clone(), format!("{error:#}")),
            ),
        }
    }

    /// The name of the file at `path` from `holder`, or `None` if that is the document.
    fn load(&mut self, path: &str, holder: Option<&str>) -> Result<Option<String>> {
        ensure!(
            Url::parse(path).is_err() && !path.starts_with("//"),
            "is a URL, and those are never fetched"
        );
        let (document, folder) = (self.document.as_deref())
            .and_then(|it| Some((it, it.parent()?)))
            .context("names a file, and a document on standard input has no folder")?;
        let from = holder.map_or(document.to_owned(), |it| folder.join(it));
        let path = from.with_file_name(&*percent_decode_str(path).decode_utf8_lossy());
        let path = path
            .canonicalize()
            .context("names a file that cannot be read")?;
        if path == document {
            return Ok(None);
        }
        let inside = (path.strip_prefix(folder).ok())
            .filter(|_| path.is_file())
            .context("names no file in the document's folder, and others are not read")?;
        let parts: Vec<_> = inside.iter().map(|it| it.to_string_lossy()).collect();
        let name = parts.join("/");
        if !self.files.contains(&name) {
            let parsed = tool_list::read(&path).and_then(|it| parse(&it));
            self.parsed
                .push(parsed.context("names a file that cannot be read")?);
            self.files.insert(name.clone());
        }
        Ok(Some(name))
    }
}
