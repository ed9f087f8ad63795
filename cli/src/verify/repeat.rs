//! The shell command that repeats a finding.

use std::ffi::OsStr;
use std::path::Path;

use reqwest::Url;
use serde_json::Value;
use toolspec_codegen::load::printable;
use toolspec_codegen::model::naming::snake;

use super::args::Args;
use super::finding::{Code, Finding};

/// A longer call is left out of the command, which then makes all of its tool's calls.
const MAX_ARGUMENTS_BYTES: usize = 1000;

/// A value whose name holds one of these is not printed.
const SECRET_NAMES: [&str; 5] = ["auth", "key", "password", "secret", "token"];

/// What may be a secret is left to a shell variable, since the command ends up in logs.
pub fn command(args: &Args, finding: &Finding) -> Option<String> {
    if finding.tool.is_empty() || matches!(finding.code, Code::Extra(_)) {
        return None;
    }
    let mut words = vec!["toolspec verify".to_owned()];
    if args.specs != Path::new("specs") {
        words.push(quoted(&args.specs));
    }
    // `--only` cannot name a resource that has a comma in its name.
    if !finding.tool.contains(',') {
        words.push(option("--only", &finding.tool));
    }
    if finding.code.is_of_a_call() {
        if args.call.contains(&finding.tool) {
            words.push(option("--call", &finding.tool));
        }
        match finding.arguments.as_ref().map(printable_json) {
            Some(json) if json.len() <= MAX_ARGUMENTS_BYTES => {
                words.push(option("--arguments", &json))
            }
            _ => words.extend(args.thorough.then(|| "--thorough".to_owned())),
        }
    }
    words.extend((finding.code == Code::NoSuccess).then(|| "--require-success".to_owned()));
    words.extend(args.revision.iter().map(|it| option("--revision", it)));
    words.extend(
        args.timeout
            .map(|it| format!("--timeout {}", it.as_secs_f64())),
    );
    words.extend(server(args));
    Some(words.join(" "))
}

/// JSON with an escape for each character that a terminal would act on or hide.
pub fn printable_json(value: &Value) -> String {
    let mut json = String::new();
    for character in value.to_string().chars() {
        match character.is_ascii_graphic()
            || printable(&character.to_string()).chars().eq([character])
        {
            true => json.push(character),
            false => json.extend(
                character
                    .encode_utf16(&mut [0; 2])
                    .iter()
                    .map(|it| format!("\\u{it:04x}")),
            ),
        }
    }
    json
}

fn server(args: &Args) -> Vec<String> {
    if let Some(url) = &args.url {
        let names = args.header.iter().filter_map(|it| it.split(':').next());
        let headers = names.map(|it| {
            format!(
                "--header {}{}",
                quoted(format!("{}: ", it.trim())),
                variable(it)
            )
        });
        return [format!("--url {}", word(url.as_str(), ""))]
            .into_iter()
            .chain(headers)
            .collect();
    }
    let words = Vec::from_iter(args.command.iter().map(|it| it.to_string_lossy()));
    let previous = [""].into_iter().chain(words.iter().map(AsRef::as_ref));
    let shown = words
        .iter()
        .zip(previous)
        .map(|(it, previous)| word(it, previous));
    ["--".to_owned()].into_iter().chain(shown).collect()
}

/// A word of the server's command, which follows `previous`.
fn word(word: &str, previous: &str) -> String {
    let is_secret = |name: &str| {
        SECRET_NAMES
            .iter()
            .any(|it| name.to_lowercase().contains(it))
    };
    let is_private_url = |text: &str| {
        let url = Url::parse(text).ok().filter(Url::has_host);
        url.is_some_and(|it| it.query().is_some() || it.authority().contains('@'))
    };
    match word.split_once(['=', ':']) {
        _ if is_private_url(word) => variable("url"),
        _ if previous.starts_with('-')
            && !previous.contains('=')
            && is_secret(previous)
            && !word.starts_with('-') =>
        {
            variable(previous)
        }
        Some((name, value)) if is_secret(name) || is_private_url(value) => {
            quoted(&word[..=name.len()]) + &variable(name)
        }
        _ => quoted(word),
    }
}

fn variable(name: &str) -> String {
    format!("\"${}\"", snake(name).to_uppercase())
}

fn option(flag: &str, value: &str) -> String {
    let separator = if value.starts_with('-') { '=' } else { ' ' };
    format!("{flag}{separator}{}", quoted(value))
}

fn quoted(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref().to_string_lossy();
    let quoted = shlex::Quoter::new().allow_nul(true).quote(&word);
    quoted.expect("only a NUL is refused").into_owned()
}
