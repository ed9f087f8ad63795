//! The figures that an import prints at its end.

use std::fmt;

use super::primitives::Primitives;
use super::spec::{Extra, Kind, Spec, Tool, Type};
use super::warnings::place;
use crate::report::counted;

/// How an import went.
#[derive(Debug)]
#[non_exhaustive]
pub struct Summary {
    /// How many tools there are.
    pub tools: usize,
    /// How many need no `schema:`, in their input or their output.
    pub typed_tools: usize,
    /// How many need none in their input.
    pub typed_inputs: usize,
    /// How many accept unknown arguments only because their schemas did not say otherwise.
    pub open_inputs: usize,
    /// Each place in the specs that has a `schema:`.
    pub rules: Vec<String>,
    /// How many prompts there are.
    pub prompts: usize,
    /// How many resources and resource templates there are.
    pub resources: usize,
}

impl Summary {
    pub(super) fn of(spec: &mut Spec, primitives: &Primitives) -> Self {
        let is_typed = |ty: &Type| spec.reach([ty]).iter().all(|it| it.rule.is_none());
        let is_open = |ty: &Type| match &ty.name().map_or(ty, |it| &spec.types[it]).kind {
            Kind::Object(object) => matches!(object.extra, Extra::Open) && spec.stays_open(object),
            _ => false,
        };
        let count =
            |test: &dyn Fn(&Tool) -> bool| spec.tools.values().filter(|it| test(it)).count();
        let mut summary = Self {
            tools: spec.tools.len(),
            typed_tools: count(&|tool| tool.sides().all(|(_, ty)| is_typed(ty))),
            typed_inputs: count(&|tool| is_typed(&tool.input)),
            open_inputs: count(&|tool| is_open(&tool.input)),
            rules: Vec::new(),
            prompts: primitives.prompts.len(),
            resources: primitives.resources.len(),
        };
        for name in spec.used_types() {
            summary.find_rules(&mut spec.types[&name], &["types".to_owned(), name]);
        }
        for (name, tool) in &mut spec.tools {
            for (side, ty) in tool.sides_mut() {
                summary.find_rules(ty, &["tools", name, side].map(str::to_owned));
            }
        }
        summary
    }

    fn find_rules(&mut self, ty: &mut Type, path: &[String]) {
        self.rules.extend(ty.rule.is_some().then(|| place(path)));
        for (keys, child) in ty.children_mut() {
            self.find_rules(child, &[path, &keys].concat());
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Imported {}, {} fully typed.",
            counted(self.tools, "tool"),
            self.typed_tools
        )?;
        if self.open_inputs > 0 {
            write!(
                f,
                "\nUnknown arguments are still accepted by {} of them; `--close` refuses those.",
                self.open_inputs
            )?;
        }
        let others = [(self.prompts, "prompt"), (self.resources, "resource")];
        let others = others.into_iter().filter(|(count, _)| *count > 0);
        let others = Vec::from_iter(others.map(|(count, noun)| counted(count, noun)));
        if !others.is_empty() {
            write!(
                f,
                "\nImported {}. A listing has no content, so each needs that or a handler.",
                others.join(" and ")
            )?;
        }
        if !self.rules.is_empty() {
            write!(
                f,
                "\nWorth a look, since part of the meaning is kept under `schema:`:"
            )?;
        }
        self.rules
            .iter()
            .try_for_each(|place| write!(f, "\n  {}", place.escape_debug()))
    }
}
