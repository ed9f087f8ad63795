//! Values at the edges of one shape, without those of the shapes inside it.

use std::ops::RangeInclusive;

use heck::{ToLowerCamelCase, ToSnakeCase};
use serde_json::{Map, Value, json};
use toolspec_core::table::{Enum, Kind, Limits, Presence, View};

use super::effort::Effort;
use super::search::Sampler;
use super::values::{Values, counts_around, lazy};
use super::{numbers, schemas, strings};

/// How many of a list's values a modest effort shows.
const MAX_LISTED_VALUES: usize = 16;

impl<'t> Sampler<'t> {
    /// Values of `view`'s kind on both sides of `limits`, and some values of other kinds.
    ///
    /// `limits` are `view`'s own, or those of a shape that it is compared with.
    pub fn edges<'s>(&'s self, view: &'s View<'t>, limits: &'s Limits<'_>) -> Values<'s> {
        let Limits {
            length,
            patterns,
            formats,
            lower,
            upper,
            divisors,
            items,
            unique_items,
            properties,
            schemas: documents,
            // Keys and listed values come from `view`, since it must accept them.
            property_names: _,
            enums: _,
            unchecked_formats: _,
        } = limits;
        let simple = self.simplest(view);
        let texts = || {
            strings::edges(
                view,
                length,
                patterns,
                formats,
                simple.as_ref(),
                self.effort,
            )
        };
        let own: Values<'s> = match view.kind {
            Kind::Boolean => Box::new([json!(true), json!(false)].into_iter()),
            Kind::Integer | Kind::Number => {
                let bounds = [*lower, *upper];
                Box::new(
                    numbers::edges(view, bounds, divisors, simple.as_ref(), self.effort)
                        .into_iter(),
                )
            }
            Kind::String => Box::new(texts().into_iter()),
            Kind::Enum(Enum { values, open }) => {
                let others = if *open { texts() } else { Vec::new() };
                Box::new(self.list_edges(values).chain(others))
            }
            Kind::Array(_) | Kind::Tuple(_) => {
                Box::new(self.array_edges(view, items, *unique_items).into_iter())
            }
            Kind::Map(_) | Kind::Object(_) => self.object_edges(view, properties, simple.as_ref()),
            Kind::Any | Kind::Union(_) | Kind::Ref(_) => Box::new(std::iter::empty()),
        };
        let listed = view
            .limits
            .enums
            .iter()
            .flat_map(|values| self.list_edges(values));
        let documents = view.limits.schemas.iter().chain(documents);
        let hinted = documents.copied().flat_map(schemas::suggestions);
        let other_types = self.other_types(view.kind, simple.as_ref());
        Box::new(
            simple
                .into_iter()
                .chain(own)
                .chain(listed)
                .chain(hinted)
                .chain(other_types),
        )
    }

    /// Null, and values of other JSON types that a lax reader would convert.
    fn other_types(&self, kind: &Kind, simple: Option<&Value>) -> Vec<Value> {
        let mut values = vec![Value::Null];
        values.push(match (kind, simple) {
            (Kind::Array(_) | Kind::Tuple(_), _) => json!({}),
            (Kind::Map(_) | Kind::Object(_), _) => json!([]),
            (_, None | Some(Value::String(_))) => json!(1),
            (_, Some(simple)) => simple.to_string().into(),
        });
        if self.is_thorough() {
            values.extend([json!(true), json!(false), json!(0), json!(1), json!(1.5)]);
            values.extend([json!(""), json!("1"), json!([]), json!({}), json!([null])]);
            values.extend(
                simple
                    .into_iter()
                    .flat_map(|it| [json!([it]), it.to_string().into()]),
            );
            // Derived readers take a struct's fields by position.
            let object = simple.and_then(Value::as_object);
            values.extend(object.map(|it| it.values().cloned().collect::<Value>()));
            if matches!(kind, Kind::Any) {
                values.push(json!({ "a": [1.0, { "b": null }], "A": 9_007_199_254_740_993_i64 }));
            }
        }
        values
    }

    fn list_edges<'s>(&self, values: &'s [Value]) -> impl Iterator<Item = Value> + use<'s> {
        let (shown, missed) = match self.effort {
            Effort::Modest => (MAX_LISTED_VALUES, 1),
            Effort::Broad => (values.len(), 1),
            Effort::Thorough => (values.len(), 3),
        };
        let integers = || values.iter().filter_map(Value::as_i64);
        let neighbours = (self.effort != Effort::Modest).then(|| {
            let below = integers().min().and_then(|it| it.checked_sub(1));
            let above = integers().max().and_then(|it| it.checked_add(1));
            below.into_iter().chain(above).map(Value::from)
        });
        let misses = values.iter().take(missed).flat_map(|value| match value {
            Value::String(text) => {
                vec![strings::other_case(text).into(), format!("{text}_").into()]
            }
            other => vec![numbers::equivalent(other), other.to_string().into()],
        });
        values
            .iter()
            .take(shown)
            .chain(values.last())
            .cloned()
            .chain(misses)
            .chain(neighbours.into_iter().flatten())
    }

    fn array_edges(
        &self,
        view: &View<'t>,
        counts: &RangeInclusive<u64>,
        unique: bool,
    ) -> Vec<Value> {
        let counts = counts_around(counts.clone())
            .chain([0, 1])
            .chain(self.is_thorough().then_some(2));
        let array = |count| self.searching(|| self.array(view, count));
        let mut values: Vec<Value> = counts.filter_map(array).collect();
        let Some(Value::Array(items)) = array((*view.limits.items.start()).max(2)) else {
            return values;
        };
        let (Some(first), Some((_, rest))) = (items.first(), items.split_last()) else {
            return values;
        };
        let ending_in = |last: Value| rest.iter().cloned().chain([last]).collect::<Value>();
        if matches!(view.kind, Kind::Tuple(_)) {
            values.extend([
                json!([]),
                rest.into(),
                items.iter().chain([first]).cloned().collect(),
            ]);
        }
        if unique {
            values.push(items.clone().into());
            values.extend([first.clone(), numbers::equivalent(first)].map(ending_in));
        }
        if unique && self.is_thorough() {
            values.extend([
                json!([1, 1.0]),
                json!([1, true]),
                json!([0, false]),
                json!([0, -0.0]),
            ]);
            values.push(json!([{ "a": 1, "b": [2] }, { "b": [2.0], "a": 1 }]));
            values.push(json!([
                9_007_199_254_740_992_i64,
                9_007_199_254_740_993_i64
            ]));
        }
        values
    }

    fn object_edges<'s>(
        &'s self,
        view: &'s View<'t>,
        counts: &RangeInclusive<u64>,
        simple: Option<&Value>,
    ) -> Values<'s> {
        let object = |count| self.searching(|| self.object(view, count));
        let sized = counts_around(counts.clone())
            .filter_map(object)
            .chain([Map::new()]);
        let Some(simple) = simple
            .and_then(Value::as_object)
            .cloned()
            .or_else(|| object(0))
        else {
            return Box::new(sized.map(Value::from));
        };
        let other = view
            .other_values()
            .and_then(|shape| self.simplest(&self.view(shape)));
        let other = other.unwrap_or(json!(1));
        let mut keys = vec!["unknown".to_owned()];
        for &shape in &view.limits.property_names {
            let key = self.view(shape);
            keys.extend(
                self.edges(&key, &key.limits)
                    .filter_map(|it| it.as_str().map(str::to_owned)),
            );
        }
        if self.is_thorough() {
            keys.extend(["", "a b'\\\"/~é", "__proto__"].map(str::to_owned));
        }
        let extended: Vec<_> = keys
            .into_iter()
            .map(|key| with(&simple, key, other.clone()))
            .collect();
        let by_field = view.fields().iter().flat_map(move |field| {
            let mut without = simple.clone();
            without.shift_remove(&field.name);
            let mut objects = Vec::new();
            if self.is_thorough() {
                let value = self.simplest(&self.view(field.shape)).unwrap_or_default();
                let name = &field.name;
                for key in [
                    strings::other_case(name),
                    name.to_snake_case(),
                    name.to_lower_camel_case(),
                ] {
                    objects.push(with(&without, key, value.clone()));
                }
                objects.push(with(&simple, strings::other_case(name), Value::Null));
            }
            match &field.presence {
                Presence::Required => objects.push(without),
                Presence::Default(value) => {
                    objects.push(with(&simple, field.name.clone(), value.clone()));
                }
                Presence::Optional => {}
            }
            objects
        });
        let full = lazy(move || object(view.fields().len() as u64));
        Box::new(
            sized
                .chain(full)
                .chain(extended)
                .chain(by_field)
                .map(Value::from),
        )
    }

    fn is_thorough(&self) -> bool {
        self.effort == Effort::Thorough
    }
}

fn with(object: &Map<String, Value>, key: String, value: Value) -> Map<String, Value> {
    let mut object = object.clone();
    object.insert(key, value);
    object
}
