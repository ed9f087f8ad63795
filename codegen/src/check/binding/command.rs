//! Checks a command line, and decides where a caller's value may start with `-`.

use toolspec_core::binding::{Argument, Command, Group};
use toolspec_core::template::{Piece, Placeholder, Template};

use super::script;
use super::unbound::Leftover;
use crate::check::template::{Templates, invalid, label};
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::json::JsonTypes;
use crate::spec::{ArgumentSpec, BindingSpec, CommandSpec, GroupSpec, TemplateSpec, Use};
use crate::wording::quoted;

pub(super) fn lower(
    templates: &mut Templates,
    spec: &CommandSpec,
    binding: &BindingSpec,
) -> Command {
    let program = templates.check_fixed(&spec.program, "as the program", script::PROGRAM_HELP);
    let mut options_ended = false;
    let groups = (spec.groups.iter()).map(|it| group(templates, it, &mut options_ended));
    let groups = groups.collect();
    let stdin = spec.stdin.as_ref().map(|it| templates.check(it));
    let variable = |(name, value): &(String, TemplateSpec)| {
        let value = match script::chooses_code(name) {
            true => {
                templates.check_fixed(value, &format!("in {}", quoted(name)), script::LOADER_HELP)
            }
            false => templates.check(value),
        };
        (name.clone(), value)
    };
    let env = spec.env.iter().map(variable).collect();
    let dir = spec.dir.as_ref().map(|dir| {
        let help = "use a fixed folder or a variable, and give the argument to the program";
        templates.check_fixed(dir, "in `dir`", help)
    });
    report_shifts(templates, &spec.groups);
    script::check(templates, spec);
    Leftover::find(templates, binding).report(templates, binding, |placeholder| {
        format!("put {placeholder} in `run`, pass all with `stdin: \"{{$}}\"`, or remove it")
    });
    Command {
        program,
        groups,
        stdin,
        env,
        dir,
        success: spec.success.clone(),
    }
}

/// `options_ended` says whether `--` is sure to have come, and is kept up to date.
fn group(templates: &mut Templates, spec: &GroupSpec, options_ended: &mut bool) -> Group {
    templates.check_uses(&spec.conditions);
    let mut has_ended = *options_ended;
    let argument = |argument: &ArgumentSpec| {
        let value = templates.check(&argument.value);
        let has_arguments = argument.value.uses.iter().any(Use::is_argument);
        let is_safe = has_ended || lead(templates, &value) != Lead::Caller;
        has_ended |= ends_options(argument);
        let dash = argument.dash || (has_arguments && is_safe);
        Argument { value, dash }
    };
    let arguments: Vec<_> = spec.arguments.iter().map(argument).collect();

    let is_list =
        |it: &&ArgumentSpec| (templates.json_types_of(&it.value.value)).overlaps(JsonTypes::ARRAY);
    let lists: Vec<_> = spec.arguments.iter().filter(is_list).collect();
    let is_certain = spec.conditions.is_empty()
        && lists.is_empty()
        && spec
            .arguments
            .iter()
            .all(|it| is_always_present(templates, &it.value));
    *options_ended |= has_ended && is_certain;
    if let [first, second, ..] = lists[..] {
        let message = "a group repeats for the items of one list, and this is a second";
        let error = Diagnostic::error(codes::INVALID_PLACEHOLDER, second.value.span, message);
        let error = error.related(first.value.span, "the first list");
        templates.report(error.help("give each list a group of its own"));
    }
    let conditions = spec.conditions.iter().filter_map(Use::path);
    Group {
        conditions: conditions.map(<[_]>::to_vec).collect(),
        arguments,
    }
}

fn ends_options(argument: &ArgumentSpec) -> bool {
    matches!(&argument.value.value, Template::Literal(it) if it == "--" || it == "--end-of-options")
}

fn is_always_present(templates: &Templates, template: &TemplateSpec) -> bool {
    let is_plain = matches!(
        template.value,
        Template::Literal(_) | Template::Value(_) | Template::Text(_)
    );
    is_plain && !template.uses.iter().any(|it| templates.is_optional(it))
}

/// Who can give a text its first character.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lead {
    /// The spec, by its own text or a value of an `enum`.
    Spec,
    /// The spec, or else the text is empty and what follows it leads.
    SpecOrNobody,
    Caller,
}

fn lead(templates: &Templates, template: &Template) -> Lead {
    let of_value = |placeholder: &Placeholder| {
        let Placeholder::Argument(path) = placeholder else {
            return Lead::SpecOrNobody;
        };
        match templates.argument(path).and_then(|it| it.types.listed()) {
            Some(values) if values.iter().any(|it| *it == "") => Lead::SpecOrNobody,
            Some(_) => Lead::Spec,
            None => Lead::Caller,
        }
    };
    let first = |leads: &mut dyn Iterator<Item = Lead>| {
        let mut decided = leads.filter(|it| *it != Lead::SpecOrNobody);
        decided.next().unwrap_or(Lead::SpecOrNobody)
    };
    // A part that may be absent leaves the lead to the next.
    let of_part = |part: &Template| match (part, lead(templates, part)) {
        (Template::Literal(_), lead) | (_, lead @ Lead::Caller) => lead,
        _ => Lead::SpecOrNobody,
    };
    match template {
        Template::Literal(value) if value.as_str().is_some_and(|it| !it.is_empty()) => Lead::Spec,
        Template::Literal(_) | Template::Object(_) => Lead::SpecOrNobody,
        Template::Value(placeholder) => of_value(placeholder),
        Template::Text(pieces) => first(&mut pieces.iter().map(|piece| match piece {
            Piece::Text(_) => Lead::Spec,
            Piece::Value(placeholder) => of_value(placeholder),
        })),
        Template::If { then, .. } => lead(templates, then),
        Template::Join { parts, .. } => first(&mut parts.iter().map(of_part)),
        // Each item is an argument of its own.
        Template::List(items) if items.iter().any(|it| lead(templates, it) == Lead::Caller) => {
            Lead::Caller
        }
        Template::List(_) => Lead::SpecOrNobody,
    }
}

/// Reports each optional bare placeholder that has another after it, with no `--` between them.
fn report_shifts(templates: &mut Templates, groups: &[GroupSpec]) {
    let mut optional: Option<&Use> = None;
    for group in groups
        .iter()
        .filter(|it| !it.is_list && it.conditions.is_empty())
    {
        let [argument] = &group.arguments[..] else {
            continue;
        };
        if ends_options(argument) {
            optional = None;
        }
        let (Template::Value(_), [bare]) = (&argument.value.value, &argument.value.uses[..]) else {
            continue;
        };
        if let Some(earlier) = optional {
            let message = format!(
                "{} may be absent, and {} would then take its place",
                label(&earlier.placeholder),
                label(&bare.placeholder),
            );
            templates.report(invalid(earlier, message).help(
                "give it a `default`, move it to the end, \
                 or group each with its option, as in `[--author, \"{author}\"]`",
            ));
        }
        optional = templates.is_optional(bare).then_some(bare);
    }
}
