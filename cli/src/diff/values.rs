//! Compares two inputs by the values that they accept, in both directions, for `verify`.

use indexmap::IndexMap;
use serde_json::Value;
use toolspec_codegen::model::{Model, Side};

use super::change::{Change, Code};
use super::graph::Graph;
use super::pair::Pair;
use super::reading::Reading;
use super::unchanged::Unchanged;
use super::version::Version;
use super::walk::Walk;
use super::witness;

/// One way in which the second input is unlike the first.
pub struct Difference {
    /// A JSONPath, as in a [`Change`].
    pub path: String,
    /// How it went from the first to the second.
    pub message: String,
    pub effect: Effect,
}

pub enum Effect {
    /// The second refuses what the first accepts, such as this value.
    Refuses(Option<Value>),
    /// The second accepts what the first refuses, such as this value.
    Accepts(Option<Value>),
    /// They may accept the same values.
    Undecided,
    /// The second lacks a default of the first, or has another.
    Default,
}

/// The differences between the inputs of each model's first tool.
pub fn differences(models: [&Model; 2]) -> Vec<Difference> {
    let unchanged = Unchanged::new(models);
    let versions = [true, false].map(|is_old| Version::new(&unchanged, is_old));
    let ends = [0, 1].map(|at| versions[at].end(models[at].tools[0].input.definition.shape()));
    let roots =
        [[0, 1], [1, 0]].map(|[sent, read]| Pair::new(&ends[sent], &ends[read], Side::Input));
    let (mut graph, mut walk, mut budget) = (Graph::default(), Walk::default(), witness::BUDGET);
    // A difference that both directions find is kept once, with the better evidence.
    let mut effects: IndexMap<(String, String), Effect> = IndexMap::new();
    for root in &roots {
        let mismatches = walk.notes(root.clone(), |pair| graph.explain(pair));
        for (index, found) in mismatches.iter().enumerate() {
            let search = || witness::witness(root, found, &mut budget);
            let witness = (index < witness::MAX_SEARCHES).then(search).flatten();
            let effect = match witness {
                None if found.note.code == Some(Code::Undecided) => Effect::Undecided,
                _ if root.old_sends() => Effect::Refuses(witness),
                _ => Effect::Accepts(witness),
            };
            let change = Change::new("", Code::Undecided, found.note.message.clone());
            let change = change.at(Side::Input, found.path().chain(found.note.slot));
            let known = effects.entry((change.path, change.message));
            if let known @ Effect::Undecided = known.or_insert(Effect::Undecided) {
                *known = effect;
            }
        }
    }
    for change in Reading::new(false).compare("", &roots[0], &mut graph) {
        // Some SDKs list a default of null for every optional field.
        if change.code == Code::DefaultChanged && !change.message.ends_with(" was added") {
            effects.insert((change.path, change.message), Effect::Default);
        }
    }
    let difference = |((path, message), effect)| Difference {
        path,
        message,
        effect,
    };
    effects.into_iter().map(difference).collect()
}
