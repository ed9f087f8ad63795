//! TypeScript's names: its case style, what it reserves, and the names that follow from a type's.

use std::collections::{HashMap, HashSet};

use crate::graph::{reaching, references};
use crate::model::{DefinitionId, Kind, Model, Presence, Side, Signature, Tool};
use crate::naming::{self, Claim};

/// What every object has, and `then`, which would make a client look like a promise.
const NOT_METHODS: &[&str] = &[
    "constructor",
    "hasOwnProperty",
    "isPrototypeOf",
    "propertyIsEnumerable",
    "then",
    "toLocaleString",
    "toString",
    "valueOf",
];

/// The globals that a type's name can hide. No file that declares types uses one.
const GLOBALS: &str = "AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array \
    BigUint64Array Boolean DataView Date Error EvalError FinalizationRegistry Float32Array \
    Float64Array Function Infinity Int16Array Int32Array Int8Array Intl Iterator Map Math NaN \
    Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Set SharedArrayBuffer \
    String Symbol SyntaxError TypeError URIError Uint16Array Uint32Array Uint8Array \
    Uint8ClampedArray WeakMap WeakRef WeakSet";

/// Whether a type is that of a value before parsing, or after, with its defaults filled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Written,
    Parsed,
}

/// A name that a tool or an error gives to a definition that has another.
pub struct Alias<'m> {
    pub signature: &'m Signature,
    pub side: Side,
}

/// The names that `schemas.js` exports.
pub struct TypeNames<'m> {
    model: &'m Model,
    pub aliases: Vec<Alias<'m>>,
    /// The name of the written form of each type that has defaults in it.
    written: HashMap<&'m str, String>,
    taken: HashSet<String>,
}

impl<'m> TypeNames<'m> {
    pub fn new(model: &'m Model) -> Self {
        let tools = model.callables();
        let tools = tools.flat_map(|it| it.signatures().zip([Side::Input, Side::Output]));
        let errors = model.errors.iter().flat_map(|it| &it.data);
        let aliases: Vec<_> = (tools.chain(errors.map(|it| (it, Side::Output))))
            .filter(|(it, _)| it.ident != model[it.definition].ident)
            .map(|(signature, side)| Alias { signature, side })
            .collect();

        let has_default = |at: usize| match &model.definitions[at].ty.kind {
            Kind::Object(object) => {
                (object.fields.iter()).any(|it| matches!(it.presence, Presence::Default(_)))
            }
            _ => false,
        };
        let has_defaults = reaching(&references(model), has_default);
        let own = model.definitions().map(|(id, it)| (&*it.ident, id));
        let aliased = aliases.iter().map(|it| it.signature);
        let all: Vec<_> = (own.chain(aliased.map(|it| (&*it.ident, it.definition)))).collect();
        let differing = all.iter().filter(|(_, id)| has_defaults[id.0]);
        let differing: Vec<&str> = differing.map(|(ident, _)| *ident).collect();
        let idents: Vec<&str> = all.iter().map(|(ident, _)| *ident).collect();
        let claims = differing.iter().map(|it| claim(format!("{it}Input")));
        let written = naming::assign_beside(&idents, claims);
        let idents = idents.into_iter().map(str::to_owned);
        Self {
            model,
            aliases,
            taken: idents.chain(written.iter().cloned()).collect(),
            written: differing.into_iter().zip(written).collect(),
        }
    }

    /// The name of the type of a definition or a signature at this stage.
    pub fn at<'a>(&'a self, stage: Stage, ident: &'a str) -> &'a str {
        match (stage, self.written.get(ident)) {
            (Stage::Written, Some(name)) => name,
            _ => ident,
        }
    }

    pub fn of(&self, stage: Stage, id: DefinitionId) -> &str {
        self.at(stage, &self.model[id].ident)
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// Whether a type has the name of one of JavaScript's globals.
    pub fn shadows_global(&self) -> bool {
        GLOBALS.split(' ').any(|it| self.is_taken(it))
    }
}

/// The name of each tool's method.
pub fn methods(tools: &[Tool]) -> Vec<String> {
    let claim = |it: &Tool| Claim::new(&it.name, it.code_name.as_deref(), lower_camel);
    naming::assign_beside(NOT_METHODS, tools.iter().map(claim))
}

/// The claim of something that its identifier alone identifies.
pub fn claim(wanted: String) -> Claim {
    Claim {
        key: wanted.clone(),
        wanted,
        rank: 0,
    }
}

/// The name of a definition's entry in `shapes.js`.
pub fn shape(model: &Model, id: DefinitionId) -> String {
    format!("{}Shape", model[id].ident)
}

fn lower_camel(name: &str) -> String {
    heck::ToLowerCamelCase::to_lower_camel_case(naming::snake(name).as_str())
}
