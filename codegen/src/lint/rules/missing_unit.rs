use crate::lint::field::FieldView;
use crate::lint::prose::{Prose, strip};
use crate::lint::{Check, Finding, Lint};
use crate::model::Kind;
use crate::wording::quoted;

pub const LINT: Lint = Lint {
    code: "missing-unit",
    summary: "A number is a time, a size or a distance, and nothing gives its unit.",
    reason: "\
One model reads a timeout of 30 as seconds and another as milliseconds, and both values are valid.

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

/// Something that is measured.
struct Quantity {
    name: &'static str,
    /// The usual one first. Each may have an `s` added.
    units: &'static [&'static str],
    /// Those that are not one English word.
    phrases: &'static [&'static str],
}

#[rustfmt::skip]
const TIME: Quantity = Quantity {
    name: "a time",
    units: &[
        "second", "ns", "ms", "s", "sec", "msec", "milli", "micro", "nano", "millisecond", "microsecond",
        "nanosecond", "mins", "minute", "hr", "hour", "day", "week", "month", "year", "unix", "epoch", "tick",
    ],
    phrases: &["in min", "(min)", "µs", "in frames", "秒", "分钟", "小时", "天"],
};

#[rustfmt::skip]
const SIZE: Quantity = Quantity {
    name: "a size",
    units: &[
        "byte", "bit", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "kilobyte", "megabyte", "gigabyte",
        "character", "char", "token", "line",
    ],
    phrases: &["字节", "字符"],
};

#[rustfmt::skip]
const DISTANCE: Quantity = Quantity {
    name: "a distance",
    units: &[
        "meter", "metre", "m", "mm", "cm", "km", "kilometer", "kilometre", "mile", "feet", "ft", "inch",
        "inches", "px", "pixel", "pt", "degree", "radian",
    ],
    phrases: &["in points", "edit distance", "米", "公里", "像素"],
};

/// Signs that a number has no unit, or one that is given in some other way.
#[rustfmt::skip]
const EXPLAINED: &[&str] = &[
    "number of", "unit", "units", "fraction", "ratio", "factor", "normalized", "normalised", "percent",
    "percentage", "%", "between 0 and 1", "单位", "次数", "个数", "条数",
];

fn check(view: &FieldView) -> Option<Finding> {
    if !matches!(view.leaf().kind, Kind::Integer | Kind::Number) {
        return None;
    }
    let (prose, _) = view.description.as_ref()?;
    let Quantity {
        name,
        units,
        phrases,
    } = quantity(view, prose)?;
    let is_unit = |word: &str| {
        units.contains(&word) || word.strip_suffix('s').is_some_and(|it| units.contains(&it))
    };
    let is_unit_field = |name: &str| {
        let name = name.to_ascii_lowercase();
        name.ends_with("unit") || name.ends_with("units")
    };
    let lower = prose.text().to_ascii_lowercase();
    // Splitting at digits finds the unit in "30s"; apostrophes stay, or "user's" would have one.
    let mut words = lower.split(|it: char| !it.is_ascii_alphabetic() && it != '\'');
    let is_given = view.words().any(is_unit)
        || words.any(is_unit)
        || prose.says(phrases)
        || prose.says(EXPLAINED)
        || view.object.fields.iter().any(|it| is_unit_field(&it.name));
    (!is_given).then(|| {
        let message = format!("{} is {name}, and has no unit", quoted(&view.field.name));
        let help = format!(
            "give it in the name or the description, such as \"in {}s\"",
            units[0]
        );
        Finding::new(view.field.ty.span, message, help)
    })
}

fn quantity(view: &FieldView, prose: &Prose) -> Option<Quantity> {
    const TIMES: &[&str] = &[
        "超时",
        "时间",
        "时长",
        "间隔",
        "延迟",
        "耗时",
        "有效期",
        "时间戳",
    ];
    let is_storage = |word| {
        matches!(
            word,
            "file" | "body" | "buffer" | "disk" | "upload" | "heap"
        )
    };
    let subject = prose.opening();
    let ends_with = |endings: &[&str]| endings.iter().any(|it| subject.ends_with(it));
    match view.noun() {
        "timeout" | "delay" | "duration" | "interval" | "ttl" | "period" | "wait" | "sleep"
        | "latency" | "elapsed" | "uptime" | "time" | "timestamp" | "deadline" | "expiry"
        | "expires" | "expiration" | "backoff" | "retention" | "cooldown" => Some(TIME),
        "distance" | "radius" | "altitude" | "elevation" => Some(DISTANCE),
        "memory" | "filesize" => Some(SIZE),
        "size" if view.words().any(is_storage) || prose.says(&["file size"]) => Some(SIZE),
        _ if strip(subject, &["how long", "time to wait", "timeout"]).is_some() => Some(TIME),
        _ if subject.is_ascii() => None,
        _ if ends_with(TIMES) => Some(TIME),
        _ if ends_with(&["距离", "半径"]) => Some(DISTANCE),
        _ if ends_with(&["文件大小", "内存大小"]) => Some(SIZE),
        _ => None,
    }
}
