//! Text and numbers come back from the YAML as they went in.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::import;
use crate::meaning::published;

const PIECES: [&str; 36] = [
    "a",
    "no",
    "null",
    "~",
    "1",
    "1e3",
    "12:30",
    " ",
    "  ",
    "\n",
    "\n\n",
    "\t",
    "\r",
    ": ",
    ":",
    " #",
    "- ",
    "'",
    "\"",
    "\\",
    ",",
    "[",
    "{",
    "|",
    "*",
    "<<",
    "---",
    "名称",
    "🐲",
    "\0",
    "\u{85}",
    "\u{a0}",
    "\u{2028}",
    "\u{feff}",
    "\u{3000}",
    "some words that go on for long enough to need another line, or two of them",
];

#[test]
fn any_text_is_read_back_unchanged() {
    let mut rng = Rng::with_seed(1);
    let mut texts: Vec<String> = (0..1500)
        .map(|_| {
            (0..rng.u8(1..7))
                .map(|_| *rng.choice(&PIECES).unwrap())
                .collect()
        })
        .collect();
    texts.extend([String::new(), "k".repeat(2000)]);
    let field = |text: &String| json!({ "description": text, "default": [text], "x-kept": { text: [{}, [text], text] } });
    let fields: Value = texts
        .iter()
        .enumerate()
        .map(|(at, text)| (format!("f{at}"), field(text)))
        .collect();
    let imported = import(&json!([{ "name": "t", "inputSchema": { "properties": fields } }]));

    let ours = &published(&imported.model)[0]["inputSchema"]["properties"];
    for (name, field) in fields.as_object().unwrap() {
        assert_eq!(&ours[name], field);
    }
}

#[test]
fn what_yaml_1_1_would_retype_is_quoted() {
    let words = [
        "no",
        "On",
        "y",
        "12:30",
        "1_000",
        "0o7",
        "2001-01-01",
        ".inf",
        "=",
        "<<",
        "名称",
        "a:b",
    ];
    let imported = import(&json!([{ "name": "t", "inputSchema": { "properties": {
        "off": { "enum": words },
        "n": { "enum": [1e-8, 1e300, 2.5] },
    } } }]));
    for line in [
        r#""off":"#,
        r#"enum: ["no", "On", "y", "12:30", "1_000", "0o7", "2001-01-01", ".inf", "=", "<<", 名称, "a:b"]"#,
        r#""n":"#,
        "enum: [1.0e-8, 1.0e+300, 2.5]",
    ] {
        assert!(
            imported.yaml.lines().any(|it| it.trim() == line),
            "{line}\n{}",
            imported.yaml
        );
    }
}
