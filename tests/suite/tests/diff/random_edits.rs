//! Random edits to random specs: what the diff calls safe must be.

use fastrand::Rng;
use serde_json::{Value, json};
use toolspec::__private::{Verdict, verdict};
use toolspec_cli::diff::{Change, Code};
use toolspec_codegen::emit::schema::tool_definition;
use toolspec_codegen::model::{Kind, Model, Side, Signature, Type};
use toolspec_codegen::sample::{Effort, Sampler};
use toolspec_codegen::validate::{Arena, Validator};
use toolspec_suite::{compile, random_spec};

use crate::changes;

const EDITS_OF_A_SPEC: usize = 12;

/// The JSON Pointer of each type that is written as a map in `node`.
fn types_in(node: &Value, pointer: String, found: &mut Vec<String>) {
    let forms = ["type", "enum", "const", "properties", "oneOf", "anyOf"];
    let is_fields = ["/properties", "/input", "/output"].map(|it| pointer.ends_with(it));
    let holds_fields = is_fields.contains(&true);
    if !holds_fields && forms.iter().any(|it| node.get(it).is_some()) {
        found.push(pointer.clone());
    }
    for (at, item) in node.as_array().into_iter().flatten().enumerate() {
        types_in(item, format!("{pointer}/{at}"), found);
    }
    for (key, inner) in node.as_object().into_iter().flatten() {
        if holds_fields || !["schema", "default", "enum"].contains(&key.as_str()) {
            types_in(inner, format!("{pointer}/{key}"), found);
        }
    }
}

/// Changes one type of the spec a little, or puts another of its types there.
fn edit(spec: &mut Value, rng: &mut Rng) -> Option<()> {
    let mut places = Vec::new();
    types_in(spec, String::new(), &mut places);
    let other = spec.pointer(rng.choice(&places)?)?.clone();
    let ty = spec.pointer_mut(rng.choice(&places)?)?;
    let keys = ty.as_object_mut()?;
    let key = rng.choice(keys.keys())?.clone();
    match rng.u8(..12) {
        0 | 1 => drop(keys.shift_remove(&key)),
        2..5 => nudge(&mut keys[&key], other, rng)?,
        5 | 6 => {
            let (key, value) = rng.choice(other.as_object()?)?;
            keys.insert(key.clone(), value.clone());
        }
        7 => ty[rng.choice(["optional", "nullable", "additionalProperties"])?] = true.into(),
        8 => {
            let counts = [
                "minLength",
                "maxLength",
                "minItems",
                "maxItems",
                "minProperties",
            ];
            let bounds = ["maxProperties", "minimum", "exclusiveMaximum", "multipleOf"];
            ty[*rng.choice(&[&counts[..], &bounds].concat())?] = rng.u8(..4).into();
        }
        9 => {
            let (from, to) = rng.choice([("oneOf", "anyOf"), ("anyOf", "oneOf")])?;
            ty[to] = keys.shift_remove(from)?;
        }
        10 => {
            let optional = keys.shift_remove_entry("optional");
            *ty = json!({ rng.choice(["oneOf", "anyOf"])?: [ty.take(), other] });
            ty.as_object_mut()?.extend(optional);
        }
        _ => *ty = other,
    }
    Some(())
}

/// Moves a keyword's value one step: a number by one, and a list or a map by an entry.
fn nudge(value: &mut Value, other: Value, rng: &mut Rng) -> Option<()> {
    match value {
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(number) => *value = (number.as_i64()? + rng.choice([-1, 1])?).into(),
        Value::String(_) => *value = rng.choice(["string", "integer", "number", "any"])?.into(),
        Value::Array(items) if rng.bool() => drop(items.remove(rng.choice(0..items.len())?)),
        Value::Array(items) => items.push(other),
        Value::Object(entries) if rng.bool() => {
            let key = rng.choice(entries.keys())?.clone();
            entries.shift_remove(&key);
        }
        _ => value.as_object_mut()?.extend([("c".to_owned(), other)]),
    }
    Some(())
}

