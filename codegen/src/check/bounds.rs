//! Finds bounds that exclude every value, among a type's own and those of the types it narrows.

use std::cmp::Ordering;

use serde_json::Number;

use crate::codes;
use crate::diagnostic::Diagnostic;
use crate::json::whole;
use crate::model::{Constraints, Kind, Model, Presence, Type};
use crate::source::Spanned;

/// The mistake, if the constraints at `keys` are the ones that leave `ty` no value.
pub(super) fn check(model: &Model, ty: &Type, keys: &[Spanned<&str>]) -> Option<Diagnostic> {
    let chain: Vec<&Type> = model.chain(ty).collect();
    let [low, high] = contradiction(model, &chain)?;
    if contradiction(model, &chain[1..]).is_some() {
        return None;
    }
    let mut involved = keys
        .iter()
        .filter(|it| [low.key, high.key].contains(&it.value));
    let span = involved.next().or(keys.first())?.span;
    let message = format!("no value can have both {} and {}", low.text, high.text);
    let error = Diagnostic::error(codes::EMPTY_RANGE, span, message);
    Some(involved.fold(error, |error, other| {
        error.related(other.span, "the other bound")
    }))
}

/// One end of a range.
#[derive(Clone)]
struct Bound {
    /// The constraint that it comes from, or empty if it follows from the type.
    key: &'static str,
    text: String,
    value: Number,
}

impl Bound {
    fn stated(key: &'static str, value: impl Into<Number>) -> Self {
        let value = value.into();
        let text = format!("`{key}: {value}`");
        Self { key, text, value }
    }

    fn implied(text: String, value: impl Into<Number>) -> Self {
        let (key, value) = ("", value.into());
        Self { key, text, value }
    }

    fn is_exclusive(&self) -> bool {
        self.key.starts_with("exclusive")
    }

    fn float(&self) -> f64 {
        self.value.as_f64().unwrap_or_default()
    }

    fn compare(&self, other: &Self) -> Ordering {
        match (whole(&self.value), whole(&other.value)) {
            (Some(own), Some(other)) => own.cmp(&other),
            _ => self.float().total_cmp(&other.float()),
        }
    }

    /// The closest integer that is allowed. `inward` is 1 for a lower bound and -1 for an upper.
    fn integer(&self, inward: i128) -> i128 {
        match whole(&self.value) {
            Some(value) => value + inward * i128::from(self.is_exclusive()),
            None if inward > 0 => self.float().ceil() as i128,
            None => self.float().floor() as i128,
        }
    }
}

/// The bounds on one quantity.
#[derive(Default)]
struct Range {
    lows: Vec<Bound>,
    highs: Vec<Bound>,
}

