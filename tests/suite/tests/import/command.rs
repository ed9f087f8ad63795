//! The command, on files.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;
use toolspec_suite::{Ran, Run, checkout, cli};

use crate::import;

fn schema() -> Value {
    json!({ "type": "object", "properties": { "q": { "type": "string" } }, "required": ["q"] })
}

fn run(folder: &TempDir, text: &str, flags: &[&str]) -> Ran {
    fs::write(folder.path().join("tools.json"), text).unwrap();
    cli()
        .current_dir(folder)
        .args(["import", "tools.json"])
        .args(flags)
        .run()
}

/// The spec that the command wrote, without the section that only the command adds.
fn written(folder: &TempDir) -> String {
    let spec = fs::read_to_string(folder.path().join("specs/tools.yaml")).unwrap();
    spec.replace("generate:\n  typescript:\n    package: tools\n\n", "")
}

#[test]
fn every_shape_of_list_gives_the_same_spec() {
    let tool = json!({ "name": "find", "description": "Find.", "inputSchema": schema() });
    let function = json!({ "name": "find", "description": "Find.", "parameters": schema() });
    let expected = import(&json!({ "tools": [tool] })).yaml;
    for shape in [
        json!([tool]),
        json!({ "jsonrpc": "2.0", "id": 1, "result": { "tools": [tool] } }),
        json!([{ "type": "function", "function": function }, { "type": "web_search" }]),
        json!({ "functions": [function] }),
        json!([{ "type": "function", "name": "find", "description": "Find.", "parameters": schema() }]),
        json!([{ "name": "find", "description": "Find.", "input_schema": schema(), "title": null }]),
        json!([{ "toolSpec": { "name": "find", "description": "Find.", "inputSchema": { "json": schema() } } }]),
        json!([{ "functionDeclarations": [{ "name": "find", "description": "Find.", "parametersJsonSchema": schema() }] }]),
        json!({ "functionDeclarations": [{ "name": "find", "description": "Find.", "parameters": {
            "type": "OBJECT", "properties": { "q": { "type": "STRING" } }, "required": ["q"],
        } }] }),
        tool.clone(),
    ] {
        assert_eq!(import(&shape).yaml, expected, "{shape}");
    }

    let folder = TempDir::new().unwrap();
    let from_windows = format!("\u{feff}{:#}\n", json!([tool])).replace('\n', "\r\n");
    let ran = cli()
        .current_dir(&folder)
        .args(["import", "-"])
        .run_on(from_windows);
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    assert_eq!(written(&folder), expected);
}

