//! The command line: what it calls, what it prints and how it exits.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use toolspec_suite::{Run, checkout, cli};

use crate::{Case, READS, SERVER, lines, script, spec, when};

fn called(case: &Case) -> Vec<String> {
    let names = case
        .log("calls")
        .into_iter()
        .map(|it| it["name"].as_str().unwrap().to_owned());
    BTreeSet::from_iter(names).into_iter().collect()
}

#[test]
fn only_tools_that_both_sides_mark_read_only_are_called_unless_named() {
    let ours = spec(&format!(
        "both: {{ {READS} }}, ours: {{ {READS} }}, twice: {{ {READS} }}, theirs: {{}}, neither: {{}}"
    ));
    let mut theirs = script(&spec(&format!(
        "both: {{ {READS} }}, ours: {{}}, twice: {{ {READS} }}, theirs: {{ {READS} }}, neither: {{}}"
    )));
    theirs["tools"]
        .as_array_mut()
        .unwrap()
        .insert(0, json!({ "name": "twice" }));

    let case = Case::new(&ours, &theirs);
    let ran = case.command(&[]).succeed();
    assert_eq!(called(&case), ["both"]);
    assert!(
        ran.stdout
            .contains("the specs do not mark them read-only: theirs, neither\n")
    );
    assert!(
        ran.stdout
            .contains("the server does not mark them read-only: ours, twice\n")
    );

    let case = Case::new(&ours, &theirs);
    case.command(&["--only", "neither", "--arguments", "{}"])
        .succeed();
    assert!(called(&case).is_empty());
    case.command(&["--call", "neither,ours"]).succeed();
    assert_eq!(called(&case), ["both", "neither", "ours"]);
}

#[test]
fn wrong_usage_starts_no_server() {
    let spec = spec("search: {}, other: {}");
    let case = Case::new(&spec, &script(&spec));
    for (flags, cause) in [
        (&["--call", "serach"][..], "did you mean `search`?"),
        (&["--only", "none"], "no tool, prompt or resource `none`"),
        (&["--only", "search,other", "--arguments", "{}"], "one tool"),
        (&["--only", "search", "--arguments", "[]"], "a JSON object"),
        (&["--header", "A: b"], "cannot be used"),
        (&["no-specs"], "cannot find specs"),
    ] {
        let ran = case.command(flags).run();
        assert_eq!(ran.code, Some(2));
        assert!(ran.stderr.contains(cause), "{ran:?}");
    }
    assert!(case.log("pids").is_empty());
}

#[test]
fn a_findings_command_repeats_just_its_call() {
    let key = "it's $(a) `b`\\ \u{202e}";
    let spec = spec(&format!(
        "t: {{ input: {{ {}: {{ type: integer, maximum: 5 }} }} }}",
        json!(key)
    ));
    let mut script = script(&spec);
    script["checks"]["t"]["properties"][key] = json!({ "type": "integer" });
    let case = Case::new(&spec, &script);
    let (_, findings) = case.verify(&["--call", "t"]);
    fs::remove_file(case.0.path().join("calls")).unwrap();

    let repeat = findings[0]["repeat"].as_str().unwrap();
    let mut shell = Command::new("sh");
    shell
        .current_dir(&case.0)
        .env("TOOLSPEC", cli().get_program())
        .arg("-c");
    let ran = shell
        .arg(format!("toolspec() {{ \"$TOOLSPEC\" \"$@\"; }}; {repeat}"))
        .run();
    assert_eq!(ran.code, Some(1), "{ran:?}");
    assert!(ran.stdout.contains(repeat), "{ran:?}");
    assert_eq!(
        case.log("calls"),
        [json!({ "name": "t", "arguments": { key: 6 } })]
    );
}

#[test]
fn a_findings_command_leaves_out_what_may_be_secret() {
    let case = Case::new(&spec("t: {}"), &json!({}));
    let secrets = [
        "--api-key",
        "sesame",
        "TOKEN=sesame",
        "postgres://u:sesame@db/a",
        "--db=a://b?sesame",
        "--port",
        "1",
    ];
    let ran = case.command(&[]).args(secrets).run();
    let shown = r#"script.json --api-key "$API_KEY" 'TOKEN='"$TOKEN" "$URL" '--db='"$DB" --port 1"#;
    assert!(ran.stdout.contains(shown), "{ran:?}");
}

#[test]
fn a_servers_text_cannot_start_a_line_of_its_own() {
    let spec = spec(&format!("\n  t: {{ {READS} }}"));
    let mut script = script(&spec);
    let issue =
        json!({ "path": "$", "code": "type", "message": "100%\n::stop-commands::a\u{1b}[2J" });
    let result = json!({ "isError": true, "_meta": { "toolspec/issues": [issue] } });
    script["results"] = json!({ "t": [when(json!(true), result)] });
    let case = Case::new(&spec, &script);
    let ran = case.command(&["--format", "github"]).run();
    let start = "::error file=specs/a.yaml,line=3,col=3,title=refused-valid::t: refused a call that the \
                 spec accepts, by type: $: 100%25 ::stop-commands::a\\u{1b}[2J%0Acall: {}%0Arepeat: ";
    assert!(ran.stdout.starts_with(start), "{ran:?}");
    assert_eq!(ran.stdout.lines().count(), 1);
}

#[test]
fn a_saved_list_of_tools_can_stand_for_the_specs() {
    let mut script = script(&spec(&format!("t: {{ {READS} }}")));
    script["checks"].take();
    let (_, findings) = Case::new("", &script).verify(&["script.json"]);
    assert_eq!(lines(&findings), [r#"accepted-invalid t {"unknown":1}"#]);
}

#[test]
fn the_manuals_example_prints_what_it_shows() {
    let page = fs::read_to_string(checkout().join("docs/verify.md")).unwrap();
    let block = |language| {
        page.split("```")
            .find_map(|it| it.strip_prefix(language))
            .unwrap()
    };
    let mut script = script(block("yaml\n"));
    script["checks"]["search"]["properties"]["limit"] = json!({ "type": "integer", "minimum": 1 });
    let case = Case::new(block("yaml\n"), &script);
    let printed = |flags| {
        let ran = case.command(flags).run();
        ran.stdout
            .replace(&format!("{SERVER} script.json"), "python server.py")
    };
    assert_eq!(printed(&[]), block("text\n"));
    let parse = |text: &str| text.parse::<Value>().unwrap();
    assert_eq!(
        parse(&printed(&["--format", "json"])),
        parse(block("json\n"))
    );
}
