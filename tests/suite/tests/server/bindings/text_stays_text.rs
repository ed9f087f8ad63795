//! Whatever a caller writes arrives as that text, in its own place, or is refused.

use percent_encoding::percent_decode_str;
use serde_json::json;

use super::setup::Served;
use crate::client::code;

const PIECES: [&str; 36] = [
    "a",
    ".",
    "..",
    "/",
    "\\",
    "%",
    "%2e",
    "%2F",
    "?",
    "#",
    "&",
    "=",
    "+",
    " ",
    ";",
    ",",
    "\"",
    "'",
    "\r\n",
    "\n",
    "\t",
    "\0",
    "\u{85}",
    "é",
    "😀",
    "{",
    "}",
    "{env.SECRET}",
    "$(id)",
    "`",
    "*",
    "-",
    "--",
    "@",
    ":",
    "|",
];

/// Seeded texts of up to four pieces.
pub fn texts(seed: u64) -> impl Iterator<Item = String> {
    let mut random = fastrand::Rng::with_seed(seed);
    std::iter::repeat_with(move || {
        (0..random.usize(0..5))
            .map(|_| random.choice(PIECES).unwrap())
            .collect()
    })
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8().unwrap().into_owned()
}

#[test]
fn in_a_request() {
    let mut served = Served::start(
        "tools:
  segment: { description: Send., input: { x: string }, http: 'GET /a/{x}/z' }
  segments: { description: Send., input: { x: string }, http: 'GET /a/{+x}/z' }
  header: { description: Send., input: { x: string }, http: { method: GET, path: /a, headers: { X-Text: '<{x}>' } } }
  form:
    description: Send.
    input: { x: string, map: { type: object, additionalProperties: string } }
    http: { method: POST, path: /a, encoding: form, query: { q: '{x}', m: '{map}' }, body: { f: '{x}', m: '{map}' } }",
    );
    let is_no_segment = |text: &str| matches!(text, "" | "." | "..");
    let usual_headers = served.request("header", json!({ "x": "" })).headers.len();
    for x in texts(1).take(400) {
        let arguments = json!({ "x": x });
        for (tool, parts) in [("segment", vec![&*x]), ("segments", x.split('/').collect())] {
            if parts.iter().copied().any(is_no_segment) {
                served.refuses(tool, arguments.clone(), "$.x");
                continue;
            }
            let target = served.request(tool, arguments.clone()).target;
            assert!(!target.contains(['?', '#', '\\', ';']), "{target}");
            let segments: Vec<_> = target.split('/').map(decoded).collect();
            assert_eq!(segments, [&["", "api", "a"], &parts[..], &["z"]].concat());
        }

        if x.contains(char::is_control) {
            served.refuses("header", arguments, "$.x");
        } else {
            let request = served.request("header", arguments);
            assert_eq!(request.header("x-text").unwrap(), format!("<{x}>"));
            assert_eq!(request.headers.len(), usual_headers);
        }

        let request = served.request("form", json!({ "x": x, "map": { &x: "v" } }));
        let pairs = |name: &str| [(name.to_owned(), x.clone()), (x.clone(), "v".to_owned())];
        assert_eq!(
            (request.query(), request.form()),
            (pairs("q").into(), pairs("f").into())
        );
    }
}

#[cfg(unix)]
#[test]
fn on_a_command_line() {
    let mut served = Served::start(
        r#"tools:
  show:
    description: Show.
    input: { x: string }
    command:
      run: [sh, -c, 'printf "%s\0" "$@" "$TEXT"; cat', sh, '{x}', '--text={x}']
      env: { TEXT: '{x}' }
      stdin: '{x}'"#,
    );
    for x in texts(2).take(150) {
        let arguments = json!({ "x": x });
        if x.starts_with('-') || x.contains('\0') {
            assert_eq!(
                code(&served.client.call("show", arguments)),
                "invalid_arguments"
            );
        } else {
            assert_eq!(
                served.text("show", arguments),
                format!("{x}\0--text={x}\0{x}\0{x}")
            );
        }
    }
}
