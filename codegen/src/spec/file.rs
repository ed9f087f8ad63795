//! The top level of a file, and its settings.

use super::keys::{self, MAX_NAME_LENGTH};
use super::reader::{Reader, Section};
use super::{FileSpec, TypeSpec};
use crate::diagnostic::Diagnostic;
use crate::files::NamedFiles;
use crate::model::{LintSetting, Server};
use crate::source::{Span, Spanned};
use crate::wording::quoted;
use crate::yaml::{Entry, Node};
use crate::{codes, naming};

/// Python's keywords, its standard modules, and what a generated package depends on.
const RESERVED_IN_PYTHON: &str = include_str!("reserved-in-python.txt");

/// Reads one file's document. `None` if it is no spec of this version.
pub(crate) fn read(
    root: &Node,
    is_imported: bool,
    files: &mut dyn NamedFiles,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<FileSpec> {
    let mut reader = Reader {
        diagnostics,
        files,
        named_variables: Vec::new(),
    };
    reader.version(root)?;
    let file = reader.section(root, keys::FILE);
    let types = reader.named(&file, "types").iter();
    let errors = reader.named(&file, "errors").iter();
    let importable = FileSpec {
        is_imported,
        lacks_an_import: !reader.imports(&file),
        types: types.map(|entry| reader.declaration(entry)).collect(),
        errors: errors.map(|entry| reader.error(entry)).collect(),
        ..FileSpec::default()
    };
    if is_imported {
        return Some(importable);
    }
    let [python_package, go_module, typescript_package] = reader.generate(&file);
    let env = reader.named(&file, "env").iter();
    let services = reader.named(&file, "services").iter();
    let mut tools = Vec::new();
    for entry in reader.named(&file, "tools") {
        tools.push(reader.tool(entry));
    }
    for entry in reader.named(&file, "prompts") {
        tools.push(reader.prompt(entry));
    }
    for entry in reader.named(&file, "resources") {
        tools.push(reader.resource(entry));
    }
    Some(FileSpec {
        server: file.get("server").map(|entry| reader.server(entry)),
        env: env.map(|entry| reader.variable(entry)).collect(),
        services: services.map(|entry| reader.service(entry)).collect(),
        service: reader.optional_text(&file, "service"),
        tools,
        python_package,
        go_module,
        typescript_package,
        lint: reader.lint(&file),
        clients: reader.texts(&file, "clients"),
        named_variables: reader.named_variables,
        ..importable
    })
}

impl Default for Server {
    fn default() -> Self {
        Self {
            name: "tools".to_owned(),
            version: "0.0.0".to_owned(),
            title: None,
            instructions: None,
            repair: false,
            ignore_keys: Vec::new(),
            max_result_bytes: None,
        }
    }
}

impl Reader<'_> {
    /// `None` if the rest of the file should not be read.
    fn version(&mut self, root: &Node) -> Option<()> {
        let Some(Entry { value, .. }) = root.entry("toolspec") else {
            let span = Span {
                end: root.span.start,
                ..root.span
            };
            let error = Diagnostic::error(codes::FORMAT_VERSION, span, "`toolspec: 1` is missing");
            self.report(error.help(
                "start every spec file with it, and keep other YAML files out of the specs folder",
            ));
            return root.entry("tools").or(root.entry("types")).map(|_| ());
        };
        if matches!(value.text(), Some("1" | "1.0")) {
            return Some(());
        }
        let message = format!(
            "this compiler reads format version 1, found {}",
            value.describe()
        );
        let error = Diagnostic::error(codes::FORMAT_VERSION, value.span, message);
        self.report(error.help("upgrade toolspec, or write `toolspec: 1`"));
        None
    }

    /// The entries of the map from names under `key`.
    fn named<'n>(&mut self, section: &Section<'n>, key: &str) -> &'n [Entry] {
        let entries = section.get(key).and_then(|entry| {
            self.entries(&entry.value, &format!("`{key}`, whose keys are names,"))
        });
        entries.unwrap_or_default()
    }

    fn declaration(&mut self, entry: &Entry) -> (String, TypeSpec) {
        let name = &*entry.key;
        let problem = if keys::BUILT_IN_TYPES.contains(&name) || name == "null" {
            Some("is that of a built-in type".to_owned())
        } else if naming::camel(name).len() > MAX_NAME_LENGTH {
            Some(format!("is longer than {MAX_NAME_LENGTH} characters"))
        } else {
            None
        };
        if let Some(problem) = problem {
            let message = format!("the name {} {problem}", quoted(name));
            self.report(Diagnostic::error(codes::INVALID_NAME, entry.span, message));
        }
        (name.to_owned(), self.type_under(entry))
    }

    fn server(&mut self, entry: &Entry) -> Spanned<Server> {
        let section = self.section(&entry.value, keys::SERVER);
        let mut line = |key| {
            let entry = section.filled(key)?;
            let text = entry.value.text().filter(|it| keys::is_line(it));
            self.expect(entry, "one line of text", text.map(str::to_owned))
        };
        let unstated = Server::default();
        let value = Server {
            name: line("name").unwrap_or(unstated.name),
            version: line("version").unwrap_or(unstated.version),
            title: self.optional_text(&section, "title").map(|it| it.value),
            instructions: self.optional_text(&section, "instructions"),
            repair: self.flag(&section, "repair"),
            ignore_keys: self
                .texts(&section, "ignoreKeys")
                .into_iter()
                .map(|it| it.value)
                .collect(),
            max_result_bytes: self.max_result_bytes(&section),
        };
        let span = entry.span;
        Spanned { value, span }
    }

    fn generate(&mut self, file: &Section) -> [Option<Spanned<String>>; 3] {
        let Some(entry) = file.get("generate") else {
            return [None, None, None];
        };
        let generate = self.section(&entry.value, keys::GENERATE);
        let mut name = |language, keys: keys::Keys, check: fn(&str) -> Result<(), &'static str>| {
            let entry = generate.get(language)?;
            let section = self.section(&entry.value, keys);
            let (key, example) = (keys.known[0].name, keys.known[0].required?);
            let entry = self.required(&section, key, entry.span)?;
            let name = self.text(entry)?;
            self.ok(check(&name.value).map_err(|rule| {
                let message = format!("{} cannot be the {key}'s name: {rule}", quoted(&name.value));
                Diagnostic::error(codes::INVALID_NAME, name.span, message)
                    .help(format!("for example, `{example}`"))
            }))?;
            Some(name)
        };
        [
            name("python", keys::PYTHON, check_python_package),
            name("go", keys::GO, check_go_module),
            name("typescript", keys::TYPESCRIPT, check_npm_package),
        ]
    }

    pub(super) fn lint(&mut self, section: &Section) -> Vec<LintSetting> {
        let rules = self.named(section, "lint").iter();
        let setting = |entry: &Entry| {
            let level = keys::LINT_LEVELS
                .into_iter()
                .find_map(|(name, level)| (entry.value.text() == Some(name)).then_some(level));
            Some(LintSetting {
                level: self.expect(entry, "`allow`, `warn` or `deny`", level)?,
                rule: Spanned {
                    value: entry.key.to_string(),
                    span: entry.span,
                },
            })
        };
        rules.filter_map(setting).collect()
    }
}

