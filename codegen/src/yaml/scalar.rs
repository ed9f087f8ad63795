//! What a scalar means: YAML 1.2's core schema, unless its place allows only text or a boolean.

use std::rc::Rc;

use serde_json::{Number, Value};

use super::origin::Origin;
use crate::json::JsonTypes;

#[derive(Clone, Debug)]
pub(crate) struct Scalar {
    pub text: Rc<str>,
    /// Written with no quotes, so that it may be something other than text.
    pub plain: bool,
    pub origin: Origin,
}

/// What can stand where a scalar was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Expect {
    Anything,
    /// Text alone, so `2.10` and `true` are taken as written.
    Text,
    /// A boolean and no text, so `yes` and `off` are booleans.
    Boolean,
}

impl Expect {
    /// How to read a scalar where only these types can stand.
    pub fn among(types: JsonTypes) -> Self {
        match types & (JsonTypes::STRING | JsonTypes::NUMBER | JsonTypes::BOOLEAN) {
            JsonTypes::STRING => Self::Text,
            scalars if scalars.without(JsonTypes::NUMBER) == JsonTypes::BOOLEAN => Self::Boolean,
            _ => Self::Anything,
        }
    }
}

impl Scalar {
    pub fn is_null(&self) -> bool {
        self.plain && matches!(&*self.text, "" | "~" | "null" | "Null" | "NULL")
    }

    /// `None` for a number that is not finite.
    pub fn to_json(&self, expect: Expect) -> Option<Value> {
        let text = &*self.text;
        if self.is_null() {
            return Some(Value::Null);
        }
        if !self.plain || expect == Expect::Text {
            return Some(text.into());
        }
        match (text, expect) {
            ("true" | "True" | "TRUE", _)
            | ("yes" | "Yes" | "YES" | "on" | "On" | "ON", Expect::Boolean) => Some(true.into()),
            ("false" | "False" | "FALSE", _)
            | ("no" | "No" | "NO" | "off" | "Off" | "OFF", Expect::Boolean) => Some(false.into()),
            _ => match (integer(text), float(text)) {
                (Some(integer), _) => Some(integer.into()),
                (None, Some(float)) => Number::from_f64(float).map(Value::Number),
                (None, None) => Some(text.into()),
            },
        }
    }
}

fn integer(text: &str) -> Option<Number> {
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (digits, 16),
        Some(("0o", digits)) => (digits, 8),
        _ => (text, 10),
    };
    if radix != 10 && digits.starts_with(['+', '-']) {
        return None;
    }
    let integer = i128::from_str_radix(digits, radix).ok()?;
    let signed = i64::try_from(integer).map(Number::from);
    signed.or(u64::try_from(integer).map(Number::from)).ok()
}

fn float(text: &str) -> Option<f64> {
    match text.strip_prefix(['+', '-']).unwrap_or(text) {
        ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN" => Some(f64::NAN),
        // Rust reads the words `inf` and `nan` too, which are text in YAML.
        unsigned if unsigned.starts_with(char::is_alphabetic) => None,
        _ => text.parse().ok(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn read(text: &str, expect: Expect) -> Option<Value> {
        let (text, plain) = (text.into(), true);
        let origin = Origin::Unknown;
        Scalar {
            text,
            plain,
            origin,
        }
        .to_json(expect)
    }

    #[test]
    fn plain_scalars_follow_the_core_schema() {
        for (text, value) in [
            ("~", json!(null)),
            ("True", json!(true)),
            ("no", json!("no")),
            ("007", json!(7)),
            ("+5", json!(5)),
            ("0x1F", json!(31)),
            ("0x-1", json!("0x-1")),
            ("0o17", json!(15)),
            ("18446744073709551615", json!(u64::MAX)),
            ("18446744073709551616", json!(18_446_744_073_709_551_616.0)),
            ("2.10", json!(2.1)),
            ("-.5e1", json!(-5.0)),
            ("1_000", json!("1_000")),
            ("12:30", json!("12:30")),
            ("-infinity", json!("-infinity")),
            ("NaN", json!("NaN")),
        ] {
            assert_eq!(read(text, Expect::Anything), Some(value), "{text}");
        }
        for text in [".inf", "-.INF", ".nan", "1e999"] {
            assert_eq!(read(text, Expect::Anything), None, "{text}");
        }
    }

    #[test]
    fn the_place_decides_between_text_and_other_values() {
        assert_eq!(read("2.10", Expect::Text), Some(json!("2.10")));
        assert_eq!(read("1e999", Expect::Text), Some(json!("1e999")));
        assert_eq!(read("null", Expect::Text), Some(json!(null)));
        assert_eq!(read("off", Expect::Boolean), Some(json!(false)));
    }
}
