//! Keeps a call's arguments out of code: scripts, and the programs that other programs run.

use std::collections::HashSet;

use toolspec_core::template::{Piece, Placeholder, Template, as_text};

use super::interpreters::{Interpreter, UNKNOWN, Word, program_name};
use crate::check::template::{Templates, invalid, label};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::spec::{CommandSpec, Role, TemplateSpec, Use};
use crate::wording::quoted;

pub(super) const PROGRAM_HELP: &str =
    "a caller never chooses the program; write a tool for each, or use a variable";
pub(super) const LOADER_HELP: &str =
    "this variable decides what code runs; give it fixed text, or one of the server's variables";

/// Programs that run a command which is given somewhere among their own arguments.
const LAUNCHERS: &[&str] = &[
    "bundle",
    "busybox",
    "chroot",
    "conda",
    "doas",
    "docker",
    "find",
    "flock",
    "ionice",
    "kubectl",
    "micromamba",
    "nerdctl",
    "nice",
    "nohup",
    "npx",
    "nsenter",
    "pipenv",
    "podman",
    "poetry",
    "runuser",
    "setsid",
    "ssh",
    "stdbuf",
    "sudo",
    "taskset",
    "time",
    "timeout",
    "unshare",
    "uv",
    "uvx",
    "wsl",
    "xargs",
];

/// Each is followed to the end of the line, so their number is limited.
const MAX_INTERPRETERS: usize = 16;

/// Whether the variable `name` decides which program or library is loaded.
pub(super) fn chooses_code(name: &str) -> bool {
    const NAMES: [&str; 9] = [
        "PATH",
        "BASH_ENV",
        "NODE_OPTIONS",
        "PERL5LIB",
        "PERL5OPT",
        "PYTHONHOME",
        "PYTHONPATH",
        "RUBYLIB",
        "RUBYOPT",
    ];
    // Windows ignores the case of a variable's name.
    let name = name.to_ascii_uppercase();
    NAMES.contains(&&*name) || name.starts_with("LD_") || name.starts_with("DYLD_")
}

pub(super) fn check(templates: &mut Templates, command: &CommandSpec) {
    let mut written = vec![&command.program];
    let mut words = vec![word(templates, &command.program, false)];
    for group in &command.groups {
        let values = group.arguments.iter().map(|it| &it.value);
        let is_optional = !group.conditions.is_empty()
            || (values.clone().flat_map(|it| &it.uses)).any(|it| templates.is_optional(it));
        words.extend(values.clone().map(|it| word(templates, it, is_optional)));
        written.extend(values);
    }
    let mut line = CommandLine {
        written,
        words,
        mistakes: Vec::new(),
    };
    for (at, interpreter) in line.interpreters() {
        let code = interpreter.code(&line.words[at + 1..]);
        let name = program_name(&line.words[at].text);
        for position in code.words {
            line.report_script(at + 1 + position, &name, interpreter.fix);
        }
        // A whole value on standard input is a tool that runs the caller's code on purpose.
        let stdin = command.stdin.iter().filter(|_| code.is_stdin);
        let is_spliced = |it: &&Use| matches!(it.role, Role::InText(_) | Role::Joined);
        let spliced = stdin.flat_map(arguments).filter(is_spliced);
        line.mistakes
            .extend(spliced.map(|it| in_script(it, &name, interpreter.fix)));
    }
    // `${HOME}` in a script names no argument, which was reported with its own fix.
    let reported = templates.diagnostics.iter();
    let unknown: HashSet<_> = reported
        .filter(|it| it.code == codes::UNKNOWN_PLACEHOLDER)
        .map(|it| it.span)
        .collect();
    line.mistakes.retain(|it| !unknown.contains(&it.span));
    templates.diagnostics.extend(line.mistakes);
}

/// The program and its arguments, both as templates and as words.
struct CommandLine<'a> {
    written: Vec<&'a TemplateSpec>,
    words: Vec<Word>,
    mistakes: Vec<Diagnostic>,
}