fn check_python_package(name: &str) -> Result<(), &'static str> {
    let is_importable = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && !name.ends_with('_')
        && name.len() <= MAX_NAME_LENGTH
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_importable {
        Err("it must start with a letter, and have only letters, digits and inner underscores")
    } else if RESERVED_IN_PYTHON
        .split_whitespace()
        .any(|word| word == name)
    {
        Err("Python has a keyword or a module of that name; add `_tools` to it")
    } else {
        Ok(())
    }
}

fn check_npm_package(name: &str) -> Result<(), &'static str> {
    /// The limit is npm's.
    const LONGEST: usize = 214;

    let is_part = |part: &str| {
        let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        part.starts_with(is_plain) && part.chars().all(|c| is_plain(c) || "-._".contains(c))
    };
    let is_valid = match name.strip_prefix('@').and_then(|it| it.split_once('/')) {
        Some((scope, name)) => is_part(scope) && is_part(name),
        None => is_part(name),
    };
    if !is_valid || name.len() > LONGEST {
        Err("it must be `NAME` or `@SCOPE/NAME`, in lower-case letters, digits and inner `-._`")
    } else if name == "zod" {
        Err("the package imports one of that name")
    } else {
        Ok(())
    }
}

fn check_go_module(path: &str) -> Result<(), &'static str> {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
            && !part.ends_with('.')
            && part
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte))
    };
    match path.split('/').all(is_part) {
        true => Ok(()),
        false => Err("it must be parts made of letters, digits and `-._~`, with `/` between them"),
    }
}