/// Of the values at the edges of both, one that `sender` may send and `reader` refuses.
fn refused(versions: [(&Model, &Signature); 2], side: Side) -> Option<Value> {
    let arena = Arena::default();
    let validators = versions.map(|(model, _)| Validator::new(model, &arena));
    let types = versions.map(|it| Type::new(Kind::Ref(it.1.definition), Default::default()));
    let samplers = [0, 1].map(|at| Sampler::new(versions[at].0, &validators[at], Effort::Modest));
    let accepts = |at: usize, json: &str, side| {
        verdict(&samplers[at].shape(&types[at]), json.as_bytes(), side) == Verdict::Accepted
    };
    let values = (0..2).flat_map(|at| samplers[at].edge_values(&types[at], []));
    // A server sends only what it declares, which is what an input accepts.
    let mut sent = values.filter(|(_, it)| accepts(0, it, Side::Input) && accepts(0, it, side));
    sent.find(|(_, it)| !accepts(1, it, side))
        .map(|(value, _)| value)
}

#[derive(Debug, Default)]
struct Tally {
    /// Inputs and outputs that changed, and were called safe.
    safe: u64,
    /// Inputs for which this test knows a call that is now refused.
    narrowed: u64,
    /// Those of them that the diff gave a witness for.
    witnessed: u64,
}

/// Holds each verdict on the change from `old` to `new` against the values that they accept.
fn examine([old, new]: [&Model; 2], tally: &mut Tally) -> Result<(), String> {
    let all = changes(old, new);
    for (before, after) in old.tools.iter().zip(&new.tools) {
        let published = [tool_definition(old, before), tool_definition(new, after)];
        let inputs = (
            Side::Input,
            "input",
            [(old, &before.input), (new, &after.input)],
        );
        let outputs = before.output.as_ref().zip(after.output.as_ref());
        let outputs = outputs.map(|it| (Side::Output, "output", [(new, it.1), (old, it.0)]));
        for (side, name, versions) in [inputs].into_iter().chain(outputs) {
            let is_here = |it: &&Change| it.tool == before.name && it.side == Some(name);
            let said: Vec<_> = all.iter().filter(is_here).collect();
            let refuses = said
                .iter()
                .any(|it| it.breaking && it.code != Code::DefaultChanged);
            let key = format!("{name}Schema");
            if published[0][&key] == published[1][&key] {
                if refuses && side == Side::Input {
                    return Err(format!("{} is published as it was: {said:?}", before.name));
                }
                continue;
            }
            match refused(versions, side) {
                Some(value) if !refuses => {
                    return Err(format!("{} {name} refuses {value}: {said:?}", before.name));
                }
                Some(_) if side == Side::Input => {
                    tally.narrowed += 1;
                    tally.witnessed += u64::from(said.iter().any(|it| it.witness.is_some()));
                }
                _ => tally.safe += u64::from(!refuses && !said.is_empty()),
            }
        }
    }
    Ok(())
}

#[test]
fn no_change_that_is_called_safe_refuses_a_valid_value() {
    let seeds = std::env::var("TOOLSPEC_DIFF_SEEDS").map_or(15, |it| it.parse().unwrap());
    let mut tally = Tally::default();
    for seed in 0..seeds {
        let rng = &mut Rng::with_seed(seed);
        let spec = random_spec(seed);
        let model = compile(&spec).unwrap();
        let edits = (0..20 * EDITS_OF_A_SPEC).filter_map(|_| {
            let mut edited = spec.clone();
            edit(&mut edited, rng).filter(|()| edited != spec)?;
            Some((compile(&edited)?, edited))
        });
        for (other, edited) in edits.take(EDITS_OF_A_SPEC) {
            for versions in [[&model, &other], [&other, &model]] {
                if let Err(fault) = examine(versions, &mut tally) {
                    panic!("seed {seed}: {fault}\nbetween {spec}\nand {edited}");
                }
            }
        }
    }
    println!("{tally:?}");
    assert!(tally.safe > seeds && tally.narrowed > seeds, "{tally:?}");
    assert!(tally.witnessed * 100 >= tally.narrowed * 95, "{tally:?}");
}
