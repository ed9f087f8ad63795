//! Makes bindings that name fields and variables blindly.

use fastrand::Rng;

use super::pick;

const PLACEHOLDERS: &[&str] = &[
    "{a}", "{b}", "{A}", "{kind}", "{type}", "{['']}", "{a.a}", "{a.kind}", "{b[0]}", "{$}",
    "{env.V}", "{env.W}", "{{",
];
const WORDS: &[&str] = &[
    "sh", "env", "sudo", "python3", "node", "cmd", "pwsh", "-c", "-e", "-o", "-u", "-C", "-S",
    "-é", "/c", "--", "'-'", "--eval", "-cwa", "A=b", "''",
];
const PATHS: &[&str] = &["$", "$.a", "'$[0]'", "'$.a[*].b'"];

/// The keys that a file needs for [`binding`].
pub const DECLARATIONS: &str = "\
env: { V: { secret: true }, W: { optional: true } }
services: { s: { url: '{env.V}' } }
errors: { e: { description: E, data: { a: { type: any, optional: true } } } }
";

/// The key `http` or `command`, and its value.
pub fn binding(random: &mut Rng) -> String {
    let response = match random.u8(..6) {
        0 => format!("result: {}", part(random, 2)),
        1 => format!("parse: lines, result: {}", part(random, 2)),
        2 => "errors: { 404: e }".to_owned(),
        _ => String::new(),
    };
    if random.bool() {
        let item = |random: &mut Rng| match random.u8(..8) {
            0 => format!("[{}, {}]", pick(random, WORDS), template(random, 1)),
            1 => template(random, 1),
            _ => pick(random, WORDS).to_owned(),
        };
        let items: Vec<_> = (0..random.usize(1..6)).map(|_| item(random)).collect();
        return format!(
            "command: {{ run: [{}], stdin: '{{$}}', {response} }}",
            items.join(", ")
        );
    }
    let method = pick(random, &["GET", "POST"]);
    let segment = if random.u8(..4) == 0 {
        pick(random, PLACEHOLDERS)
    } else {
        ""
    };
    let encoding = pick(
        random,
        &["json", "json", "form", "multipart", "text", "binary"],
    );
    let values = match pick(random, &["query", "headers", "body", "", ""]) {
        "" => String::new(),
        key => format!("{key}: {{ a: {} }},", template(random, 2)),
    };
    format!(
        "http: {{ method: {method}, path: \"/{segment}\", encoding: {encoding}, {values} {response} }}"
    )
}

fn template(random: &mut Rng, depth: usize) -> String {
    let inner = |random: &mut Rng| template(random, depth - 1);
    match random.u8(..if depth == 0 { 4 } else { 9 }) {
        0..3 => format!("\"{}\"", pick(random, PLACEHOLDERS)),
        3 => format!(
            "\"é{}{}\"",
            pick(random, PLACEHOLDERS),
            pick(random, PLACEHOLDERS)
        ),
        4 => format!(
            "{{ if: {}, then: {} }}",
            pick(random, &["a", "a.a"]),
            inner(random)
        ),
        5 => format!(
            "{{ join: ',', parts: [{}, {}] }}",
            inner(random),
            inner(random)
        ),
        6 => format!("{{ ...: {}, b: {} }}", inner(random), inner(random)),
        7 => format!("{{ value: {} }}", inner(random)),
        _ => format!("[{}]", inner(random)),
    }
}

fn part(random: &mut Rng, depth: usize) -> String {
    match random.u8(..if depth == 0 { 4 } else { 8 }) {
        0 | 1 => pick(random, PATHS).to_owned(),
        2 => "{ header: A }".to_owned(),
        3 => template(random, 0),
        4 => format!(
            "{{ each: {}, result: {} }}",
            pick(random, PATHS),
            part(random, depth - 1)
        ),
        _ => format!(
            "{{ {}: {} }}",
            pick(random, &["a", "b", "kind"]),
            part(random, depth - 1)
        ),
    }
}
