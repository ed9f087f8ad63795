//! The edges of one type, leaving those of the types inside it for their own turn.

use heck::{ToLowerCamelCase, ToSnakeCase};
use serde_json::{Map, Value, json};

use super::{Sampler, Values, View, counts_around, later, numbers, rules, strings};
use crate::model::{Enum, Kind, Presence};

/// How many of a list's values a modest effort shows.
const LISTED: usize = 16;

impl<'t> Sampler<'t, '_> {
    /// Values of `view`'s kind on both sides of the bounds that `marks` has, and some of other kinds.
    ///
    /// `marks` is `view` itself, or another type that it is being told apart from.
    pub fn edges<'s>(&'s self, view: &'s View<'t>, marks: &'s View<'_>) -> Values<'s> {
        let plain = self.plainest(view);
        let texts = || strings::edges(view, marks, plain.as_ref(), self.effort);
        let own: Values<'s> = match view.kind {
            Kind::Boolean => Box::new([json!(true), json!(false)].into_iter()),
            Kind::Integer | Kind::Number => {
                Box::new(numbers::edges(view, marks, plain.as_ref(), self.effort).into_iter())
            }
            Kind::String => Box::new(texts().into_iter()),
            Kind::Enum(Enum { values, open }) => {
                let others = if *open { texts() } else { Vec::new() };
                Box::new(self.list_edges(values).chain(others))
            }
            Kind::Array(_) | Kind::Tuple(_) => Box::new(self.array_edges(view, marks).into_iter()),
            Kind::Map(_) | Kind::Object(_) => self.object_edges(view, marks, plain.as_ref()),
            Kind::Any | Kind::Union(_) | Kind::Ref(_) => Box::new(std::iter::empty()),
        };
        let beside = view
            .layers()
            .iter()
            .filter_map(|ty| ty.constraints.one_of.as_deref());
        let listed = beside.flat_map(|values| self.list_edges(values));
        let hinted = view
            .rules()
            .chain(marks.rules())
            .flat_map(rules::suggestions);
        let foreign = self.foreign(view.kind, plain.as_ref());
        Box::new(
            plain
                .into_iter()
                .chain(own)
                .chain(listed)
                .chain(hinted)
                .chain(foreign),
        )
    }

    /// Null, and values of other JSON types that a lax reader would convert.
    fn foreign(&self, kind: &Kind, plain: Option<&Value>) -> Vec<Value> {
        let mut values = vec![Value::Null];
        values.push(match (kind, plain) {
            (Kind::Array(_) | Kind::Tuple(_), _) => json!({}),
            (Kind::Map(_) | Kind::Object(_), _) => json!([]),
            (_, None | Some(Value::String(_))) => json!(1),
            (_, Some(plain)) => plain.to_string().into(),
        });
        if self.is_thorough() {
            values.extend([json!(true), json!(false), json!(0), json!(1), json!(1.5)]);
            values.extend([json!(""), json!("1"), json!([]), json!({}), json!([null])]);
            values.extend(
                plain
                    .into_iter()
                    .flat_map(|it| [json!([it]), it.to_string().into()]),
            );
            // Derived readers take a struct's fields by position.
            let object = plain.and_then(Value::as_object);
            values.extend(object.map(|it| it.values().cloned().collect::<Value>()));
            if matches!(kind, Kind::Any) {
                values.push(json!({ "a": [1.0, { "b": null }], "A": 9_007_199_254_740_993_i64 }));
            }
        }
        values
    }

    fn list_edges<'s>(&self, values: &'s [Value]) -> impl Iterator<Item = Value> + use<'s> {
        let (shown, missed) = if self.is_thorough() {
            (values.len(), 3)
        } else {
            (LISTED, 1)
        };
        let misses = values.iter().take(missed).flat_map(|value| match value {
            Value::String(text) => {
                vec![strings::other_case(text).into(), format!("{text}_").into()]
            }
            other => vec![numbers::respelt(other), other.to_string().into()],
        });
        values
            .iter()
            .take(shown)
            .chain(values.last())
            .cloned()
            .chain(misses)
    }

    fn array_edges(&self, view: &View<'t>, marks: &View<'_>) -> Vec<Value> {
        let counts = counts_around(marks.items())
            .chain([0, 1])
            .chain(self.is_thorough().then_some(2));
        let array = |count| self.searching(|| self.array(view, count));
        let mut values: Vec<Value> = counts.filter_map(array).collect();
        let Some(Value::Array(items)) = array((*view.items().start()).max(2)) else {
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
        if marks.unique() {
            values.push(items.clone().into());
            values.extend([first.clone(), numbers::respelt(first)].map(ending_in));
        }
        if marks.unique() && self.is_thorough() {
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
        marks: &'s View<'_>,
        plain: Option<&Value>,
    ) -> Values<'s> {
        let object = |count| self.searching(|| self.object(view, count));
        let sized = counts_around(marks.properties())
            .filter_map(object)
            .chain([Map::new()]);
        let Some(plain) = plain
            .and_then(Value::as_object)
            .cloned()
            .or_else(|| object(0))
        else {
            return Box::new(sized.map(Value::from));
        };
        let other = view
            .other_values()
            .and_then(|ty| self.plainest(&View::of(self.model, ty)));
        let other = other.unwrap_or(json!(1));
        let mut keys = vec!["unknown".to_owned()];
        for ty in view.key_types() {
            let key = View::of(self.model, ty);
            keys.extend(
                self.edges(&key, &key)
                    .filter_map(|it| it.as_str().map(str::to_owned)),
            );
        }
        if self.is_thorough() {
            keys.extend(["", "a b'\\\"/~é", "__proto__"].map(str::to_owned));
        }
        let extended: Vec<_> = keys
            .into_iter()
            .map(|key| with(&plain, key, other.clone()))
            .collect();
        let by_field = view.fields().iter().flat_map(move |field| {
            let mut without = plain.clone();
            without.shift_remove(&field.name);
            let mut objects = Vec::new();
            if self.is_thorough() {
                let value = self
                    .plainest(&View::of(self.model, &field.ty))
                    .unwrap_or_default();
                let name = &field.name;
                for key in [
                    strings::other_case(name),
                    name.to_snake_case(),
                    name.to_lower_camel_case(),
                ] {
                    objects.push(with(&without, key, value.clone()));
                }
                objects.push(with(&plain, strings::other_case(name), Value::Null));
            }
            match &field.presence {
                Presence::Required => objects.push(without),
                Presence::Default(value) => {
                    objects.push(with(&plain, field.name.clone(), value.clone()));
                }
                Presence::Optional => {}
            }
            objects
        });
        let full = later(move || object(view.fields().len() as u64));
        Box::new(
            sized
                .chain(full)
                .chain(extended)
                .chain(by_field)
                .map(Value::from),
        )
    }
}

fn with(object: &Map<String, Value>, key: String, value: Value) -> Map<String, Value> {
    let mut object = object.clone();
    object.insert(key, value);
    object
}
