use crate::lint::field::FieldView;
use crate::lint::prose::{Prose, strip};
use crate::lint::{Check, Finding, Rule};
use crate::model::Kind;
use crate::wording::quoted;

pub const RULE: Rule = Rule {
    code: "missing-unit",
    summary: "A number is a time, a size or a distance, and nothing gives its unit.",
    reason: "\
A timeout of 30 is half a minute to one model and a blink to another, and both values are valid.

The unit may be in the field's name (`delay_ms`), in its description, or in a field beside it that
is called `unit` or `units`.",
    bad: "\
tools:
  ping:
    description: See whether the host answers.
    input:
      timeout: { type: integer, description: How long to wait. }
",
    good: "\
tools:
  ping:
    description: See whether the host answers.
    input:
      timeout: { type: integer, description: \"How long to wait, in seconds.\" }
",
    check: Check::Field(check),
};

/// Units, and words that say that a number has none. Each may have an `s` added.
const UNITS: &[&str] = &[
    "ns",
    "ms",
    "s",
    "mins",
    "m",
    "sec",
    "msec",
    "milli",
    "micro",
    "nano",
    "second",
    "millisecond",
    "microsecond",
    "nanosecond",
    "minute",
    "hr",
    "hour",
    "day",
    "week",
    "month",
    "year",
    "unix",
    "epoch",
    "tick",
    "frame",
    "bit",
    "byte",
    "kb",
    "mb",
    "gb",
    "tb",
    "kib",
    "mib",
    "gib",
    "kilobyte",
    "megabyte",
    "gigabyte",
    "character",
    "char",
    "token",
    "line",
    "mm",
    "cm",
    "km",
    "meter",
    "metre",
    "kilometer",
    "kilometre",
    "mile",
    "feet",
    "ft",
    "inch",
    "inches",
    "px",
    "pixel",
    "pt",
    "degree",
    "radian",
    "unit",
    "percent",
    "percentage",
    "fraction",
    "ratio",
    "factor",
    "count",
];

const UNITS_IN_PROSE: &[&str] = &[
    "number of",
    "in min",
    "(min)",
    "in points",
    "normalized",
    "normalised",
    "%",
    "单位",
    "秒",
    "分钟",
    "小时",
    "天",
    "字节",
    "字符",
    "米",
    "公里",
    "像素",
    "次数",
    "个数",
    "条数",
];

fn check(view: &FieldView) -> Option<Finding> {
    if !matches!(view.leaf().kind, Kind::Integer | Kind::Number) {
        return None;
    }
    let (prose, _) = view.description.as_ref()?;
    let (quantity, unit) = quantity(view, prose)?;
    let is_unit_field = |name: &str| {
        let name = name.to_ascii_lowercase();
        name.ends_with("unit") || name.ends_with("units")
    };
    let lower = prose.text().to_ascii_lowercase();
    // Splitting at digits finds the unit in "30s"; apostrophes stay, or "user's" would have one.
    let mut words = lower.split(|it: char| !it.is_ascii_alphabetic() && it != '\'');
    let is_given = view.words().any(is_unit)
        || view.noun() == "min"
        || words.any(is_unit)
        || prose.says(UNITS_IN_PROSE)
        || view.object.fields.iter().any(|it| is_unit_field(&it.name));
    (!is_given).then(|| {
        let message = format!(
            "{} is {quantity}, and has no unit",
            quoted(&view.field.name)
        );
        let help = format!("give the unit in the name or the description, such as \"in {unit}\"");
        Finding::new(view.field.ty.span, message, help)
    })
}

fn is_unit(word: &str) -> bool {
    UNITS.contains(&word) || word.strip_suffix('s').is_some_and(|it| UNITS.contains(&it))
}

/// What the field measures, and a likely unit.
fn quantity(view: &FieldView, prose: &Prose) -> Option<(&'static str, &'static str)> {
    const TIME: (&str, &str) = ("a time", "seconds");
    const SIZE: (&str, &str) = ("a size", "bytes");
    const DISTANCE: (&str, &str) = ("a distance", "metres");
    let is_storage = |word| {
        matches!(
            word,
            "file" | "body" | "buffer" | "disk" | "upload" | "heap"
        )
    };
    let subject = prose
        .text()
        .split([',', '.', '(', ';'])
        .next()
        .unwrap_or_default();
    let ends_with = |endings: &[&str]| endings.iter().any(|it| subject.trim_end().ends_with(it));
    match view.noun() {
        "timeout" | "delay" | "duration" | "interval" | "ttl" | "period" | "wait" | "sleep"
        | "latency" | "elapsed" | "uptime" | "time" | "timestamp" | "deadline" | "expiry"
        | "expires" | "expiration" | "backoff" | "retention" | "cooldown" => Some(TIME),
        "distance" | "radius" | "altitude" | "elevation" => Some(DISTANCE),
        "memory" | "filesize" => Some(SIZE),
        "size" if view.words().any(is_storage) || prose.says(&["file size"]) => Some(SIZE),
        _ if strip(subject, &["how long", "time to wait", "timeout"]).is_some() => Some(TIME),
        _ if ends_with(&[
            "超时",
            "时间",
            "时长",
            "间隔",
            "延迟",
            "耗时",
            "有效期",
            "时间戳",
        ]) =>
        {
            Some(TIME)
        }
        _ if ends_with(&["距离", "半径"]) => Some(DISTANCE),
        _ if ends_with(&["文件大小", "内存大小"]) => Some(SIZE),
        _ => None,
    }
}
