//! A document that is imported into a folder, with its service on loopback.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;
use toolspec_suite::upstream::{Request, Upstream};
use toolspec_suite::{Ran, Run, cli};

/// A folder that holds these files.
pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

pub fn toolspec(folder: &impl AsRef<Path>, arguments: &[&str]) -> Command {
    let mut command = cli();
    command
        .current_dir(folder)
        .args(arguments)
        .env("NO_PROXY", "127.0.0.1");
    command
}

/// The texts of the files in a folder, by name.
pub fn texts(folder: &Path) -> BTreeMap<String, String> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    let file = |it: fs::DirEntry| {
        (
            it.file_name().into_string().unwrap(),
            fs::read_to_string(it.path()).unwrap(),
        )
    };
    entries.map(file).collect()
}

pub struct Api {
    pub folder: TempDir,
    pub upstream: Upstream,
    /// How the import went.
    pub ran: Ran,
    /// The variables of each call, beside `API_URL`.
    pub env: Vec<(&'static str, &'static str)>,
}

impl Api {
    /// Imports a document, which is of 3.0 unless it starts with a version. Nothing may be skipped.
    #[track_caller]
    pub fn import(document: &str) -> Self {
        Self::with_flags(document, &[])
    }

    #[track_caller]
    pub fn with_flags(document: &str, flags: &[&str]) -> Self {
        let api = Self::attempt(document, flags);
        assert_eq!(api.ran.code, Some(0), "{}", api.ran.stderr);
        api
    }

    pub fn attempt(document: &str, flags: &[&str]) -> Self {
        let has_version = ["openapi:", "swagger:"]
            .iter()
            .any(|it| document.starts_with(it));
        let version = if has_version { "" } else { "openapi: 3.0.3\n" };
        let document = format!("{version}{document}");
        Self::in_folder(
            folder(&[("doc.yaml", &document)]),
            &[&["doc.yaml"], flags].concat(),
        )
    }

    pub fn in_folder(folder: TempDir, arguments: &[&str]) -> Self {
        let ran = toolspec(&folder, &["import"]).args(arguments).run();
        Self {
            folder,
            upstream: Upstream::start(),
            ran,
            env: Vec::new(),
        }
    }

    pub fn files(&self) -> BTreeMap<String, String> {
        texts(&self.folder.path().join("specs"))
    }

    /// The entries of one section, from all the files.
    pub fn section(&self, key: &str) -> Value {
        let mut entries = json!({});
        for text in self.files().values() {
            let options = serde_saphyr::options! { strict_booleans: true };
            let file: Value = serde_saphyr::from_str_with_options(text, options).unwrap();
            for (name, entry) in file[key].as_object().into_iter().flatten() {
                entries[name] = entry.clone();
            }
        }
        entries
    }

    /// The names in one section, in the order of the alphabet.
    pub fn names(&self, key: &str) -> Vec<String> {
        let mut names: Vec<_> = self
            .section(key)
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect();
        names.sort();
        names
    }

    /// The result of a call.
    #[track_caller]
    pub fn call(&self, tool: &str, arguments: Value) -> Value {
        let mut command = toolspec(&self.folder, &["call", tool, &arguments.to_string()]);
        let ran = command
            .env("API_URL", self.upstream.url())
            .envs(self.env.clone())
            .run();
        serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
    }

    /// The request that a call makes.
    #[track_caller]
    pub fn request(&self, tool: &str, arguments: Value) -> Request {
        let result = self.call(tool, arguments);
        let request = self.upstream.requests().pop();
        request.unwrap_or_else(|| panic!("nothing was sent: {result}"))
    }

    /// Whether the arguments pass the tool's checks.
    #[track_caller]
    pub fn accepts(&self, tool: &str, arguments: Value) -> bool {
        let result = self.call(tool, arguments);
        let is_sent = !self.upstream.requests().is_empty();
        assert!(
            is_sent || result["_meta"]["toolspec/issues"].is_array(),
            "{result}"
        );
        is_sent
    }

    /// The output of a tool with no arguments when the upstream answers this, or null if it is refused.
    #[track_caller]
    pub fn output(&self, tool: &str, answer: Value) -> Value {
        self.upstream
            .answers(200, &["Content-Type: application/json"], answer.to_string());
        let mut result = self.call(tool, json!({}));
        let is_refused = result.to_string().contains("upstream_invalid");
        assert!(
            is_refused || result["structuredContent"].is_object(),
            "{result}"
        );
        result["structuredContent"].take()
    }

    #[track_caller]
    pub fn assert_warns(&self, parts: &[&str]) {
        let has_all = |line: &str| parts.iter().all(|it| line.contains(it));
        assert!(self.ran.stderr.lines().any(has_all), "{}", self.ran.stderr);
    }
}
