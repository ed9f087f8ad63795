//! Finds the arguments that no template names.

use indexmap::IndexMap;
use toolspec_core::template::{Key, Placeholder};

use crate::check::template::{Templates, path_text};
use crate::check::type_set::TypeSet;
use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::json::JsonTypes;
use crate::model::Field;
use crate::spec::{BindingSpec, Role, Use};
use crate::wording::quoted;

/// What is left of an input once a binding's templates have taken what they name.
#[derive(Default)]
pub(super) struct Leftover<'a> {
    pub fields: Vec<&'a Field>,
    /// Whether the input has keys that are not fields.
    pub is_open: bool,
}

impl<'a> Leftover<'a> {
    /// Also reports the fields that are lost from an argument of which only some are named.
    pub fn find(templates: &mut Templates<'a>, binding: &BindingSpec) -> Self {
        let Some(input) = templates.input().filter(|it| !it.is_broken).cloned() else {
            return Self::default();
        };
        if binding.incomplete || templates.has_unknown_names {
            return Self::default();
        }
        let uses: Vec<&Use> = templates.uses.iter().collect();
        let mut mistakes = Vec::new();
        let fields = unnamed(&input, &uses, &mut Vec::new(), &mut |path, field| {
            let fix = quoted(&format!("{{{}}}", path_text(path)));
            let help = format!("use {fix}, or the whole object, or remove the field");
            mistakes.push(goes_nowhere(path, field, binding).help(help));
        });
        let takes_rest = uses.iter().any(|it| it.placeholder == Placeholder::Rest);
        templates.diagnostics.extend(mistakes);
        match takes_rest {
            true => Self::default(),
            false => Self {
                fields,
                is_open: input.other_values().is_some(),
            },
        }
    }

    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && !self.is_open
    }

    /// Reports all of it. `help` has the fix for an argument, given its placeholder.
    pub fn report(
        &self,
        templates: &mut Templates,
        binding: &BindingSpec,
        help: impl Fn(&str) -> String,
    ) {
        for field in &self.fields {
            let path = [Key::Name(field.name.clone())];
            if !templates
                .argument(&path)
                .is_none_or(|it| is_constant(&it.types))
            {
                let placeholder = quoted(&format!("\"{{{}}}\"", path_text(&path)));
                templates.report(goes_nowhere(&path, field, binding).help(help(&placeholder)));
            }
        }
        if self.is_open {
            let message = "the input is open, and its other keys would go nowhere";
            let error = Diagnostic::error(codes::UNBOUND_FIELD, binding.span, message);
            templates.report(error.help("pass them on with `\"{$}\"`, or close the input"));
        }
    }
}

/// An `unbound-field` at a field.
pub(super) fn goes_nowhere(path: &[Key], field: &Field, binding: &BindingSpec) -> Diagnostic {
    let message = format!("the argument {} would go nowhere", quoted(&path_text(path)));
    Diagnostic::error(codes::UNBOUND_FIELD, field.ty.span, message)
        .related(binding.span, "this binding does not use it")
}

/// The fields of `object`, which is at `path`, that none of `uses` names. Those that are unnamed
/// deeper down are given to `lost`.
fn unnamed<'a>(
    object: &TypeSet<'a>,
    uses: &[&Use],
    path: &mut Vec<Key>,
    lost: &mut impl FnMut(&[Key], &Field),
) -> Vec<&'a Field> {
    let depth = path.len();
    let mut by_field: IndexMap<&str, Vec<&Use>> = IndexMap::new();
    for used in uses {
        if let Some(Key::Name(name)) = steps(used).get(depth) {
            by_field.entry(name).or_default().push(used);
        }
    }
    for (name, uses) in &by_field {
        let ends_here = |it: &&Use| steps(it).len() == depth + 1;
        let is_taken_whole = uses.iter().all(ends_here)
            || uses
                .iter()
                .any(|it| ends_here(it) && it.role != Role::Condition);
        let key = Key::Name((*name).to_owned());
        let inner = object
            .step(&key)
            .filter(|it| !is_taken_whole && !it.0.is_broken);
        // A recursive type lets a path be as long as its text.
        let Some((inner, _)) = inner.filter(|_| depth < toolspec_core::MAX_DEPTH) else {
            continue;
        };
        path.push(key);
        for field in unnamed(&inner, uses, path, lost) {
            let key = Key::Name(field.name.clone());
            if !inner.step(&key).is_some_and(|it| is_constant(&it.0)) {
                lost(&[&path[..], &[key]].concat(), field);
            }
        }
        path.pop();
    }
    let mut fields = object.fields();
    fields.retain(|it| !by_field.contains_key(it.name.as_str()));
    fields
}

fn steps(used: &Use) -> &[Key] {
    used.path().unwrap_or_default()
}

/// Whether a field has one value, as `confirm: { const: true }` has, so that it says nothing more.
fn is_constant(field: &TypeSet) -> bool {
    !field.json_types().overlaps(JsonTypes::ARRAY) && field.listed().is_some_and(|it| it.len() == 1)
}
