//! `command`.

use toolspec_core::template::Template;

use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::spec::reader::{Reader, Section};
use crate::spec::template::{TemplateSpec, Use};
use crate::spec::{keys, placeholder};
use crate::wording::quoted;
use crate::yaml::{Entry, Expect, Node};

#[derive(Debug)]
pub(crate) struct CommandSpec {
    pub program: TemplateSpec,
    pub groups: Vec<GroupSpec>,
    pub stdin: Option<TemplateSpec>,
    pub env: Vec<(String, TemplateSpec)>,
    pub dir: Option<TemplateSpec>,
    pub success: Vec<i32>,
}

/// An item of `run`.
#[derive(Debug, Default)]
pub(crate) struct GroupSpec {
    /// The fields of the `if`s around it.
    pub conditions: Vec<Use>,
    pub arguments: Vec<ArgumentSpec>,
    /// Whether it is written as a list.
    pub is_list: bool,
}

#[derive(Debug)]
pub(crate) struct ArgumentSpec {
    pub value: TemplateSpec,
    pub dash: bool,
}

impl Reader<'_> {
    /// The command, and the map that has its other keys.
    pub(super) fn command<'n>(&mut self, entry: &'n Entry) -> Option<(CommandSpec, Section<'n>)> {
        let (section, run) = match entry.value.entries() {
            Some(_) => {
                let section = self.section(&entry.value, keys::COMMAND);
                let run = self.required(&section, "run", entry.span)?;
                (section, run)
            }
            None => (Section::default(), entry),
        };
        let Some([program, items @ ..]) = run.value.items() else {
            self.report(not_a_list(run));
            return None;
        };
        let command = CommandSpec {
            program: self.program(program),
            groups: items.iter().map(|it| self.group(it)).collect(),
            stdin: (section.filled("stdin")).map(|it| self.template(&it.value, Expect::Anything)),
            env: self.program_env(&section),
            dir: section
                .filled("dir")
                .map(|it| self.text_template(&it.value)),
            success: section
                .filled("success")
                .map_or(vec![0], |it| self.success(it)),
        };
        Some((command, section))
    }

    fn program(&mut self, node: &Node) -> TemplateSpec {
        if node.scalar().is_some_and(|it| it.text.trim().is_empty()) {
            self.report(node.mismatch("the first item of `run`", "a program"));
        } else if let Some(line) = node
            .text()
            .filter(|it| it.contains(' ') && !it.contains(['/', '\\']))
        {
            let message = format!("{} would be one program's name", quoted(line));
            let error = Diagnostic::error(codes::INVALID_VALUE, node.span, message);
            self.report(error.help("put a comma between the words, or start a name with `./`"));
        }
        self.command_word(node)
    }

    /// A program or one argument. `null` and `~` are words like any other here.
    fn command_word(&mut self, node: &Node) -> TemplateSpec {
        let mut word = self.text_template(node);
        match node.scalar() {
            Some(scalar) if scalar.text.contains('\0') => {
                let message = "a command line cannot hold a NUL";
                self.report(Diagnostic::error(codes::INVALID_VALUE, node.span, message));
            }
            Some(scalar) if scalar.is_null() => {
                word.value = Template::Literal((*scalar.text).into());
            }
            _ => {}
        }
        word
    }

    fn group(&mut self, mut node: &Node) -> GroupSpec {
        let mut group = GroupSpec::default();
        while node.entry("if").is_some() && placeholder::unquoted(node).is_none() {
            let section = self.section(node, keys::CONDITION);
            group.conditions.extend(self.condition(&section, node.span));
            let Some(then) = self.required(&section, "then", node.span) else {
                return group;
            };
            node = &then.value;
        }
        group.is_list = node.items().is_some();
        let guards = group.conditions.iter().filter_map(Use::path);
        let guards: Vec<_> = guards.map(<[_]>::to_vec).collect();
        for item in node.items().unwrap_or(std::slice::from_ref(node)) {
            let mut argument = self.argument(item);
            for used in &mut argument.value.uses {
                used.guards.extend_from_slice(&guards);
            }
            group.arguments.push(argument);
        }
        group
    }

    fn argument(&mut self, node: &Node) -> ArgumentSpec {
        let is_long = node.entry("value").is_some() && placeholder::unquoted(node).is_none();
        let section = match is_long {
            true => self.section(node, keys::ARGUMENT),
            false => Section::default(),
        };
        ArgumentSpec {
            value: self.command_word(section.get("value").map_or(node, |it| &it.value)),
            dash: self.flag(&section, "dash"),
        }
    }

    fn program_env(&mut self, section: &Section) -> Vec<(String, TemplateSpec)> {
        let entries = section
            .get("env")
            .and_then(|it| self.entries(&it.value, "`env`"));
        let variable = |Entry { key, span, value }: &Entry| {
            if key.is_empty() || key.contains(['=', '\0', '{']) || &**key == "..." {
                let message = format!("{} cannot be the name of a variable", quoted(key));
                let error = Diagnostic::error(codes::INVALID_NAME, *span, message);
                self.report(error.help("write each as `NAME: VALUE`; a name holds no placeholder"));
            }
            (key.to_string(), self.text_template(value))
        };
        entries.into_iter().flatten().map(variable).collect()
    }

    fn success(&mut self, entry: &Entry) -> Vec<i32> {
        let node = &entry.value;
        let items = node.items().unwrap_or(std::slice::from_ref(node));
        if items.is_empty() {
            let message = "with no status in `success`, every call would fail";
            let error = Diagnostic::error(codes::INVALID_VALUE, node.span, message);
            self.report(error.help("list the statuses, as in `success: [0, 1]`"));
        }
        let status = |item: &Node| {
            let status = item
                .to_json()
                .ok()
                .and_then(|it| it.as_i64()?.try_into().ok());
            self.ok(status.ok_or_else(|| item.mismatch("an exit status", "a whole number")))
        };
        items.iter().filter_map(status).collect()
    }
}

fn not_a_list(run: &Entry) -> Diagnostic {
    let key = &run.key;
    if let Some(mistake) = placeholder::unquoted(&run.value) {
        return mistake;
    }
    let error = (run.value).mismatch(&quoted(key), "a list of a program and its arguments");
    let Some(line) = run.value.text() else {
        let error = match run.value.items() {
            Some(_) => {
                Diagnostic::error(error.code, error.span, format!("`{key}` names no program"))
            }
            None => error,
        };
        return error.help(format!("for example, `{key}: [git, status]`"));
    };
    if line.contains(['|', '&', ';', '<', '>', '$', '"', '\'', '*']) {
        return error.help(
            "there is no shell; to have one, write `[sh, -c, 'SCRIPT', sh, \"{name}\"]` \
             and use `\"$1\"` in the script",
        );
    }
    let item = |word: &str| match word.contains(['{', '}', '[', ']', ',', ':', '#']) {
        true => format!("\"{word}\""),
        false => word.to_owned(),
    };
    let items: Vec<_> = line.split_whitespace().map(item).collect();
    let fix = quoted(&format!("[{}]", items.join(", ")));
    error.help(format!("there is no shell to split it, so write {fix}"))
}
