//! The calls that are sent to a tool, each with the spec's verdict.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;
use toolspec_codegen::model::sample::{Effort, Sampler};
use toolspec_codegen::model::{Model, Side, Tool};
use toolspec_core::table::{SharedShape, View};
use toolspec_core::{Issue, Verdict, check, verdict};

/// The largest integer that a JavaScript server tells from its neighbours.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// One call.
#[derive(Clone)]
pub struct Probe {
    pub arguments: Value,
    /// Why the spec refuses it, which is empty for a valid call.
    pub issues: Vec<Issue>,
}

/// Makes the calls of one tool.
pub struct Probes<'a> {
    tool: &'a Tool,
    input: SharedShape,
    sampler: Sampler<'a>,
    /// The valid call that each boundary call varies.
    simplest: Value,
}

impl<'a> Probes<'a> {
    pub fn new(model: &'a Model, tool: &'a Tool, effort: Effort) -> Self {
        // A sampler skips a type that many tools before have used, but a server may check each use apart.
        let sampler = Sampler::new(&model.shapes, effort);
        let input = model.shape(&tool.input);
        let simplest = sampler.simplest(&View::new(&model.shapes, input.id()));
        Self {
            tool,
            input,
            sampler,
            simplest: simplest.unwrap_or_default(),
        }
    }

    /// The examples, `others` and the boundary calls, the smallest first.
    pub fn all(&self, others: impl Iterator<Item = Value>) -> Vec<Probe> {
        let examples = self.tool.examples.iter().map(|it| it.input.clone());
        let mut calls = self
            .sampler
            .edge_values(self.input.id(), examples.chain(others));
        let varied = calls.iter().filter_map(|(call, _)| self.with_example(call));
        let varied = Vec::from_iter(varied.map(|it| (it.clone(), it.to_string())));
        calls.extend(varied);
        calls.sort_by_key(|(_, json)| json.len());
        let mut seen = HashSet::new();
        let distinct = calls
            .into_iter()
            .filter_map(|(call, json)| seen.insert(json).then_some(call));
        let probes = distinct.filter_map(|it| self.probe(it));
        let is_fair = |it: &Probe| !has_unsafe_integer(&it.arguments, it.issues.is_empty());
        probes.filter(is_fair).collect()
    }

    /// The call with its verdict, unless a server that keeps the spec may give it either one.
    pub fn probe(&self, arguments: Value) -> Option<Probe> {
        let json = arguments.is_object().then(|| arguments.to_string())?;
        let issues =
            self.input
                .with(|shape| match verdict(shape, json.as_bytes(), Side::Input) {
                    Verdict::Accepted => Some(Vec::new()),
                    Verdict::Excepted => None,
                    Verdict::Refused => Some(
                        check(shape, json.as_bytes(), Side::Input)
                            .err()?
                            .issues()
                            .to_vec(),
                    ),
                })?;
        Some(Probe { arguments, issues })
    }

    /// The calls that lack one key of this one, at any depth, and that the spec judges alike.
    pub fn smaller(&self, probe: &Probe) -> impl Iterator<Item = Probe> {
        let mut keys = Vec::new();
        collect_keys(&probe.arguments, "", &mut keys);
        let without = keys.into_iter().filter_map(|(pointer, key)| {
            let mut arguments = probe.arguments.clone();
            let object = arguments.pointer_mut(&pointer)?.as_object_mut()?;
            object.shift_remove(key);
            self.probe(arguments)
        });
        without.filter(|it| it.issues == probe.issues)
    }

    /// The keys in which a call is unlike the simplest one.
    pub fn varied_keys(&self, arguments: &Value) -> BTreeSet<String> {
        let objects = [arguments, &self.simplest].map(Value::as_object);
        let keys = objects.into_iter().flatten().flat_map(|it| it.keys());
        let varied = keys.filter(|key| arguments.get(key) != self.simplest.get(key));
        varied.cloned().collect()
    }

    /// The call with the first example's values in the required fields that it does not vary. A made-up
    /// id or path is seldom found, and that failure would hide whether the rest was checked.
    fn with_example(&self, call: &Value) -> Option<Value> {
        let mut call = call.as_object()?.clone();
        for (key, value) in self.tool.examples.first()?.input.as_object()? {
            if let Some(own) = call
                .get_mut(key)
                .filter(|it| Some(&**it) == self.simplest.get(key))
            {
                own.clone_from(value);
            }
        }
        Some(call.into())
    }
}

/// Each key in `value`, with the JSON Pointer of its object.
fn collect_keys<'v>(value: &'v Value, pointer: &str, keys: &mut Vec<(String, &'v str)>) {
    for (key, inner) in value.as_object().into_iter().flatten() {
        keys.push((pointer.to_owned(), key));
        let token = key.replace('~', "~0").replace('/', "~1");
        collect_keys(inner, &format!("{pointer}/{token}"), keys);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        collect_keys(item, &format!("{pointer}/{index}"), keys);
    }
}

/// Whether a JavaScript server may fairly refuse a valid value for an integer in it, or round one of
/// an invalid value into range.
fn has_unsafe_integer(value: &Value, is_valid: bool) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|it| has_unsafe_integer(it, is_valid)),
        Value::Object(entries) => entries.values().any(|it| has_unsafe_integer(it, is_valid)),
        Value::Number(number) if is_valid => {
            number.as_f64().map(f64::abs) > Some(MAX_SAFE_INTEGER as f64)
        }
        Value::Number(number) => number.as_i128().is_some_and(|it| it as f64 as i128 != it),
        _ => false,
    }
}