impl Range {
    fn add(
        &mut self,
        low: (&'static str, Option<impl Into<Number>>),
        high: (&'static str, Option<impl Into<Number>>),
    ) {
        self.lows.extend(low.1.map(|it| Bound::stated(low.0, it)));
        self.highs
            .extend(high.1.map(|it| Bound::stated(high.0, it)));
    }

    fn tightest(&self) -> Option<(&Bound, &Bound)> {
        let strictness = |a: &Bound, b: &Bound| a.is_exclusive().cmp(&b.is_exclusive());
        let low = self
            .lows
            .iter()
            .max_by(|a, b| a.compare(b).then(strictness(a, b)))?;
        let high = self
            .highs
            .iter()
            .min_by(|a, b| a.compare(b).then(strictness(b, a)))?;
        Some((low, high))
    }

    fn contradiction(&self) -> Option<[Bound; 2]> {
        let (low, high) = self.tightest()?;
        let is_empty = match low.compare(high) {
            Ordering::Less => false,
            Ordering::Equal => low.is_exclusive() || high.is_exclusive(),
            Ordering::Greater => true,
        };
        is_empty.then(|| [low.clone(), high.clone()])
    }
}

/// Two demands that no value meets together.
fn contradiction(model: &Model, chain: &[&Type]) -> Option<[Bound; 2]> {
    let constraints = || chain.iter().map(|ty| &ty.constraints);
    let [mut length, mut value, mut items, mut keys] = std::array::from_fn(|_| Range::default());
    for it in constraints() {
        length.add(("minLength", it.min_length), ("maxLength", it.max_length));
        value.add(
            ("minimum", it.minimum.clone()),
            ("maximum", it.maximum.clone()),
        );
        value.add(
            ("exclusiveMinimum", it.exclusive_minimum.clone()),
            ("exclusiveMaximum", it.exclusive_maximum.clone()),
        );
        items.add(("minItems", it.min_items), ("maxItems", it.max_items));
        keys.add(
            ("minProperties", it.min_properties),
            ("maxProperties", it.max_properties),
        );
    }
    let kind = &chain.last()?.kind;
    match kind {
        Kind::Integer => {
            value.lows.push(Bound::implied(
                "a size that fits 64 signed bits".to_owned(),
                i64::MIN,
            ));
            value.highs.push(Bound::implied(
                "a size that fits 64 signed bits".to_owned(),
                i64::MAX,
            ));
        }
        Kind::Tuple(positions) => {
            let size = Bound::implied(
                format!("exactly {} `prefixItems`", positions.len()),
                positions.len(),
            );
            items.lows.push(size.clone());
            items.highs.push(size);
        }
        Kind::Array(item) if constraints().any(|it| it.unique_items) => {
            let choices = match &model.resolve(item).kind {
                Kind::Boolean => Some(2),
                Kind::Enum(it) if !it.open => Some(it.values.len()),
                _ => None,
            };
            let choices = choices.map(|it| it + usize::from(item.nullable));
            items.highs.extend(
                choices.map(|it| Bound::implied(format!("`uniqueItems` from {it} values"), it)),
            );
        }
        Kind::Object(object) => {
            let required = object
                .fields
                .iter()
                .filter(|it| it.presence == Presence::Required)
                .count();
            keys.lows.push(Bound::implied(
                format!("its {required} required fields"),
                required,
            ));
            if object.extra.kept().is_none() {
                let all = object.fields.len();
                keys.highs
                    .push(Bound::implied(format!("no keys but its {all} fields"), all));
            }
        }
        _ => {}
    }
    let direct = [&length, &value, &items, &keys]
        .into_iter()
        .find_map(Range::contradiction);
    direct.or_else(|| missed_step(&value, matches!(kind, Kind::Integer), constraints()))
}

/// Finds a range that lies between two integers, or between two multiples.
fn missed_step<'a>(
    range: &Range,
    is_integer: bool,
    constraints: impl Iterator<Item = &'a Constraints>,
) -> Option<[Bound; 2]> {
    let (low, high) = range.tightest()?;
    let beside_range = |step: Bound| {
        let text = format!("{} with {}", low.text, high.text);
        [
            Bound {
                text,
                ..low.clone()
            },
            step,
        ]
    };
    let integers = is_integer.then(|| (low.integer(1), high.integer(-1)));
    if integers.is_some_and(|(least, most)| least > most) {
        return Some(beside_range(Bound::implied(
            "`type: integer`".to_owned(),
            1,
        )));
    }
    let mut steps =
        constraints.filter_map(|it| Some(Bound::stated("multipleOf", it.multiple_of.clone()?)));
    let missed = steps.find(|step| match (integers, whole(&step.value)) {
        (Some((least, most)), Some(step)) => most.div_euclid(step) * step < least,
        // Division is inexact, so the range gets the benefit of the doubt.
        _ => {
            let (least, most) = (low.float() / step.float(), high.float() / step.float());
            let slack = 1e-9 * least.abs().max(1.0);
            (least - slack).ceil() > most + slack
        }
    });
    missed.map(beside_range)
}
