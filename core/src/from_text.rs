//! Reads arguments that MCP carries as text: those of a prompt, and the variables of a URI.

use serde_json::{Map, Number, Value};

use crate::check::verdict;
use crate::json::JsonType;
use crate::shape::{Field, Shape, Side, Verdict};

/// Turns each text into the number or boolean that it spells, where its field wants one. Any other
/// value stays as it is, for the checks to judge.
///
/// Clients send a form's empty boxes too, so empty text is absent in a field that may be left out
/// and would refuse it.
pub fn from_text(input: &Shape<'_>, arguments: &mut Map<String, Value>) {
    arguments.retain(|name, value| {
        let (Some(field), Some(text)) = (input.resolved().field(name), value.as_str()) else {
            return true;
        };
        if accepts(field, value) {
            return true;
        }
        if text.is_empty() {
            return field.is_required();
        }
        if let Some(spelt) = spelt(field, text) {
            *value = spelt;
        }
        true
    });
}

/// People type these, so more spellings count than JSON has: `True`, `+3`, `03` and `.5`.
fn spelt(field: &Field<'_>, text: &str) -> Option<Value> {
    let text = text.trim().to_ascii_lowercase();
    let (value, json_type) = match text.parse() {
        Ok(boolean) => (Value::Bool(boolean), JsonType::Boolean),
        Err(_) => (Value::Number(number(&text)?), JsonType::Number),
    };
    field.shape.may_be(json_type).then_some(value)
}

fn number(text: &str) -> Option<Number> {
    let integer = || text.parse::<i64>().ok().map(Number::from);
    let fraction = || Number::from_f64(text.parse().ok()?);
    text.parse().ok().or_else(integer).or_else(fraction)
}

fn accepts(field: &Field<'_>, value: &Value) -> bool {
    verdict(&field.shape, value.to_string().as_bytes(), Side::Input) == Verdict::Accepted
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::shape::{Extra, Literal};

    static INPUT: Shape<'_> = Shape::object(
        Extra::Unstated,
        &[
            Field::required("n", Shape::integer(), ""),
            Field::optional("b", Shape::boolean()),
            Field::optional("s", Shape::string()),
            Field::optional(
                "e",
                Shape::values(&[Literal::Text("1"), Literal::Json("2")]),
            ),
        ],
    );

    #[test]
    fn text_becomes_what_its_field_wants() {
        for (sent, read) in [
            (json!({"n": "-3", "b": "true"}), json!({"n": -3, "b": true})),
            (json!({"s": "3", "e": "1"}), json!({"s": "3", "e": "1"})),
            (json!({"n": 3, "e": "2"}), json!({"n": 3, "e": 2})),
            (json!({"n": "1.5", "b": "1"}), json!({"n": 1.5, "b": "1"})),
            (json!({"n": "07", "x": "1"}), json!({"n": 7, "x": "1"})),
            (
                json!({"n": "", "b": "", "s": ""}),
                json!({"n": "", "s": ""}),
            ),
        ] {
            let mut arguments = sent.as_object().unwrap().clone();
            from_text(&INPUT, &mut arguments);
            assert_eq!(Value::Object(arguments), read, "{sent}");
        }
    }
}
