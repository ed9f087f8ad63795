//! A set's calls, with Rust's answer to each.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::value::RawValue;
use serde_json::{Value, json};
use toolspec_codegen::model::sample::{Effort, Sampler};
use toolspec_codegen::model::{Model, Side, Tool};
use toolspec_core::dialect::drop_nulls;
use toolspec_core::table::SharedShape;
use toolspec_core::{Refusal, completed, repair};

use crate::Result;

/// A tool's input or output.
pub struct Target<'a> {
    tool: &'a Tool,
    side: Side,
    shape: SharedShape,
}

impl<'a> Target<'a> {
    /// Those of every tool, by the tool's name and the side's.
    pub fn all(model: &'a Model) -> Vec<Self> {
        let of_tool = |tool: &'a Tool| {
            let sides = tool.signatures().zip([Side::Input, Side::Output]);
            sides.map(move |(it, side)| Self {
                tool,
                side,
                shape: model.shape(it),
            })
        };
        model.tools.iter().flat_map(of_tool).collect()
    }

    /// A call's `name` and `side`.
    pub fn key(&self) -> (&'a str, &'static str) {
        let side = if self.side == Side::Input {
            "input"
        } else {
            "output"
        };
        (&self.tool.name, side)
    }

    /// What Rust reads `json` as, serialised again.
    pub fn read(&self, json: &str) -> std::result::Result<Value, Refusal> {
        self.read_as(json, self.side)
    }

    fn read_as(&self, json: &str, side: Side) -> std::result::Result<Value, Refusal> {
        self.shape.with(|it| completed(it, json.as_bytes(), side))
    }

    /// Whether `json`, which is accepted, has keys that an input would be refused for.
    fn ignores_keys(&self, json: &str) -> bool {
        self.side == Side::Output && self.read_as(json, Side::Input).is_err()
    }

    fn answer(&self, json: &str) -> Value {
        let (name, side) = self.key();
        match self.read(json) {
            Ok(value) => json!({
                "name": name, "side": side, "json": json, "ok": true, "value": value.to_string(),
                "ignores": self.ignores_keys(json),
            }),
            Err(refusal) => {
                let issues = refusal.issues().iter();
                let issues: Value = issues
                    .map(|it| json!({ "path": it.path(), "code": it.code() }))
                    .collect();
                let repaired = (self.side == Side::Input)
                    .then(|| self.shape.with(|it| repair(it, json.as_bytes(), &[])));
                let repaired = repaired.flatten().map(|(json, repairs)| {
                    json!({ "json": String::from_utf8_lossy(&json), "repairs": repairs })
                });
                let without_nulls = (self.side == Side::Input)
                    .then(|| self.shape.with(|it| drop_nulls(it, json.as_bytes())));
                let without_nulls = without_nulls.flatten();
                json!({
                    "name": name, "side": side, "json": json, "ok": false,
                    "issues": issues, "omitted": refusal.omitted(), "text": refusal.to_string(),
                    "repaired": repaired,
                    "without_nulls": without_nulls.as_deref().map(String::from_utf8_lossy),
                })
            }
        }
    }
}

/// The lines of `calls.jsonl`: the recorded calls, the vectors, values at every edge of the inputs
/// and outputs, and what Rust serialises for each that it accepts.
pub fn lines(model: &Model, effort: Effort, recorded: &str, vectors: &str) -> Result<Vec<String>> {
    let mut given: HashMap<_, Vec<Given>> = HashMap::new();
    for line in recorded.lines().chain(vectors.lines()) {
        let (key, call) = Given::parse(line)?;
        given.entry(key).or_default().push(call);
    }
    let mut lines = Vec::new();
    for target in Target::all(model) {
        let (name, side) = target.key();
        let sampler = Sampler::new(&model.shapes, effort);
        let edges = sampler.edge_values(target.shape.id(), []);
        let edges = edges.into_iter().map(|(_, json)| Given {
            json,
            ok: None,
            paths: None,
        });
        let calls = given.remove(&(name.to_owned(), side)).into_iter().flatten();
        let mut seen = HashSet::new();
        for call in calls.chain(edges) {
            let answer = target.answer(&call.json);
            call.compare(&answer)?;
            let again = answer["value"]
                .as_str()
                .filter(|it| *it != call.json && !seen.contains(*it));
            for answer in [again.map(|it| target.answer(it)), Some(answer)]
                .into_iter()
                .flatten()
            {
                if seen.insert(answer["json"].as_str().unwrap_or_default().to_owned()) {
                    lines.push(format!("{answer}\n"));
                }
            }
        }
    }
    match given.keys().next() {
        Some((name, side)) => Err(format!("there is a call, but no {side}, for {name}").into()),
        None => Ok(lines),
    }
}

/// A call, with what is known of its answer.
struct Given {
    /// As it was written, since numbers' spellings and repeated keys matter.
    json: String,
    ok: Option<bool>,
    paths: Option<BTreeSet<String>>,
}

impl Given {
    fn parse(line: &str) -> Result<((String, &'static str), Self)> {
        let parts: HashMap<&str, &RawValue> = serde_json::from_str(line)?;
        let part = |key: &str| parts.get(key).map(|it| it.get());
        let (side, json) = match part("output") {
            Some(output) => ("output", output),
            None => ("input", part("arguments").unwrap_or("{}")),
        };
        let call = Self {
            json: json.to_owned(),
            ok: part("ok").or(part("valid")).map(str::parse).transpose()?,
            paths: part("paths").map(serde_json::from_str).transpose()?,
        };
        let name = serde_json::from_str(part("name").ok_or("a call has a name")?)?;
        Ok(((name, side), call))
    }

    /// The other languages are held to Rust's answers, so those must be the recorded ones.
    fn compare(&self, answer: &Value) -> Result {
        let issues = answer["issues"].as_array().into_iter().flatten();
        let paths = issues
            .filter_map(|it| it["path"].as_str().map(str::to_owned))
            .collect();
        let agrees = self.ok.is_none_or(|ok| answer["ok"] == ok)
            && self
                .paths
                .as_ref()
                .is_none_or(|recorded| *recorded == paths);
        agrees
            .then_some(())
            .ok_or_else(|| format!("this is not what was recorded: {answer}").into())
    }
}