#[test]
fn a_file_is_overwritten_only_by_force() {
    let folder = TempDir::new().unwrap();
    let spec = || fs::read_to_string(folder.path().join("specs/tools.yaml")).unwrap();
    assert_eq!(run(&folder, r#"[{"name": "first"}]"#, &[]).code, Some(0));
    let refused = run(&folder, r#"[{"name": "second"}]"#, &[]);
    assert_eq!(refused.code, Some(1));
    assert!(refused.stderr.contains("--force") && spec().contains("first"));
    assert_eq!(
        run(&folder, r#"[{"name": "second"}]"#, &["--force"]).code,
        Some(0)
    );
    assert!(spec().contains("second"));

    let clash = run(&folder, r#"[{"name": "second"}]"#, &["--name", "other"]);
    assert!(
        clash.stderr.contains("toolspec check specs"),
        "{}",
        clash.stderr
    );
}

#[test]
fn bad_input_is_named_and_nothing_is_written() {
    let folder = TempDir::new().unwrap();
    for (text, cause) in [
        ("tools:", "not JSON"),
        ("{}", "found no tools"),
        ("[]", "no tools"),
        (r#"{"id": 1, "error": {"message": "denied"}}"#, "denied"),
        ("[7]", "number 1 has no name"),
        (r#"[{"name": "a b"}]"#, "cannot be the name of a tool"),
        (
            r#"[{"name": "a", "inputSchema": {"type": "string"}}]"#,
            "not an object",
        ),
    ] {
        let ran = run(&folder, text, &[]);
        assert_eq!(ran.code, Some(1), "{text}");
        assert!(ran.stderr.contains(cause), "{text}: {}", ran.stderr);
        assert!(!folder.path().join("specs").exists());
    }
    assert_eq!(cli().arg("import").run().code, Some(2));
    let url = cli().args(["import", "https://example.com/api.json"]).run();
    assert!(url.stderr.contains("download"), "{url:?}");
}

#[test]
fn one_bad_tool_never_costs_the_others() {
    let with_input = |schema: Value| json!({ "name": "bad", "inputSchema": schema });
    let field = |schema: Value| with_input(json!({ "properties": { "v": schema } }));
    let negations = (0..70).fold(json!({ "type": "string" }), |it, _| json!({ "not": it }));
    for (bad, cause) in [
        (json!(7), "number 2 has no name"),
        (json!({ "name": "first" }), "two tools"),
        (json!({ "name": "a b" }), "cannot be the name of a tool"),
        (with_input(json!(7)), "is not a schema"),
        (
            with_input(json!({ "type": "string" })),
            "bad: the input is not an object",
        ),
        (
            with_input(json!({ "anyOf": [{ "$ref": "#" }, true] })),
            "bad: the definition",
        ),
        (field(json!({ "$ref": "other.json" })), "remote document"),
        (
            json!({ "name": "bad", "outputSchema": { "$ref": "#/a" } }),
            "bad: in the output",
        ),
        (field(negations), "bad: the spec would not compile"),
    ] {
        let folder = TempDir::new().unwrap();
        let tools = json!([{ "name": "first" }, bad, { "name": "last" }]).to_string();
        let ran = run(&folder, &tools, &[]);
        assert_eq!(ran.code, Some(1), "{ran:?}");
        assert!(
            ran.stderr.starts_with("warning: skipped a tool: "),
            "{ran:?}"
        );
        assert!(ran.stderr.contains(cause), "{ran:?}");
        assert_eq!(
            written(&folder),
            import(&json!([{ "name": "first" }, { "name": "last" }])).yaml
        );
        // `diff` would pass any change to a tool that it had skipped.
        assert!(toolspec_cli::import::model_from_json(&tools).is_err());
    }
}

#[test]
fn init_starts_a_crate_from_a_list_of_tools() {
    let folder = TempDir::new().unwrap();
    let init = |list: &str| {
        let mut command = cli();
        command
            .current_dir(&folder)
            .args(["init", "web-tools", "--from", list]);
        command.arg("--path").arg(checkout()).run()
    };
    fs::write(folder.path().join("empty.json"), "[]").unwrap();
    assert_eq!(
        [init("empty.json").code, init("gone.json").code],
        [Some(1), Some(2)]
    );
    assert!(!folder.path().join("web-tools").exists());

    let mut input = schema();
    input["not"] = json!({ "required": ["r"] });
    let tools = json!([{ "name": "find", "inputSchema": input }, { "name": "a b" }]);
    fs::write(folder.path().join("tools.json"), tools.to_string()).unwrap();
    let ran = init("tools.json");
    assert!(ran.stdout.starts_with("Imported 1 tool"), "{ran:?}");
    assert_eq!(ran.code, Some(1), "a tool was skipped");
    for (file, text) in [
        ("specs/web.yaml", "name: web-tools"),
        ("src/main.rs", "impl tools::WebTools"),
        ("Cargo.toml", r#""schema""#),
        ("generated/python/pyproject.toml", "web_tools"),
        ("generated/go/go.mod", "example.com/web-tools/tools"),
        ("generated/typescript/package.json", r#""web-tools""#),
    ] {
        let written = fs::read_to_string(folder.path().join("web-tools").join(file)).unwrap();
        assert!(written.contains(text), "{file}: {written}");
    }
}

#[test]
fn the_first_spec_in_a_folder_switches_typescript_on() {
    let folder = TempDir::new().unwrap();
    for (file, tool) in [("Ticket Desk.json", "find"), ("wiki.json", "read")] {
        let tools = json!([{ "name": tool, "inputSchema": { "type": "object" } }]);
        fs::write(folder.path().join(file), tools.to_string()).unwrap();
        let ran = cli().current_dir(&folder).args(["import", file]).run();
        assert_eq!(ran.code, Some(0), "{ran:?}");
    }
    let ran = cli().current_dir(&folder).arg("build").run();
    assert_eq!(ran.code, Some(0), "{ran:?}");
    let package = fs::read_to_string(folder.path().join("generated/typescript/package.json"));
    assert!(package.unwrap().contains(r#""name": "ticket-desk-tools""#));
}

#[test]
fn the_manual_shows_what_the_command_does() {
    let page = fs::read_to_string(checkout().join("docs/importing.md")).unwrap();
    let block = |language: &str| {
        let (_, rest) = page.split_once(&format!("```{language}\n")).unwrap();
        rest.split_once("```").unwrap().0
    };
    let folder = TempDir::new().unwrap();
    let ran = run(&folder, block("json"), &[]);
    assert_eq!(ran.stderr + &ran.stdout.replace('\\', "/"), block("text"));
    assert_eq!(
        fs::read_to_string(folder.path().join("specs/tools.yaml")).unwrap(),
        block("yaml")
    );
}
