//! Checks that each name in a `renamedFrom` can mean only one thing.

use std::collections::{HashMap, HashSet};

use super::Draft;
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::model::{Kind, Primitive, Side, Type};
use crate::outdated;
use crate::source::{Span, Spanned};
use crate::wording::quoted;

pub(super) fn check(draft: &mut Draft) {
    let model = &draft.model;
    let tools = model
        .tools
        .iter()
        .filter(|it| it.primitive == Primitive::Tool);
    let mut mistakes = repeats("tool", tools.map(|it| (&*it.name, it.span, &*it.old_names)));
    let inputs = model
        .definitions
        .iter()
        .filter(|it| it.side() == Side::Input);
    let in_inputs = inputs
        .flat_map(|it| it.ty.fields())
        .flat_map(|it| &it.old_names);
    let in_inputs: HashSet<Span> = in_inputs.map(|it| it.span).collect();
    for definition in &model.definitions {
        let fields = definition.ty.fields().iter();
        mistakes.extend(repeats(
            "field",
            fields
                .clone()
                .map(|it| (&*it.name, it.ty.span, &*it.old_names)),
        ));
        if definition.side() == Side::Output {
            // A field that is inherited, or shared by a YAML alias, may serve an input too.
            let spans = fields.filter_map(|it| Some(it.old_names.first()?.span));
            mistakes.extend(spans.filter(|it| !in_inputs.contains(it)).map(in_output));
        }
    }
    let mut unions = Unions {
        draft,
        leads: outdated::leading_to(model, |it| !it.old_names.is_empty()),
        seen: HashSet::new(),
    };
    for definition in &model.definitions {
        mistakes.extend(unions.check(&definition.ty));
    }
    draft.diagnostics.append(&mut mistakes);
}

/// The old names that are also a current name, or another old one, among these tools or fields.
fn repeats<'a>(
    what: &str,
    named: impl Iterator<Item = (&'a str, Span, &'a [Spanned<String>])> + Clone,
) -> Vec<Diagnostic> {
    let mut old_names = named.clone().flat_map(|it| it.2).peekable();
    if old_names.peek().is_none() {
        return Vec::new();
    }
    let current: HashMap<&str, Span> = named.map(|(name, span, _)| (name, span)).collect();
    let mut old = HashMap::new();
    let mistake = |name: &'a Spanned<String>| {
        let (problem, other) = match current.get(&*name.value) {
            Some(&span) => (format!("is the current name of a {what}"), span),
            None => (
                "is given twice".to_owned(),
                old.insert(&name.value, name.span)?,
            ),
        };
        let error = duplicate(name, &problem).related(other, "the other is here");
        Some(error.help("a name can mean only one thing, so remove it from `renamedFrom`"))
    };
    old_names.filter_map(mistake).collect()
}

fn duplicate(old: &Spanned<String>, problem: &str) -> Diagnostic {
    let message = format!("the old name {} {problem}", quoted(&old.value));
    Diagnostic::error(codes::DUPLICATE_DEFINITION, old.span, message)
}

fn in_output(span: Span) -> Diagnostic {
    let message = "`renamedFrom` is for the fields of an input, and this one is only sent back";
    Diagnostic::error(codes::MISPLACED_KEY, span, message).help(
        "keep the old field beside the new one, marked `deprecated`, until no client reads it",
    )
}

/// Old names are replaced before a union with no tag has chosen its member. So one member's old
/// name must not be a key that another member takes at the same place.
struct Unions<'d> {
    draft: &'d Draft,
    /// For each shape, whether it leads to an old name.
    leads: Vec<bool>,
    /// The pairs of shapes that have been compared.
    seen: HashSet<[usize; 2]>,
}

impl<'d> Unions<'d> {
    fn check(&mut self, ty: &'d Type) -> Vec<Diagnostic> {
        let members = match &ty.kind {
            Kind::Union(union) if union.tag.is_none() && !self.draft.is_broken(ty) => {
                &union.members
            }
            _ => return Vec::new(),
        };
        let with_old_names = members.iter().filter(|it| self.leads[it.ty.shape.0]);
        let pairs = with_old_names.flat_map(|own| members.iter().map(|other| [&own.ty, &other.ty]));
        let (mut pending, mut mistakes): (Vec<_>, _) = (pairs.collect(), Vec::new());
        let model = &self.draft.model;
        while let Some(pair) = pending.pop() {
            let [own, other] = pair.map(|it| model.resolve(it));
            if own.shape != other.shape
                && self.leads[own.shape.0]
                && !self.draft.is_broken(other)
                && self.seen.insert([own.shape.0, other.shape.0])
            {
                mistakes.extend(clashes(own, other));
                pending.extend(same_places(own, other));
            }
        }
        mistakes
    }
}

/// The old names of `own`'s fields that `other` takes as something else.
fn clashes<'t>(own: &'t Type, other: &'t Type) -> impl Iterator<Item = Diagnostic> {
    let old_names =
        (own.fields().iter()).flat_map(|it| it.old_names.iter().map(move |old| (it, old)));
    old_names.filter_map(|(field, old)| {
        let mut fields = other.fields().iter();
        let taker = match fields.find(|it| it.old_names.iter().any(|it| it.value == old.value)) {
            Some(same) if same.name == field.name => return None,
            Some(different) => &different.ty,
            None => other.value_under(&old.value)?,
        };
        let error = duplicate(old, "is a key that another member of a union takes");
        let help = "give the members a `discriminator`, or remove the name from `renamedFrom`";
        Some(
            error
                .related(taker.span, "the other member takes it here")
                .help(help),
        )
    })
}

/// Each type inside `own`, with one that `other` has for the same part of a value.
fn same_places<'t>(own: &'t Type, other: &'t Type) -> Vec<[&'t Type; 2]> {
    let under = |key: &str| Some([own.value_under(key)?, other.value_under(key)?]);
    let at = |index| Some([own.item(index)?, other.item(index)?]);
    match (&own.kind, &other.kind) {
        (Kind::Union(union), _) => union.members.iter().map(|it| [&it.ty, other]).collect(),
        (_, Kind::Union(union)) => union.members.iter().map(|it| [own, &it.ty]).collect(),
        (Kind::Array(_) | Kind::Tuple(_), _) => {
            let longest = own.children().len().max(other.children().len());
            (0..longest).filter_map(at).collect()
        }
        _ => {
            let fields = own.fields().iter().chain(other.fields());
            let rest = own.other_values().zip(other.other_values()).map(Into::into);
            fields
                .filter_map(|it| under(&it.name))
                .chain(rest)
                .collect()
        }
    }
}
