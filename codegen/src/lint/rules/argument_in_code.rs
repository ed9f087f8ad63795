use toolspec_core::binding::Upstream;
use toolspec_core::table::{Kind, View};
use toolspec_core::template::{Key, Piece, Placeholder, Template};

use crate::lint::{Check, Finding, Lint, Subject};
use crate::model::{Model, Tool};
use crate::wording::quoted;

pub const LINT: Lint = Lint {
    code: "argument-in-code",
    summary: "A caller's free text becomes part of an `awk`, `sed`, `jq` or SQL program, or of a command for `ssh`.",
    reason: "\
The text can close the quotes around it and go on as code. `awk` and `sed` can run programs, and
`ssh` and `watch` join all their arguments into a script for a shell. In the script of a shell or
of a general language this is the error `placeholder-in-script`.

A number, a boolean, an `enum` and a string with a `pattern` are left alone.",
    bad: "\
tools:
  find_user:
    description: Find a user.
    input:
      name: { type: string, description: The user's name. }
    command: [jq, '.[] | select(.name == \"{name}\")', users.json]
",
    good: "\
tools:
  find_user:
    description: Find a user.
    input:
      name: { type: string, description: The user's name. }
    command: [jq, --arg, name, \"{name}\", '.[] | select(.name == $name)', users.json]
",
    check: Check::Project(|&Subject { model, .. }: &Subject| {
        model
            .callables()
            .filter_map(|it| check(model, it))
            .collect()
    }),
};

fn check(model: &Model, tool: &Tool) -> Option<Finding> {
    let binding = tool.binding.as_ref()?;
    let Upstream::Command(command) = &binding.value.upstream else {
        return None;
    };
    let Template::Literal(program) = &command.program else {
        return None;
    };
    let program = program.as_str()?.rsplit('/').next()?;
    let help = match program {
        "awk" | "gawk" | "mawk" => "pass it in a variable: `-v, \"name={name}\"`",
        "jq" | "gojq" => "pass it in a variable: `--arg, name, \"{name}\"`",
        "psql" => "pass it with `-v, \"name={name}\"`, and use `:'name'` in SQL given on `stdin`",
        "ssh" | "watch" => {
            "give it a `pattern` that allows nothing that a shell acts on, or pass it on `stdin`"
        }
        "sed" | "mysql" | "mariadb" | "sqlite3" | "duckdb" => {
            "give it a `pattern` that allows no quotes or other syntax, or use a script"
        }
        _ => return None,
    };
    let values = command
        .groups
        .iter()
        .flat_map(|it| &it.arguments)
        .map(|it| &it.value);
    let is_joined = ["ssh", "watch"].contains(&program);
    let code = values.filter(|it| is_joined || is_program_text(it));
    let mut placeholders = code.flat_map(Template::placeholders);
    let free = placeholders.find(|it| is_free_text(model, tool, it))?;
    let message = format!(
        "{} would run {} as code",
        quoted(program),
        quoted(&free.to_string())
    );
    Some(Finding::new(binding.span, message, help))
}

/// Whether a value stands among syntax, and not in a file's path, an option or `name={name}`.
fn is_program_text(template: &Template) -> bool {
    let Template::Text(pieces) = template else {
        return false;
    };
    let texts = pieces.iter().filter_map(|it| match it {
        Piece::Text(text) => Some(text.as_str()),
        Piece::Value(_) => None,
    });
    let texts: Vec<_> = texts.collect();
    let is_address = texts.first().is_some_and(|it| ["/", "s/"].contains(it)) && texts.len() > 1;
    is_address
        || texts
            .concat()
            .contains([' ', '"', '\'', '(', '[', '|', ';', '$', '^'])
}

fn is_free_text(model: &Model, tool: &Tool, placeholder: &Placeholder) -> bool {
    let Placeholder::Argument(path) = placeholder else {
        return false;
    };
    let view = |shape| View::new(&model.shapes, shape);
    let step = |parent: View, key: &Key| match key {
        Key::Name(name) => Some(view(parent.field(name)?.shape)),
        Key::Index(_) => None,
    };
    let found = path
        .iter()
        .try_fold(view(tool.input.definition.shape()), step);
    let value = found.map(|it| match it.kind {
        Kind::Array(items) => view(*items),
        _ => it,
    });
    value.is_some_and(|it| {
        let is_limited = it.listed().is_some() || !it.limits.patterns.is_empty();
        matches!(it.kind, Kind::String | Kind::Enum(_) | Kind::Any) && !is_limited
    })
}