impl CommandLine<'_> {
    /// The interpreters that the line may run, each with its position.
    fn interpreters(&mut self) -> Vec<(usize, &'static Interpreter)> {
        let mut found = Vec::new();
        // Behind a launcher any word may be the program, and an image or a user may be named like one.
        let (mut at, mut is_certain) = (0, true);
        while let Some(word) = self
            .words
            .get(at)
            .filter(|_| found.len() < MAX_INTERPRETERS)
        {
            let name = program_name(&word.text);
            if name == "env" && is_certain {
                at = self.program_behind_env(at + 1).unwrap_or(self.words.len());
                continue;
            }
            // `wsl` needs no option to take a script, so a mere namesake would be reported.
            let interpreter =
                Interpreter::named(&word.text).filter(|_| is_certain || name != "wsl");
            found.extend(interpreter.map(|it| (at, it)));
            is_certain &= !LAUNCHERS.contains(&&*name);
            if is_certain {
                break;
            }
            at += 1;
        }
        found
    }

    /// Checks the arguments of `env` from `at` on, and gives the position of the program it runs.
    fn program_behind_env(&mut self, mut at: usize) -> Option<usize> {
        loop {
            let text = self.words.get(at)?.text.clone();
            let letters = text.strip_prefix('-').filter(|it| !it.starts_with('-'));
            let with_value = letters.and_then(|it| Some(&it[it.find(['u', 'C', 'P', 'S'])?..]));
            if text.starts_with("--split-string")
                || with_value.is_some_and(|it| it.starts_with('S'))
            {
                let fix = "write each word as an item of `run`, with no `-S`";
                (at..self.words.len()).for_each(|at| self.report_script(at, "env -S", fix));
                return None;
            }
            if text.starts_with('-') {
                let takes_next = with_value.is_some_and(|it| it.len() == 1)
                    || ["--unset", "--chdir"].contains(&&*text);
                let end = (at + usize::from(takes_next)).min(self.words.len() - 1);
                if text.starts_with("--chdir") || with_value.is_some_and(|it| !it.starts_with('u'))
                {
                    self.report_fixed(
                        end,
                        "in a folder of `env`",
                        "use a fixed folder or a variable",
                    );
                }
                at = end;
            } else if let Some((name, _)) =
                text.split_once('=').filter(|it| !it.0.contains(UNKNOWN))
            {
                if chooses_code(name) {
                    self.report_fixed(at, &format!("in {}", quoted(name)), LOADER_HELP);
                }
            } else {
                self.report_fixed(at, "as the program that `env` runs", PROGRAM_HELP);
                return Some(at);
            }
            at += 1;
        }
    }

    fn report_fixed(&mut self, at: usize, place: &str, help: &str) {
        self.mistakes
            .extend(arguments(self.written[at]).map(|used| {
                let name = label(&used.placeholder);
                invalid(used, format!("the argument {name} cannot stand {place}")).help(help)
            }));
    }

    fn report_script(&mut self, at: usize, program: &str, fix: &str) {
        let found = arguments(self.written[at]);
        self.mistakes
            .extend(found.map(|it| in_script(it, program, fix)));
    }
}

/// The call's values in a template. A condition only chooses between the spec's own texts.
fn arguments(template: &TemplateSpec) -> impl Iterator<Item = &Use> {
    (template.uses.iter()).filter(|it| it.is_argument() && it.role != Role::Condition)
}

fn in_script(used: &Use, program: &str, fix: &str) -> Diagnostic {
    let message = format!(
        "{} stands in a script, so {} would run a caller's text as code",
        label(&used.placeholder),
        quoted(program),
    );
    Diagnostic::error(codes::PLACEHOLDER_IN_SCRIPT, used.span, message).help(fix)
}

fn word(templates: &Templates, template: &TemplateSpec, is_optional: bool) -> Word {
    Word {
        text: known_text(templates, &template.value),
        is_optional: is_optional || matches!(template.value, Template::If { .. }),
    }
}

/// A template's text, with each variable's default and [`UNKNOWN`] for other values.
fn known_text(templates: &Templates, template: &Template) -> String {
    let value = |placeholder: &Placeholder| {
        let default = match placeholder {
            Placeholder::Env(name) => templates.variable(name).and_then(|it| it.default.clone()),
            Placeholder::Argument(_) | Placeholder::Rest => None,
        };
        default.unwrap_or_else(|| UNKNOWN.to_string())
    };
    match template {
        Template::Literal(value) => as_text(value).unwrap_or_default().into_owned(),
        Template::Value(placeholder) => value(placeholder),
        Template::Text(pieces) => (pieces.iter())
            .map(|piece| match piece {
                Piece::Text(text) => text.clone(),
                Piece::Value(placeholder) => value(placeholder),
            })
            .collect(),
        Template::If { then, .. } => known_text(templates, then),
        Template::Join { separator, parts } => {
            let parts: Vec<_> = parts.iter().map(|it| known_text(templates, it)).collect();
            parts.join(separator)
        }
        Template::List(_) | Template::Object(_) => UNKNOWN.to_string(),
    }
}
