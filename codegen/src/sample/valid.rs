//! Searches for values that a type accepts.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::ptr;

use serde_json::{Map, Value, json};

use super::{Sampler, Slot, Spot, Values, View, later, numbers, rules, strings, weight};
use crate::json::canonical;
use crate::model::{Field, Kind, Presence, Type};

/// The most types that a search goes through, one inside another.
pub const DEEPEST: usize = 48;

/// How many values may be refused before a search is given up.
const TRIES: u32 = 1_000;

/// How many refusals a type gets, beyond a few for each value wanted, before it is given up.
const PATIENCE: usize = 60;

/// How many levels down a value is changed to make a different one.
const REACH: u8 = 3;

/// The state of a search.
#[derive(Default)]
pub struct Search {
    found: RefCell<HashMap<*const Type, Value>>,
    /// The types that were tried in vain, and those being tried, which stops recursion.
    blocked: RefCell<HashSet<*const Type>>,
    depth: Cell<usize>,
    tries: Cell<u32>,
}

impl<'t> Sampler<'t, '_> {
    /// A small value that `view` accepts, if one can be found.
    pub fn plainest(&self, view: &View<'t>) -> Option<Value> {
        if ptr::eq(self.model.resolve(view.ty), view.base()) {
            return self.searching(|| self.first(view.ty));
        }
        self.searching(|| self.valid(view, 1, REACH).pop())
    }

    /// A value of `ty` with its optional parts present, as far down as a small one can go.
    pub(super) fn full(&self, ty: &'t Type) -> Option<Value> {
        let room = Cell::new(self.effort.heaviest() / 16);
        self.filled(ty, REACH, &room)
            .filter(|it| weight(it) <= self.effort.heaviest())
    }

    fn filled(&self, ty: &'t Type, reach: u8, room: &Cell<u64>) -> Option<Value> {
        let view = View::of(self.model, ty);
        let plain = self.plainest(&view)?;
        room.set(room.get().checked_sub(1)?);
        let Some(reach) = reach.checked_sub(1) else {
            return Some(plain);
        };
        let part = |ty| self.filled(ty, reach, room);
        let full = match view.kind {
            Kind::Array(item) => part(item).into_iter().collect(),
            Kind::Object(object) => object
                .fields
                .iter()
                .filter_map(|it| Some((&it.name, part(&it.ty)?)))
                .collect(),
            _ => return Some(plain),
        };
        Some(if self.accepts(ty, &full) { full } else { plain })
    }

    /// Runs a search afresh for as long as it fails but learns something: a type that was blocked
    /// by recursion may have a value once the type that blocked it has one.
    pub(super) fn searching<T>(&self, search: impl Fn() -> Option<T>) -> Option<T> {
        loop {
            let known = self.search.found.borrow().len();
            self.search.tries.set(TRIES);
            let result = search();
            if self.search.found.borrow().len() == known {
                return result;
            }
            self.search.blocked.borrow_mut().clear();
            if result.is_some() {
                return result;
            }
        }
    }

    /// The first valid value of `ty`, which is searched for once.
    pub(super) fn first(&self, ty: &'t Type) -> Option<Value> {
        let key = ptr::from_ref(ty);
        if let Some(value) = self.search.found.borrow().get(&key) {
            return Some(value.clone());
        }
        if !self.search.blocked.borrow_mut().insert(key) {
            return None;
        }
        let view = View::of(self.model, ty);
        let value = if view.definition.is_some() && !view.is_narrowed() {
            self.first(view.base())
                .or(ty.nullable.then_some(Value::Null))
        } else {
            self.valid(&view, 1, REACH).pop()
        }?;
        self.search.found.borrow_mut().insert(key, value.clone());
        Some(value)
    }

    /// Up to `wanted` different valid values.
    fn valid(&self, view: &View<'t>, wanted: usize, reach: u8) -> Vec<Value> {
        let Search { depth, tries, .. } = &self.search;
        if depth.get() >= DEEPEST || tries.get() == 0 {
            return Vec::new();
        }
        depth.set(depth.get() + 1);
        let written = view
            .layers()
            .iter()
            .flat_map(|ty| &ty.docs.examples)
            .cloned();
        let hinted = view.rules().flat_map(rules::suggestions);
        let proposed = self
            .proposals(view, wanted, reach)
            .take(PATIENCE + 4 * wanted);
        let mut seen = HashSet::new();
        let values = (written.chain(proposed).chain(hinted).chain([Value::Null]))
            .take_while(|_| tries.get() > 0)
            .filter(|it| {
                let is_valid = weight(it) <= self.effort.heaviest() && self.accepts(view.ty, it);
                tries.set(tries.get().saturating_sub((!is_valid).into()));
                is_valid
            })
            .filter(|it| wanted == 1 || seen.insert(canonical(it)))
            .take(wanted)
            .collect();
        depth.set(depth.get() - 1);
        values
    }

    /// Values that are likely to be valid, the plainest first.
    fn proposals<'s>(&'s self, view: &'s View<'t>, wanted: usize, reach: u8) -> Values<'s> {
        if let Some(values) = view.listed() {
            return Box::new(values.iter().cloned());
        }
        let texts = || strings::proposals(view, view.length(), self.effort).map(Value::from);
        match view.kind {
            Kind::Boolean => Box::new([json!(true), json!(false)].into_iter()),
            Kind::Integer | Kind::Number => Box::new(numbers::proposals(view)),
            Kind::String => Box::new(texts()),
            Kind::Enum(list) => Box::new(list.values.iter().cloned().chain(later(texts))),
            Kind::Any | Kind::Ref(_) => {
                let others = [json!(1), json!({}), json!([]), json!(true)];
                Box::new(texts().take(1).chain(others).chain(later(texts)))
            }
            Kind::Union(union) => {
                let members = union.members.iter().map(|member| &member.ty);
                let possible = members.filter(|ty| self.first(ty).is_some());
                Box::new(
                    possible.flat_map(move |ty| {
                        self.valid(&view.member(self.model, ty), wanted, reach)
                    }),
                )
            }
            Kind::Array(_) | Kind::Tuple(_) => {
                let least = *view.items().start();
                let counts = (least..=*view.items().end()).take(2);
                let plain = counts.filter_map(|count| self.array(view, count));
                Box::new(plain.chain(self.variations(view, wanted, reach)))
            }
            Kind::Map(_) | Kind::Object(_) => {
                let least = *view.properties().start();
                let plain = later(move || self.object(view, least));
                let optional = view
                    .fields()
                    .iter()
                    .filter(|it| it.presence != Presence::Required);
                let with_one = optional.filter_map(move |field| {
                    let mut object = self.object(view, least)?;
                    object.insert(field.name.clone(), self.first(&field.ty)?);
                    Some(object)
                });
                let with_all = later(|| self.object(view, view.fields().len() as u64));
                let objects = plain.chain(with_one).chain(with_all).map(Value::from);
                Box::new(objects.chain(self.variations(view, wanted, reach)))
            }
        }
    }

    /// A plain array or object, with one part at a time changed.
    fn variations<'s>(&'s self, view: &'s View<'t>, wanted: usize, reach: u8) -> Values<'s> {
        let slots = later(move || {
            if reach > 0 {
                Slot::all(view.kind)
            } else {
                Vec::new()
            }
        });
        Box::new(slots.flat_map(move |(slot, ty)| {
            let Some(spot) = self.place(&Spot::root(), view, slot, None) else {
                return Vec::new();
            };
            let parts = self.valid(&View::of(self.model, ty), wanted + 1, reach - 1);
            parts.into_iter().map(|part| spot.fill(part)).collect()
        }))
    }

    /// An array of `count` valid items, which differ if they must and can. A tuple has its own count.
    pub(super) fn array(&self, view: &View<'t>, count: u64) -> Option<Value> {
        match view.kind {
            Kind::Tuple(items) => items.iter().map(|item| self.first(item)).collect(),
            Kind::Array(_) if count == 0 => Some(json!([])),
            Kind::Array(item) => {
                let first = self.first(item)?;
                if weight(&first).saturating_mul(count) > self.effort.heaviest() {
                    return None;
                }
                let mut items = Vec::new();
                if view.unique() && count > 1 {
                    items = self.valid(&View::of(self.model, item), count as usize, REACH);
                }
                items.resize(count as usize, first);
                Some(items.into())
            }
            _ => None,
        }
    }

    /// An object with its required fields, and as many more valid entries as bring it to `count`.
    pub(super) fn object(&self, view: &View<'t>, count: u64) -> Option<Map<String, Value>> {
        let is_required = |field: &&Field| field.presence == Presence::Required;
        let entry = |field: &'t Field| Some((field.name.clone(), self.first(&field.ty)?));
        let mut object: Map<_, _> = view
            .fields()
            .iter()
            .filter(is_required)
            .map(entry)
            .collect::<Option<_>>()?;
        let missing = |object: &Map<_, _>| count.saturating_sub(object.len() as u64);
        let optional = view.fields().iter().filter(|it| !is_required(it));
        object.extend(optional.filter_map(entry).take(missing(&object) as usize));
        if missing(&object) > 0
            && let Some(value) = view.other_values().and_then(|ty| self.first(ty))
        {
            if (8 + weight(&value)).saturating_mul(missing(&object)) > self.effort.heaviest() {
                return None;
            }
            let keys = self.other_keys(view, missing(&object) as usize);
            object.extend(keys.into_iter().map(|key| (key, value.clone())));
        }
        Some(object)
    }

    /// Up to `count` keys that are allowed and are no fields.
    pub(super) fn other_keys(&self, view: &View<'t>, count: usize) -> Vec<String> {
        let wanted = count + view.fields().len();
        let keys: Vec<String> = match view.key_types().next() {
            Some(ty) => (self.valid(&View::of(self.model, ty), wanted, REACH).iter())
                .filter_map(|key| key.as_str().map(str::to_owned))
                .collect(),
            None => (0..wanted).map(|index| format!("key{index}")).collect(),
        };
        let is_free = |key: &String| view.fields().iter().all(|field| field.name != *key);
        keys.into_iter().filter(is_free).take(count).collect()
    }
}
