//! What the generated files say of bindings, variables and private tools.

use toolspec_codegen::emit::{self, Artifacts};
use toolspec_codegen::load::{Project, SourceFile};

const PUBLIC: &str = r#"toolspec: 1
generate: { python: { package: desk }, go: { module: example.com/desk }, typescript: { package: desk } }
clients: [openai]
env:
  DESK_URL: { description: Where the API is., default: https://desk.example.com }
  DESK_TOKEN: { description: An access token., secret: true, default: default-token }
services:
  desk:
    url: "{env.DESK_URL}"
    headers: { Authorization: "Bearer {env.DESK_TOKEN}", X-Team: written-value }
errors:
  gone: { description: It is gone., data: { id: integer } }
types:
  Ticket: { properties: { id: integer, state: { enum: [open, closed] } } }
  Unused: { type: string }
tools:
  get_ticket:
    description: Get a ticket.
    input: { id: integer }
    output: Ticket
    http: { method: GET, path: "/tickets/{id}", errors: { 404: gone } }
  log:
    description: Show the log.
    input: { author: { type: string, optional: true } }
    command: [git, log, "--format=%h %s", [--author, "{author}"]]
"#;

/// Sorts before the other file, so that its types come first.
const PRIVATE: &str = "toolspec: 1
types:
  Base: { properties: { key: { type: string, pattern: a } } }
  Draft: { extends: Base, properties: { ticket: Ticket, kind: { enum: [a, b] } } }
tools:
  save_draft: { private: true, input: Draft, output: { saved: Ticket }, http: PUT /drafts }
  count_drafts: { private: true }
";

fn generated(texts: &[&str]) -> Artifacts {
    let source = |(text, name): (&&str, &str)| SourceFile {
        path: name.into(),
        relative: name.to_owned(),
        text: (*text).to_owned(),
    };
    let project =
        Project::from_sources(texts.iter().zip(["b.yaml", "a.yaml"]).map(source).collect());
    let model = project.model.as_ref();
    emit::all(model.unwrap_or_else(|| panic!("{:?}", project.diagnostics)))
}

#[test]
fn private_tools_and_their_types_change_only_the_rust() {
    let (mut with, mut without) = (generated(&[PUBLIC, PRIVATE]), generated(&[PUBLIC]));
    assert!(with["rust/calls.rs"].contains("fn save_draft("));
    for files in [&mut with, &mut without] {
        files.retain(|path, _| !path.starts_with("rust/"));
    }
    assert!(without.contains_key("schema/types/Unused.json"));
    assert!(with.keys().eq(without.keys()));
    for (path, text) in with {
        assert_eq!(text, without[&path], "{path}");
    }
}

#[test]
fn bindings_are_only_in_the_rust_and_on_the_operators_page() {
    let files = generated(&[PUBLIC]);
    let holders = |text| {
        let holders = files.iter().filter(|it| it.1.contains(text));
        let paths = holders.map(|it| it.0.as_str());
        paths
            .filter(|it| !it.starts_with("rust/"))
            .collect::<Vec<_>>()
    };
    for text in ["DESK_TOKEN", "desk.example.com", "/tickets/", "--author"] {
        assert_eq!(holders(text), ["docs/running.md"], "{text}");
    }
    for text in ["default-token", "written-value"] {
        assert_eq!(holders(text), [""; 0], "{text}");
    }
    insta::assert_snapshot!(files["docs/running.md"]);
}

#[test]
fn other_languages_say_that_a_bound_tool_needs_a_handler() {
    let files = generated(&[PUBLIC]);
    for path in ["python/desk/server.py", "go/deskmcp/server.go"] {
        assert_eq!(files[path].matches("This bound tool").count(), 2, "{path}");
    }
}
