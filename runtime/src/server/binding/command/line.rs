//! The command line that a call makes.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;
use toolspec_core::Step;
use toolspec_core::binding::{Argument, Command, Group};
use toolspec_core::template::{Placeholder, Scope, Template, as_text, items};

use crate::server::binding::refuse;
use crate::server::env::{EnvError, EnvValues};
use crate::server::error::ToolError;
use crate::server::secret;
use crate::server::telemetry::operation::Operation;
use crate::server::telemetry::upstream::{Upstream, UpstreamRecord};

const LEADING_DASH: &str = "must not start with \"-\", or the program would take it for an option";
const NUL: &str = "must not have a NUL character, which a program cannot be given";
/// The W3C headers of a trace, in their order, as OpenTelemetry has a program read them.
const TRACE_VARIABLES: [&str; 2] = ["TRACEPARENT", "TRACESTATE"];

/// A program, and all that it is given.
pub struct CommandLine<'a> {
    pub(super) program: Cow<'a, str>,
    pub(super) arguments: Vec<String>,
    pub(super) env: Vec<(&'a str, Cow<'a, str>)>,
    /// Empty for the current folder.
    pub(super) dir: PathBuf,
    pub(super) stdin: Option<Cow<'a, str>>,
    pub(super) success: &'a [i32],
}

impl<'a> CommandLine<'a> {
    /// The command's own `dir` starts from `dir`.
    pub fn new(command: &'a Command, scope: &Scope<'a>, dir: &Path) -> Result<Self, ToolError> {
        let text = |template: &'a Template| template.text(scope).map_err(refuse::refused);
        let optional = |template: &'a Option<Template>| template.as_ref().map_or(Ok(None), text);
        let unset = || EnvError("the variable that names the program has no value".into());
        let mut line = Self {
            program: text(&command.program)?.ok_or_else(|| refuse::misconfigured(unset()))?,
            arguments: Vec::new(),
            env: Vec::new(),
            dir: optional(&command.dir)?.map_or_else(|| dir.to_owned(), |own| dir.join(&*own)),
            stdin: optional(&command.stdin)?,
            success: &command.success,
        };
        for group in &command.groups {
            line.add(group, scope)?;
        }
        for (name, template) in &command.env {
            if let Some(value) = text(template)? {
                refuse_nul(&value, template, scope)?;
                line.env.push((name, value));
            }
        }
        Ok(line)
    }

    /// Begins its record, and adds the variables of the trace unless the spec writes its own.
    pub fn record(&mut self, call: &Arc<Operation>) -> UpstreamRecord {
        let program = secret::mask(&self.program);
        let name = Path::new(&*program).file_name().and_then(|it| it.to_str());
        let name = name.unwrap_or_default();
        let record = UpstreamRecord::start(call, Upstream::Program { name });
        if !self.env.iter().any(|(name, _)| *name == TRACE_VARIABLES[0]) {
            let values = record.trace_headers().into_iter().map(|it| it.1.into());
            self.env
                .splice(..0, TRACE_VARIABLES.into_iter().zip(values));
        }
        record
    }

    fn add(&mut self, group: &Group, scope: &Scope<'_>) -> Result<(), ToolError> {
        if !group.conditions.iter().all(|field| scope.holds(field)) {
            return Ok(());
        }
        let values = (group.arguments.iter()).map(|argument| argument.value.value(scope));
        let values: Result<Option<Vec<_>>, _> = values.collect();
        let Some(values) = values.map_err(refuse::refused)? else {
            return Ok(());
        };
        let list = values.iter().find_map(|value| value.as_array());
        for index in 0..list.map_or(1, Vec::len) {
            let texts = values.iter().map(|value| match &**value {
                Value::Array(items) => Some((as_text(items.get(index)?)?, Some(index))),
                other => Some((as_text(other)?, None)),
            });
            let texts: Option<Vec<_>> = texts.collect();
            for (argument, (text, index)) in group.arguments.iter().zip(texts.unwrap_or_default()) {
                refuse_nul(&text, &argument.value, scope)?;
                refuse_dash(&text, argument, index, scope)?;
                self.arguments.push(text.into_owned());
            }
        }
        Ok(())
    }

    /// As a shell would take it, with standard input below. Quoting could split a secret, so those
    /// of `env` are masked first.
    pub fn describe(&self, env: &EnvValues) -> String {
        let quoted = |word: &str| {
            let word = secret::without_any(env.secrets(), word);
            shlex::try_quote(&word).map_or_else(|_| word.clone(), Cow::into_owned)
        };
        let mut words = Vec::new();
        if !matches!(self.dir.to_str(), Some("" | ".")) {
            words.push(format!("cd {} &&", quoted(&self.dir.to_string_lossy())));
        }
        words.extend((self.env.iter()).map(|(name, value)| format!("{name}={}", quoted(value))));
        words.push(quoted(&self.program));
        words.extend(self.arguments.iter().map(|argument| quoted(argument)));
        format!(
            "{}\n\n{}",
            words.join(" "),
            self.stdin.as_deref().unwrap_or_default()
        )
    }
}

fn refuse_nul(text: &str, template: &Template, scope: &Scope<'_>) -> Result<(), ToolError> {
    match text.contains('\0') {
        true => refuse::bad_text(template, scope, |text| text.contains('\0'), NUL),
        false => Ok(()),
    }
}

/// `index` is that of the list's item that `text` is.
fn refuse_dash(
    text: &str,
    argument: &Argument,
    index: Option<usize>,
    scope: &Scope<'_>,
) -> Result<(), ToolError> {
    if argument.dash || !text.starts_with('-') {
        return Ok(());
    }
    let mut leaders = Vec::new();
    add_leaders(&argument.value, scope, &mut leaders);
    match (leaders.into_iter()).rfind(|it| !matches!(it, Placeholder::Env(_))) {
        Some(leader) => Err(refuse::value(
            leader,
            index.map(Step::Index).as_slice(),
            LEADING_DASH,
        )),
        None => Ok(()),
    }
}

/// Adds the placeholders that decide the first character of `template`: the one that gives it, and
/// any that are empty before it. Says whether `template` has a first character.
fn add_leaders<'t>(
    template: &'t Template,
    scope: &Scope<'_>,
    leaders: &mut Vec<&'t Placeholder>,
) -> bool {
    let value = |template: &Template| template.value(scope).ok().flatten().map(Cow::into_owned);
    let is_present = |template: &&Template| {
        value(template).is_some_and(|it| items(&it).iter().any(|it| !it.is_null()))
    };
    match template {
        Template::Value(placeholder) => leaders.push(placeholder),
        Template::Text(pieces) => {
            return pieces.iter().any(|piece| {
                leaders.extend(piece.placeholder());
                piece.text(scope).is_some_and(|text| !text.is_empty())
            });
        }
        Template::If { then, .. } => return add_leaders(then, scope, leaders),
        Template::Join { separator, parts } => {
            let mut present = parts.iter().filter(is_present);
            return present.any(|part| add_leaders(part, scope, leaders) || !separator.is_empty());
        }
        // Any of its items may be the one in question.
        Template::List(items) => {
            for item in items {
                add_leaders(item, scope, leaders);
            }
        }
        Template::Literal(_) | Template::Object(_) => {}
    }
    value(template).is_some_and(|it| {
        items(&it)
            .iter()
            .filter_map(as_text)
            .any(|it| !it.is_empty())
    })
}
