//! How an enum's values become constants.

use serde_json::{Number, Value};

use super::literal;
use crate::model::Enum;

/// What an enum's Go type is defined as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Underlying {
    String,
    Boolean,
    Integer,
    Number,
    /// A string that holds the value's JSON text, for values that no Go scalar holds all of.
    Json,
}

impl Underlying {
    pub fn of(values: &Enum) -> Self {
        let all = |test: fn(&Value) -> bool| values.values.iter().all(test);
        match () {
            () if all(Value::is_string) => Self::String,
            () if values.open => Self::Json,
            () if all(Value::is_boolean) => Self::Boolean,
            () if all(Value::is_i64) => Self::Integer,
            () if all(|value| value.as_number().is_some_and(is_double)) => Self::Number,
            () => Self::Json,
        }
    }

    pub fn go_type(self) -> &'static str {
        match self {
            Self::String | Self::Json => "string",
            Self::Boolean => "bool",
            Self::Integer => "int64",
            Self::Number => "float64",
        }
    }

    /// One of the enum's values as a Go constant.
    pub fn constant(self, value: &Value) -> String {
        match self {
            Self::Json => literal::json(value),
            _ => literal::scalar(value),
        }
    }
}

/// Whether a double holds the number exactly.
fn is_double(number: &Number) -> bool {
    number.is_f64() || (number.as_i64()).is_some_and(|it| it.unsigned_abs() <= 1 << 53)
}
